//! Finds the branches of a long list that may be due, without looking at the rest.
//!
//! The branches lie in blocks, which are the leaves of a binary tree. Each node sums up what the branches below it wait
//! for. A branch that is offered a turn early only suspends again, so skipping it changes nothing.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::branch::BranchContext;
use crate::time::AlarmSet;

/// How many branches a block has.
pub(super) const BLOCK: usize = 8;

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
    /// Some branch waits for an event.
    listens: bool,
    /// Some branch's wait on an id has its answer.
    answered: bool,
}

/// Offers their turns to the block that starts at a branch, and tells whether the combinator has its result.
type Offer<'o, 'a, 'cx, W> = dyn FnMut(usize, &mut BranchContext<'a, 'cx, W>) -> bool + 'o;

/// What makes a branch due in one resume, besides its alarms.
#[derive(Clone, Copy)]
enum Due {
    Everything,
    Signalled { by_events: bool },
}

impl DueTree {
    pub(super) fn new(branches: usize) -> Self {
        let leaves = branches.div_ceil(BLOCK).next_power_of_two();
        let summary = Summary { alarms: AlarmSet::NEVER, listens: false, answered: false };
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
        // A wait on an id knows only its block of the outermost long list, so one inside that skips nothing.
        let outer_block = turn.cx.block;
        let may_skip = mem::replace(&mut self.is_known, true) && outer_block.is_none();
        let by_events = match turn.cx.host {
            _ if !may_skip => None,
            Some(host) => host.skip_branches(&mut |block| self.mark_answered(block as usize)),
            None => Some(false),
        };
        let (mut alarms, listens) = (turn.alarms, turn.cx.listens);
        self.visit(1, by_events.map_or(Due::Everything, |by_events| Due::Signalled { by_events }), turn, offer);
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
        due: Due,
        turn: &mut BranchContext<'a, 'cx, W>,
        offer: &mut Offer<'_, 'a, 'cx, W>,
    ) -> bool {
        let Summary { alarms, listens, answered } = self.nodes[node];
        if let Due::Signalled { by_events } = due
            && !(answered || (listens && by_events) || alarms.is_due(turn.cx.now()))
        {
            return false;
        }
        if let Some(block) = node.checked_sub(self.nodes.len() / 2) {
            let outer_block = turn.cx.block;
            (turn.alarms, turn.cx.listens, turn.cx.block) =
                (AlarmSet::NEVER, false, outer_block.or(Some(block as u32)));
            let has_result = offer(block * BLOCK, turn);
            self.nodes[node] = Summary { alarms: turn.alarms, listens: turn.cx.listens, answered: false };
            turn.cx.block = outer_block;
            return has_result;
        }
        let has_result = self.visit(2 * node, due, turn, offer) || self.visit(2 * node + 1, due, turn, offer);
        let (mut left, right) = (self.nodes[2 * node], self.nodes[2 * node + 1]);
        left.alarms.merge(&right.alarms);
        self.nodes[node] = Summary { alarms: left.alarms, listens: left.listens | right.listens, answered: false };
        has_result
    }
}
