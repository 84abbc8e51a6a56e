//! The bound for a script that is an argument of a coroutine with the `clone` option.

use super::Yieldable;

/// A script that a coroutine with the `clone` option, and the world `W`, can take as an argument and yield.
///
/// It is implemented for waits, calls that have the option too, and combinators of those. Under `save`, use
/// [`DataScript`](crate::save::DataScript). To name its result, write `CloneScript<W, Output = T>`.
///
/// ```
/// use coroutine_runtime::{self as co, CloneScript, Step, Time};
///
/// #[co::coroutine(clone)]
/// fn twice(#[world] _hp: &mut u32, script: impl CloneScript<u32>) {
///     yield_!(script.clone());
///     yield_!(script);
/// }
///
/// #[co::coroutine(clone)]
/// fn heal(#[world] hp: &mut u32) {
///     *hp += 10;
/// }
///
/// let (running, mut hp) = (twice(heal()).start(), 0);
/// assert_eq!(running.clone().resume(&mut hp, &Time::new()), Step::Done(()));
/// assert_eq!(hp, 20);
/// ```
#[diagnostic::on_unimplemented(
    message = "this is not a script that can be cloned and run in the world `{W}`",
    label = "each coroutine in it needs the `clone` option",
    note = "erased calls, futures and threads cannot be cloned"
)]
pub trait CloneScript<W>: Yieldable<W, Pending: Clone + Send + Sync> + Clone + Send + Sync {}

#[diagnostic::do_not_recommend]
impl<W, S: Yieldable<W, Pending: Clone + Send + Sync> + Clone + Send + Sync> CloneScript<W> for S {}
