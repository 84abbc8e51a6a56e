//! The methods that everything which can be yielded has.
//!
//! This crate's types have them as inherent methods, which need no import. Any other has them through [`ScriptExt`].

use crate::protocol::Sealed;
use crate::time::Wait;

/// Writes those methods, with `pub` if it is given.
macro_rules! chain_methods {
    ($($vis:ident)?) => {
        /// Runs `cleanup` once, with the world, however this ends. See [`Finally`](crate::Finally).
        #[inline]
        $($vis)? fn finally<Cleanup: CleanupCall>(self, cleanup: Cleanup) -> Finally<Self, Cleanup> {
            Finally { body: self, cleanup }
        }

        /// Runs this on the part of the world that `part` picks. See [`MapWorld`](crate::MapWorld).
        #[inline]
        $($vis)? fn map_world<Whole, Part, Pick>(self, part: Pick) -> MapWorldWith<Self, Pick, Part>
        where
            Pick: Fn(&mut Whole) -> &mut Part + Clone + Send + Sync,
        {
            MapWorld::new(self, ByClosure::new(part))
        }

        /// Runs this on the part of the world that its `AsMut<Part>` gives.
        ///
        /// With no closure, it can be saved even if it is handed straight to a scheduler.
        #[inline]
        $($vis)? fn map_world_as_mut<Part>(self) -> MapWorldAsMut<Self, Part> {
            MapWorld::by_as_mut(self)
        }

        /// Moves this to the heap under a type that can be named, for a struct field or a collection.
        #[cfg(feature = "alloc")]
        $($vis)? fn erased<World>(self) -> Erased<World, <Self as Yieldable<World>>::Output>
        where
            Self: Erasable<World>,
        {
            Erased::new(self)
        }

        /// Like [`erased`](Self::erased), but the result is `Clone + Send + Sync`, so it can be registered, run many
        /// times and sent to another thread.
        #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
        $($vis)? fn erased_shared<World>(self) -> SharedErased<World, <Self as Yieldable<World>>::Output>
        where
            Self: Erasable<World> + Clone + Send + Sync,
        {
            SharedErased::new(self)
        }
    };
}

/// The names that those methods use.
pub(crate) mod names {
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
    pub(crate) use crate::combinators::shared_erased::SharedErased;
    pub(crate) use crate::combinators::{
        finally::{CleanupCall, Finally},
        map_world::{ByClosure, MapWorld, MapWorldAsMut, MapWorldWith},
    };
    #[cfg(feature = "alloc")]
    pub(crate) use crate::{
        combinators::erased::{Erasable, Erased},
        protocol::Yieldable,
    };
}

/// Gives `$type` those methods.
macro_rules! chainable {
    ([$($generics:tt)*] $type:ty) => {
        const _: () = {
            use $crate::combinators::chain::names::*;

            impl<$($generics)*> $type {
                $crate::combinators::chain::chain_methods!(pub);
            }
        };
    };
}

use self::names::*;
pub(crate) use {chain_methods, chainable};

/// `finally`, `map_world` and `erased`, for anything that can be yielded.
///
/// Calls, combinators and this crate's waits have these methods with no import. Import this trait for an
/// `impl Script`, a type parameter, a [`CustomWait`](crate::CustomWait), a `Duration` or a `JoinHandle`.
///
/// ```
/// # #[cfg(feature = "alloc")] {
/// use coroutine_runtime::{self as co, Erased, Script, ScriptExt};
///
/// #[co::coroutine]
/// fn unlock(#[world] locked: &mut bool) {
///     *locked = false;
/// }
///
/// fn cutscene(scene: impl Script<bool, Output = ()>) -> Erased<bool> {
///     scene.finally(unlock()).erased()
/// }
///
/// let (sched, mut locked) = (co::Scheduler::new(), true);
/// sched.execute_once(cutscene(co::Wait::Secs(1.0)), &mut locked);
/// sched.tick(1.0, &mut locked);
/// assert!(!locked);
/// # }
/// ```
pub trait ScriptExt: Sealed + Sized {
    chain_methods!();
}

impl<X: Sealed> ScriptExt for X {}

chainable!([] Wait);
