//! How a call or a pending value turns into a record of named fields, and back.
//!
//! Every name passed to a [`Writer`], and every [`Persist::key`], is part of the format, and comes from `wire`.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::{mem, slice};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::context::{LoadContext, SaveContext};
use super::type_list::TypeList;
use super::value::{Text, Value};
use super::{Error, ErrorKind};

/// How many coroutines and combinators may lie inside one another. Loading recurses once for each.
const MAX_NESTING: usize = 256;

/// A call, or the state behind a yield, that can go into a save.
#[diagnostic::on_unimplemented(
    message = "what is yielded here cannot be saved",
    label = "a coroutine with the `save` option can only wait on what can be saved too",
    note = "a child coroutine needs the `save` option itself",
    note = "a closure saves only if it is written out inside the `yield_!`, and not stored in a variable first",
    note = "futures, threads and erased calls have no saved form"
)]
pub trait Persist: Sized {
    /// Names the type in terms that outlive a build, as in `race(wait, game::intro)`.
    fn key() -> String;

    /// Lists the user's types that this waits on. A type that holds others has to pass it on, in the order of its key.
    fn list_types(_types: &mut TypeList) {}

    /// Writes the fields of this value's record.
    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error>;

    /// Reads every field back. The input is untrusted: refuse any state that `resume` would panic on.
    fn load(record: &mut Reader<'_>) -> Result<Self, Error>;

    /// Recovers a call from the record of its run, if that still holds all the arguments as they were passed.
    fn recover_call(_run: &mut Reader<'_>) -> Option<Self> {
        None
    }
}

/// A value of the user's that can go into a save.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "this is kept across a yield in a coroutine with the `save` option",
    note = "derive `serde::Serialize` and `serde::Deserialize` for it, or finish with it before the yield",
    note = "a `for` loop saves over a range, over a `Vec` or array that it owns, and over what it borrows from a local"
)]
pub trait SavedValue: Serialize + Deserialize<'static> {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + Deserialize<'static>> SavedValue for T {}

static NOTHING: Value = Value::Map(Vec::new());

fn as_chain(value: &Value) -> &[Value] {
    match value {
        Value::List(chain) => chain,
        record => slice::from_ref(record),
    }
}

fn deeper(nesting: usize) -> Result<usize, Error> {
    if nesting == MAX_NESTING {
        return Err(Error::new(ErrorKind::TooDeep, format_args!("more than {MAX_NESTING} levels of inline children")));
    }
    Ok(nesting + 1)
}

/// Builds one record.
pub struct Writer<'a> {
    pub(super) save: &'a mut SaveContext,
    fields: Vec<(Value, Value)>,
    /// The records of the inline children, innermost first.
    callees: Vec<Value>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(save: &'a mut SaveContext) -> Self {
        Self { save, fields: Vec::new(), callees: Vec::new() }
    }

    /// Writes plain data.
    pub(super) fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Error> {
        let value = Value::of(value).map_err(|cause| Error::unsaveable(format_args!("`{name}`: {cause}")))?;
        self.put(name, value);
        Ok(())
    }

    /// Writes a value of the user's.
    pub(super) fn user_value<T: SavedValue>(&mut self, name: &'static str, value: &T) -> Result<(), Error> {
        let value =
            Value::of_user_value(value).map_err(|cause| Error::unsaveable(format_args!("`{name}`: {cause}")))?;
        self.put(name, value);
        Ok(())
    }

    /// Writes the field only if there is a value.
    pub(super) fn optional(&mut self, name: &'static str, value: Option<impl Serialize>) -> Result<(), Error> {
        value.map_or(Ok(()), |value| self.field(name, &value))
    }

    /// Writes a call or a pending value as a record of its own.
    pub(super) fn child<P: Persist>(&mut self, name: impl Into<Text>, child: &P) -> Result<(), Error> {
        let mut chain = self.chain_of(child)?;
        chain.reverse();
        self.put(name, if chain.len() == 1 { chain.remove(0) } else { Value::List(chain) });
        Ok(())
    }

    /// Writes what a coroutine waits on. It follows that coroutine's record in a list, and does not lie inside it, so
    /// a deep call stack makes no deep save.
    pub(super) fn callee<P: Persist>(&mut self, callee: &P) -> Result<(), Error> {
        self.callees = self.chain_of(callee)?;
        // A plain wait holds nothing, and most stacks end in one.
        self.callees.retain(|record| *record != NOTHING);
        Ok(())
    }

    pub(super) fn put(&mut self, name: impl Into<Text>, value: Value) {
        self.fields.push((Value::Text(name.into()), value));
    }

    pub(super) fn finish(self) -> Value {
        Value::Map(self.fields)
    }

    fn chain_of<P: Persist>(&mut self, value: &P) -> Result<Vec<Value>, Error> {
        let outer = self.save.nesting;
        self.save.nesting = deeper(outer)?;
        let mut record = Writer::new(self.save);
        value.save(&mut record)?;
        let mut chain = mem::take(&mut record.callees);
        chain.push(record.finish());
        self.save.nesting = outer;
        Ok(chain)
    }
}

/// Reads the user's value called `name`. If it does not fit, its type has changed and the save is outdated.
pub(super) fn read_user_value<T: SavedValue>(value: &Value, name: &str) -> Result<T, Error> {
    value.read_user_value().map_err(|cause| Error::outdated(format_args!("`{name}` does not fit its type: {cause}")))
}

/// Takes one record apart. A field that is left unread is an error.
#[derive(Clone)]
pub struct Reader<'a> {
    pub(super) save: &'a LoadContext,
    unread: BTreeMap<&'a str, &'a Value>,
    /// The records of the inline children, outermost first.
    callees: &'a [Value],
    nesting: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(save: &'a LoadContext, record: &'a Value) -> Result<Self, Error> {
        let Value::Map(fields) = record else {
            return Err(Error::corrupt(format_args!("expected a record, found {}", record.describe())));
        };
        let mut unread = BTreeMap::new();
        for (key, value) in fields {
            if key.as_text().is_none_or(|name| unread.insert(name, value).is_some()) {
                return Err(Error::corrupt(format_args!("the field {} is repeated or has no name", key.describe())));
            }
        }
        Ok(Self { save, unread, callees: &[], nesting: 0 })
    }

    /// Whether the record has this field, still unread.
    pub(super) fn has(&self, name: &str) -> bool {
        self.unread.contains_key(name)
    }

    /// Reads a value of this library. If it does not fit, the save is corrupt.
    pub(super) fn field<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Error> {
        self.take(name)?.read().map_err(|cause| Error::corrupt(format_args!("`{name}`: {cause}")))
    }

    /// Reads what [`Writer::optional`] wrote.
    pub(super) fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Error> {
        self.has(name).then(|| self.field(name)).transpose()
    }

    /// The items of a list, still to be read.
    pub(super) fn list(&mut self, name: &str) -> Result<&'a [Value], Error> {
        match self.take(name)? {
            Value::List(items) => Ok(items),
            other => Err(Error::corrupt(format_args!("`{name}`: expected a list, found {}", other.describe()))),
        }
    }

    /// Reads a value of the user's.
    pub(super) fn user_value<T: SavedValue>(&mut self, name: &str) -> Result<T, Error> {
        read_user_value(self.take(name)?, name)
    }

    /// Reads what [`Writer::child`] wrote.
    pub(super) fn child<P: Persist>(&mut self, name: &str) -> Result<P, Error> {
        let chain = as_chain(self.take(name)?);
        self.load_chain(chain)
    }

    /// Reads what [`Writer::callee`] wrote.
    pub(super) fn callee<P: Persist>(&mut self) -> Result<P, Error> {
        let chain = mem::take(&mut self.callees);
        self.load_chain(if chain.is_empty() { slice::from_ref(&NOTHING) } else { chain })
    }

    /// [Recovers](Persist::recover_call) the call behind the run that [`Writer::child`] wrote.
    pub(super) fn recovered_call<C: Persist>(&mut self, name: &str) -> Option<C> {
        let outermost = as_chain(self.take(name).ok()?).first()?;
        C::recover_call(&mut Reader::new(self.save, outermost).ok()?)
    }

    pub(super) fn take(&mut self, name: &str) -> Result<&'a Value, Error> {
        self.take_optional(name).ok_or_else(|| Error::corrupt(format_args!("`{name}` is missing")))
    }

    pub(super) fn take_optional(&mut self, name: &str) -> Option<&'a Value> {
        self.unread.remove(name)
    }

    /// The name of some field that has not been read.
    pub(super) fn leftover(&self) -> Option<&'a str> {
        self.leftovers().next()
    }

    pub(super) fn leftovers(&self) -> impl Iterator<Item = &'a str> {
        self.unread.keys().copied()
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        match self.leftover() {
            Some(name) => Err(Error::corrupt(format_args!("the field `{name:.80}` is unknown"))),
            None if self.callees.is_empty() => Ok(()),
            None => Err(Error::corrupt("a call stack goes on after its innermost wait")),
        }
    }

    fn load_chain<P: Persist>(&self, chain: &'a [Value]) -> Result<P, Error> {
        let (first, callees) = chain.split_first().ok_or_else(|| Error::corrupt("a call stack is cut short"))?;
        let mut record = Reader { callees, nesting: deeper(self.nesting)?, ..Reader::new(self.save, first)? };
        let value = P::load(&mut record)?;
        record.finish().map(|()| value)
    }
}
