//! Small tools with which generated code keeps and restores locals.

/// Borrows the slot of a local, and empties it when the local's scope ends, unless a yield keeps it.
///
/// The fields are public so that `is_kept` can be set while the value is still borrowed.
pub struct SlotGuard<'a, T> {
    /// The slot, which is full.
    pub slot: &'a mut Option<T>,
    /// Set just before suspending.
    pub is_kept: bool,
}

impl<'a, T> SlotGuard<'a, T> {
    /// Guards a full slot.
    #[inline]
    pub fn new(slot: &'a mut Option<T>) -> Self {
        Self { slot, is_kept: false }
    }
}

impl<T> Drop for SlotGuard<'_, T> {
    #[inline]
    fn drop(&mut self) {
        if !self.is_kept {
            *self.slot = None;
        }
    }
}

/// The value in a full slot.
#[inline]
pub fn get<T>(slot: &Option<T>) -> &T {
    slot.as_ref().unwrap_or_else(|| unreachable())
}

/// The value in a full slot.
#[inline]
pub fn get_mut<T>(slot: &mut Option<T>) -> &mut T {
    slot.as_mut().unwrap_or_else(|| unreachable())
}

/// The value in a full slot.
#[inline]
pub fn take<T>(slot: &mut Option<T>) -> T {
    slot.take().unwrap_or_else(|| unreachable())
}

/// Uses a borrow, so that the borrow checker holds it up to here as it would in plain Rust.
#[inline]
pub fn use_borrow<T>(_borrow: T) {}

/// Drops a kept value. `mem::drop` would draw lints for some types.
#[inline]
pub fn release<T>(_value: T) {}

/// `part`, borrowed for no longer than `owner` is.
#[inline]
pub fn tied<'a, O: ?Sized, T: ?Sized>(_owner: &'a O, part: &'a T) -> &'a T {
    part
}

/// The address of a local.
#[inline]
pub fn address<T>(local: &T) -> *const () {
    core::ptr::from_ref(local).cast()
}

/// Checks that names mean the same locals after a macro as before it.
#[inline]
#[track_caller]
pub fn assert_not_shadowed<const N: usize>(before: [*const (); N], after: [*const (); N]) {
    assert!(
        before == after,
        "this macro declares a local of a coroutine again, which a yield cannot keep: write the `let` outside it"
    );
}

/// Panics at a point that the macro has shown to be unreachable.
#[cold]
pub fn unreachable() -> ! {
    panic!("the state of a coroutine is inconsistent, which is a bug in coroutine-macros")
}

/// Panics because a borrow cannot be made again.
#[cold]
pub fn borrow_is_gone() -> ! {
    panic!(
        "what a coroutine borrowed across a yield is no longer there: it changed under the borrow, or its save was edited"
    )
}

/// Panics because a coroutine that has ended was resumed.
#[cold]
pub fn resumed_after_end() -> ! {
    panic!("this coroutine was resumed after it had returned, panicked or been stopped: start a new call instead")
}
