//! A [`Value`] in a human-readable format, such as JSON.
//!
//! ```text
//! value ── escape ─▶ plain value ── cut ─▶ shallow value ── Serialize ─▶ text
//! ```
//!
//! What JSON would lose goes in a record whose only key starts with `$`. What lies deep is cut out and listed at the
//! top, since RON reads only half as deep as it writes.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::{fmt, mem};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use super::{MAX_DEPTH, MAX_EXACT_INTEGER, Value, too_deep};
use crate::save::Error;
use crate::save::id::is_ours;
use crate::save::wire::escape::{FLOAT, INTEGER, MAP, PART, PARTS, PREFIX, REFERENCE, SOME};

/// A list or a record that lies inside this many others becomes a part.
const CUT_DEPTH: usize = 32;

/// With its feature `arbitrary_precision`, serde_json hands a number over as a record with this key.
const JSON_NUMBER: &str = "$serde_json::private::Number";

/// Whether a parser that only multiplies or divides by a power of ten, as serde_json's does unless a feature is
/// turned on, reads this number back exactly.
fn survives_as_number(number: f64) -> bool {
    let digits = || format!("{number:e}").bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count();
    number == 0.0 || (1e-7..1e14).contains(&number.abs()) && digits() <= 15
}

fn has_plain_keys(map: &[(Value, Value)]) -> bool {
    map.iter().all(|(key, _)| key.as_text().is_some_and(|key| !key.starts_with(PREFIX)))
}

/// Whether `value` nests at most `levels` deep once it is escaped. The escape of an integer may go one deeper.
pub(crate) fn fits(value: &Value, levels: usize) -> bool {
    fn all_fit<'a>(mut values: impl Iterator<Item = &'a Value>, levels: Option<usize>) -> bool {
        levels.is_some_and(|levels| values.all(|value| fits(value, levels)))
    }
    match value {
        Value::Some(inner) => levels > 0 && fits(inner, levels - 1),
        Value::Float(_) | Value::Reference(_) => levels > 0,
        Value::List(items) => all_fit(items.iter(), levels.checked_sub(1)),
        Value::Map(map) if has_plain_keys(map) => all_fit(map.iter().map(|(_, value)| value), levels.checked_sub(1)),
        Value::Map(map) => all_fit(map.iter().flat_map(|(key, value)| [key, value]), levels.checked_sub(3)),
        _ => true,
    }
}

/// The text form of a whole save.
pub(crate) fn encode(root: &Value) -> impl Serialize {
    let (mut root, mut parts) = (escape(root), Vec::new());
    cut(&mut root, CUT_DEPTH, &mut parts);
    if let (Value::Map(fields), false) = (&mut root, parts.is_empty()) {
        fields.push((Value::text(PARTS), Value::List(parts)));
    }
    root
}

/// The reverse, for a record that a [`Parser`] has read.
pub(crate) fn decode(mut root: Value) -> Result<Value, Error> {
    let mut parts = Vec::new();
    if let Value::Map(fields) = &mut root
        && let Some(index) = fields.iter().position(|(key, _)| key.as_text() == Some(PARTS))
    {
        let Value::List(listed) = fields.remove(index).1 else { return Err(malformed(PARTS)) };
        parts.extend(listed.into_iter().map(Some));
    }
    join(&mut root, MAX_DEPTH + 1, &mut parts)?;
    if parts.iter().any(Option::is_some) {
        return Err(Error::corrupt(format_args!("nothing refers to one of its `{PARTS}`")));
    }
    unescape(&mut root).map(|()| root)
}

fn tagged(key: &'static str, content: Value) -> Value {
    Value::Map(vec![(Value::text(key), content)])
}

fn malformed(key: &str) -> Error {
    Error::corrupt(format_args!("a malformed `{key}`"))
}

fn escape(value: &Value) -> Value {
    match *value {
        Value::Some(ref inner) => tagged(SOME, escape(inner)),
        Value::Unsigned(number) if number > MAX_EXACT_INTEGER => tagged(INTEGER, Value::text(number.to_string())),
        Value::Negative(number) if number.unsigned_abs() > MAX_EXACT_INTEGER => {
            tagged(INTEGER, Value::text(number.to_string()))
        }
        Value::Float(number) if !survives_as_number(number) => tagged(FLOAT, Value::text(format!("{number:?}"))),
        Value::List(ref items) => Value::List(items.iter().map(escape).collect()),
        Value::Map(ref map) if has_plain_keys(map) => {
            Value::Map(map.iter().map(|(key, value)| (key.clone(), escape(value))).collect())
        }
        Value::Map(ref map) => {
            let pairs = map.iter().map(|(key, value)| Value::List(vec![escape(key), escape(value)]));
            tagged(MAP, Value::List(pairs.collect()))
        }
        _ => value.clone(),
    }
}

fn unescape(value: &mut Value) -> Result<(), Error> {
    children(value).try_for_each(unescape)?;
    let Value::Map(map) = value else { return Ok(()) };
    let [(Value::Text(key), content)] = &mut map[..] else { return Ok(()) };
    let integer =
        |digits: &str| digits.parse().map(Value::Unsigned).or_else(|_| digits.parse().map(Value::signed)).ok();
    let float = |digits: &str| digits.parse().ok().map(Value::Float);
    let entry = |pair| match pair {
        Value::List(pair) => <[Value; 2]>::try_from(pair).ok().map(Into::into),
        _ => None,
    };
    let unescaped = match (&**key, &mut *content) {
        (SOME, inner) => Some(Value::Some(Box::new(mem::replace(inner, Value::Null)))),
        (INTEGER, Value::Text(digits)) => integer(digits),
        (FLOAT, Value::Text(digits)) => float(digits),
        (MAP, Value::List(pairs)) => pairs.drain(..).map(entry).collect::<Option<_>>().map(Value::Map),
        (REFERENCE, Value::Text(digits)) => digits.parse().ok().map(Value::Reference),
        (INTEGER | FLOAT | MAP | REFERENCE, _) => None,
        _ => return Ok(()),
    };
    *value = unescaped.ok_or_else(|| malformed(key))?;
    Ok(())
}

/// The items of a list, or the values of a record.
fn children(value: &mut Value) -> impl Iterator<Item = &mut Value> {
    let (items, map): (&mut [_], &mut [_]) = match value {
        Value::List(items) => (items, &mut []),
        Value::Map(map) => (&mut [], map),
        _ => (&mut [], &mut []),
    };
    items.iter_mut().chain(map.iter_mut().map(|(_, value)| value))
}

fn cut(value: &mut Value, levels: usize, parts: &mut Vec<Value>) {
    if levels > 0 {
        children(value).for_each(|child| cut(child, levels - 1, parts));
    } else if children(value).next().is_some() {
        cut(value, CUT_DEPTH, parts);
        let part = mem::replace(value, tagged(PART, Value::Unsigned(parts.len() as u64)));
        parts.push(part);
    }
}

/// Each part is used once, so the result is no larger than the input.
fn join(value: &mut Value, levels: usize, parts: &mut [Option<Value>]) -> Result<(), Error> {
    while let Value::Map(map) = value
        && let [(key, index)] = &map[..]
        && key.as_text() == Some(PART)
    {
        let part = index.read::<usize>().ok().and_then(|index| parts.get_mut(index)?.take());
        *value = part.ok_or_else(|| malformed(PART))?;
    }
    children(value).try_for_each(|child| join(child, levels.checked_sub(1).ok_or_else(too_deep)?, parts))
}

/// For a value that has been escaped.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Some(inner) => out.serialize_some(inner),
            Self::Bool(value) => out.serialize_bool(*value),
            Self::Unsigned(value) => out.serialize_u64(*value),
            // A script that is an argument of another is a save inside a save, and its references stay marked.
            Self::Reference(id) if is_ours::<S::Error>() => out.serialize_newtype_struct(REFERENCE, id),
            Self::Reference(id) => out.collect_map([(REFERENCE, id.to_string())]),
            Self::Negative(value) => out.serialize_i64(*value),
            Self::Float(value) => out.serialize_f64(*value),
            Self::Text(text) => out.serialize_str(text),
            Self::List(items) => out.collect_seq(items),
            Self::Map(map) => out.collect_map(map.iter().map(|(key, value)| (key, value))),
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
        match &map[..] {
            [(Value::Text(key), Value::Text(digits))] if key == JSON_NUMBER => {
                // `-0` is a float, and so is an integer beyond 64 bits, as they are without that feature.
                let negative = || digits.parse().ok().filter(|&number| number < 0).map(Value::Negative);
                let integer = digits.parse().ok().map(Value::Unsigned).or_else(negative);
                integer.map_or_else(|| digits.parse().map(Value::Float).map_err(de::Error::custom), Ok)
            }
            _ => Ok(Value::Map(map)),
        }
    }
}
