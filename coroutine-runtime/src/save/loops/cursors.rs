//! The saved form of each cursor, and the check that a loaded one stands inside its collection.

use crate::generated::choice::No;
use crate::generated::cursor::Walk;
use crate::generated::cursor::closures::{Copied, Filter, FilterMap, Inspect, Map, MapWhile, SkipWhile, TakeWhile};
use crate::generated::cursor::counters::{Enumerate, Rev, Skip, StepBy, Take};
use crate::generated::cursor::heads::Position;
use crate::generated::cursor::nested::Flatten;
use crate::generated::cursor::owned::{Beside, Owned};
use crate::generated::cursor::pairs::{Chain, Cycle, Zip};
use crate::generated::cursor::text::{Offsets, Pieces};
use crate::generated::cursor::views::{Collection, Indices};
use crate::save::convert::serde_as;
use crate::save::wire;

/// A wrapper with no state of its own is saved as what it wraps.
macro_rules! saved_as_inner {
    ($($wrapper:ident),+) => {$(
        serde_as!([C] for $wrapper<C>, write |wrapper| wrapper.0, read |inner: C| Self(inner));
    )+};
}

saved_as_inner!(Position, Owned, Map, FilterMap, MapWhile, Filter, Inspect, TakeWhile, Copied);
serde_as!([C] for Walk<C, ()>, write |walk| walk.cursor, read |cursor: C| Self { cursor, source: () });
serde_as!(for Beside, write |_cursor| (), read |_saved: ()| Self);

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
    for Pieces,
    write |cursor| wire::Pieces { pieces: &cursor.rest, taken: cursor.taken, start: cursor.start, end: cursor.end },
    read |saved: wire::Pieces<Offsets>| Self { rest: saved.pieces, taken: saved.taken, start: saved.start, end: saved.end }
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

serde_as!(
    [C] for Skip<C>,
    write |cursor| wire::Skip { skip: &cursor.inner, left: cursor.left },
    read |saved: wire::Skip<C>| Self { inner: saved.skip, left: saved.left }
);

serde_as!(
    [C] for Take<C>,
    write |cursor| wire::Take { take: &cursor.inner, left: cursor.left },
    read |saved: wire::Take<C>| Self { inner: saved.take, left: saved.left }
);

serde_as!(
    [C] for SkipWhile<C>,
    write |cursor| wire::SkipWhile { skip_while: &cursor.0, skipped: cursor.1 },
    read |saved: wire::SkipWhile<C>| Self(saved.skip_while, saved.skipped)
);

serde_as!(
    [C, D] for Zip<C, D>,
    write |cursor| wire::Zip { zip: &cursor.first, with: &cursor.second },
    read |saved: wire::Zip<C, D>| Self { first: saved.zip, second: saved.with }
);

serde_as!(
    [C, D] for Chain<C, D>,
    write |cursor| wire::Chain { chain: &cursor.first, with: &cursor.second, in_second: cursor.side },
    read |saved: wire::Chain<C, D>| Self { first: saved.chain, second: saved.with, side: saved.in_second }
);

serde_as!(
    [C] for Cycle<C>,
    write |cursor| wire::Cycle { cycle: &cursor.inner, start: &cursor.start },
    read |saved: wire::Cycle<C>| Self { inner: saved.cycle, start: saved.start }
);

serde_as!(
    [C] for Flatten<C>,
    write |cursor| wire::Flatten { flatten: &cursor.outer, row: cursor.inner.as_ref() },
    read |saved: wire::Flatten<C, Indices>| Self { outer: saved.flatten, inner: saved.row }
);

/// The answer for a view whose order a load keeps.
#[diagnostic::on_unimplemented(
    message = "a `save` coroutine cannot yield in a loop over a `HashMap`, a `HashSet` or a `BinaryHeap`",
    label = "a load may change the order of this",
    note = "use a `BTreeMap` or a `BTreeSet`, or collect the keys into a `Vec` and loop over that"
)]
pub trait KeepsItsOrder {}

#[diagnostic::do_not_recommend]
impl KeepsItsOrder for No {}

/// Fails to compile for a view of a hash container.
pub fn require_order(_is_hashed: impl KeepsItsOrder) {}

impl<C> Position<C> {
    /// Whether `collection` has the item that this stands at. Only a save that was edited can make it false.
    pub fn __co_is_within<T: ?Sized>(&self, collection: &T) -> bool
    where
        C: Within<T>,
    {
        self.0.is_within(collection)
    }
}

/// Gives a loop that keeps its iterator the method of `Position`.
pub trait NeedsNoCollection {
    /// Always.
    fn __co_is_within<T: ?Sized>(&self, _collection: &T) -> bool {
        true
    }
}

impl<I: Iterator> NeedsNoCollection for I {}

/// A cursor into a collection of type `T`.
pub trait Within<T: ?Sized> {
    /// Whether `Current::current` would find its item.
    fn is_within(&self, _collection: &T) -> bool {
        true
    }
}

impl<T: Collection + ?Sized> Within<T> for Indices {
    fn is_within(&self, collection: &T) -> bool {
        self.current < collection.count()
    }
}

impl<T: ?Sized> Within<T> for Offsets {}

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
