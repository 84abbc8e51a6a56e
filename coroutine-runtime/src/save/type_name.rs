//! A name for a type that outlives a build, as `core::any::type_name` need not: the one that serde knows it by.

use alloc::string::String;
use core::fmt::{self, Display};

use serde::de::{self, Deserialize, Deserializer, Visitor};

/// The name of a struct or an enum, or else its kind, such as `u32` or `seq`.
pub(crate) fn type_name<T: Deserialize<'static>>() -> String {
    let mut name = "any";
    _ = T::deserialize(Probe(&mut name));
    name.into()
}

/// Notes what it is asked for, and gives nothing.
struct Probe<'a>(&'a mut &'static str);

macro_rules! note {
    ($($method:ident($($arg:tt: $type:ty),*) => $name:expr;)*) => {$(
        fn $method<V: Visitor<'static>>(self, $($arg: $type,)* _: V) -> Result<V::Value, Noted> {
            *self.0 = $name;
            Err(Noted)
        }
    )*};
}

macro_rules! note_kinds {
    ($($method:ident)*) => {
        note!($($method() => stringify!($method).trim_start_matches("deserialize_");)*);
    };
}

impl Deserializer<'static> for Probe<'_> {
    type Error = Noted;

    note! {
        deserialize_unit_struct(name: &'static str) => name;
        deserialize_newtype_struct(name: &'static str) => name;
        deserialize_tuple_struct(name: &'static str, _: usize) => name;
        deserialize_struct(name: &'static str, _: &'static [&'static str]) => name;
        deserialize_enum(name: &'static str, _: &'static [&'static str]) => name;
        deserialize_tuple(_: usize) => "tuple";
    }

    note_kinds! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f32 deserialize_f64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_bool
        deserialize_char deserialize_str deserialize_string deserialize_bytes deserialize_byte_buf deserialize_option
        deserialize_unit deserialize_seq deserialize_map deserialize_identifier deserialize_ignored_any deserialize_any
    }
}

#[derive(Debug)]
struct Noted;

impl Display for Noted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("only the name was asked for")
    }
}

impl core::error::Error for Noted {}

impl de::Error for Noted {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}
