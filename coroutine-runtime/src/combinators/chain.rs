//! The methods that every call, combinator and polled wait has.
//!
//! They are inherent, so that they need no import.

/// Gives `$type` those methods.
macro_rules! chainable {
    ([$($generics:tt)+] $type:ty) => {
        const _: () = {
            use $crate::combinators::finally::{CleanupCall, Finally};
            use $crate::combinators::map_world::{ByAsMut, ByClosure, MapWorld};
            #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
            use $crate::combinators::shared_erased::SharedErased;
            #[cfg(feature = "alloc")]
            use $crate::{combinators::erased::Erased, protocol::Yieldable};

            impl<$($generics)+> $type {
                /// Runs `cleanup` once, with the world, however this ends. See [`Finally`](crate::Finally).
                #[inline]
                pub fn finally<Cleanup: CleanupCall>(self, cleanup: Cleanup) -> Finally<Self, Cleanup> {
                    Finally { body: self, cleanup }
                }

                /// Runs this on the part of the world that `part` picks. See [`MapWorld`](crate::MapWorld).
                #[inline]
                pub fn map_world<Whole, Part, Pick>(self, part: Pick) -> MapWorld<Self, ByClosure<Pick, Part>>
                where
                    Pick: Fn(&mut Whole) -> &mut Part + Clone + Send + Sync,
                {
                    MapWorld::new(self, ByClosure::new(part))
                }

                /// Runs this on the part of the world that its `AsMut<Part>` gives.
                ///
                /// With no closure, it can be saved even if it is handed straight to a scheduler.
                #[inline]
                pub fn map_world_as_mut<Part>(self) -> MapWorld<Self, ByAsMut<Part>> {
                    MapWorld::by_as_mut(self)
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
    };
}

pub(crate) use chainable;
