//! A clear error for a borrow of the world that is used after a yield.
//!
//! The borrow checker rejects every such borrow, but its message is about the generated closure. So for a kept value
//! that came from the world, generated code asks method lookup whether the type is one that always borrows, such as
//! `&mut T`. If it is, the user gets the message of `MayCrossAYield` instead.

use core::slice;

use super::early_release::Witness;

/// The answer for a type that always borrows.
pub struct BorrowOfTheWorld;

/// The answer for any other type.
pub struct Own;

/// The answer that lets a value be kept.
#[diagnostic::on_unimplemented(
    message = "this borrows the world, and is used after a yield",
    label = "borrowed before the yield, and needed after it",
    note = "the world is lent only until the next yield, since the game changes it between frames",
    note = "keep an index or an id, and borrow again after the yield; or copy out what you need"
)]
pub trait MayCrossAYield {}

#[diagnostic::do_not_recommend]
impl MayCrossAYield for Own {}

/// Fails to compile for a borrow.
pub fn require_own(_answer: impl MayCrossAYield) {}

/// Method lookup tries this first. Only a type that an earlier error left unknown fits, since that fits any impl.
pub trait IsInError {
    /// Allows the value, so that one mistake gives one error.
    fn __co_owner(&self) -> Own {
        Own
    }

    /// The same, for a field that a loop iterates over.
    fn __co_lender(&self) -> Own {
        Own
    }
}

/// No type implements this.
pub trait Unknown {}

impl<T: Unknown> IsInError for &&Witness<T> {}

/// Tried next: the type always borrows.
pub trait IsBorrow {
    /// Refuses the value.
    fn __co_owner(&self) -> BorrowOfTheWorld {
        BorrowOfTheWorld
    }
}

/// Tried next, for a field of the world that a loop iterates over: it owns its items, so the iterator borrows it.
pub trait OwnsItsItems {
    /// Refuses the loop's iterator.
    fn __co_lender(&self) -> BorrowOfTheWorld {
        BorrowOfTheWorld
    }
}

/// Method lookup falls back to this, after one more dereference.
pub trait MayBeOwn {
    /// Allows the value, and leaves the rest to the borrow checker.
    fn __co_owner(&self) -> Own {
        Own
    }

    /// The same, for a field that a loop iterates over.
    fn __co_lender(&self) -> Own {
        Own
    }
}

impl<T: ?Sized> MayBeOwn for Witness<T> {}

// A shared reference is not among these: the world may hand out `'static` ones.
impl<T: ?Sized> IsBorrow for &Witness<&mut T> {}
impl<T: ?Sized> IsBorrow for &Witness<Option<&mut T>> {}
impl<T> IsBorrow for &Witness<slice::IterMut<'_, T>> {}
impl<T: ?Sized> IsBorrow for &Witness<core::cell::RefMut<'_, T>> {}

impl<T, const N: usize> OwnsItsItems for &Witness<[T; N]> {}
#[cfg(feature = "alloc")]
impl<T> OwnsItsItems for &Witness<alloc::vec::Vec<T>> {}
#[cfg(feature = "alloc")]
impl<T> OwnsItsItems for &Witness<alloc::collections::VecDeque<T>> {}
#[cfg(feature = "alloc")]
impl<K, V> OwnsItsItems for &Witness<alloc::collections::BTreeMap<K, V>> {}
#[cfg(feature = "std")]
impl<K, V, S> OwnsItsItems for &Witness<std::collections::HashMap<K, V, S>> {}
