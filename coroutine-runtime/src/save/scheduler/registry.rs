//! The scripts that a save may hold, by name.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use core::any::{Any, TypeId};
use core::fmt;
use core::marker::PhantomData;

use super::MailTypes;
use crate::protocol::{Borrowing, Owned, Rollback, WorldKind};
use crate::save::record::{Persist, Reader, Writer};
use crate::save::type_list::TypeList;
use crate::save::wire::root;
use crate::save::wire::script::{CALL, RUN, SPAWNED};
use crate::save::{Error, Save};
use crate::scheduler::image::Location;
use crate::scheduler::pool::{AnyPool, CellState, Pool, Pools};
use crate::scheduler::script::{Script, blocked_by};
#[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
use crate::{fsm::Blueprint, fsm::data::AnyKind, save::Saved};

/// Lists the coroutine functions that a [`Scheduler`](crate::Scheduler) may save and load.
///
/// List what the scheduler runs directly. Inline children come with their parents.
///
/// ```
/// use coroutine_runtime::{self as co, save::Registry};
///
/// #[co::coroutine(save)]
/// fn blink(times: u32) {
///     for _ in 0..times {
///         yield_!();
///     }
/// }
///
/// let registry: Registry = Registry::new()
///     .with(blink)
///     // A combinator at the top is a script of its own. The closure only shows its type, and is never called.
///     .with(|| blink(0).finally(blink(0)));
/// ```
pub struct Registry<W: 'static = (), K: WorldKind<W> = Owned> {
    scripts: BTreeMap<String, Box<dyn Listed<W, K>>>,
    /// By the type of the script's pool.
    names: BTreeMap<TypeId, String>,
    /// By its key, the name of each script whose key is not that. Format 1 listed it under the key.
    format_1_names: BTreeMap<String, String>,
    #[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
    blueprints: BTreeMap<&'static str, alloc::sync::Arc<dyn AnyKind<W>>>,
}

/// A [`Script`] that can be saved: a call with the `save` option, or a combinator of such calls and of waits.
///
/// It is implemented for all of those.
#[diagnostic::on_unimplemented(
    message = "this script cannot be saved",
    label = "each coroutine in it needs the `save` option",
    note = "write `#[coroutine(save)]` on the function, or `#[coroutines(save)]` on its module",
    note = "it must also be a script that a scheduler with the same world can start"
)]
pub trait SavedScript<W, K: WorldKind<W> = Owned>: Script<W, K, Pending: Persist> + Persist {}

#[diagnostic::do_not_recommend]
impl<W, K: WorldKind<W>, C: Script<W, K, Pending: Persist> + Persist> SavedScript<W, K> for C {}

/// A function or closure with up to 16 parameters, which are the tuple `Args`. See [`Registry::with`].
#[diagnostic::on_unimplemented(
    message = "a registry lists functions, and `{Self}` is not one",
    label = "name the coroutine function without calling it, or write a closure that calls it"
)]
pub trait ScriptFn<Args> {
    /// What it returns.
    type Script;
}

macro_rules! script_fn {
    ([$($arg:ident)*]) => {
        #[diagnostic::do_not_recommend]
        impl<Function: FnOnce($($arg),*) -> Returned, Returned, $($arg),*> ScriptFn<($($arg,)*)> for Function {
            type Script = Returned;
        }
    };
    ($($first:ident $($rest:ident)*)?) => {
        script_fn!([$($first $($rest)*)?]);
        $(script_fn!($($rest)*);)?
    };
}

script_fn!(A B C D E F G H I J K L M N O P);

impl<W> Registry<W> {
    /// An empty registry.
    pub fn new() -> Self {
        Self::empty()
    }
}

impl<W, F> Registry<W, Borrowing<F>>
where
    Borrowing<F>: WorldKind<W>,
{
    /// An empty registry, for a world that borrows. See [`borrowing!`](crate::borrowing).
    pub fn borrowing() -> Self {
        Self::empty()
    }
}

#[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
impl<W> Registry<W> {
    /// Lists a blueprint, so that [`save_machines`](crate::Scheduler::save_machines) and its load accept the machines
    /// that come from it. The coroutines that their states run need entries of their own.
    ///
    /// # Panics
    ///
    /// If another blueprint has its name, or two of its states or types of value have one name.
    #[must_use]
    #[track_caller]
    pub fn with_blueprint<O: 'static>(mut self, blueprint: &Blueprint<W, O, Saved>) -> Self {
        let types = blueprint.kind.types();
        let (name, repeated) = (types.name, types.repeated_name());
        if let Some(repeated) = repeated {
            panic!("a save could not tell apart the two types called `{repeated}` in `{name}`: rename one");
        }
        let other = self.blueprints.insert(name, blueprint.kind.clone());
        assert!(other.is_none(), "two blueprints in the registry are named `{name}`: give each a name of its own");
        self
    }

    pub(in crate::save) fn blueprint(&self, name: &str) -> Option<&alloc::sync::Arc<dyn AnyKind<W>>> {
        self.blueprints.get(name)
    }
}

impl<W, K: WorldKind<W>> Registry<W, K> {
    fn empty() -> Self {
        Self {
            scripts: BTreeMap::new(),
            names: BTreeMap::new(),
            format_1_names: BTreeMap::new(),
            #[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
            blueprints: BTreeMap::new(),
        }
    }

    /// Lists the script that `function` returns, under its save name. `function` is not called.
    ///
    /// # Panics
    ///
    /// If another script has that name, as two instances of a generic function do: use
    /// [`with_name`](Self::with_name) for those.
    #[must_use]
    #[track_caller]
    pub fn with<Args, C>(mut self, function: impl ScriptFn<Args, Script = C>) -> Self
    where
        C: SavedScript<W, K>,
    {
        let (key, name) = (C::key(), TypeList::name_of::<C>());
        if key != name {
            self.format_1_names.entry(key).or_insert(name.clone());
        }
        self.with_name(&name, function)
    }

    /// Like [`with`](Self::with), under a name of your own.
    ///
    /// A script that is listed under several names is saved under the first, and loaded from any.
    ///
    /// # Panics
    ///
    /// If another script has that name.
    #[must_use]
    #[track_caller]
    pub fn with_name<Args, C>(mut self, name: &str, function: impl ScriptFn<Args, Script = C>) -> Self
    where
        C: SavedScript<W, K>,
    {
        drop(function);
        let listed = self
            .scripts
            .entry(name.into())
            .or_insert_with(|| Box::new(Listing::<C>(TypeList::mail_of::<C>(), PhantomData)));
        assert!(
            (&**listed as &dyn Any).is::<Listing<C>>(),
            "two scripts in the registry are named `{name}`: list one with `with_name`, or change its `save = \"name\"`"
        );
        self.names.entry(TypeId::of::<Pool<W, C>>()).or_insert_with(|| name.into());
        self
    }

    pub(super) fn get(&self, name: &str, format: u64) -> Option<&dyn Listed<W, K>> {
        let by_key = || self.scripts.get(self.format_1_names.get(name).filter(|_| format == 1)?);
        self.scripts.get(name).or_else(by_key).map(|listed| &**listed)
    }

    pub(super) fn name_of(&self, pool: &dyn AnyPool<W, K>) -> Option<&str> {
        self.names.get(&(pool as &dyn Any).type_id()).map(String::as_str)
    }
}

impl<W> Default for Registry<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for Registry<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.scripts.keys()).finish()
    }
}

/// Puts something that was loaded into its pool, and tells where.
pub(super) type Insert<W, K> = Box<dyn FnOnce(&Pools<W, K>) -> u32>;

/// A listed script whose type is hidden. Each method reads or writes fields of one coroutine's record.
pub(super) trait Listed<W, K: WorldKind<W>>: Any + Send + Sync {
    fn pool(&self, pools: &Pools<W, K>) -> u16;

    /// The function in it that lacks the `clone` option, if there is one.
    fn blocked_by(&self) -> Option<&'static str>;

    fn mail(&self) -> &MailTypes;

    fn save(&self, pools: &Pools<W, K>, location: &Location, out: &mut Writer<'_>) -> Result<(), Error>;

    fn load_call(&self, record: &mut Reader<'_>) -> Result<Insert<W, K>, Error>;

    fn load_run(&self, record: &mut Reader<'_>) -> Result<Insert<W, K>, Error>;

    /// A run from the top, if the record holds the arguments.
    fn load_restart(&self, record: Reader<'_>) -> Option<Insert<W, K>>;
}

struct Listing<C>(MailTypes, PhantomData<fn() -> C>);

fn insert<W: 'static, K: WorldKind<W>, C: Script<W, K>>(run: CellState<C, C::Pending>) -> Insert<W, K> {
    Box::new(|pools| pools.of::<C>().1.cells.insert(run).0)
}

/// Copies a loaded call. A registry cannot ask for `Clone`, so one without the `clone` option is saved and loaded.
fn copy_loaded<C: Persist + Rollback>(call: &C) -> C {
    call.capture().map(|copy| C::rebuild(&copy)).unwrap_or_else(|| {
        Save::of(root::CALL, call).and_then(|save| save.to(root::CALL)).unwrap_or_else(|error| panic!("{error}"))
    })
}

impl<W: 'static, K: WorldKind<W>, C: SavedScript<W, K>> Listed<W, K> for Listing<C> {
    fn pool(&self, pools: &Pools<W, K>) -> u16 {
        pools.of::<C>().0
    }

    fn blocked_by(&self) -> Option<&'static str> {
        blocked_by::<W, K, C>()
    }

    fn mail(&self) -> &MailTypes {
        &self.0
    }

    fn save(&self, pools: &Pools<W, K>, location: &Location, out: &mut Writer<'_>) -> Result<(), Error> {
        let (_, pool) = pools.of::<C>();
        if let Some(call) = location.call {
            pools.with_call(call, |call: &C, _| out.child(CALL, call))?;
        }
        match location.cell.map(|cell| pool.cells.cell(cell).borrow()).as_deref() {
            Some(CellState::Started(pending)) => out.child(RUN, pending),
            Some(CellState::Unstarted(call)) => out.child(SPAWNED, call),
            Some(CellState::Free(_)) | None => Ok(()),
        }
    }

    fn load_call(&self, record: &mut Reader<'_>) -> Result<Insert<W, K>, Error> {
        let call: C = record.child(CALL)?;
        Ok(Box::new(move |pools| pools.insert_call(call, copy_loaded)))
    }

    fn load_run(&self, record: &mut Reader<'_>) -> Result<Insert<W, K>, Error> {
        let run = if record.has(RUN) {
            record.child(RUN).map(CellState::Started)
        } else {
            record.child(SPAWNED).map(CellState::Unstarted)
        };
        run.map(insert::<W, K, C>)
    }

    fn load_restart(&self, mut record: Reader<'_>) -> Option<Insert<W, K>> {
        let call = if record.has(CALL) { record.child(CALL).ok() } else { record.recovered_call(RUN) };
        call.map(CellState::Unstarted).map(insert::<W, K, C>)
    }
}
