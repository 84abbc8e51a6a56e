//! A `Vec` of branches in progress.
//!
//! A short one offers every branch its turn at each resume. A long one keeps a [`DueTree`], or `all` of many branches
//! that end one by one would take quadratic time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;

use super::branch::{AllBranch, Branch, BranchContext, PendingBranches, ResumeBranches};
use super::branches::{BranchSet, Branches};
use super::due_tree::{BLOCK, DueTree};
use crate::protocol::{BranchState, Context, Inspector, Resume, Rollback, ShowsLocals, Suspended, WaitOp, Yieldable};

#[derive(Clone)]
pub struct BranchVec<B> {
    pub(crate) items: Vec<B>,
    long: Option<Box<Long>>,
}

/// What keeps a long list from being walked again and again.
#[derive(Clone)]
struct Long {
    due: DueTree,
    /// How many branches of an `all` have no result, once it has been resumed.
    waiting: Option<usize>,
    /// A driver halts or cleans up again after each panic. These say where to go on from.
    halted: usize,
    needs_cleanup: bool,
    cleaned: usize,
}

impl<B> BranchVec<B> {
    pub(crate) fn new(items: Vec<B>) -> Self {
        let long = (items.len() > 2 * BLOCK).then(|| {
            let due = DueTree::new(items.len());
            Box::new(Long { due, waiting: None, halted: 0, needs_cleanup: false, cleaned: 0 })
        });
        Self { items, long }
    }

    /// Hands `offer` each branch that may be due, from the left, until it gives a result.
    #[inline]
    fn offer_turns<W, T>(
        &mut self,
        turn: &mut BranchContext<'_, '_, W>,
        mut offer: impl FnMut(usize, &mut B, &mut BranchContext<'_, '_, W>) -> Option<T>,
    ) -> Option<T> {
        let (len, mut result) = (self.items.len(), None);
        let mut offer_each = |range: core::ops::Range<usize>, turn: &mut BranchContext<'_, '_, W>| {
            result = range.into_iter().find_map(|index| offer(index, &mut self.items[index], turn));
            result.is_some()
        };
        match &mut self.long {
            Some(long) => {
                long.due.offer_turns(turn, &mut |first, turn| offer_each(first..len.min(first + BLOCK), turn))
            }
            None => _ = offer_each(0..len, turn),
        }
        result
    }

    fn clean_up_each(&mut self, mut clean_up: impl FnMut(&mut B)) {
        let cleaned = self.long.as_mut().map(|long| &mut long.cleaned);
        let mut from_the_start = 0;
        let cleaned = cleaned.unwrap_or(&mut from_the_start);
        while let Some(branch) = self.items.get_mut(*cleaned) {
            clean_up(branch);
            *cleaned += 1;
        }
    }
}

impl<X> BranchSet for Vec<X> {}

impl<W, X: Yieldable<W>> Branches<W> for Vec<X> {
    type Results = Vec<X::Output>;
    type Winner = (usize, X::Output);
    type Joining = BranchVec<AllBranch<X::Pending, X::Output>>;
    type Racing = BranchVec<Branch<X::Pending>>;

    #[inline]
    fn begin_all(self, cx: &mut Context<'_>) -> Self::Joining {
        BranchVec::new(self.into_iter().map(|branch| AllBranch::Waiting(Branch::begin(branch, cx))).collect())
    }

    #[inline]
    fn begin_race(self, cx: &mut Context<'_>) -> Self::Racing {
        BranchVec::new(self.into_iter().map(|branch| Branch::begin(branch, cx)).collect())
    }
}

impl<P: Suspended, T> PendingBranches for BranchVec<AllBranch<P, T>> {
    const NAME: &'static str = "all";
}

impl<W, P: Resume<W, Output = T>, T> ResumeBranches<W> for BranchVec<AllBranch<P, T>> {
    type Output = Vec<T>;

    #[inline]
    fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Vec<T>> {
        let is_waiting = |branch: &AllBranch<P, T>| matches!(branch, AllBranch::Waiting(_));
        let known = self.long.as_ref().and_then(|long| long.waiting);
        let mut waiting = known.unwrap_or_else(|| self.items.iter().filter(|branch| is_waiting(branch)).count());
        self.offer_turns(turn, |_, branch, turn| {
            waiting -= usize::from(is_waiting(branch) && branch.take_turn(turn));
            None::<()>
        });
        self.long.iter_mut().for_each(|long| long.waiting = Some(waiting));
        (waiting == 0).then(|| self.items.iter_mut().map(AllBranch::take_result).collect())
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        self.clean_up_each(|branch| branch.clean_up(world, cx));
    }
}

impl<P: Suspended> PendingBranches for BranchVec<Branch<P>> {
    const NAME: &'static str = "race";

    fn is_unwinnable(&self) -> bool {
        self.items.is_empty()
    }
}

impl<W, P: Resume<W>> ResumeBranches<W> for BranchVec<Branch<P>> {
    type Output = (usize, P::Output);

    #[inline]
    fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output> {
        self.offer_turns(turn, |index, branch, turn| Some((index, branch.take_turn(turn)?)))
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        self.clean_up_each(|branch| branch.clean_up(world, cx));
    }
}

impl<B: Suspended> Suspended for BranchVec<B> {
    fn halt(&mut self) -> bool {
        let Some(long) = &mut self.long else {
            return self.items.iter_mut().fold(false, |needs_cleanup, branch| needs_cleanup | branch.halt());
        };
        while let Some(branch) = self.items.get_mut(long.halted) {
            long.needs_cleanup |= branch.halt();
            long.halted += 1;
        }
        long.halted = 0;
        mem::take(&mut long.needs_cleanup)
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        if let (Some(long), WaitOp::Shift(_)) = (&mut self.long, op) {
            long.due.forget();
        }
        self.items.iter_mut().for_each(|branch| branch.visit_waits(op));
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        // A driver traces each panic of a halt or a cleanup. Only the branch that those have reached can be running.
        let reached = self.long.as_ref().map_or(0, |long| long.halted.max(long.cleaned));
        if reached > 0 && !inspector.visits_branch(BranchState { is_running: false, has_alarm: true }) {
            self.items.get(reached).into_iter().for_each(|branch| branch.inspect(inspector));
        } else {
            self.items.iter().for_each(|branch| branch.inspect(inspector));
        }
    }
}

impl<B: ShowsLocals> ShowsLocals for BranchVec<B> {}

impl<B: Rollback> Rollback for BranchVec<B> {
    type Copy = BranchVec<B::Copy>;
    const BLOCKED_BY: Option<&'static str> = B::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        Some(BranchVec { items: self.items.capture()?, long: self.long.clone() })
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        Self { items: Rollback::rebuild(&copy.items), long: copy.long.clone() }
    }
}
