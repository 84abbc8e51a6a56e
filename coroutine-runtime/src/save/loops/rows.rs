//! The saved form of the iterator that a `flat_map` is in the middle of.

use alloc::vec::{self, Vec};
use core::ops::{Range, RangeInclusive};
use core::{array, option};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::generated::cursor::nested::FlattenOwned;
use crate::save::wire;

/// An iterator that a load can make again, as the same type.
pub trait SavedRow: Sized {
    /// What a save holds of it.
    type Saved;

    /// `None` if it has no items left.
    fn to_saved(&self) -> Option<Self::Saved>;

    /// `None` if this type cannot hold those items.
    fn from_saved(saved: Self::Saved) -> Option<Self>;
}

impl<T: Clone> SavedRow for vec::IntoIter<T> {
    type Saved = Vec<T>;

    fn to_saved(&self) -> Option<Vec<T>> {
        Some(self.as_slice().to_vec())
    }

    fn from_saved(items: Vec<T>) -> Option<Self> {
        Some(items.into_iter())
    }
}

impl<T: Clone> SavedRow for option::IntoIter<T> {
    type Saved = T;

    fn to_saved(&self) -> Option<T> {
        self.clone().next()
    }

    fn from_saved(item: T) -> Option<Self> {
        Some(Some(item).into_iter())
    }
}

impl<T: Clone, const N: usize> SavedRow for array::IntoIter<T, N> {
    type Saved = Vec<T>;

    fn to_saved(&self) -> Option<Vec<T>> {
        (self.len() > 0).then(|| self.as_slice().to_vec())
    }

    /// Fills the front of a whole array with copies, and steps over those.
    fn from_saved(items: Vec<T>) -> Option<Self> {
        let taken = N.checked_sub(items.len()).filter(|_| !items.is_empty())?;
        let mut row = array::from_fn(|index| items[index.saturating_sub(taken)].clone()).into_iter();
        row.by_ref().take(taken).for_each(drop);
        Some(row)
    }
}

macro_rules! ranges {
    ($($range:ident),+) => {$(
        impl<T: Clone + PartialOrd> SavedRow for $range<T> {
            type Saved = Self;

            fn to_saved(&self) -> Option<Self> {
                (!self.is_empty()).then(|| self.clone())
            }

            fn from_saved(range: Self) -> Option<Self> {
                Some(range)
            }
        }
    )+};
}

ranges!(Range, RangeInclusive);

impl<C: Serialize, I: SavedRow<Saved: Serialize>> Serialize for FlattenOwned<C, I> {
    fn serialize<Out: Serializer>(&self, out: Out) -> Result<Out::Ok, Out::Error> {
        wire::Flatten { flatten: &self.outer, row: self.inner.as_ref().and_then(I::to_saved) }.serialize(out)
    }
}

impl<'de, C: Deserialize<'de>, I: SavedRow<Saved: Deserialize<'de>>> Deserialize<'de> for FlattenOwned<C, I> {
    fn deserialize<In: Deserializer<'de>>(input: In) -> Result<Self, In::Error> {
        let saved = wire::Flatten::<C, I::Saved>::deserialize(input)?;
        let misfit = || serde::de::Error::custom("the row of a `flat_map` has too many items, or none");
        let inner = saved.row.map(|row| I::from_saved(row).ok_or_else(misfit)).transpose()?;
        Ok(Self { outer: saved.flatten, inner })
    }
}
