//! A part of the scheduler that is made by its first use.

use alloc::boxed::Box;
use core::borrow::Borrow;
use core::cell::OnceCell;
use core::ops::Deref;

/// The value lies behind a trait object, so a program that never uses it links neither its constructor nor its
/// destructor.
#[derive(Default)]
pub(super) struct OnDemand<T>(OnceCell<Box<dyn Borrow<T>>>);

impl<T> OnDemand<T> {
    /// The value, if it has been made.
    #[inline]
    pub(super) fn if_made(&self) -> Option<&T> {
        self.0.get().map(|value| (**value).borrow())
    }
}

impl<T: Default + 'static> Deref for OnDemand<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        (**self.0.get_or_init(|| Box::new(T::default()))).borrow()
    }
}
