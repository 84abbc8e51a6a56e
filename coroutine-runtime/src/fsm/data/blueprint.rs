//! The types that machines of one kind are made of, and how to copy each.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::{Any, TypeId, type_name};
use core::fmt;
use core::marker::PhantomData;

use super::holder::Revived;
use super::image::Image;
use crate::fsm::coroutines::CoroutineState;
use crate::fsm::{Context, Error, FsmBuilder, State, StateId};
use crate::scheduler::Script;

/// Describes a kind of machine that can go into a [snapshot](crate::Scheduler::snapshot_machines) and, if it is made by
/// `Blueprint::saved`, into a save.
///
/// It lists the states as an [`FsmBuilder`] does, and the types that the blackboard may hold. Those and the owner have
/// to be `Clone + Send + Sync`. [`builder`](Self::builder) then gives the builder of one machine.
///
/// ```
/// use coroutine_runtime::Scheduler;
/// use coroutine_runtime::fsm::{Blueprint, Context, State};
///
/// #[derive(Clone)]
/// struct Patrol {
///     laps: u32,
/// }
///
/// impl State<()> for Patrol {
///     fn update(&mut self, _: &mut Context<()>) {
///         self.laps += 1;
///     }
/// }
///
/// let (sched, guards) = (Scheduler::new(), Blueprint::new("guard").state(Patrol { laps: 0 }));
/// let mut guard = guards.builder("hall", ()).scheduler(&sched).build(&mut ())?;
/// guard.start(&mut ())?;
///
/// let snapshot = sched.snapshot_machines(&[&guard])?;
/// guard.update(1.0, 1.0, &mut ())?;
/// sched.restore_machines(&snapshot, &mut [&mut guard])?;
/// assert_eq!(guard.get::<Patrol>().unwrap().laps, 0);
/// # Ok::<(), coroutine_runtime::fsm::Error>(())
/// ```
pub struct Blueprint<W: 'static, O = (), M = Cloned> {
    pub(crate) kind: Arc<Kind<W, O>>,
    mode: PhantomData<M>,
}

/// Marks a [`Blueprint`] whose machines go into snapshots, and not into saves.
#[derive(Debug)]
pub enum Cloned {}

/// Says that a [`Blueprint`] of this sort can hold a `T`. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a machine of this blueprint cannot hold a `{T}`",
    note = "its owner, its states and its values have to be `Clone + Send + Sync`",
    note = "under `Blueprint::saved`, they also need `Serialize` and `Deserialize`"
)]
pub trait Keeps<T>: Keeping<T> {}

#[diagnostic::do_not_recommend]
impl<T, M: Keeping<T>> Keeps<T> for M {}

pub trait Keeping<T> {
    /// What `save` needs to write and read a `T`.
    const CODEC: Option<&'static (dyn Any + Send + Sync)>;
}

impl<T> Keeping<T> for Cloned {
    const CODEC: Option<&'static (dyn Any + Send + Sync)> = None;
}

/// A copy of an owner, a state or a value.
pub(crate) type Data = Box<dyn Any + Send + Sync>;

/// The type of one of those.
#[derive(Clone)]
pub(crate) struct DataType {
    /// For a state that is a coroutine, these are of the type that names it.
    pub(crate) id: TypeId,
    pub(crate) path: &'static str,
    pub(crate) copy: fn(&dyn Any) -> Data,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a save asks"))]
    pub(crate) codec: Option<&'static (dyn Any + Send + Sync)>,
}

impl DataType {
    fn of<T: Clone + Send + Sync + 'static, M: Keeping<T>>() -> Self {
        let copy = |value: &dyn Any| Box::new(clone_as::<T>(value)) as Data;
        Self { id: TypeId::of::<T>(), path: type_name::<T>(), copy, codec: M::CODEC }
    }
}

fn clone_as<T: Clone + 'static>(value: &dyn Any) -> T {
    value.downcast_ref::<T>().expect("data is filed under its type").clone()
}

/// The part of a blueprint that does not depend on its type parameters.
#[derive(Clone)]
pub(crate) struct Types {
    pub(crate) name: &'static str,
    pub(crate) owner: DataType,
    /// Each with the value that it begins with.
    pub(crate) states: Vec<(DataType, Arc<dyn Any + Send + Sync>)>,
    pub(crate) values: Vec<DataType>,
    /// What older saves call a state or the type of a value, and what that is now, unless it is gone.
    pub(crate) old_names: Vec<(&'static str, Option<TypeId>)>,
}

pub(crate) struct Kind<W: 'static, O> {
    pub(super) types: Types,
    pub(super) clone_owner: fn(&dyn Any) -> O,
    /// For each state, what adds a copy of it to a builder.
    pub(super) add_states: Vec<AddState<W, O>>,
}

type AddState<W, O> = fn(FsmBuilder<W, O>, &dyn Any) -> FsmBuilder<W, O>;

/// A [`Kind`] whose type of owner is hidden.
pub(crate) trait AnyKind<W: 'static>: Send + Sync {
    fn types(&self) -> &Types;

    /// Copies an `Fsm` of this kind, apart from its place in a scheduler and a manager.
    fn capture(self: Arc<Self>, machine: &dyn Any) -> Result<Image<W>, Error>;

    fn revive(self: Arc<Self>, image: &Image<W>) -> Result<Box<dyn Revived<W>>, Error>;
}

impl<W: 'static, O: Clone + Send + Sync + 'static> Blueprint<W, O> {
    /// A blueprint with no states, for machines that go into snapshots. `name` tells it from other blueprints.
    pub fn new(name: &'static str) -> Self {
        Self::named(name)
    }
}

impl<W: 'static, O: Clone + Send + Sync + 'static, M: Keeps<O>> Blueprint<W, O, M> {
    pub(crate) fn named(name: &'static str) -> Self {
        let (states, values, old_names) = Default::default();
        let types = Types { name, owner: DataType::of::<O, M>(), states, values, old_names };
        Self { kind: Arc::new(Kind { types, clone_owner: clone_as, add_states: Vec::new() }), mode: PhantomData }
    }

    /// Adds a state, as [`FsmBuilder::state`] does. Each machine begins with a clone of it.
    #[must_use]
    pub fn state<S: State<W, O> + Clone + Send + Sync>(self, state: S) -> Self
    where
        M: Keeps<S>,
    {
        self.add_state(DataType::of::<S, M>(), state, |builder, state| builder.state(clone_as::<S>(state)))
    }

    /// Adds a state that is a coroutine, as [`FsmBuilder::coroutine`] does.
    ///
    /// `call` captures nothing, since a save could not hold that. It can read the owner, the blackboard and the world.
    #[must_use]
    pub fn coroutine<S: 'static, C: Script<W>>(
        self,
        #[expect(unused_variables, reason = "only its type matters")] name: S,
        call: fn(&mut Context<'_, W, O>) -> C,
    ) -> Self {
        type Calls<W, O, C> = CoroutineState<fn(&mut Context<'_, W, O>) -> C>;
        let (id, path) = (TypeId::of::<S>(), type_name::<S>());
        let data = DataType { id, path, ..DataType::of::<Calls<W, O, C>, Cloned>() };
        self.add_state(data, CoroutineState(call), |builder, state| {
            builder.coroutine_as(StateId::of::<S>(), Box::new(clone_as::<Calls<W, O, C>>(state)))
        })
    }

    fn add_state(mut self, data: DataType, state: impl Any + Send + Sync, add: AddState<W, O>) -> Self {
        let kind = Arc::make_mut(&mut self.kind);
        kind.types.states.push((data, Arc::new(state)));
        kind.add_states.push(add);
        self
    }

    /// Lets the blackboard hold values of the type `T`, under any names.
    #[must_use]
    pub fn value<T: Clone + Send + Sync + 'static>(mut self) -> Self
    where
        M: Keeps<T>,
    {
        let values = &mut Arc::make_mut(&mut self.kind).types.values;
        values.retain(|value| value.id != TypeId::of::<T>());
        values.push(DataType::of::<T, M>());
        self
    }

    /// Begins one machine. Give it its scheduler, and build it or hand it to a manager as usual.
    pub fn builder(&self, name: impl Into<String>, owner: O) -> FsmBuilder<W, O> {
        self.kind.clone().builder(name.into(), owner, self.kind.types.states.iter().map(|(_, state)| &**state as _))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn with_old_name(mut self, name: &'static str, now: Option<TypeId>) -> Self {
        Arc::make_mut(&mut self.kind).types.old_names.push((name, now));
        self
    }
}

impl<W: 'static, O: 'static> Kind<W, O> {
    pub(super) fn builder<'a>(
        self: Arc<Self>,
        name: String,
        owner: O,
        states: impl Iterator<Item = &'a dyn Any>,
    ) -> FsmBuilder<W, O> {
        let adds = self.add_states.iter().zip(states);
        let mut builder = adds.fold(FsmBuilder::new(name, owner), |builder, (add, state)| add(builder, state));
        builder.old_names.extend(self.types.old_names.iter().filter_map(|&(name, now)| Some((name, now?))));
        builder.kind = Some(Box::new(self as Arc<dyn AnyKind<W>>));
        builder
    }
}

// Derives would ask the same traits of the parameters.
impl<W, O> Clone for Kind<W, O> {
    fn clone(&self) -> Self {
        Self { types: self.types.clone(), clone_owner: self.clone_owner, add_states: self.add_states.clone() }
    }
}

impl<W, O, M> Clone for Blueprint<W, O, M> {
    fn clone(&self) -> Self {
        Self { kind: self.kind.clone(), mode: PhantomData }
    }
}

impl<W, O, M> fmt::Debug for Blueprint<W, O, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Types { name, states, .. } = &self.kind.types;
        let states = Vec::from_iter(states.iter().map(|(state, _)| state.path));
        f.debug_struct("Blueprint").field("name", name).field("states", &states).finish_non_exhaustive()
    }
}
