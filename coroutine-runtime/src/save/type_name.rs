//! The names by which a save knows an event, mail, a condition or a custom wait.

use alloc::string::String;
use core::fmt::{self, Display};

use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::wire::kind;
use crate::protocol::without_paths;

/// The name that serde knows a struct or an enum by, or else its kind, such as `u32` or `seq`.
pub(super) fn type_name<T: Deserialize<'static>>() -> String {
    TypeName::of::<T>().serde.into()
}

/// Neither of its two names is enough. serde's outlives a rename, but many types share one or lose theirs to `flatten`.
pub(super) struct TypeName {
    pub(super) serde: &'static str,
    /// Without paths.
    pub(super) rust: String,
    /// Whether serde's is neither a kind nor that of another type, as it is under `transparent`.
    is_own: bool,
}

fn without_arguments(name: &str) -> &str {
    name.split('<').next().unwrap_or(name)
}

impl TypeName {
    pub(super) fn of<T: Deserialize<'static>>() -> Self {
        let (mut asked, path) = ((kind::ANY, None), core::any::type_name::<T>());
        _ = T::deserialize(NameRecorder(&mut asked));
        Self { serde: asked.0, rust: without_paths(path), is_own: asked.1 == Some(path) }
    }

    /// The one that best tells it from other types.
    pub(super) fn best(&self) -> &str {
        if self.is_own && !self.rust.contains('<') { self.serde } else { &self.rust }
    }

    /// Whether this is the type that had these names. Its Rust name may be unknown.
    pub(super) fn was_saved_as(&self, serde: &str, rust: Option<&str>) -> bool {
        match rust {
            None => serde == self.serde || self.serde == kind::MAP && serde == without_arguments(&self.rust),
            Some(rust) if rust == self.rust => serde == self.serde || !self.is_own || serde == kind::MAP,
            Some(rust) => {
                let has_other_arguments = without_arguments(rust) == without_arguments(&self.rust);
                self.is_own && [serde, rust].contains(&self.serde) && !has_other_arguments
            }
        }
    }
}

/// A deserializer that records the name or kind that it is asked for, and then fails. With a name, it also records the
/// path of the type that has that.
struct NameRecorder<'a>(&'a mut (&'static str, Option<&'static str>));

macro_rules! record_name {
    ($($method:ident($($arg:tt: $type:ty),*) => $name:expr $(, $path:path)?;)*) => {$(
        fn $method<V: Visitor<'static>>(self, $($arg: $type,)* _: V) -> Result<V::Value, Recorded> {
            self.0.0 = $name;
            $(self.0.1 = $path(core::any::type_name::<V::Value>());)?
            Err(Recorded)
        }
    )*};
}

impl Deserializer<'static> for NameRecorder<'_> {
    type Error = Recorded;

    record_name! {
        deserialize_unit_struct(name: &'static str) => name, Some;
        deserialize_newtype_struct(name: &'static str) => name, Some;
        deserialize_tuple_struct(name: &'static str, _: usize) => name, Some;
        deserialize_struct(name: &'static str, _: &'static [&'static str]) => name, Some;
        deserialize_enum(name: &'static str, _: &'static [&'static str]) => name, Some;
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
