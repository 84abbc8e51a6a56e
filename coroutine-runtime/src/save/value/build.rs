//! From any `Serialize` type to a [`Value`].

use alloc::boxed::Box;
use alloc::format;
use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use serde::ser::{self, Error as _, Serialize, Serializer};

use super::{Value, ValueError};
use crate::save::wire::escape::REFERENCE;

type Built = Result<Value, ValueError>;

#[derive(Clone, Copy)]
pub(super) struct Builder<'a>(pub(super) &'a Seen);

/// What a builder has come across that the value does not show.
#[derive(Default)]
pub(super) struct Seen {
    /// Counts the 128-bit integers, whatever their values.
    pub(super) wide_integers: Cell<usize>,
    /// The call that wrote the latest `u64`.
    #[cfg(feature = "std")]
    pub(super) writer: Cell<Option<&'static core::panic::Location<'static>>>,
}

/// The `f64` that prints as `number` does, so that a save shows `0.1` and not `0.10000000149011612`.
fn widen(number: f32) -> f64 {
    format!("{number:e}").parse().ok().filter(|&short: &f64| short as f32 == number).unwrap_or(number.into())
}

fn in_variant(variant: Option<&'static str>, content: Value) -> Value {
    match variant {
        Some(name) => Value::Map(vec![(Value::text(name), content)]),
        None => content,
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $build:expr;)+) => {$(
        fn $method(self, value: $type) -> Built {
            Ok($build(value.into()))
        }
    )+};
}

impl<'a> Serializer for Builder<'a> {
    type Ok = Value;
    type Error = ValueError;
    type SerializeSeq = List<'a>;
    type SerializeTuple = List<'a>;
    type SerializeTupleStruct = List<'a>;
    type SerializeTupleVariant = List<'a>;
    type SerializeMap = Map<'a>;
    type SerializeStruct = Map<'a>;
    type SerializeStructVariant = Map<'a>;

    scalars! {
        serialize_bool(bool) => Value::Bool;
        serialize_u8(u8) => Value::Unsigned;
        serialize_u16(u16) => Value::Unsigned;
        serialize_u32(u32) => Value::Unsigned;
        serialize_i8(i8) => Value::signed;
        serialize_i16(i16) => Value::signed;
        serialize_i32(i32) => Value::signed;
        serialize_i64(i64) => Value::signed;
        serialize_f64(f64) => Value::Float;
    }

    #[track_caller]
    fn serialize_u64(self, value: u64) -> Built {
        #[cfg(feature = "std")]
        {
            let writer = core::panic::Location::caller();
            self.0.writer.set(Some(writer));
            if super::reference_types::writes_references(writer) {
                return Ok(Value::Reference(value));
            }
        }
        Ok(Value::Unsigned(value))
    }

    fn serialize_u128(self, value: u128) -> Built {
        self.0.wide_integers.update(|count| count + 1);
        Ok(u64::try_from(value).map_or_else(|_| Value::text(value.to_string()), Value::Unsigned))
    }

    fn serialize_i128(self, value: i128) -> Built {
        self.0.wide_integers.update(|count| count + 1);
        Ok(i64::try_from(value).map_or_else(|_| Value::text(value.to_string()), Value::signed))
    }

    fn serialize_f32(self, value: f32) -> Built {
        Ok(Value::Float(widen(value)))
    }

    fn serialize_char(self, value: char) -> Built {
        Ok(Value::text(value.to_string()))
    }

    fn serialize_str(self, value: &str) -> Built {
        Ok(Value::text(value.to_string()))
    }

    fn serialize_bytes(self, value: &[u8]) -> Built {
        self.collect_seq(value)
    }

    fn serialize_none(self) -> Built {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        Ok(match value.serialize(self)? {
            ambiguous @ (Value::Null | Value::Some(_)) => Value::Some(Box::new(ambiguous)),
            plain => plain,
        })
    }

    fn serialize_unit(self) -> Built {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Built {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Built {
        Ok(Value::text(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Built {
        Ok(match value.serialize(self)? {
            Value::Unsigned(id) if name == REFERENCE => Value::Reference(id),
            other => other,
        })
    }

    fn serialize_newtype_variant<T>(self, _: &'static str, _: u32, variant: &'static str, value: &T) -> Built
    where
        T: Serialize + ?Sized,
    {
        Ok(in_variant(Some(variant), value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List<'a>, ValueError> {
        Ok(List::new(self, None))
    }

    fn serialize_tuple(self, _: usize) -> Result<List<'a>, ValueError> {
        Ok(List::new(self, None))
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<List<'a>, ValueError> {
        Ok(List::new(self, None))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<List<'a>, ValueError> {
        Ok(List::new(self, Some(name)))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Map<'a>, ValueError> {
        Ok(Map::new(self, None))
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Map<'a>, ValueError> {
        Ok(Map::new(self, None))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Map<'a>, ValueError> {
        Ok(Map::new(self, Some(name)))
    }
}

/// A list or a record that is being built.
pub(super) struct Compound<'a, T> {
    builder: Builder<'a>,
    variant: Option<&'static str>,
    items: Vec<T>,
}

type List<'a> = Compound<'a, Value>;
type Map<'a> = Compound<'a, (Value, Value)>;

impl<'a, T> Compound<'a, T> {
    fn new(builder: Builder<'a>, variant: Option<&'static str>) -> Self {
        Self { builder, variant, items: Vec::new() }
    }
}

macro_rules! lists {
    ($($trait:ident::$method:ident),+) => {$(
        impl ser::$trait for List<'_> {
            type Ok = Value;
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), ValueError> {
                item.serialize(self.builder).map(|item| self.items.push(item))
            }

            fn end(self) -> Built {
                Ok(in_variant(self.variant, Value::List(self.items)))
            }
        }
    )+};
}

lists!(
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

impl ser::SerializeMap for Map<'_> {
    type Ok = Value;
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), ValueError> {
        key.serialize(self.builder).map(|key| self.items.push((key, Value::Null)))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        let entry = self.items.last_mut().ok_or_else(|| ValueError::custom("a map's value came before its key"))?;
        value.serialize(self.builder).map(|value| entry.1 = value)
    }

    fn end(self) -> Built {
        Ok(Value::Map(self.items))
    }
}

macro_rules! structs {
    ($($trait:ident),+) => {$(
        impl ser::$trait for Map<'_> {
            type Ok = Value;
            type Error = ValueError;

            fn serialize_field<T>(&mut self, name: &'static str, value: &T) -> Result<(), ValueError>
            where
                T: Serialize + ?Sized,
            {
                value.serialize(self.builder).map(|value| self.items.push((Value::text(name), value)))
            }

            fn end(self) -> Built {
                Ok(in_variant(self.variant, Value::Map(self.items)))
            }
        }
    )+};
}

structs!(SerializeStruct, SerializeStructVariant);
