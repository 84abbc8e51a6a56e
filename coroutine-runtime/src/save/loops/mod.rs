//! Iterators with a saved form, for the `for` loops of a `save` coroutine that own what they walk.
//!
//! serde forgets that a `RangeInclusive` is exhausted, and knows nothing of `vec::IntoIter`, `Chars` or adaptors. So
//! generated code replaces the base of a loop's head, which is the part before any adaptor, by a `Walk`. The methods
//! of that have the names of std's adaptors, and are found first:
//!
//! ```text
//! for x in (0..=n).rev()      match 0..=n { base => (&probe_base(&base)).__co_cursor().start(base) }.rev()
//! ```
//!
//! Any other type is left as it is, and saves if it has serde.

mod bases;
pub(crate) mod cursors;
mod rows;

use core::marker::PhantomData;

use self::bases::Base;
use crate::generated::cursor::Walk;
use crate::generated::cursor::owned::{Owned, owned};

/// Carries the type of a loop's base, for method lookup to choose by.
pub struct BaseProbe<T>(PhantomData<T>);

/// Takes the type of `base`.
pub fn probe_base<T>(_base: &T) -> BaseProbe<T> {
    BaseProbe(PhantomData)
}

/// Method lookup tries this first: the base has a cursor.
pub trait KnownBase {
    /// Chooses to swap it.
    fn __co_cursor(&self) -> Swap {
        Swap
    }
}

impl<T: Base> KnownBase for BaseProbe<T> {}

/// Method lookup falls back to this, after one more autoref: the base is of any other type.
pub trait OtherBase {
    /// Chooses to leave it.
    fn __co_cursor(&self) -> Leave {
        Leave
    }
}

impl<T> OtherBase for &BaseProbe<T> {}

/// Swaps a base for its cursor.
pub struct Swap;

impl Swap {
    /// The cursor.
    pub fn start<B: Base<Iter: Iterator>>(self, base: B) -> Walk<Owned<B::Iter>, ()> {
        owned(base.into_saved())
    }
}

/// Leaves a base as it is.
pub struct Leave;

impl Leave {
    /// The base.
    pub fn start<B>(self, base: B) -> B {
        base
    }
}
