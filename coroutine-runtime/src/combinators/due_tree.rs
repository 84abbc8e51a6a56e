//! Finds the branches of a long list that may be due, without looking at the rest.
//!
//! The branches lie in blocks, which are the leaves of a binary tree. Each node sums up what the branches below it wait
//! for. A branch that is offered a turn early only suspends again, so skipping it changes nothing.
//!
//! A wait on an id tells the scheduler its *path*, and the lists are told that when the wait has its answer. A path has
//! a field for each of the three outermost long lists, which holds one more than the block. A list inside those skips
//! nothing.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::branch::BranchContext;
use crate::time::AlarmSet;

/// How many branches a block has.
pub(super) const BLOCK: usize = 8;

/// The width of one field of a path. The outermost list has the highest.
const FIELD_BITS: u32 = 21;

#[derive(Clone)]
pub(super) struct DueTree {
    /// The root is node 1, and the children of node `n` are `2 * n` and the next. The second half are the leaves.
    nodes: Vec<Summary>,
    /// Whether the nodes are true. They are not before the first resume, nor after the deadlines have moved.
    is_known: bool,
}

#[derive(Clone, Copy)]
struct Summary {
    alarms: AlarmSet,
    /// The bits of the types of event that some branch waits for.
    listens: u64,
    /// Some branch's wait on an id has its answer.
    answered: bool,
}

/// Offers their turns to the block that starts at a branch, and tells whether the combinator has its result.
type Offer<'o, 'a, 'cx, W> = dyn FnMut(usize, &mut BranchContext<'a, 'cx, W>) -> bool + 'o;

/// One resume of a list.
#[derive(Clone, Copy)]
struct Visit {
    /// The bits of this pass's events, or `None` if every branch has to be offered its turn.
    events: Option<u64>,
    /// Where this list's field lies in a path, if it has one.
    shift: Option<u32>,
}

impl DueTree {
    pub(super) fn new(branches: usize) -> Self {
        let leaves = branches.div_ceil(BLOCK).next_power_of_two();
        let summary = Summary { alarms: AlarmSet::NEVER, listens: 0, answered: false };
        Self { nodes: vec![summary; 2 * leaves], is_known: false }
    }

    pub(super) fn forget(&mut self) {
        self.is_known = false;
    }

    /// Hands `offer` each block that may be due, from the left, and adds what all of them wait for to `turn`.
    pub(super) fn offer_turns<'a, 'cx, W>(
        &mut self,
        turn: &mut BranchContext<'a, 'cx, W>,
        offer: &mut Offer<'_, 'a, 'cx, W>,
    ) {
        let path = turn.cx.path;
        let free_fields = path.trailing_zeros() / FIELD_BITS;
        let shift = (free_fields > 0 && self.nodes.len() <= 1 << FIELD_BITS).then(|| (free_fields - 1) * FIELD_BITS);
        let is_known = mem::replace(&mut self.is_known, true);
        let events = shift.filter(|_| is_known).and_then(|shift| {
            let Some(host) = turn.cx.host else { return Some(0) };
            let inside = path + (1 << shift)..path + (1 << (shift + FIELD_BITS));
            host.skip_branches(inside, &mut |answered| self.mark_answered(((answered - path) >> shift) as usize - 1))
        });
        let (mut alarms, listens) = (turn.alarms, turn.cx.listens);
        self.visit(1, Visit { events, shift }, turn, offer);
        alarms.merge(&self.nodes[1].alarms);
        (turn.alarms, turn.cx.listens) = (alarms, listens | self.nodes[1].listens);
    }

    /// The block may be one of another list in the same coroutine. That only costs a turn.
    fn mark_answered(&mut self, block: usize) {
        let mut node = self.nodes.len() / 2 + block;
        while let Some(summary) = self.nodes.get_mut(node).filter(|_| node > 0) {
            summary.answered = true;
            node /= 2;
        }
    }

    /// Tells whether the combinator has its result.
    fn visit<'a, 'cx, W>(
        &mut self,
        node: usize,
        visit: Visit,
        turn: &mut BranchContext<'a, 'cx, W>,
        offer: &mut Offer<'_, 'a, 'cx, W>,
    ) -> bool {
        let Summary { alarms, listens, answered } = self.nodes[node];
        if visit.events.is_some_and(|events| !(answered || listens & events != 0 || alarms.is_due(turn.cx.now()))) {
            return false;
        }
        if let Some(block) = node.checked_sub(self.nodes.len() / 2) {
            let path = turn.cx.path;
            turn.cx.path += visit.shift.map_or(0, |shift| (block as u64 + 1) << shift);
            (turn.alarms, turn.cx.listens) = (AlarmSet::NEVER, 0);
            let has_result = offer(block * BLOCK, turn);
            self.nodes[node] = Summary { alarms: turn.alarms, listens: turn.cx.listens, answered: false };
            turn.cx.path = path;
            return has_result;
        }
        let has_result = self.visit(2 * node, visit, turn, offer) || self.visit(2 * node + 1, visit, turn, offer);
        let (mut left, right) = (self.nodes[2 * node], self.nodes[2 * node + 1]);
        left.alarms.merge(&right.alarms);
        self.nodes[node] = Summary { alarms: left.alarms, listens: left.listens | right.listens, answered: false };
        has_result
    }
}
