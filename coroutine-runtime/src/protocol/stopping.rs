//! What every driver does to a pending value that ends early.

use core::mem;

use super::{Context, Resume, Suspended};

/// Runs `work` on `pending`, and halts that if `work` panics.
///
/// The parents of a child that panics then drop their locals during the unwind, so their guards see `panicking()`.
#[inline(always)]
pub(crate) fn halt_on_unwind<P: Suspended, T>(pending: &mut P, work: impl FnOnce(&mut P) -> T) -> T {
    let guard = HaltOnDrop(pending);
    let result = work(guard.0);
    mem::forget(guard);
    result
}

struct HaltOnDrop<'a, P: Suspended>(&'a mut P);

impl<P: Suspended> Drop for HaltOnDrop<'_, P> {
    #[cold]
    fn drop(&mut self) {
        self.0.halt();
    }
}

/// Halts `part`, and drops it unless it has cleanups to run. Tells whether it has.
///
/// Since every container does this, a wait with no parts needs no `halt` of its own.
pub(crate) fn halt_part(part: &mut Option<impl Suspended>) -> bool {
    let needs_cleanup = part.as_mut().is_some_and(Suspended::halt);
    if !needs_cleanup {
        *part = None;
    }
    needs_cleanup
}

/// Halts `pending` and runs its cleanups, with no scheduler. Panics if one of them breaks a rule.
pub(crate) fn stop_by_hand<W>(pending: &mut impl Resume<W>, world: &mut W, cx: &mut Context<'_>) {
    if pending.halt() {
        pending.clean_up(world, cx);
        cx.raise_fault(pending);
    }
}
