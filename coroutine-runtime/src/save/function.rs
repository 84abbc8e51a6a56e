//! The record of one coroutine function in progress.
//!
//! ```text
//! { "fn": "game::intro", "yield": 2, "locals": { "npc": 7 } }      suspended; the child's record comes next
//! { "fn": "game::intro", "locals": { "npc": 7 } }                  not begun: the locals are the arguments
//! ```

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::fmt::Display;
use core::ptr;

use super::Error;
use super::codec::{ChildType, SaveOp, SavedMachine};
use super::context::LoadContext;
use super::fingerprint::{Instance, Outline, Was};
use super::frame::{FrameReader, FrameWriter, LocalNames};
use super::record::{Persist, Reader, Writer};
use super::type_list::TypeList;
use super::value::Value;
use super::wire::{self, Function as Fingerprint, Yield};
use crate::call::{Boxed, BoxedRun, Call, Describe, FnStarter, Running, Starter};
use crate::protocol::{Info, without_paths};

/// The name of a function in saves.
pub type SaveName = Cow<'static, str>;

/// What the `save` option records about a function.
#[derive(Debug)]
pub struct Function {
    /// Its name in saves, to which a trait's default method adds its `impl`.
    pub name: &'static str,
    /// The arguments that are not `mut`, and that no `let` or pattern hides.
    pub constant_arguments: &'static [&'static str],
    /// The hashes of each segment of the body. `fingerprint` compares them.
    pub code: &'static [&'static str],
    /// By yield, the kinds of the blocks around it.
    pub nesting: &'static [&'static str],
    /// Each `was` of a yield, after the label of that.
    pub renamed: &'static [(&'static str, Was)],
}

/// Implemented by the marker type of a function that has the `save` option.
pub trait DescribeSaved: Describe {
    /// The function described.
    const FUNCTION: &'static Function;

    /// Its name in saves.
    fn name() -> SaveName {
        Self::FUNCTION.name.into()
    }

    /// Puts the function's starter in `slot`, by calling [`make_starter`].
    ///
    /// Its type has no name, so it cannot be returned.
    fn make_starter(slot: &mut dyn Any);
}

/// The name of a trait's default method in one `impl`. `arguments` are `Self` and those of the trait.
pub fn name_in_impl<D: DescribeSaved>(arguments: &[&dyn Display]) -> SaveName {
    let arguments: Vec<_> = arguments.iter().map(|argument| without_paths(&argument.to_string())).collect();
    format!("{}<{}>", D::FUNCTION.name, arguments.join(",")).into()
}

/// Fills `slot` with the starter of the `fn` item `build`, if it is an `Option` of that.
pub fn make_starter<D: 'static, A: 'static, M, F: Fn(Option<A>) -> M + 'static>(slot: &mut dyn Any, build: F) {
    if let Some(slot) = slot.downcast_mut() {
        *slot = Some(FnStarter::<D, A, F>::new(build));
    }
}

/// The [`Starter`] of a function that has the `save` option.
#[diagnostic::on_unimplemented(
    message = "this coroutine cannot be saved",
    label = "it lacks the `save` option",
    note = "write `#[coroutine(save)]` on its function, or `#[coroutines(save)]` on the module"
)]
pub trait SavedStarter: Starter<Machine: SavedMachine<<Self as Starter>::Args>> + Any {
    /// The function's fingerprint.
    const FUNCTION: &'static Function;

    /// Its name in saves.
    fn name() -> SaveName;

    /// The one value of this type.
    fn make_starter() -> Self;
}

impl<D: DescribeSaved, A, F> SavedStarter for FnStarter<D, A, F>
where
    Self: Starter<Args = A, Machine: SavedMachine<A>> + Any,
{
    const FUNCTION: &'static Function = D::FUNCTION;

    fn name() -> SaveName {
        D::name()
    }

    fn make_starter() -> Self {
        let mut slot = None;
        D::make_starter(&mut slot);
        slot.expect("a function's marker fills in that function's starter")
    }
}

type StateOf<S> = <<S as Starter>::Machine as SavedMachine<<S as Starter>::Args>>::State;
type SlotsOf<S> = <<S as Starter>::Machine as SavedMachine<<S as Starter>::Args>>::Slots;

/// Runs an operation that needs the function's code and no state.
fn run_without_state<S: SavedStarter>(op: SaveOp<'_, '_, '_, StateOf<S>, SlotsOf<S>, S::Args>) -> Result<(), Error> {
    S::make_starter().build(None).parts().0(op)
}

fn load_arguments<S: SavedStarter>(frame: &mut FrameReader<'_, '_>) -> Result<S::Args, Error> {
    let mut args = None;
    run_without_state::<S>(SaveOp::LoadArguments(&mut args, frame))?;
    Ok(args.expect("the generated code sets the arguments"))
}

fn instance<S: SavedStarter>() -> Instance {
    (ptr::from_ref(S::FUNCTION).addr(), fingerprint::<S> as fn() -> Outline as usize)
}

/// What each of its yields waits on.
fn children<S: SavedStarter>() -> Vec<ChildType> {
    let mut children = Vec::new();
    _ = run_without_state::<S>(SaveOp::Waits(&mut children));
    children
}

fn list_types<S: SavedStarter>(types: &mut TypeList) {
    if types.enter(TypeId::of::<S>()) {
        ChildType::list_types(&children::<S>(), types);
    }
}

fn fingerprint<S: SavedStarter>() -> Outline {
    outline(S::FUNCTION, S::INFO, &children::<S>())
}

fn outline(function: &Function, info: &Info, children: &[ChildType]) -> Outline {
    let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
    let types = Vec::from_iter(children.iter().copied().map(ChildType::types));
    let yields = children.iter().zip(info.yields).zip(&types).enumerate().map(|(index, ((child, site), types))| {
        let differ = types.iter().any(|name| name.rust != name.serde);
        let types = types.iter().filter(|_| differ).map(|name| name.rust.clone()).collect();
        let inside = function.nesting.get(index).copied().unwrap_or_default().into();
        Yield { on: child.key(), label: site.label.map(Into::into), types, inside }
    });
    let (code, constant_arguments) = (owned(function.code), owned(function.constant_arguments));
    Outline {
        function: Fingerprint { yields: yields.collect(), code, constant_arguments },
        types,
        renamed: function.renamed,
    }
}

fn write_frame<S: SavedStarter>(
    record: &mut Writer<'_>,
    fill: impl FnOnce(&mut FrameWriter<'_, '_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let name = S::name();
    let mut frame = FrameWriter { record, locals: Vec::new(), names: LocalNames::default(), index: None };
    fill(&mut frame).map_err(|error| error.in_function(&name))?;
    let FrameWriter { locals, index, .. } = frame;
    let name =
        if index.is_some() { record.save.fingerprints.add(name, instance::<S>(), fingerprint::<S>)? } else { name };
    record.put(wire::frame::FUNCTION, Value::text(name));
    if let Some(index) = index {
        record.put(
            wire::frame::YIELD,
            S::INFO.yields[index].label.map_or(Value::Unsigned(index as u64 + 1), Value::text),
        );
    }
    record.put(wire::frame::LOCALS, Value::Map(locals));
    Ok(())
}

fn read_frame<S: SavedStarter, T>(
    record: &mut Reader<'_>,
    read: impl FnOnce(Option<usize>, &mut FrameReader<'_, '_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let function = S::name();
    let read = || {
        let name = record.take(wire::frame::FUNCTION)?;
        let Some(name) = name.as_text().filter(|name| wire::frame::is_instance_of(name, &function)) else {
            return Err(Error::outdated(format_args!("the save holds {} in its place", name.describe())));
        };
        let index = record
            .has(wire::frame::YIELD)
            .then(|| locate::<S>(name, record.take(wire::frame::YIELD)?, record.save))
            .transpose()?;
        let locals = Reader::new(record.save, record.take(wire::frame::LOCALS)?)?;
        let mut frame = FrameReader::new(record, locals, None);
        let value = read(index, &mut frame)?;
        frame.check_leftovers().map(|()| value)
    };
    read().map_err(|error: Error| error.in_function(&function))
}

/// Finds a saved yield in the code as it is now.
fn locate<S: SavedStarter>(name: &str, site: &Value, save: &LoadContext) -> Result<usize, Error> {
    save.patches.get(name, instance::<S>(), fingerprint::<S>)?.locate(site)
}

impl<S: SavedStarter, R> Persist for Running<S, R> {
    fn key() -> String {
        S::name().into()
    }

    fn list_types(types: &mut TypeList) {
        list_types::<S>(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        let (code, state, slots) = self.machine.parts();
        write_frame::<S>(record, |frame| code(SaveOp::Save(state, slots, frame)))
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        read_frame::<S, _>(record, |index, frame| {
            let args = index.is_none().then(|| load_arguments::<S>(frame)).transpose()?;
            let mut running = Self::new(S::make_starter().build(args));
            if let Some(index) = index {
                let (code, state, slots) = running.machine.parts_mut();
                code(SaveOp::Load(index, state, slots, frame))?;
            }
            Ok(running)
        })
    }
}

impl<S: SavedStarter, R> Persist for Call<S, R> {
    fn key() -> String {
        S::name().into()
    }

    fn list_types(types: &mut TypeList) {
        list_types::<S>(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        write_frame::<S>(record, |frame| run_without_state::<S>(SaveOp::SaveArguments(&self.args, frame)))
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let args = read_frame::<S, _>(record, |index, frame| match index {
            Some(_) => Err(Error::corrupt("a call that has not begun is at a yield")),
            None => load_arguments::<S>(frame),
        })?;
        Ok(Self::new(S::make_starter(), args))
    }

    fn recover_call(run: &mut Reader<'_>) -> Option<Self> {
        let save = run.save;
        let constant = || save.patches.saved.get(&*S::name()).map_or(&[][..], |old| &old.constant_arguments);
        let (only, locals) =
            (run.has(wire::frame::YIELD).then(constant), Reader::new(save, run.take(wire::frame::LOCALS).ok()?).ok()?);
        let args = load_arguments::<S>(&mut FrameReader::new(run, locals, only)).ok()?;
        Some(Self::new(S::make_starter(), args))
    }
}

/// A box is not recorded in a save, so a patch may add or remove one.
macro_rules! persist_through {
    ($($outer:ident($inner:ty)),+) => {$(
        impl<S: SavedStarter, R> Persist for $outer<S, R> {
            fn key() -> String {
                <$inner>::key()
            }

            fn list_types(types: &mut TypeList) {
                list_types::<S>(types);
            }

            fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
                <$inner as Persist>::save(&self.0, record)
            }

            fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
                <$inner as Persist>::load(record).map(|inner| Self(inner.into()))
            }

            fn recover_call(run: &mut Reader<'_>) -> Option<Self> {
                <$inner>::recover_call(run).map(|inner| Self(inner.into()))
            }
        }
    )+};
}

persist_through!(Boxed(Call<S, R>), BoxedRun(Running<S, R>));
