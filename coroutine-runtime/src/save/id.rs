//! The serde form of a coroutine's or a group's id.
//!
//! It is a number. In a text format of the user's own, one that jq or JavaScript would round is a string of digits. A
//! save escapes those itself, as it does any large integer.

use core::any::type_name;
use core::fmt;

use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};
use serde::{Serialize, Serializer};

use super::convert::serde_as;
use super::value::MAX_EXACT_INTEGER;
use crate::scheduler::id::Key;
use crate::scheduler::{CoroutineId, Group};

serde_as!(for CoroutineId, write |id| id.0, read |key: Key| Self(key));
serde_as!(for Group, write |group| group.0, read |key: Key| Self(key));

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0 > MAX_EXACT_INTEGER && out.is_human_readable() && !is_ours::<S::Error>() {
            out.collect_str(&self.0)
        } else {
            out.serialize_u64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() && !is_ours::<D::Error>() {
            input.deserialize_any(EitherForm)
        } else {
            input.deserialize_u64(EitherForm)
        }
    }
}

/// Whether a format with this type of error is one of this crate's. serde has no way to ask, and the type need not have
/// a `TypeId`.
pub(super) fn is_ours<E>() -> bool {
    type_name::<E>().starts_with(concat!(env!("CARGO_CRATE_NAME"), "::"))
}

struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id, as a number or a string of digits")
    }

    fn visit_u64<E>(self, number: u64) -> Result<Key, E> {
        Ok(Key(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Key, E> {
        number.try_into().map(Key).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_str<E: de::Error>(self, digits: &str) -> Result<Key, E> {
        digits.parse().map(Key).map_err(|_| E::invalid_value(Unexpected::Str(digits), &self))
    }
}
