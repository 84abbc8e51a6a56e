//! The methods that every call and combinator has.
//!
//! They are inherent, so that they need no import.

use core::marker::PhantomData;

#[cfg(feature = "alloc")]
use super::Erased;
#[cfg(feature = "std")]
use super::OnThread;
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
use super::SharedErased;
use super::finally::CleanupCall;
use super::map_world::{ByAsMut, ByClosure};
use super::{All, Finally, MapWorld, Race, Timeout, Tween, WaitFor, WaitFuture, WaitUntil};
#[cfg(feature = "alloc")]
use crate::script::Yieldable;
use crate::script::{Call, Starter};

macro_rules! chainable {
    ([$($generics:tt)+] $type:ty) => {
        impl<$($generics)+> $type {
            /// Runs `cleanup` once, with the world, however this ends. See [`Finally`].
            #[inline]
            pub fn finally<Cleanup: CleanupCall>(self, cleanup: Cleanup) -> Finally<Self, Cleanup> {
                Finally { body: self, cleanup }
            }

            /// Runs this on the part of the world that `part` picks. See [`MapWorld`].
            #[inline]
            pub fn map_world<Whole, Part, Pick>(self, part: Pick) -> MapWorld<Self, ByClosure<Pick, Part>>
            where
                Pick: Fn(&mut Whole) -> &mut Part + Clone + Send + Sync,
            {
                MapWorld { inner: self, lens: ByClosure(part, PhantomData) }
            }

            /// Runs this on the part of the world that its `AsMut<Part>` gives. With no closure, it can be saved.
            #[inline]
            pub fn map_world_as_mut<Part>(self) -> MapWorld<Self, ByAsMut<Part>> {
                MapWorld { inner: self, lens: ByAsMut(PhantomData) }
            }

            /// Moves this to the heap under a type that can be named, for a struct field or a collection.
            #[cfg(feature = "alloc")]
            pub fn erased<World>(self) -> Erased<World, <Self as Yieldable<World>>::Output>
            where
                Self: Yieldable<World, Pending: 'static> + 'static,
            {
                Erased::new(self)
            }

            /// Like [`erased`](Self::erased), but the result is `Clone + Send + Sync`, so it can be registered,
            /// run many times and sent to another thread.
            #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
            pub fn erased_shared<World>(self) -> SharedErased<World, <Self as Yieldable<World>>::Output>
            where
                Self: Yieldable<World, Pending: 'static> + Clone + Send + Sync + 'static,
            {
                SharedErased::new(self)
            }
        }
    };
}

chainable!([S: Starter, R] Call<S, R>);
#[cfg(feature = "alloc")]
chainable!([S: Starter, R] crate::script::Boxed<S, R>);
chainable!([B] All<B>);
chainable!([B] Race<B>);
chainable!([X] Timeout<X>);
chainable!([X, C] Finally<X, C>);
chainable!([X, F] MapWorld<X, F>);
chainable!([F] WaitUntil<F>);
chainable!([C] WaitFor<C>);
chainable!([F, E] Tween<F, E>);
chainable!([F] WaitFuture<F>);
#[cfg(feature = "std")]
chainable!([F] OnThread<F>);
#[cfg(feature = "alloc")]
chainable!([W, T] Erased<W, T>);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
chainable!([W, T] SharedErased<W, T>);
