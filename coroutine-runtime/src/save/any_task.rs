//! Saves of a task whose type can be named.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::{Any, type_name};
use core::fmt;

use super::record::{Persist, Reader, Writer};
use super::type_list::TypeList;
use super::wire::script::{NAME, RUN, SPAWNED};
use super::{Error, ErrorKind, ScriptFn};
use crate::any_task::{AnyScript, DynData};
use crate::combinators::erased::ErasedState;
use crate::protocol::{Owned, RunsIn, WorldKind};
use crate::task::Task;

/// An [`AnyTask`](crate::AnyTask) that also has `Serialize` and `Deserialize`. `L` lists the scripts that it may hold.
///
/// ```
/// use coroutine_runtime::save::{SavedTask, ScriptList, Scripts};
/// use coroutine_runtime::{self as co, Wait};
///
/// #[co::coroutine(clone, save)]
/// fn fuse(#[world] hp: &mut u32, damage: u32) {
///     yield_!(Wait::Secs(2.0));
///     *hp -= damage;
/// }
///
/// struct Traps;
///
/// impl ScriptList<u32> for Traps {
///     fn scripts() -> Scripts<u32> {
///         Scripts::new().with(fuse)
///     }
/// }
///
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Bomb {
///     script: SavedTask<Traps, u32>,
/// }
///
/// let (mut bomb, mut hp) = (Bomb { script: SavedTask::of(fuse(30)) }, 100);
/// bomb.script.start(&mut hp);
/// let mut loaded: Bomb = serde_json::from_str(&serde_json::to_string(&bomb)?)?;
/// loaded.script.tick(2.0, &mut hp);
/// assert_eq!(hp, 70);
/// # Ok::<(), serde_json::Error>(())
/// ```
pub type SavedTask<L, W, T = (), K = Owned> = Task<AnyScript<L, W, T, K>, W, K>;

/// A type of yours that stands for a list of scripts, so that `Deserialize` can find it. See [`SavedTask`].
pub trait ScriptList<W, T = (), K: WorldKind<W> = Owned> {
    /// The scripts. It is called for each task that is saved or loaded.
    fn scripts() -> Scripts<W, T, K>;
}

/// The scripts that a [`SavedTask`] may hold, as a [`Registry`](super::Registry) has those of a scheduler.
pub struct Scripts<W, T = (), K: WorldKind<W> = Owned>(Vec<Listing<W, T, K>>);

struct Listing<W, T, K: WorldKind<W>> {
    name: String,
    /// Gives `None` if the script is of another type.
    save: fn(&dyn Any, &mut Writer<'_>) -> Option<Result<(), Error>>,
    load: fn(&mut Reader<'_>) -> Loaded<W, T, K>,
}

type Loaded<W, T, K> = Result<Box<dyn DynData<W, T, K>>, Error>;

impl<W, T, K: WorldKind<W>> Scripts<W, T, K> {
    /// An empty list.
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Lists the script that `function` returns, as [`Registry::with`](super::Registry::with) does. It needs the
    /// options `clone` and `save`.
    ///
    /// # Panics
    ///
    /// If the list has that name already.
    #[must_use]
    #[track_caller]
    pub fn with<Args, X>(self, function: impl ScriptFn<Args, Script = X>) -> Self
    where
        X: RunsIn<W, K, Output = T, Pending: Persist + Clone + Send + Sync + 'static>,
        X: Persist + Clone + Send + Sync + 'static,
    {
        self.with_name(&TypeList::name_of::<X>(), function)
    }

    /// Like [`with`](Self::with), under a name of your own. A script with several names is saved under the first.
    #[must_use]
    #[track_caller]
    pub fn with_name<Args, X>(mut self, name: &str, function: impl ScriptFn<Args, Script = X>) -> Self
    where
        X: RunsIn<W, K, Output = T, Pending: Persist + Clone + Send + Sync + 'static>,
        X: Persist + Clone + Send + Sync + 'static,
    {
        drop(function);
        assert!(
            self.0.iter().all(|listing| listing.name != name),
            "two scripts in the list are named `{name}`: list one with `with_name`, or change its `save = \"name\"`"
        );
        self.0.push(Listing {
            name: name.into(),
            save: |state, record| {
                let ErasedState::<X, X::Pending> { unstarted, pending, .. } = state.downcast_ref()?;
                let spawned = unstarted.as_ref().map(|call| record.child(SPAWNED, call));
                spawned.or_else(|| pending.as_ref().map(|pending| record.child(RUN, pending)))
            },
            load: |record| {
                let pending = record.has(RUN).then(|| record.child(RUN)).transpose()?;
                let unstarted = pending.is_none().then(|| record.child(SPAWNED)).transpose()?;
                Ok(Box::new(ErasedState::<X, X::Pending>::new(unstarted, pending)))
            },
        });
        self
    }
}

impl<W, T, K: WorldKind<W>> Default for Scripts<W, T, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W, T, K: WorldKind<W>> fmt::Debug for Scripts<W, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.iter().map(|listing| &listing.name)).finish()
    }
}

#[diagnostic::do_not_recommend]
impl<L: ScriptList<W, T, K>, W, T, K: WorldKind<W>> Persist for AnyScript<L, W, T, K> {
    fn key() -> String {
        NAME.into()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        for Listing { name, save, .. } in L::scripts().0 {
            if let Some(saved) = save(self.0.as_any(), record) {
                return saved.and_then(|()| record.field(NAME, &name));
            }
        }
        let advice = format!("give it the `save` option, and list it in `{}::scripts`", type_name::<L>());
        Err(Error::new(ErrorKind::Unregistered, advice).in_function(self.0.name().unwrap_or("(unnamed)")))
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let name: String = record.field(NAME)?;
        let listing = L::scripts().0.into_iter().find(|listing| listing.name == name).ok_or_else(|| {
            let advice = format!("the save holds it; list it in `{}::scripts`", type_name::<L>());
            Error::new(ErrorKind::Unregistered, advice).in_function(&name)
        })?;
        (listing.load)(record).map(Self::new)
    }
}
