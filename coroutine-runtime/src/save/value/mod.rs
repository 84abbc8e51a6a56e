//! A self-describing tree that every saved value passes through.
//!
//! A format such as postcard can only be read by the type that wrote it. Going through this tree lets a load look at
//! a coroutine whose code has changed, and skip it, whatever the format.

pub(super) mod binary;
mod build;
mod read;
#[cfg(feature = "std")]
pub(super) mod reference_types;
pub(super) mod text;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, de, ser};

use self::read::Source;
#[cfg(feature = "fsm")]
pub(super) use self::read::intern_text;
use super::{Error, ErrorKind};

/// Most text in a save is the name of a field, which needs no copy.
pub(crate) type Text = Cow<'static, str>;

/// How deep lists and records may nest. Reading recurses once for each level.
pub(crate) const MAX_DEPTH: usize = 100;

/// A tool that reads each number as a float, such as jq or JavaScript, rounds a larger integer.
pub(crate) const MAX_EXACT_INTEGER: u64 = 1 << 53;

const WIDE_INTEGER: &str = "serde cannot read a 128-bit integer back from under `untagged`, `tag` or `flatten`: move \
                            it out of there, or write it as a string with `#[serde(with = ..)]`";

/// serde's data model, reduced as JSON reduces it but without loss.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// `None`, `()` or a unit struct.
    Null,
    /// A `Some` around a null. Any other `Some` is written as its content alone, which here would read as `None`.
    Some(Box<Value>),
    Bool(bool),
    Unsigned(u64),
    /// The id of something outside the save. It reads as a number. See `save/references.rs`.
    Reference(u64),
    /// Always below zero.
    Negative(i64),
    Float(f64),
    /// Also a `char`, a unit variant, or an integer beyond 64 bits.
    Text(Text),
    List(Vec<Value>),
    /// Also a struct, or a variant with its name as the only key.
    Map(Vec<(Value, Value)>),
}

impl Value {
    pub(crate) fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        value.serialize(build::Builder(&build::Seen::default()))
    }

    /// Also refuses a value whose 128-bit integers would not load, or would load as something else.
    pub(crate) fn of_user_value<T: Serialize + Deserialize<'static>>(value: &T) -> Result<Self, ValueError> {
        let build = |value: &T| {
            let seen = build::Seen::default();
            value.serialize(build::Builder(&seen)).map(|built| (built, seen.wide_integers.get()))
        };
        let (built, count) = build(value)?;
        if count == 0 || built.read_user_value().and_then(|loaded| build(&loaded)).is_ok_and(|again| again.1 == count) {
            Ok(built)
        } else {
            Err(ValueError(WIDE_INTEGER.into()))
        }
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        T::deserialize(Source::new(self, false))
    }

    /// Also reads a type that holds a `&'static str`. Only one that cannot be read otherwise has its text interned.
    pub(crate) fn read_user_value<T: Deserialize<'static>>(&self) -> Result<T, ValueError> {
        T::deserialize(Source::new(self, false)).or_else(|_| T::deserialize(Source::new(self, true)))
    }

    pub(crate) fn text(text: impl Into<Text>) -> Self {
        Self::Text(text.into())
    }

    fn signed(number: i64) -> Self {
        u64::try_from(number).map_or(Self::Negative(number), Self::Unsigned)
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A few words for an error message.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Text(text) => format!("`{text:.80}`"),
            other => other.unexpected().to_string(),
        }
    }

    fn unexpected(&self) -> de::Unexpected<'_> {
        match *self {
            Self::Null => de::Unexpected::Other("null"),
            Self::Some(_) => de::Unexpected::Option,
            Self::Bool(value) => de::Unexpected::Bool(value),
            Self::Unsigned(value) | Self::Reference(value) => de::Unexpected::Unsigned(value),
            Self::Negative(value) => de::Unexpected::Signed(value),
            Self::Float(value) => de::Unexpected::Float(value),
            Self::Text(ref text) => de::Unexpected::Str(text),
            Self::List(_) => de::Unexpected::Seq,
            Self::Map(_) => de::Unexpected::Map,
        }
    }
}

pub(crate) fn too_deep() -> Error {
    Error::new(ErrorKind::TooDeep, format_args!("more than {MAX_DEPTH} levels of lists and records"))
}

/// What a `Serialize` or `Deserialize` impl objected to.
#[derive(Debug)]
pub(crate) struct ValueError(String);

impl Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for ValueError {}

impl ser::Error for ValueError {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

impl de::Error for ValueError {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}
