//! One branch of `all`, `race` or `timeout`, and the pending state that drives several.

use core::mem;
use core::task::Poll;

use crate::protocol::rollback::{require_copyable, rollback_by_fields};
use crate::protocol::{
    BranchState, Context, Deadlines, Inspector, Next, Resume, Rollback, ShowsLocals, Suspended, WaitOp, Yieldable,
    halt_part,
};
use crate::time::{Alarm, AlarmSet};

/// A pending value with a deadline of its own.
#[derive(Clone)]
pub struct Branch<P> {
    /// `None` once it has ended and has no cleanups left to run.
    pub(crate) pending: Option<P>,
    pub(crate) alarm: Alarm,
    /// Set if it suspended as it began, as a plain wait does. The combinator's first resume comes in that same pass,
    /// and must not count as the end of the wait.
    pub(crate) skip_first_turn: bool,
    /// Set while it runs, and so afterwards if the coroutine failed in it.
    is_running: bool,
}

/// One resume of a combinator: lends the world to each branch, and gathers what they then wait for.
pub struct BranchContext<'a, 'cx, W> {
    world: &'a mut W,
    pub(super) cx: &'a mut Context<'cx>,
    pub(super) alarms: AlarmSet,
    /// The [`Context::last`] that each branch starts with.
    last_before: Deadlines,
    /// Those that the code after the combinator gets, from the branches that ended.
    last_after: Deadlines,
}

impl<P> Branch<P> {
    const ENDED: Self = Self::new(None, Alarm::Never, false);

    #[inline]
    pub(crate) const fn new(pending: Option<P>, alarm: Alarm, skip_first_turn: bool) -> Self {
        Self { pending, alarm, skip_first_turn, is_running: false }
    }

    #[inline]
    pub(super) fn begin<W>(branch: impl Yieldable<W, Pending = P>, cx: &mut Context<'_>) -> Self {
        let (pending, next) = branch.begin(cx);
        // The set is thrown away, since the combinator's first resume gathers the alarms again.
        let alarm = if next == Next::Suspend { cx.alarm_for_request(&mut { AlarmSet::NEVER }) } else { Alarm::Always };
        Self::new(Some(pending), alarm, alarm != Alarm::Always)
    }

    /// Resumes the branch if it is due, and gives its result if it then ends.
    #[inline]
    pub(super) fn take_turn<W>(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<P::Output>
    where
        P: Resume<W>,
    {
        let pending = self.pending.as_mut()?;
        if mem::take(&mut self.skip_first_turn) || !self.alarm.is_due(turn.cx.now()) || turn.cx.is_stopped() {
            turn.alarms.add(self.alarm);
            return None;
        }
        turn.cx.last = Deadlines { interval: self.alarm.interval_deadline(), tween: None }.or(turn.last_before);
        self.is_running = true;
        let poll = pending.resume(turn.world, turn.cx);
        if let Some(host) = turn.cx.host {
            host.leave_branch(turn.cx.depth);
        }
        match poll {
            Poll::Ready(output) => {
                self.pending = None;
                turn.last_after = turn.cx.last.beside(turn.last_after);
                Some(output)
            }
            Poll::Pending => {
                self.alarm = turn.cx.alarm_for_request(&mut turn.alarms);
                self.is_running = turn.cx.fault.is_some();
                None
            }
        }
    }

    pub(super) fn clean_up<W>(&mut self, world: &mut W, cx: &mut Context<'_>)
    where
        P: Resume<W>,
    {
        self.is_running = true;
        if let Some(pending) = &mut self.pending {
            pending.clean_up(world, cx);
        }
        self.pending = None;
    }
}

impl<P: Suspended> Suspended for Branch<P> {
    fn halt(&mut self) -> bool {
        self.is_running = false;
        halt_part(&mut self.pending)
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        if let WaitOp::Shift(shift) = op {
            self.alarm.shift(shift);
        }
        if let Some(pending) = &mut self.pending {
            pending.visit_waits(op);
        }
    }

    #[inline]
    fn inspect(&self, inspector: &mut dyn Inspector) {
        let state = BranchState { is_running: self.is_running, has_alarm: self.alarm != Alarm::Never };
        inspector.depends_on(self.alarm.to_bits());
        if let Some(pending) = self.pending.as_ref().filter(|_| inspector.visits_branch(state)) {
            pending.inspect(inspector);
        }
    }
}

impl<P: ShowsLocals> ShowsLocals for Branch<P> {}

rollback_by_fields!(Branch<P> { pending; alarm, skip_first_turn, is_running });

/// A branch of `all`, which holds its result until the others have ended.
#[derive(Clone)]
pub enum AllBranch<P, T> {
    Waiting(Branch<P>),
    Done(T),
}

impl<P, T> AllBranch<P, T> {
    /// Resumes the branch if it is due, and tells whether it has its result.
    #[inline]
    pub(super) fn take_turn<W>(&mut self, turn: &mut BranchContext<'_, '_, W>) -> bool
    where
        P: Resume<W, Output = T>,
    {
        if let Self::Waiting(branch) = self {
            let Some(output) = branch.take_turn(turn) else { return false };
            *self = Self::Done(output);
        }
        true
    }

    #[inline]
    pub(super) fn take_result(&mut self) -> T {
        match mem::replace(self, Self::Waiting(Branch::ENDED)) {
            Self::Done(output) => output,
            Self::Waiting(_) => unreachable!("results are taken only once every branch has one"),
        }
    }

    pub(super) fn clean_up<W>(&mut self, world: &mut W, cx: &mut Context<'_>)
    where
        P: Resume<W>,
    {
        if let Self::Waiting(branch) = self {
            branch.clean_up(world, cx);
        }
    }
}

impl<P: Suspended, T> Suspended for AllBranch<P, T> {
    fn halt(&mut self) -> bool {
        match self {
            Self::Waiting(branch) => branch.halt(),
            Self::Done(_) => {
                *self = Self::Waiting(Branch::ENDED);
                false
            }
        }
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        if let Self::Waiting(branch) = self {
            branch.visit_waits(op);
        }
    }

    #[inline]
    fn inspect(&self, inspector: &mut dyn Inspector) {
        match self {
            Self::Waiting(branch) => branch.inspect(inspector),
            Self::Done(_) => inspector.depends_on(u64::MAX),
        }
    }
}

impl<P: ShowsLocals, T> ShowsLocals for AllBranch<P, T> {}

impl<P: Rollback, T: Clone + Send + Sync> Rollback for AllBranch<P, T> {
    type Copy = AllBranch<P::Copy, T>;
    const BLOCKED_BY: Option<&'static str> = P::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        match self {
            Self::Waiting(branch) => branch.capture().map(AllBranch::Waiting),
            Self::Done(output) => require_copyable::<P>().map(|()| AllBranch::Done(output.clone())),
        }
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        match copy {
            AllBranch::Waiting(branch) => Self::Waiting(Branch::rebuild(branch)),
            AllBranch::Done(output) => Self::Done(output.clone()),
        }
    }
}

/// The branches of one combinator, in progress.
///
/// Their type says when it ends: with the first [`Branch`] to end, or with the last [`AllBranch`].
pub trait PendingBranches: Suspended {
    /// The combinator, as an inspector names it.
    const NAME: &'static str;

    /// Whether this is a race with no branches.
    fn is_unwinnable(&self) -> bool {
        false
    }
}

/// The same branches, resumed in the world `W`.
pub trait ResumeBranches<W>: PendingBranches {
    type Output;

    /// Offers each branch its turn, from the left, until the combinator has its result.
    fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output>;

    /// Runs each branch's cleanups, from the left.
    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>);
}

/// The pending state of `all`, `race` and `timeout`.
#[derive(Clone)]
pub struct BranchesRun<A>(pub(crate) A);

impl<A: PendingBranches> Suspended for BranchesRun<A> {
    fn halt(&mut self) -> bool {
        self.0.halt()
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        self.0.visit_waits(op);
    }

    #[inline]
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter(A::NAME);
        self.0.inspect(inspector);
        inspector.leave();
    }
}

impl<W, A: ResumeBranches<W>> Resume<W> for BranchesRun<A> {
    type Output = A::Output;

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<A::Output> {
        cx.depth += 1;
        let mut turn = BranchContext {
            world,
            last_before: cx.last,
            last_after: Deadlines::default(),
            cx,
            alarms: AlarmSet::NEVER,
        };
        let (output, alarms) = (self.0.take_turns(&mut turn), turn.alarms);
        cx.last = turn.last_after;
        if let Some(host) = cx.host {
            let mut losers = output.is_some().then_some(&mut self.0);
            host.join_branches(cx.depth, &mut |op| losers.iter_mut().for_each(|losers| losers.visit_waits(op)));
        }
        cx.depth -= 1;
        let Some(output) = output else {
            cx.suspend_until(alarms);
            return Poll::Pending;
        };
        if self.0.halt() {
            self.0.clean_up(world, cx);
        }
        if cx.fault.is_some() { Poll::Pending } else { Poll::Ready(output) }
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        self.0.clean_up(world, cx);
    }
}

impl<A: ShowsLocals> ShowsLocals for BranchesRun<A> {}

rollback_by_fields!(BranchesRun<A> { 0 });
