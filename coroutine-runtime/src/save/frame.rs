//! Writing and reading the locals of one function in progress, which a patch may have changed.

use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem;

use super::codec::{ChildCodec, LocalCodec};
use super::record::{Reader, Writer};
use super::value::{Text, Value};
use super::{Error, wire};
use crate::generated::choice::{Choice, KeptIf};

/// Gives each local of one frame a name of its own. It must be asked for every local, in order of declaration.
#[derive(Default)]
pub(super) struct LocalNames(Vec<&'static str>);

impl LocalNames {
    fn next(&mut self, name: &'static str) -> Text {
        self.0.push(name);
        match self.0.iter().filter(|earlier| **earlier == name).count() {
            1 => name.into(),
            ordinal => wire::local::repeated(name, ordinal).into(),
        }
    }
}

/// Writes one function's record.
pub struct FrameWriter<'r, 'a> {
    pub(super) record: &'r mut Writer<'a>,
    pub(super) locals: Vec<(Value, Value)>,
    pub(super) names: LocalNames,
    pub(super) index: Option<usize>,
}

impl FrameWriter<'_, '_> {
    /// Writes a kept value.
    pub fn local<T>(&mut self, codec: &LocalCodec<T>, name: &'static str, value: &T) -> Result<(), Error> {
        let name = self.names.next(name);
        let value = (codec.write)(value).map_err(|cause| Error::unsaveable(format_args!("`{name}`: {cause}")))?;
        self.locals.push((Value::text(name), value));
        Ok(())
    }

    /// Writes a kept value if it is there.
    pub fn optional<T>(&mut self, codec: &LocalCodec<T>, name: &'static str, value: &Option<T>) -> Result<(), Error> {
        let Some(value) = value else {
            self.names.next(name);
            return Ok(());
        };
        self.local(codec, name, value)
    }

    /// Writes a value unless it holds nothing, as what `lend!` passes does.
    pub fn unless_empty<T>(&mut self, codec: &LocalCodec<T>, name: &'static str, value: &T) -> Result<(), Error> {
        self.local(codec, name, value)?;
        self.locals.pop_if(|(_, value)| *value == Value::Null);
        Ok(())
    }

    /// Writes what a pattern binds, unless that is a borrow to be made again, which holds nothing.
    pub fn item<C, T>(&mut self, codec: &LocalCodec<T>, name: &'static str, kept: &KeptIf<C, T>) -> Result<(), Error> {
        self.unless_empty(codec, name, &kept.0)
    }

    /// Writes a local that is kept only if a borrow is made from it. Otherwise it does not even use up its name.
    pub fn source<C: Choice, T>(
        &mut self,
        codec: &LocalCodec<T>,
        name: &'static str,
        kept: &KeptIf<C, T>,
    ) -> Result<(), Error> {
        kept.get().map_or(Ok(()), |value| self.local(codec, name, value))
    }

    /// Records that the function is at this yield, and writes what it waits on.
    pub fn suspended<P>(&mut self, codec: &ChildCodec<P>, index: usize, child: &P) -> Result<(), Error> {
        self.index = Some(index);
        (codec.write)(self.record, child)
    }

    /// Refuses a coroutine that has returned, panicked or been stopped.
    pub fn ended(&self) -> Result<(), Error> {
        Err(Error::unsaveable("it has ended"))
    }
}

/// Reads one function's record.
pub struct FrameReader<'r, 'a> {
    record: &'r mut Reader<'a>,
    locals: Reader<'a>,
    names: LocalNames,
    /// If set, the arguments that a restart may read. Any other counts as missing, and gets no fallback.
    only: Option<&'a [String]>,
    /// What older saves call the local that is read next.
    was: &'static [&'static str],
    /// A local that the save lacks, and that was taken to be moved or empty.
    presumed_absent: Option<Text>,
    /// The locals that were found under their own names.
    found: Vec<&'static str>,
}

impl<'r, 'a> FrameReader<'r, 'a> {
    pub(super) fn new(record: &'r mut Reader<'a>, locals: Reader<'a>, only: Option<&'a [String]>) -> Self {
        Self { record, locals, names: LocalNames::default(), only, was: &[], presumed_absent: None, found: Vec::new() }
    }

    /// Gives the next local the names of its `#[was]`.
    pub fn was(&mut self, names: &'static [&'static str]) -> &mut Self {
        self.was = names;
        self
    }

    /// Reads a kept value.
    pub fn local<T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<T, Error> {
        let (name, value) = self.take(name);
        (codec.read)(value.ok_or_else(|| self.missing(&name))?, &name)
    }

    /// The same, with the `fallback` of its `#[if_missing]`.
    pub fn local_or<T>(
        &mut self,
        codec: &LocalCodec<T>,
        name: &'static str,
        fallback: impl FnOnce() -> T,
    ) -> Result<T, Error> {
        match self.take(name) {
            (name, Some(value)) => (codec.read)(value, &name),
            (name, None) if self.only.is_some() => Err(self.missing(&name)),
            (name, None) if self.has_read_namesake(&name) => Err(self.missing(&name)),
            (_, None) => Ok(fallback()),
        }
    }

    /// Reads a guard that may have been moved.
    pub fn optional<T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<Option<T>, Error> {
        let (name, value) = self.take_if_there(name, true);
        value.map(|value| (codec.read)(value, &name)).transpose()
    }

    /// Reads what [`FrameWriter::unless_empty`] wrote.
    pub fn unless_empty<T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<T, Error> {
        let (name, value) = self.take_if_there(name, size_of::<T>() > 0);
        (codec.read)(value.unwrap_or(&Value::Null), &name).map_err(|error| value.map_or(self.missing(&name), |_| error))
    }

    /// Reads what [`FrameWriter::item`] wrote.
    pub fn item<C, T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<KeptIf<C, T>, Error> {
        Ok(KeptIf(self.unless_empty(codec, name)?, PhantomData))
    }

    /// Reads what [`FrameWriter::source`] wrote.
    pub fn source<C: Choice, T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<KeptIf<C, T>, Error> {
        let value = if C::IS_YES { self.local(codec, name) } else { (codec.read)(&Value::Null, name) };
        self.was = &[];
        Ok(KeptIf(value?, PhantomData))
    }

    /// The same, with a fallback.
    pub fn source_or<C: Choice, T>(
        &mut self,
        codec: &LocalCodec<C::Value<T>>,
        name: &'static str,
        fallback: impl FnOnce() -> T,
    ) -> Result<KeptIf<C, C::Value<T>>, Error> {
        if !C::IS_YES {
            return self.source(codec, name);
        }
        Ok(KeptIf(self.local_or(codec, name, || C::pack(Some(fallback())))?, PhantomData))
    }

    /// The name of the next local in a save, and its value there.
    fn take(&mut self, own: &'static str) -> (Text, Option<&'a Value>) {
        let (name, was) = (self.names.next(own), mem::take(&mut self.was));
        self.found.extend(self.locals.has(&name).then_some(own));
        let is_allowed = |name: &&str| self.only.is_none_or(|only| only.iter().any(|allowed| allowed == name));
        let saved_as = [&*name].into_iter().chain(was.iter().copied()).find(|name| self.locals.has(name));
        let value = saved_as.filter(is_allowed).and_then(|name| self.locals.take_optional(name));
        (name, value)
    }

    /// Whether an earlier local of this name has taken a value, which may have been this one's.
    fn has_read_namesake(&self, name: &str) -> bool {
        self.found.contains(&wire::local::without_ordinal(name))
    }

    fn take_if_there(&mut self, name: &'static str, has_data: bool) -> (Text, Option<&'a Value>) {
        let (name, value) = self.take(name);
        if value.is_none() && has_data {
            self.presumed_absent = Some(name.clone());
        }
        (name, value)
    }

    fn missing(&self, name: &str) -> Error {
        let fix = match wire::local::without_ordinal(name) {
            wire::local::FOR => "a loop around the yield is new, so only a restart can go on",
            wire::local::TEMPORARY | wire::local::ARGUMENT => "give that value a name, with an `#[if_missing(value)]`",
            _ if self.has_read_namesake(name) => {
                "it cannot tell which local of that name is new, so rename that one, and give it `#[if_missing(value)]`"
            }
            _ => "give it `#[if_missing(value)]` if it is new, or `#[was = \"old_name\"]` if you renamed it",
        };
        Error::outdated(format_args!("it now keeps `{name}`, which the save does not hold; {fix}"))
    }

    /// What the function no longer keeps is dropped, unless it may belong to a local that it does keep.
    pub(super) fn check_leftovers(&self) -> Result<(), Error> {
        for left in self.locals.leftovers() {
            let name = wire::local::without_ordinal(left);
            if self.names.0.contains(&name) {
                return Err(Error::outdated(format_args!(
                    "it no longer keeps `{left:.80}`, and the save cannot tell which `{name}` it still keeps; if that \
                     is a local, rename it, and give it `#[was = \"{name}\"]` or `#[was = \"{left:.80}\"]`"
                )));
            }
            if let Some(absent) = &self.presumed_absent {
                return Err(Error::outdated(format_args!(
                    "it no longer keeps `{left:.80}`, and the save has no `{absent}`; if you renamed it, give it \
                     `#[was = \"{left:.80}\"]`, and if not, `#[keep]` it"
                )));
            }
        }
        Ok(())
    }

    /// Refuses a loop whose position lies outside its collection.
    pub fn check_loop(&self, is_within: bool) -> Result<(), Error> {
        if is_within { Ok(()) } else { Err(Error::corrupt("a `for` loop stands beyond the end of its collection")) }
    }

    /// Reads what the yield waits on.
    pub fn child<P>(&mut self, codec: &ChildCodec<P>) -> Result<P, Error> {
        (codec.read)(self.record)
    }
}
