//! A clear error for a kept value that came from the world and has a type that always borrows.
//!
//! The borrow checker would reject it too, in terms of the generated closure. It still does for any other type.

use core::slice;

use super::early_release::Witness;

/// The verdict on a type that borrows.
pub struct BorrowOfTheWorld;

/// The verdict on any other.
pub struct Own;

/// A verdict that lets a value be kept.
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
pub fn require_own(_verdict: impl MayCrossAYield) {}

/// Found first, but only for a type that an earlier error left unknown, since that fits any impl.
pub trait IsInError {
    /// No second error.
    fn __co_owner(&self) -> Own {
        Own
    }

    /// The same, for a field that a loop iterates over.
    fn __co_lender(&self) -> Own {
        Own
    }
}

/// No type has this.
pub trait Unknown {}

impl<T: Unknown> IsInError for &&Witness<T> {}

/// Found next.
pub trait IsBorrow {
    /// The verdict.
    fn __co_owner(&self) -> BorrowOfTheWorld {
        BorrowOfTheWorld
    }
}

/// Found next, for a field of the world that a loop iterates over.
pub trait OwnsItsItems {
    /// The verdict on the loop's iterator.
    fn __co_lender(&self) -> BorrowOfTheWorld {
        BorrowOfTheWorld
    }
}

/// Found after one more dereference.
pub trait MayBeOwn {
    /// The verdict.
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
