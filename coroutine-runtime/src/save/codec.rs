//! What the closure that the `save` option generates is handed, and what it calls.

use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::Error;
use super::frame::{FrameReader, FrameWriter};
use super::record::{Persist, Reader, SavedValue, Writer, read_user_value};
use super::type_list::TypeList;
use super::type_name::TypeName;
use super::value::{Value, ValueError};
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
    pub(super) write: fn(&mut Writer<'_>, &P) -> Result<(), Error>,
    pub(super) read: fn(&mut Reader<'_>) -> Result<P, Error>,
}

/// What can be told of a yield from the type that it waits on.
#[derive(Clone, Copy)]
pub struct ChildType {
    key: fn() -> String,
    list_types: fn(&mut TypeList),
}

/// Makes the codec of a local.
pub fn local_codec<T: SavedValue>() -> LocalCodec<T> {
    LocalCodec { write: Value::of_user_value, read: read_user_value }
}

/// Makes the codec of a yield.
pub fn child_codec<P: Persist>() -> ChildCodec<P> {
    let of = ChildType { key: P::key, list_types: P::list_types };
    ChildCodec { of, write: |record, child| record.callee(child), read: |record| record.callee() }
}

impl ChildType {
    pub(super) fn key(self) -> String {
        (self.key)()
    }

    pub(super) fn types(self) -> Vec<TypeName> {
        TypeList::in_key(self.list_types)
    }

    pub(super) fn list_types(children: &[Self], types: &mut TypeList) {
        children.iter().for_each(|child| (child.list_types)(types));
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
