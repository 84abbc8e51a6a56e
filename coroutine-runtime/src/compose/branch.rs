//! One branch of `all`, `race` or `timeout`, and the pending state that drives several.

use core::any::TypeId;
use core::mem;
use core::task::Poll;

use super::halt_part;
use crate::script::{Inspector, Next, Resume, Suspended, Yieldable};
use crate::time::{Alarm, Context, Nanos, Shift, Wakes};

/// A pending value with a deadline of its own.
#[derive(Clone)]
pub struct Branch<P> {
    /// `None` once it has ended and owes nothing.
    pub(super) pending: Option<P>,
    pub(super) alarm: Alarm,
    /// It suspended as it began, so the first turn, which comes in that same pass, is not its own.
    pub(super) sits_out: bool,
}

/// One resume of a combinator: lends the world to each branch, and gathers what they then wait for.
pub struct Turn<'a, 'cx, W> {
    world: &'a mut W,
    cx: &'a mut Context<'cx>,
    wakes: Wakes,
    /// The [beat](Context::beat) that each branch starts from, and the one that the branches hand on as they end.
    beat_before: Option<Nanos>,
    beat_after: Option<Nanos>,
}

impl<P> Branch<P> {
    const ENDED: Self = Self { pending: None, alarm: Alarm::Never, sits_out: false };

    #[inline]
    pub(super) fn begin<W>(branch: impl Yieldable<W, Pending = P>, cx: &mut Context<'_>) -> Self {
        let (pending, next) = branch.begin(cx);
        let mut alarm = Alarm::Always;
        if next == Next::Suspend {
            // The first turn gathers the alarms again.
            alarm.set(cx, &mut { Wakes::NEVER });
        }
        Self { pending: Some(pending), alarm, sits_out: alarm != Alarm::Always }
    }

    /// Resumes the branch if it is due, and gives its result if it then ends.
    #[inline]
    pub(super) fn take_turn<W>(&mut self, turn: &mut Turn<'_, '_, W>) -> Option<P::Output>
    where
        P: Resume<W>,
    {
        let pending = self.pending.as_mut()?;
        if mem::take(&mut self.sits_out) || !self.alarm.is_due(turn.cx.now()) || turn.cx.is_stopped() {
            turn.wakes.add(self.alarm);
            return None;
        }
        turn.cx.beat = self.alarm.beat().or(turn.beat_before);
        let poll = pending.resume(turn.world, turn.cx);
        if let Some(host) = turn.cx.host {
            host.leave_branch(turn.cx.depth);
        }
        match poll {
            Poll::Ready(output) => {
                self.pending = None;
                turn.beat_after = turn.cx.beat.or(turn.beat_after);
                Some(output)
            }
            Poll::Pending => {
                self.alarm.set(turn.cx, &mut turn.wakes);
                None
            }
        }
    }

    pub(super) fn clean_up<W>(&mut self, world: &mut W, cx: &mut Context<'_>)
    where
        P: Resume<W>,
    {
        if let Some(pending) = &mut self.pending {
            pending.clean_up(world, cx);
        }
        self.pending = None;
    }
}

impl<P: Suspended> Suspended for Branch<P> {
    fn halt(&mut self) -> bool {
        halt_part(&mut self.pending)
    }

    fn shift(&mut self, shift: &Shift) {
        self.alarm.shift(shift);
        if let Some(pending) = &mut self.pending {
            pending.shift(shift);
        }
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        if let Some(pending) = &self.pending {
            pending.inspect(inspector);
        }
    }
}

/// A branch of `all`, which holds its result until the others have ended.
#[derive(Clone)]
pub enum Joined<P, T> {
    Waiting(Branch<P>),
    Done(T),
}

impl<P, T> Joined<P, T> {
    /// Resumes the branch if it is due, and tells whether it has its result.
    #[inline]
    pub(super) fn take_turn<W>(&mut self, turn: &mut Turn<'_, '_, W>) -> bool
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

impl<P: Suspended, T> Suspended for Joined<P, T> {
    fn halt(&mut self) -> bool {
        match self {
            Self::Waiting(branch) => branch.halt(),
            Self::Done(_) => {
                *self = Self::Waiting(Branch::ENDED);
                false
            }
        }
    }

    fn shift(&mut self, shift: &Shift) {
        if let Self::Waiting(branch) = self {
            branch.shift(shift);
        }
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        if let Self::Waiting(branch) = self {
            branch.inspect(inspector);
        }
    }
}

/// The branches of one combinator. Their type decides the rule: [`Branch`]es race, and [`Joined`] ones all finish.
pub trait Arms: Suspended {
    /// The combinator, as inspectors and saves name it.
    const NAME: &'static str;

    /// Whether this is a race with no branches.
    fn is_unwinnable(&self) -> bool {
        false
    }
}

/// [`Arms`] that run in the world `W`.
pub trait ArmsIn<W>: Arms {
    type Output;

    /// Offers each branch its turn, from the left, until the combinator has its result.
    fn take_turns(&mut self, turn: &mut Turn<'_, '_, W>) -> Option<Self::Output>;

    /// Runs each branch's cleanups, from the left.
    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>);
}

/// The pending state of `all`, `race` and `timeout`.
#[derive(Clone)]
pub struct Concurrent<A>(pub(super) A);

impl<A: Arms> Suspended for Concurrent<A> {
    fn halt(&mut self) -> bool {
        self.0.halt()
    }

    fn shift(&mut self, shift: &Shift) {
        self.0.shift(shift);
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter(A::NAME);
        self.0.inspect(inspector);
        inspector.leave();
    }
}

impl<W, A: ArmsIn<W>> Resume<W> for Concurrent<A> {
    type Output = A::Output;

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<A::Output> {
        cx.depth += 1;
        let mut turn = Turn { world, beat_before: cx.beat, beat_after: None, cx, wakes: Wakes::NEVER };
        let (output, wakes) = (self.0.take_turns(&mut turn), turn.wakes);
        cx.beat = turn.beat_after;
        if let Some(host) = cx.host {
            let losers = output.is_some().then_some(&self.0);
            host.join_branches(cx.depth, &|found| losers.iter().for_each(|arms| arms.inspect(&mut Listeners(found))));
        }
        cx.depth -= 1;
        let Some(output) = output else {
            cx.suspend_until(wakes);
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

/// Finds the waits for events.
struct Listeners<'a>(&'a mut dyn FnMut(TypeId, u64));

impl Inspector for Listeners<'_> {
    fn listen(&mut self, event: TypeId, since: u64) {
        (self.0)(event, since);
    }
}
