//! The warning for a value with a destructor that is dropped at a yield, and not where plain Rust drops it.
//!
//! Generated code calls `(&&&witness).dropped_early()`, and method lookup picks the first of the three traits here
//! that fits the value's type. The methods of `HasDestructor` are deprecated, because on stable Rust that is the only
//! way for a library to cause a warning.

use core::marker::PhantomData;

/// Carries the type of one value, for method lookup to choose by. It is only used in code that never runs.
pub struct Witness<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Witness<T> {
    /// A witness of a type yet to be inferred.
    #[inline]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self(PhantomData)
    }

    /// Makes the compiler infer `T` from `value`.
    pub fn observe(&self, _value: &T) {}
}

/// The destructor of the type only frees memory and drops the items, so dropping it early is harmless.
pub trait IsContainer {
    /// No warning.
    fn dropped_early(&self) {}
    /// No warning.
    fn temporary_dropped_early(&self) {}
}

/// The type has a destructor of its own.
pub trait HasDestructor {
    /// Warns of a local.
    #[deprecated = "this local has a destructor and is not used after a yield, so it is dropped there and not at the \
                    end of its scope: put `#[keep]` on its `let` to keep it, or `drop(..)` it before the yield"]
    fn dropped_early(&self) {}
    /// Warns of a temporary.
    #[deprecated = "this temporary has a destructor, and is dropped by the next yield and not where plain Rust drops \
                    it: give it a name with `#[keep] let`, or finish with it in a statement of its own"]
    fn temporary_dropped_early(&self) {}
}

/// Any other type.
pub trait IsPlain {
    /// No warning.
    fn dropped_early(&self) {}
    /// No warning.
    fn temporary_dropped_early(&self) {}
}

#[expect(drop_bounds, reason = "it is the type's own destructor that matters, not its fields'")]
impl<T: Drop> HasDestructor for &Witness<T> {}

impl<T: ?Sized> IsPlain for Witness<T> {}

macro_rules! containers {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> IsContainer for &&Witness<$type> {}
    )*};
}

containers! {
    [T, const N: usize] core::array::IntoIter<T, N>;
}

#[cfg(feature = "alloc")]
mod with_alloc {
    use alloc::collections::{BTreeMap, LinkedList, VecDeque, binary_heap, btree_map, vec_deque};
    use alloc::{boxed::Box, ffi::CString, rc, string, vec};

    use super::{IsContainer, Witness};

    containers! {
        [T: ?Sized] Box<T>;
        [T: ?Sized] rc::Rc<T>;
        [T: ?Sized] rc::Weak<T>;
        [T] vec::Vec<T>;
        [T] vec::IntoIter<T>;
        [T] vec::Drain<'_, T>;
        [I: Iterator] vec::Splice<'_, I>;
        [T, F] vec::ExtractIf<'_, T, F>;
        [T] VecDeque<T>;
        [T] vec_deque::Drain<'_, T>;
        [T] LinkedList<T>;
        [T: Ord] binary_heap::PeekMut<'_, T>;
        [K, V] BTreeMap<K, V>;
        [K, V] btree_map::IntoIter<K, V>;
        [] string::Drain<'_>;
        [] CString;
    }

    #[cfg(target_has_atomic = "ptr")]
    containers! {
        [T: ?Sized] alloc::sync::Arc<T>;
        [T: ?Sized] alloc::sync::Weak<T>;
    }
}
