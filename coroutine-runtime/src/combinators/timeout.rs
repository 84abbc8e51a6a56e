//! `timeout`: a race against the clock.

use core::fmt;
use core::time::Duration;

use super::branch::{Branch, BranchContext, BranchesRun, PendingBranches, ResumeBranches};
use super::chain::chainable;
use crate::protocol::rollback::rollback_by_fields;
use crate::protocol::{Context, Next, PlainWait, Resume, Sealed, ShowsLocals, Suspended, Yieldable, suspended_as};
use crate::time::{Seconds, Wait, to_duration};

/// Runs `work`, and stops it if `limit` passes first. Evaluates to `Ok` with its result, or to `Err(TimedOut)`.
///
/// `limit` is scaled seconds, a [`Duration`], or any [`Wait`], such as `Wait::RealSecs(10.0)` for a download.
/// Work that ends in the very pass in which the limit falls due is in time. The cleanups of work that timed out run
/// before the coroutine goes on.
///
/// ```
/// use coroutine_runtime as co;
///
/// struct Game {
///     pressed: bool,
///     hint: &'static str,
/// }
///
/// #[co::coroutine]
/// fn prompt(#[world] game: &mut Game) {
///     if yield_!(co::timeout(3.0, co::wait_until(|game: &Game| game.pressed))).is_err() {
///         game.hint = "Press A to jump";
///     }
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut game) = (co::Scheduler::new(), Game { pressed: false, hint: "" });
/// sched.execute_once(prompt(), &mut game);
/// sched.tick(3.0, &mut game);
/// assert_eq!(game.hint, "Press A to jump");
/// # }
/// ```
#[inline]
pub fn timeout<X>(limit: impl TimeLimit, work: X) -> Timeout<X> {
    Timeout { limit: limit.into_limit(), work }
}

/// Made by [`timeout`].
#[derive(Clone, Debug)]
#[must_use = "this does nothing until it is yielded with `yield_!`"]
pub struct Timeout<X> {
    pub(crate) limit: Limit,
    pub(crate) work: X,
}

/// The limit of a [`timeout`] passed before its work ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimedOut;

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("timed out")
    }
}

impl core::error::Error for TimedOut {}

/// How long a [`timeout`] allows: `f32` or `f64` seconds, a [`Duration`] or a [`Wait`]. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a time limit",
    label = "expected seconds such as `2.0`, a `Duration` or a `Wait`",
    note = "the limit comes first: `timeout(2.0, work())`"
)]
pub trait TimeLimit {
    #[doc(hidden)]
    fn into_limit(self) -> Limit;
}

/// Cannot be named from outside, which seals [`TimeLimit`].
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Wait(Wait),
    Span(Duration),
}

impl TimeLimit for Wait {
    #[inline]
    fn into_limit(self) -> Limit {
        Limit::Wait(self)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Seconds> TimeLimit for S {
    #[inline]
    fn into_limit(self) -> Limit {
        if self.secs().is_nan() { Limit::Wait(Wait::Secs(f32::NAN)) } else { Limit::Span(to_duration(self.nanos())) }
    }
}

impl<X> Sealed for Timeout<X> {}

impl<W, X: Yieldable<W>> Yieldable<W> for Timeout<X> {
    type Output = Result<X::Output, TimedOut>;
    type Pending = BranchesRun<TimeoutBranches<X::Pending>>;
    const NAME: Option<&'static str> = X::NAME;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        let work = Branch::begin(self.work, cx);
        let timer = match self.limit {
            Limit::Wait(wait) => Branch::begin::<W>(wait, cx),
            Limit::Span(span) => Branch::begin::<W>(span, cx),
        };
        (BranchesRun(TimeoutBranches((work, timer))), Next::unless_stopped(cx))
    }
}

rollback_by_fields!(Timeout<X> { work; limit });
chainable!([X] Timeout<X>);

/// The work and its timer. The work comes first, so it wins a tie.
#[derive(Clone)]
pub struct TimeoutBranches<P>(pub(crate) (Branch<P>, Branch<PlainWait>));

impl<P: Suspended> Suspended for TimeoutBranches<P> {
    suspended_as!(0);
}

impl<P: Suspended> PendingBranches for TimeoutBranches<P> {
    const NAME: &'static str = "timeout";
}

impl<W, P: Resume<W>> ResumeBranches<W> for TimeoutBranches<P> {
    type Output = Result<P::Output, TimedOut>;

    #[inline]
    fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output> {
        let (work, timer) = &mut self.0;
        work.take_turn(turn).map(Ok).or_else(|| timer.take_turn(turn).map(|()| Err(TimedOut)))
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        self.0.clean_up(world, cx);
    }
}

impl<P: ShowsLocals> ShowsLocals for TimeoutBranches<P> {}

rollback_by_fields!(TimeoutBranches<P> { 0 });
