//! std's collections, and the views of them whose items are found by their index.

#[cfg(feature = "alloc")]
use alloc::collections::{
    BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque, binary_heap, btree_map, btree_set, linked_list, vec_deque,
};
#[cfg(feature = "alloc")]
use alloc::{borrow::Cow, borrow::ToOwned, boxed::Box, rc::Rc, string::String, vec::Vec};
use core::{option, slice, str};
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet, hash_map, hash_set};

use super::{Counted, Current, Cursor, Reversible};
#[cfg(feature = "alloc")]
use crate::generated::choice::Yes;
use crate::generated::choice::{Choice, No};

/// A collection whose views are cheap to make, have no effect, and give the same items each time.
pub trait Collection {
    /// How many items it has, or bytes if it is text.
    fn count(&self) -> usize;
}

macro_rules! collections {
    ($($(#[$cfg:meta])? [$($generics:tt)*] $type:ty => $count:expr;)+) => {$(
        $(#[$cfg])?
        impl<$($generics)*> Collection for $type {
            fn count(&self) -> usize {
                let count: fn(&Self) -> usize = $count;
                count(self)
            }
        }
    )+};
}

collections! {
    [T] [T] => Self::len;
    [T, const N: usize] [T; N] => |_| N;
    [T] Option<T> => |option| option.iter().len();
    [] str => Self::len;
    [T: Collection + ?Sized] &T => |pointer| T::count(pointer);
    [T: Collection + ?Sized] &mut T => |pointer| T::count(pointer);
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
    [T: Collection + ?Sized] alloc::sync::Arc<T> => |pointer| T::count(pointer);
    #[cfg(feature = "std")] [K, V, S] HashMap<K, V, S> => Self::len;
    #[cfg(feature = "std")] [T, S] HashSet<T, S> => Self::len;
}

#[cfg(feature = "alloc")]
collections! {
    [] String => Self::len;
    [T] Vec<T> => Self::len;
    [T] VecDeque<T> => Self::len;
    [T] LinkedList<T> => Self::len;
    [T] BinaryHeap<T> => Self::len;
    [T] BTreeSet<T> => Self::len;
    [K, V] BTreeMap<K, V> => Self::len;
    [T: Collection + ?Sized] Box<T> => |pointer| T::count(pointer);
    [T: Collection + ?Sized] Rc<T> => |pointer| T::count(pointer);
    [T: Collection + ToOwned + ?Sized] Cow<'_, T> => |pointer| T::count(pointer);
}

/// An iterator over a [`Collection`].
pub trait View: ExactSizeIterator {
    /// Whether its `nth` takes longer than O(1).
    type IsSlow: Choice;
    /// Whether its order depends on a hasher.
    type IsHashed: Choice;

    /// Its `nth_back`, or `None` if it cannot go backwards.
    fn nth_from_back(&mut self, skip: usize) -> Option<Self::Item>;
}

macro_rules! views {
    (slow: $slow:ty, hashed: $hashed:ty, $nth_back:expr; $([$($T:ident),*] $type:ty),+ $(,)?) => {$(
        impl<$($T),*> View for $type {
            type IsSlow = $slow;
            type IsHashed = $hashed;

            #[inline]
            fn nth_from_back(&mut self, skip: usize) -> Option<Self::Item> {
                $nth_back(self, skip)
            }
        }
    )+};
}

views! {
    slow: No, hashed: No, Self::nth_back;
    [T] slice::Iter<'_, T>, [T] slice::IterMut<'_, T>, [T] slice::Windows<'_, T>,
    [T] slice::Chunks<'_, T>, [T] slice::ChunksMut<'_, T>,
    [T] slice::ChunksExact<'_, T>, [T] slice::ChunksExactMut<'_, T>,
    [T] slice::RChunks<'_, T>, [T] slice::RChunksMut<'_, T>,
    [T] slice::RChunksExact<'_, T>, [T] slice::RChunksExactMut<'_, T>,
    [T] option::Iter<'_, T>, [T] option::IterMut<'_, T>, [] str::Bytes<'_>,
}

#[cfg(feature = "alloc")]
views! {
    slow: No, hashed: No, Self::nth_back;
    [T] vec_deque::Iter<'_, T>, [T] vec_deque::IterMut<'_, T>,
}

#[cfg(feature = "alloc")]
views! {
    slow: Yes, hashed: No, Self::nth_back;
    [K, V] btree_map::Iter<'_, K, V>, [K, V] btree_map::IterMut<'_, K, V>, [K, V] btree_map::Keys<'_, K, V>,
    [K, V] btree_map::Values<'_, K, V>, [K, V] btree_map::ValuesMut<'_, K, V>, [T] btree_set::Iter<'_, T>,
    [T] linked_list::Iter<'_, T>, [T] linked_list::IterMut<'_, T>,
}

// Like a hash container, a heap is built again by a load, which need not give the same order.
#[cfg(feature = "alloc")]
views! {
    slow: Yes, hashed: Yes, Self::nth_back;
    [T] binary_heap::Iter<'_, T>,
}

#[cfg(feature = "std")]
views! {
    slow: Yes, hashed: Yes, |_, _| None;
    [K, V] hash_map::Iter<'_, K, V>, [K, V] hash_map::IterMut<'_, K, V>, [K, V] hash_map::Keys<'_, K, V>,
    [K, V] hash_map::Values<'_, K, V>, [K, V] hash_map::ValuesMut<'_, K, V>, [T] hash_set::Iter<'_, T>,
}

/// A view that was made for this step, and whose next item has the index `front`. A step may take several items.
#[derive(Clone)]
pub struct Fresh<V> {
    view: V,
    front: usize,
}

/// Takes a view that has not been advanced. `V` may be any type, for the code that never runs.
#[inline]
pub fn fresh<V>(view: V) -> Fresh<V> {
    Fresh { view, front: 0 }
}

impl<V: View> Fresh<V> {
    #[inline]
    fn take_from_front(&mut self, index: usize) -> Option<V::Item> {
        let skip = index.checked_sub(self.front)?;
        self.front = index.wrapping_add(1);
        self.view.nth(skip)
    }

    #[inline]
    fn take_from_back(&mut self, index: usize) -> Option<V::Item> {
        let skip = self.view.len().wrapping_add(self.front).checked_sub(index)?.checked_sub(1)?;
        self.view.nth_from_back(skip)
    }
}

/// The indices `front..back` are left.
#[derive(Clone)]
pub struct Indices {
    pub(crate) front: usize,
    pub(crate) back: usize,
    pub(crate) current: usize,
}

impl Indices {
    #[inline]
    pub(super) fn new(len: usize) -> Self {
        Self { front: 0, back: len, current: 0 }
    }
}

impl<V: View> Cursor<Fresh<V>> for Indices {
    type Item = V::Item;

    #[inline]
    fn next(&mut self, source: &mut Fresh<V>) -> Option<V::Item> {
        self.nth(0, source)
    }

    #[inline]
    fn nth(&mut self, skip: usize, source: &mut Fresh<V>) -> Option<V::Item> {
        let Some(index) = (self.front..self.back).nth(skip) else {
            self.front = self.back;
            return None;
        };
        (self.current, self.front) = (index, index + 1);
        source.take_from_front(index)
    }

    #[inline]
    fn known_len(&self, source: &Fresh<V>) -> Option<usize> {
        (!V::IsSlow::IS_YES).then(|| self.remaining(source))
    }
}

impl<V: View + DoubleEndedIterator> Reversible<Fresh<V>> for Indices {
    #[inline]
    fn next_back(&mut self, source: &mut Fresh<V>) -> Option<V::Item> {
        self.nth_back(0, source)
    }

    #[inline]
    fn nth_back(&mut self, skip: usize, source: &mut Fresh<V>) -> Option<V::Item> {
        let Some(index) = (self.front..self.back).nth_back(skip) else {
            self.back = self.front;
            return None;
        };
        (self.current, self.back) = (index, index);
        source.take_from_back(index)
    }
}

impl<S> Counted<S> for Indices {
    #[inline]
    fn remaining(&self, _: &S) -> usize {
        self.back.saturating_sub(self.front)
    }
}

impl<V: View> Current<Fresh<V>> for Indices {
    type Again = V::Item;

    /// Takes it from the end that the loop began at, so that `flatten` can go on with the same source.
    #[inline]
    fn current(&self, source: &mut Fresh<V>) -> Option<V::Item> {
        if self.current < self.back {
            source.take_from_front(self.current)
        } else {
            source.take_from_back(self.current)
        }
    }
}
