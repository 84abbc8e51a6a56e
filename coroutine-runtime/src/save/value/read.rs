//! From a [`Value`] to any `Deserialize` type.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::{Value, ValueError};
use crate::save::wire::escape::REFERENCE;

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    value: &'a Value,
    /// The key that it stands under, for errors.
    field: Option<&'a str>,
    /// Whether text that is asked for by reference is leaked, as a `&'static str` needs.
    interns: bool,
}

/// A copy that is never freed. With `std`, each distinct one is made once.
fn intern(bytes: &[u8]) -> &'static [u8] {
    #[cfg(feature = "std")]
    {
        use std::collections::BTreeSet;
        use std::sync::{Mutex, PoisonError};

        static INTERNED: Mutex<BTreeSet<&[u8]>> = Mutex::new(BTreeSet::new());
        let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
        let copy = interned.get(bytes).copied().unwrap_or_else(|| Box::leak(bytes.into()));
        interned.insert(copy);
        copy
    }
    #[cfg(not(feature = "std"))]
    Box::leak(bytes.into())
}

pub(in crate::save) fn intern_text(text: &str) -> &'static str {
    str::from_utf8(intern(text.as_bytes())).expect("it is a copy of text")
}

impl<'a> Source<'a> {
    pub(super) fn new(value: &'a Value, interns: bool) -> Self {
        Self { value, field: None, interns }
    }

    fn at(self, value: &'a Value) -> Self {
        Self::new(value, self.interns)
    }

    fn with_field_name(self, error: ValueError) -> ValueError {
        match self.field {
            Some(field) => ValueError::custom(format_args!("`{field:.80}`: {error}")),
            None => error,
        }
    }

    fn entries<'de>(
        self,
        map: &'a [(Value, Value)],
    ) -> MapDeserializer<'de, impl Iterator<Item = (Self, Self)>, ValueError> {
        MapDeserializer::new(
            map.iter().map(move |(key, value)| (self.at(key), Self { field: key.as_text(), ..self.at(value) })),
        )
    }
}

impl IntoDeserializer<'_, ValueError> for Source<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! wide_integers {
    ($($method:ident => $visit:ident),+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            match self.value.as_text().map(str::parse) {
                Some(Ok(number)) => visitor.$visit(number),
                _ => self.deserialize_any(visitor),
            }
        }
    )+};
}

macro_rules! never_borrowed {
    ($($method:ident => $as:ident),+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            Self { interns: false, ..self }.$as(visitor)
        }
    )+};
}

impl<'de> Deserializer<'de> for Source<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Some(inner) => visitor.visit_some(self.at(inner)),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Unsigned(value) | Value::Reference(value) => visitor.visit_u64(*value),
            Value::Negative(value) => visitor.visit_i64(*value),
            Value::Float(value) => visitor.visit_f64(*value),
            Value::Text(text) if self.interns => visitor.visit_borrowed_str(intern_text(text)),
            Value::Text(text) => visitor.visit_str(text),
            Value::List(items) => SeqDeserializer::new(items.iter().map(|item| self.at(item))).deserialize_any(visitor),
            Value::Map(map) => self.entries(map).deserialize_any(visitor),
        }
        .map_err(|error| self.with_field_name(error))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.value {
            Value::Null => visitor.visit_none(),
            Value::Some(inner) => visitor.visit_some(self.at(inner)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        if name == REFERENCE && !matches!(self.value, Value::Reference(_)) {
            return Err(self.with_field_name(ValueError::invalid_type(self.value.unexpected(), &"a `$ref`")));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match self.value {
            Value::Text(variant) => visitor.visit_enum(variant.as_ref().into_deserializer()),
            Value::Map(map) if map.len() == 1 => visitor.visit_enum(MapAccessDeserializer::new(self.entries(map))),
            other => Err(ValueError::invalid_type(other.unexpected(), &visitor)),
        }
        .map_err(|error| self.with_field_name(error))
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.value {
            Value::List(_) if self.interns => visitor.visit_borrowed_bytes(intern(&self.value.read::<Vec<u8>>()?)),
            Value::List(_) => visitor.visit_byte_buf(self.value.read()?),
            _ => self.deserialize_any(visitor),
        }
    }

    wide_integers!(deserialize_u128 => visit_u128, deserialize_i128 => visit_i128);

    never_borrowed! {
        deserialize_byte_buf => deserialize_bytes,
        deserialize_string => deserialize_any,
        deserialize_char => deserialize_any,
        deserialize_identifier => deserialize_any,
        deserialize_ignored_any => deserialize_any
    }

    forward_to_deserialize_any! {
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 str unit unit_struct seq tuple tuple_struct map struct
    }
}
