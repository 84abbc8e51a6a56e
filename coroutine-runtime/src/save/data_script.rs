//! The bound for a script that is an argument of a coroutine with the `save` option.

use super::record::{Persist, SavedValue};
use crate::protocol::{CloneScript, Yieldable};

/// A script that a coroutine with the world `W` can take as an argument and yield, under `save`, `clone` or both.
///
/// It is implemented for waits that save, calls that have both options, and combinators of those. To name its result,
/// write `DataScript<W, Output = T>`.
///
/// ```
/// use coroutine_runtime::save::{DataScript, Registry};
/// use coroutine_runtime::{self as co, Scheduler};
///
/// #[co::coroutine(clone, save)]
/// fn twice(#[world] _hp: &mut u32, script: impl DataScript<u32>) {
///     yield_!(script.clone());
///     yield_!(script);
/// }
///
/// #[co::coroutine(clone, save)]
/// fn heal(#[world] hp: &mut u32, amount: u32) {
///     yield_!();
///     *hp += amount;
/// }
///
/// let registry = Registry::new().with(|| twice(heal(0)));
/// let (sched, mut hp) = (Scheduler::new(), 0);
/// sched.execute_once(twice(heal(10)), &mut hp);
/// sched.load(&sched.save(&registry)?, &registry)?;
/// (0..2).for_each(|_| sched.tick(0.1, &mut hp));
/// assert_eq!(hp, 20);
/// # Ok::<(), coroutine_runtime::save::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "this is not a script that can be cloned, saved and run in the world `{W}`",
    label = "each coroutine in it needs the options `clone` and `save`",
    note = "closures, erased calls, futures and threads have no saved form"
)]
pub trait DataScript<W>: CloneScript<W> + Yieldable<W, Pending: Persist> + SavedValue + Persist + 'static {}

#[diagnostic::do_not_recommend]
impl<W, S: CloneScript<W> + Yieldable<W, Pending: Persist> + SavedValue + Persist + 'static> DataScript<W> for S {}
