//! `all` and `race`.

use super::branch::{BranchesRun, PendingBranches};
use super::branches::{BranchSet, Branches};
use super::chain::chainable;
use crate::protocol::rollback::rollback_by_fields;
use crate::protocol::{Context, Next, Sealed, Yieldable};

/// Runs every branch side by side, and evaluates to all their results once the last has ended.
///
/// `branches` is a tuple of up to 8, an array or a `Vec`, and the results come in the same shape. Branches start
/// from the left, and those due in the same pass run from the left. Each keeps its own deadline and pass. A branch
/// that returns an `Err` does not end the others: that is a result like any other.
///
/// ```
/// use coroutine_runtime::{self as co, Wait};
///
/// #[co::coroutine]
/// fn roll(secs: f32, pips: u32) -> u32 {
///     yield_!(Wait::Secs(secs));
///     pips
/// }
///
/// #[co::coroutine]
/// fn throw(#[world] score: &mut u32) {
///     let (a, b) = yield_!(co::all((roll(1.0, 4), roll(2.0, 6))));
///     *score = a + b;
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut score) = (co::Scheduler::new(), 0);
/// sched.execute_once(throw(), &mut score);
/// sched.tick(1.0, &mut score);
/// assert_eq!(score, 0);
/// sched.tick(1.0, &mut score);
/// assert_eq!(score, 10);
/// # }
/// ```
#[inline]
pub fn all<B: BranchSet>(branches: B) -> All<B> {
    All(branches)
}

/// Runs every branch side by side, and evaluates to the first to end.
///
/// A tuple of up to 8 gives a [`Winner`](crate::Winner). An array or a `Vec` gives `(index, result)`, and fails
/// the coroutine if it is empty.
///
/// A tie goes to the leftmost branch. The losers are stopped at once, and their cleanups run before the coroutine
/// goes on. If a branch ends without yielding, those to its right never start.
///
/// ```
/// use coroutine_runtime::{self as co, Wait, Winner};
///
/// struct Boss {
///     hp: u32,
///     enraged: bool,
/// }
///
/// #[co::coroutine]
/// fn first_phase(#[world] boss: &mut Boss) {
///     match yield_!(co::race((co::wait_until(|boss: &Boss| boss.hp < 50), Wait::Secs(60.0)))) {
///         Winner::First(()) => boss.enraged = true,
///         Winner::Second(()) => boss.hp = 100,
///     }
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut boss) = (co::Scheduler::new(), Boss { hp: 100, enraged: false });
/// sched.execute_once(first_phase(), &mut boss);
/// boss.hp = 40;
/// sched.tick(0.1, &mut boss);
/// assert!(boss.enraged);
/// # }
/// ```
#[inline]
pub fn race<B: BranchSet>(branches: B) -> Race<B> {
    Race(branches)
}

/// Made by [`all`].
#[derive(Clone, Debug)]
#[must_use = "this does nothing until it is yielded with `yield_!`"]
pub struct All<B>(pub(crate) B);

/// Made by [`race`].
#[derive(Clone, Debug)]
#[must_use = "this does nothing until it is yielded with `yield_!`"]
pub struct Race<B>(pub(crate) B);

impl<B> Sealed for All<B> {}

impl<W, B: Branches<W>> Yieldable<W> for All<B> {
    type Output = B::Results;
    type Pending = BranchesRun<B::Joining>;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        (BranchesRun(self.0.begin_all(cx)), Next::unless_stopped(cx))
    }
}

rollback_by_fields!(All<B> { 0 });
chainable!([B] All<B>);

impl<B> Sealed for Race<B> {}

impl<W, B: Branches<W>> Yieldable<W> for Race<B> {
    type Output = B::Winner;
    type Pending = BranchesRun<B::Racing>;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        let branches = self.0.begin_race(cx);
        if branches.is_unwinnable() {
            cx.fail("it yielded a `race` with no branches, which nothing could ever win");
        }
        (BranchesRun(branches), Next::unless_stopped(cx))
    }
}

rollback_by_fields!(Race<B> { 0 });
chainable!([B] Race<B>);
