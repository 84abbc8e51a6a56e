//! The saved form of each cursor, and the check that a loaded one stands inside its collection.

use core::marker::PhantomData;

use crate::generated::cursor::adaptors::{Enumerate, Rev, StepBy};
use crate::generated::cursor::bases::{Indices, Offsets, OwnedIter, Sequence};
use crate::generated::cursor::{Remade, Walk};
use crate::save::convert::serde_as;
use crate::save::wire;

serde_as!([C; X] for Walk<C, X>, write |walk| walk.0, read |cursor: C| Self(cursor, PhantomData));
serde_as!([I] for OwnedIter<I>, write |owned| owned.0, read |iter: I| Self(iter));
serde_as!(for Remade, write |_item| (), read |_saved: ()| Self);

serde_as!(
    for Indices,
    write |cursor| wire::Indices { front: cursor.front, back: cursor.back, current: cursor.current },
    read |saved: wire::Indices| Self { front: saved.front, back: saved.back, current: saved.current }
);

serde_as!(
    for Offsets,
    write |cursor| wire::Offsets { front: cursor.front, back: cursor.back },
    read |saved: wire::Offsets| Self { front: saved.front, back: saved.back }
);

serde_as!(
    [C] for Rev<C>,
    write |cursor| wire::Rev { rev: &cursor.inner },
    read |saved: wire::Rev<C>| Self { inner: saved.rev }
);

serde_as!(
    [C] for Enumerate<C>,
    write |cursor| wire::Enumerate { enumerate: &cursor.inner, next: cursor.next, current: cursor.current },
    read |saved: wire::Enumerate<C>| Self { inner: saved.enumerate, next: saved.next, current: saved.current }
);

serde_as!(
    [C] for StepBy<C>,
    write |cursor| wire::StepBy { step_by: &cursor.inner, step: cursor.step, gap: cursor.gap },
    read |saved: wire::StepBy<C>| Self { inner: saved.step_by, step: saved.step, gap: saved.gap }
);

impl<C, X> Walk<C, X> {
    /// Whether `collection` has the item that this stands at. Only a save that was edited can make it false.
    pub fn is_within<T: ?Sized>(&self, collection: &T) -> bool
    where
        C: Within<T>,
    {
        self.0.is_within(collection)
    }
}

/// A cursor into a collection of type `T`.
pub trait Within<T: ?Sized> {
    /// Whether `Cursor::current` would find its item.
    fn is_within(&self, _collection: &T) -> bool {
        true
    }
}

impl<T: Sequence + ?Sized> Within<T> for Indices {
    fn is_within(&self, collection: &T) -> bool {
        self.current < collection.count()
    }
}

impl<T: ?Sized> Within<T> for Offsets {}

impl<T: ?Sized, I> Within<T> for OwnedIter<I> {}

macro_rules! within_as_inner {
    ($($adaptor:ident),+) => {$(
        impl<T: ?Sized, C: Within<T>> Within<T> for $adaptor<C> {
            fn is_within(&self, collection: &T) -> bool {
                self.inner.is_within(collection)
            }
        }
    )+};
}

within_as_inner!(Rev, Enumerate, StepBy);
