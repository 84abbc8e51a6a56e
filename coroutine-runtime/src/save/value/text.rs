//! A [`Value`] in a human-readable format, such as JSON.
//!
//! What JSON would lose goes in a record whose only key starts with `$`.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use super::{MAX_DEPTH, Value, too_deep};
use crate::save::wire::escape::{FLOAT, MAP, PREFIX, SOME};

/// Whether a parser that only multiplies or divides by a power of ten, as serde_json's does unless a feature is
/// turned on, reads this number back exactly.
fn survives_as_number(number: f64) -> bool {
    let digits = || format!("{number:e}").bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count();
    number == 0.0 || (1e-7..1e14).contains(&number.abs()) && digits() <= 15
}

fn has_plain_keys(map: &[(Value, Value)]) -> bool {
    map.iter().all(|(key, _)| key.as_text().is_some_and(|key| !key.starts_with(PREFIX)))
}

/// Whether the text form of `value` nests at most `levels` deep.
pub(crate) fn fits(value: &Value, levels: usize) -> bool {
    fn all_fit<'a>(mut values: impl Iterator<Item = &'a Value>, levels: Option<usize>) -> bool {
        levels.is_some_and(|levels| values.all(|value| fits(value, levels)))
    }
    match value {
        Value::Some(inner) => levels > 0 && fits(inner, levels - 1),
        Value::Float(_) => levels > 0,
        Value::List(items) => all_fit(items.iter(), levels.checked_sub(1)),
        Value::Map(map) if has_plain_keys(map) => all_fit(map.iter().map(|(_, value)| value), levels.checked_sub(1)),
        Value::Map(map) => all_fit(map.iter().flat_map(|(key, value)| [key, value]), levels.checked_sub(3)),
        _ => true,
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Some(inner) => out.collect_map([(SOME, inner)]),
            Self::Bool(value) => out.serialize_bool(*value),
            Self::Unsigned(value) => out.serialize_u64(*value),
            Self::Negative(value) => out.serialize_i64(*value),
            Self::Float(value) if survives_as_number(*value) => out.serialize_f64(*value),
            Self::Float(value) => out.collect_map([(FLOAT, format!("{value:?}"))]),
            Self::Text(text) => out.serialize_str(text),
            Self::List(items) => out.collect_seq(items),
            Self::Map(map) if has_plain_keys(map) => out.collect_map(map.iter().map(|(key, value)| (key, value))),
            Self::Map(map) => {
                out.collect_map([(MAP, map.iter().map(|(key, value)| [key, value].to_vec()).collect::<Vec<_>>())])
            }
        }
    }
}

/// Reads the text form. It trusts no size hint.
#[derive(Clone, Copy)]
pub(crate) struct Parser {
    levels_left: usize,
}

impl Parser {
    pub(crate) const TOP: Self = Self { levels_left: MAX_DEPTH };

    fn inner<E: de::Error>(self) -> Result<Self, E> {
        let levels_left = self.levels_left.checked_sub(1).ok_or_else(|| E::custom(too_deep()))?;
        Ok(Self { levels_left })
    }
}

impl<'de> DeserializeSeed<'de> for Parser {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Parser {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("saved data")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Unsigned(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::signed(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::text(value.to_string()))
    }

    fn visit_string<E>(self, value: String) -> Result<Value, E> {
        Ok(Value::text(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let (inner, mut items) = (self.inner()?, Vec::new());
        while let Some(item) = input.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let (inner, mut map) = (self.inner()?, Vec::new());
        while let Some(entry) = input.next_entry_seed(inner, inner)? {
            map.push(entry);
        }
        match &mut map[..] {
            [(Value::Text(key), content)] if [SOME, FLOAT, MAP].contains(&&**key) => {
                unescape(key, core::mem::replace(content, Value::Null))
                    .ok_or_else(|| de::Error::custom(format_args!("the save is corrupt: a malformed `{key}`")))
            }
            _ => Ok(Value::Map(map)),
        }
    }
}

fn unescape(key: &str, content: Value) -> Option<Value> {
    let entry = |pair| match pair {
        Value::List(pair) => <[Value; 2]>::try_from(pair).ok().map(Into::into),
        _ => None,
    };
    match (key, content) {
        (SOME, inner) => Some(Value::Some(Box::new(inner))),
        (FLOAT, Value::Text(digits)) => digits.parse().ok().map(Value::Float),
        (MAP, Value::List(pairs)) => pairs.into_iter().map(entry).collect::<Option<_>>().map(Value::Map),
        _ => None,
    }
}
