//! Finds the name that serde knows a type by. Unlike `core::any::type_name`, that is the same in every build.

use alloc::string::String;
use core::fmt::{self, Display};

use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::wire::kind;

/// The name of a struct or an enum, or else its kind, such as `u32` or `seq`.
pub(super) fn type_name<T: Deserialize<'static>>() -> String {
    let mut name = kind::ANY;
    _ = T::deserialize(NameRecorder(&mut name));
    name.into()
}

/// Reduces what `core::any::type_name` gives to the part that compilers agree on: no paths, lifetimes or spaces.
///
/// This is for a type that may not implement serde's traits.
pub(super) fn without_paths(name: &str) -> String {
    let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':' | '\'' | '{' | '}');
    let pieces = name.split_inclusive(|c| !is_in_path(c)).map(|piece| match piece.strip_prefix('\'') {
        Some(lifetime) => lifetime.trim_start_matches(is_in_path).trim_start_matches(','),
        None => piece.rsplit("::").next().unwrap_or(piece),
    });
    pieces.map(str::trim).collect::<String>().replace("<>", "")
}

/// A deserializer that records the name or kind that it is asked for, and then fails.
struct NameRecorder<'a>(&'a mut &'static str);

macro_rules! record_name {
    ($($method:ident($($arg:tt: $type:ty),*) => $name:expr;)*) => {$(
        fn $method<V: Visitor<'static>>(self, $($arg: $type,)* _: V) -> Result<V::Value, Recorded> {
            *self.0 = $name;
            Err(Recorded)
        }
    )*};
}

impl Deserializer<'static> for NameRecorder<'_> {
    type Error = Recorded;

    record_name! {
        deserialize_unit_struct(name: &'static str) => name;
        deserialize_newtype_struct(name: &'static str) => name;
        deserialize_tuple_struct(name: &'static str, _: usize) => name;
        deserialize_struct(name: &'static str, _: &'static [&'static str]) => name;
        deserialize_enum(name: &'static str, _: &'static [&'static str]) => name;
        deserialize_tuple(_: usize) => kind::TUPLE;
        deserialize_bool() => kind::BOOL;
        deserialize_i8() => kind::I8;
        deserialize_i16() => kind::I16;
        deserialize_i32() => kind::I32;
        deserialize_i64() => kind::I64;
        deserialize_i128() => kind::I128;
        deserialize_u8() => kind::U8;
        deserialize_u16() => kind::U16;
        deserialize_u32() => kind::U32;
        deserialize_u64() => kind::U64;
        deserialize_u128() => kind::U128;
        deserialize_f32() => kind::F32;
        deserialize_f64() => kind::F64;
        deserialize_char() => kind::CHAR;
        deserialize_str() => kind::STR;
        deserialize_string() => kind::STRING;
        deserialize_bytes() => kind::BYTES;
        deserialize_byte_buf() => kind::BYTE_BUF;
        deserialize_option() => kind::OPTION;
        deserialize_unit() => kind::UNIT;
        deserialize_seq() => kind::SEQ;
        deserialize_map() => kind::MAP;
        deserialize_identifier() => kind::IDENTIFIER;
        deserialize_ignored_any() => kind::IGNORED_ANY;
        deserialize_any() => kind::ANY;
    }
}

#[derive(Debug)]
struct Recorded;

impl Display for Recorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("only the name was asked for")
    }
}

impl core::error::Error for Recorded {}

impl de::Error for Recorded {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_type_keeps_only_its_own_names() {
        for (full, short) in [
            ("game::cave::Bat", "Bat"),
            ("game::Pack<alloc::vec::Vec<(game::Bat, [u8; 2])>, 3>", "Pack<Vec<(Bat,[u8;2])>,3>"),
            ("game::Line<'_, game::Word<'_>, &str>", "Line<Word,&str>"),
            ("game::main::{{closure}}::Bat", "Bat"),
        ] {
            assert_eq!(super::without_paths(full), short);
        }
    }
}
