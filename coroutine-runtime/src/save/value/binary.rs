//! A [`Value`] as the one byte string that a binary format, such as postcard, is handed.
//!
//! Since this module decodes the bytes itself, no count inside them reaches a deserializer that would allocate for it,
//! and a checksum catches damage. `docs/save-format.md` has the layout.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::{MAX_DEPTH, Value, too_deep};
use crate::save::Error;
use crate::save::error::check_format;
use crate::save::wire::VERSION;
use crate::save::wire::binary::{self as tag, MAGIC, MAX_SHARED_TEXT};

/// 64-bit FNV-1a.
pub(crate) fn checksum(bytes: &[u8]) -> [u8; 8] {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes()
}

pub(crate) fn encode(value: &Value) -> Vec<u8> {
    let mut encoder = Encoder { bytes: MAGIC.to_vec(), shared: BTreeMap::new() };
    encoder.number(VERSION);
    encoder.value(value);
    append_checksum(encoder.bytes)
}

fn append_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(checksum(&bytes));
    bytes
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Value, Error> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(Error::corrupt("it does not begin as a save of coroutines does"));
    }
    let rest = match bytes.split_last_chunk() {
        Some((body, sum)) if checksum(body) == *sum => body.get(MAGIC.len()..).ok_or_else(cut_short)?,
        _ => return Err(Error::corrupt("its checksum does not match, so it was cut short or damaged")),
    };
    let mut decoder = Decoder { rest, shared: Vec::new() };
    check_format(decoder.number()?)?;
    let value = decoder.value(MAX_DEPTH)?;
    if decoder.rest.is_empty() { Ok(value) } else { Err(Error::corrupt("bytes follow its end")) }
}

struct Encoder<'a> {
    bytes: Vec<u8>,
    shared: BTreeMap<&'a str, usize>,
}

impl<'a> Encoder<'a> {
    /// LEB128.
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn head(&mut self, tag: u8, number: u64) {
        self.bytes.push(tag);
        self.number(number);
    }

    fn value(&mut self, value: &'a Value) {
        match value {
            Value::Null => self.bytes.push(tag::NULL),
            Value::Some(inner) => {
                self.bytes.push(tag::SOME);
                self.value(inner);
            }
            Value::Bool(value) => self.bytes.push(if *value { tag::TRUE } else { tag::FALSE }),
            Value::Unsigned(value) => self.head(tag::UNSIGNED, *value),
            Value::Reference(id) => self.head(tag::REFERENCE, *id),
            Value::Negative(value) => self.head(tag::NEGATIVE, (!value).cast_unsigned()),
            Value::Float(value) => {
                self.bytes.push(tag::FLOAT);
                self.bytes.extend(value.to_le_bytes());
            }
            Value::Text(text) => self.text(text),
            Value::List(items) => {
                self.head(tag::LIST, items.len() as u64);
                items.iter().for_each(|item| self.value(item));
            }
            Value::Map(map) => {
                self.head(tag::MAP, map.len() as u64);
                map.iter().flat_map(|(key, value)| [key, value]).for_each(|item| self.value(item));
            }
        }
    }

    fn text(&mut self, text: &'a str) {
        if let Some(&index) = self.shared.get(text) {
            return self.head(tag::SHARED_TEXT, index as u64);
        }
        if text.len() <= MAX_SHARED_TEXT {
            self.shared.insert(text, self.shared.len());
        }
        self.head(tag::TEXT, text.len() as u64);
        self.bytes.extend(text.bytes());
    }
}

fn cut_short() -> Error {
    Error::corrupt("it ends in the middle of a value")
}

struct Decoder<'a> {
    rest: &'a [u8],
    shared: Vec<&'a str>,
}

impl<'a> Decoder<'a> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn number(&mut self) -> Result<u64, Error> {
        let mut number = 0u128;
        for shift in (0..64).step_by(7) {
            let [byte] = self.bytes()?;
            number |= u128::from(byte & 0x7f) << shift;
            if let (..0x80, Ok(number)) = (byte, number.try_into()) {
                return Ok(number);
            }
        }
        Err(Error::corrupt("a number has more than 64 bits"))
    }

    /// Every item takes a byte at least, so a count beyond the bytes left is absurd.
    fn count(&mut self) -> Result<usize, Error> {
        let (count, left) = (self.number()?, self.rest.len());
        let plausible = usize::try_from(count).ok().filter(|&count| count <= left);
        plausible.ok_or_else(|| Error::corrupt(format_args!("it counts {count} items where {left} bytes are left")))
    }

    fn value(&mut self, levels: usize) -> Result<Value, Error> {
        let [tag] = self.bytes()?;
        let inner = || levels.checked_sub(1).ok_or_else(too_deep);
        Ok(match tag {
            tag::NULL => Value::Null,
            tag::SOME => Value::Some(Box::new(self.value(inner()?)?)),
            tag::FALSE | tag::TRUE => Value::Bool(tag == tag::TRUE),
            tag::UNSIGNED => Value::Unsigned(self.number()?),
            tag::REFERENCE => Value::Reference(self.number()?),
            tag::NEGATIVE => Value::signed(!self.number()?.cast_signed()),
            tag::FLOAT => Value::Float(f64::from_le_bytes(self.bytes()?)),
            tag::TEXT => Value::text(self.text()?.to_string()),
            tag::SHARED_TEXT => Value::text(self.shared_text()?.to_string()),
            tag::LIST => {
                let (count, inner) = (self.count()?, inner()?);
                Value::List((0..count).map(|_| self.value(inner)).collect::<Result<_, _>>()?)
            }
            tag::MAP => {
                let (count, inner) = (self.count()?, inner()?);
                let entries = (0..count).map(|_| Ok((self.value(inner)?, self.value(inner)?)));
                Value::Map(entries.collect::<Result<_, Error>>()?)
            }
            unknown => return Err(Error::corrupt(format_args!("a value has the unknown tag {unknown}"))),
        })
    }

    fn text(&mut self) -> Result<&'a str, Error> {
        let length = self.count()?;
        let (bytes, rest) = self.rest.split_at(length);
        let text = str::from_utf8(bytes).map_err(|_| Error::corrupt("some text is not UTF-8"))?;
        if length <= MAX_SHARED_TEXT {
            self.shared.push(text);
        }
        self.rest = rest;
        Ok(text)
    }

    fn shared_text(&mut self) -> Result<&'a str, Error> {
        let text = usize::try_from(self.number()?).ok().and_then(|index| self.shared.get(index));
        text.copied().ok_or_else(|| Error::corrupt("it refers to text that it does not hold"))
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;
    use crate::save::ErrorKind;

    /// Decodes `body` under a valid checksum, as a forger would send it.
    fn forged(body: &[u8]) -> Result<Value, Error> {
        decode(&append_checksum([MAGIC, body].concat()))
    }

    #[test]
    fn forged_bodies_are_refused_by_cause() {
        let huge = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f];
        let cases = [
            (vec![3, tag::NULL], ErrorKind::NewerFormat, "format 3"),
            ([&[1, tag::LIST][..], &huge].concat(), ErrorKind::Corrupt, "counts 9223372036854775807 items"),
            ([&[1, tag::TEXT][..], &huge].concat(), ErrorKind::Corrupt, "counts 9223372036854775807 items"),
            ([&[1, tag::UNSIGNED][..], &[0xff; 11]].concat(), ErrorKind::Corrupt, "more than 64 bits"),
            (vec![tag::SOME; 1_000_000], ErrorKind::TooDeep, "100 levels"),
            (vec![1, tag::SHARED_TEXT, 0], ErrorKind::Corrupt, "does not hold"),
            (vec![1, tag::TEXT, 1, 0xff], ErrorKind::Corrupt, "UTF-8"),
            (vec![1, tag::NULL, tag::NULL], ErrorKind::Corrupt, "follow its end"),
            (vec![1, tag::FLOAT, 0], ErrorKind::Corrupt, "middle of a value"),
        ];
        for (body, kind, words) in cases {
            let error = forged(&body).unwrap_err();
            assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
        }
    }

    #[test]
    fn whatever_decodes_encodes_back_to_itself() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut decoded = 0;
        for _ in 0..50_000 {
            let body: Vec<u8> = [1].into_iter().chain((0..rng.usize(..8)).map(|_| rng.u8(..12))).collect();
            if let Ok(value) = forged(&body) {
                assert_eq!(decode(&encode(&value)), Ok(value));
                decoded += 1;
            }
        }
        assert!(decoded > 1000);
    }
}
