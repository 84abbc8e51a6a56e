//! What the closure that the `save` option generates is handed, and what it calls.

use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::Error;
use super::record::{Persist, Reader, SavedValue, Writer, read_user_value};
use super::scheduler::MailTypes;
use super::value::{Text, Value, ValueError};
use super::wire;
use crate::generated::choice::{Choice, KeptIf};
use crate::generated::locals::unreachable;
use crate::generated::machine::{Code, GeneratedMachine, MachineBuilder};
use crate::generated::stub::Stub;

/// One operation for the closure of a machine with the enum `S`, the slots `L` and the arguments `A`.
pub enum SaveOp<'t, 'r, 'a, S, L, A> {
    /// Write the locals and the child.
    Save(&'t S, &'t L, &'t mut FrameWriter<'r, 'a>),
    /// Put an ended machine at the yield with this index.
    Load(usize, &'t mut S, &'t mut L, &'t mut FrameReader<'r, 'a>),
    /// Write the arguments of a call.
    SaveArguments(&'t A, &'t mut FrameWriter<'r, 'a>),
    /// Read them.
    LoadArguments(&'t mut Option<A>, &'t mut FrameReader<'r, 'a>),
    /// List what each yield waits on.
    Waits(&'t mut Vec<ChildType>),
}

/// The machine of a function that has the `save` option, and the arguments `A`.
pub trait SavedMachine<A> {
    /// Its enum.
    type State;
    /// The locals that lie beside that.
    type Slots;
    /// The generated closure.
    type Code: Fn(SaveOp<'_, '_, '_, Self::State, Self::Slots, A>) -> Result<(), Error>;

    /// All three, for a save.
    fn parts(&self) -> (Self::Code, &Self::State, &Self::Slots);

    /// All three, for a load.
    fn parts_mut(&mut self) -> (Self::Code, &mut Self::State, &mut Self::Slots);
}

/// Takes the type of a machine's arguments, before they move into its state.
#[inline]
pub fn types_of<A>(_args: &Option<A>) -> PhantomData<A> {
    PhantomData
}

/// Writes and reads one local. Generated code makes it once, so a missing trait is reported once.
pub struct LocalCodec<T> {
    pub(super) write: fn(&T) -> Result<Value, ValueError>,
    pub(super) read: fn(&Value, &str) -> Result<T, Error>,
}

/// The same, for what a yield waits on.
pub struct ChildCodec<P> {
    /// The type.
    pub of: ChildType,
    write: fn(&mut Writer<'_>, &P) -> Result<(), Error>,
    read: fn(&mut Reader<'_>) -> Result<P, Error>,
}

/// What can be told of a yield from the type that it waits on.
#[derive(Clone, Copy)]
pub struct ChildType {
    key: fn() -> String,
    list_mail: fn(&mut MailTypes),
}

/// Makes the codec of a local.
pub fn local_codec<T: SavedValue>() -> LocalCodec<T> {
    LocalCodec { write: Value::of, read: read_user_value }
}

/// Makes the codec of a yield.
pub fn child_codec<P: Persist>() -> ChildCodec<P> {
    let of = ChildType { key: P::key, list_mail: P::list_mail };
    ChildCodec { of, write: |record, child| record.callee(child), read: |record| record.callee() }
}

impl ChildType {
    pub(super) fn key(self) -> String {
        (self.key)()
    }

    pub(super) fn list_mail(children: &[Self], types: &mut MailTypes) {
        children.iter().for_each(|child| (child.list_mail)(types));
    }
}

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
    pub(super) record: &'r mut Reader<'a>,
    pub(super) locals: Reader<'a>,
    pub(super) names: LocalNames,
    /// If set, any local that it does not name counts as missing.
    pub(super) only: Option<&'a [String]>,
}

impl<'a> FrameReader<'_, 'a> {
    /// Reads a kept value.
    pub fn local<T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<T, Error> {
        let name = self.names.next(name);
        let missing = || Error::outdated(format_args!("it now keeps `{name}`, which the save does not hold"));
        (codec.read)(self.take(&name).ok_or_else(missing)?, &name)
    }

    /// Reads a guard that may have been moved.
    pub fn optional<T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<Option<T>, Error> {
        let name = self.names.next(name);
        self.take(&name).map(|value| (codec.read)(value, &name)).transpose()
    }

    /// Reads what [`FrameWriter::unless_empty`] wrote.
    pub fn unless_empty<T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<T, Error> {
        let name = self.names.next(name);
        (codec.read)(self.take(&name).unwrap_or(&Value::Null), &name)
    }

    /// Reads what [`FrameWriter::item`] wrote.
    pub fn item<C, T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<KeptIf<C, T>, Error> {
        Ok(KeptIf(self.unless_empty(codec, name)?, PhantomData))
    }

    /// Reads what [`FrameWriter::source`] wrote.
    pub fn source<C: Choice, T>(&mut self, codec: &LocalCodec<T>, name: &'static str) -> Result<KeptIf<C, T>, Error> {
        let value = if C::proof().is_some() { self.local(codec, name) } else { (codec.read)(&Value::Null, name) };
        Ok(KeptIf(value?, PhantomData))
    }

    fn take(&mut self, name: &str) -> Option<&'a Value> {
        let is_allowed = self.only.is_none_or(|only| only.iter().any(|allowed| allowed == name));
        self.locals.take_optional(name).filter(|_| is_allowed)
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

#[expect(clippy::type_complexity, reason = "each option changes one parameter of the same type")]
impl<S, L, Release, T, Step, V, I, C, D, P> MachineBuilder<S, L, Release, Code<T, Step, V, I, C, D, P>> {
    /// The `save` option, for a function whose arguments are `A`.
    #[inline]
    pub fn saved_by<A, F>(
        self,
        _: PhantomData<A>,
        save: F,
    ) -> MachineBuilder<S, L, Release, Code<T, Step, V, I, C, D, F>>
    where
        F: Fn(SaveOp<'_, '_, '_, S, L, A>) -> Result<(), Error>,
    {
        self.with_saver(save)
    }
}

impl<A, S, L, Release, T, Step, V, I, C, D, P> SavedMachine<A>
    for GeneratedMachine<S, L, Release, Code<T, Step, V, I, C, D, P>>
where
    Release: Fn(&mut S, &mut L, bool),
    P: Fn(SaveOp<'_, '_, '_, S, L, A>) -> Result<(), Error> + Copy,
{
    type State = S;
    type Slots = L;
    type Code = P;

    fn parts(&self) -> (P, &S, &L) {
        (self.code.save, &self.state, &self.slots)
    }

    fn parts_mut(&mut self) -> (P, &mut S, &mut L) {
        (self.code.save, &mut self.state, &mut self.slots)
    }
}

impl<N, R, A> SavedMachine<A> for Stub<N, R> {
    type State = ();
    type Slots = ();
    type Code = fn(SaveOp<'_, '_, '_, (), (), A>) -> Result<(), Error>;

    fn parts(&self) -> (Self::Code, &(), &()) {
        unreachable()
    }

    fn parts_mut(&mut self) -> (Self::Code, &mut (), &mut ()) {
        unreachable()
    }
}
