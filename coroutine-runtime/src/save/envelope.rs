//! A whole save: its format number, the fingerprints of its functions, and its content.

use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::Error;
use super::context::{LoadContext, SaveContext};
use super::error::check_format;
use super::fingerprint::Patches;
use super::record::{Reader, Writer};
use super::value::text::{self, Parser};
use super::value::{MAX_DEPTH, Value, binary, too_deep};
use super::wire::{VERSION, root};
use crate::scheduler::checksum::Checksum;

/// Saved coroutines, ready for any serde format. Put it in your own save file, beside the world.
///
/// Deserializing one checks little, since formats such as postcard drop the text of an error. Loading it checks
/// everything, and gives an [`Error`] that names the cause.
#[derive(Clone, Debug)]
pub struct Save {
    pub(super) root: Result<Value, Error>,
    /// If it is the result of [`map_references`](Self::map_references), the checksum that it had before.
    pub(super) mapped_from: Option<u64>,
}

impl Save {
    fn new(root: Result<Value, Error>) -> Self {
        Self { root, mapped_from: None }
    }

    /// Makes a save, whose content `write` adds to the outermost record.
    pub(super) fn write(write: impl FnOnce(&mut Writer<'_>) -> Result<(), Error>) -> Result<Self, Error> {
        let mut writing = SaveContext::default();
        let mut record = Writer::new(&mut writing);
        record.field(root::FORMAT, &VERSION)?;
        write(&mut record)?;
        let fingerprints = core::mem::take(&mut record.save.fingerprints);
        record.field(root::FUNCTIONS, &fingerprints.table)?;
        record.optional(root::BLOCKS, Some(fingerprints.blocks()).filter(|blocks| !blocks.is_empty()))?;
        let record = record.finish();
        if text::fits(&record, MAX_DEPTH) { Ok(Self::new(Ok(record))) } else { Err(too_deep()) }
    }

    /// Reads a save that must have the field `subject`.
    pub(super) fn read<T>(
        &self,
        subject: &'static str,
        read: impl FnOnce(&mut Reader<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let before_fingerprints = LoadContext::default();
        let mut record = Reader::new(&before_fingerprints, self.root.as_ref().map_err(Error::clone)?)?;
        let format = record.field(root::FORMAT)?;
        check_format(format)?;
        let (functions, blocks) = (record.field(root::FUNCTIONS)?, record.optional(root::BLOCKS)?.unwrap_or_default());
        let reading = LoadContext { patches: Patches::new(functions, blocks, format)?, ..LoadContext::default() };
        record.save = &reading;
        if !record.has(subject) {
            return Err(Error::corrupt(format_args!("it is not the save of a {subject}")));
        }
        let value = read(&mut record)?;
        record.finish().map(|()| value)
    }

    /// The same in any format, and after a tool has sorted the keys or its references have been mapped.
    pub(super) fn checksum(&self) -> u64 {
        self.mapped_from.unwrap_or_else(|| self.root.as_ref().map_or(0, |root| add_value(Checksum::NEW, root).finish()))
    }
}

fn add_value(sum: Checksum, value: &Value) -> Checksum {
    match value {
        Value::Null => sum.add(0),
        Value::Some(inner) => add_value(sum.add(1), inner),
        Value::Bool(value) => sum.add(2).add((*value).into()),
        Value::Unsigned(number) => sum.add(3).add(*number),
        Value::Reference(id) => sum.add(9).add(*id),
        Value::Negative(number) => sum.add(4).add(number.cast_unsigned()),
        // Text does not keep the bits of a NaN.
        Value::Float(number) => sum.add(5).add(if number.is_nan() { u64::MAX } else { number.to_bits() }),
        Value::Text(text) => sum.add(6).add_text(text),
        Value::List(items) => items.iter().fold(sum.add(7).add(items.len() as u64), add_value),
        Value::Map(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| add_value(add_value(Checksum::NEW, key), value).finish());
            sum.add(8).add(pairs.fold(0, u64::wrapping_add))
        }
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let root = self.root.as_ref().map_err(ser::Error::custom)?;
        if out.is_human_readable() {
            text::encode(root).serialize(out)
        } else {
            out.serialize_bytes(&binary::encode(root))
        }
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            input.deserialize_any(EitherForm)
        } else {
            input.deserialize_byte_buf(EitherForm)
        }
    }
}

/// Accepts both the text and the binary form, whichever was asked for. Under `#[serde(flatten)]`, every format
/// claims to be human-readable.
struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = Save;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a save of coroutines")
    }

    fn visit_map<A: MapAccess<'de>>(self, input: A) -> Result<Save, A::Error> {
        Parser::TOP.visit_map(input).map(|root| Save::new(text::decode(root)))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Save, E> {
        Ok(Save::new(binary::decode(bytes)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Save, A::Error> {
        let mut bytes = Vec::new();
        while let Some(byte) = input.next_element()? {
            bytes.push(byte);
        }
        self.visit_bytes(&bytes)
    }
}
