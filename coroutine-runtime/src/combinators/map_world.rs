//! Runs a script written for one part of the world in the whole.

use core::marker::PhantomData;
use core::task::Poll;
use core::{fmt, mem};

use super::chain::chainable;
use crate::protocol::rollback::rollback_by_fields;
use crate::protocol::{Context, Next, Resume, Sealed, ShowsLocals, Suspended, Yieldable, suspended_as};

/// A script that sees one part of the world. Made by [`Call::map_world`](crate::Call::map_world) and
/// [`Call::map_world_as_mut`](crate::Call::map_world_as_mut).
///
/// The part is looked up afresh for every resume and cleanup. A `#[scheduler]` parameter cannot be mapped, since a
/// scheduler has one world: a script that has one fails when it runs under another world's scheduler.
///
/// A closure that is written out inside a `yield_!` is made again at each resume, so it needs no `move`, and can be
/// saved.
///
/// ```
/// use coroutine_runtime as co;
///
/// struct Door {
///     open: bool,
/// }
///
/// struct Level {
///     doors: Vec<Door>,
/// }
///
/// #[co::coroutine]
/// fn open(#[world] door: &mut Door) {
///     yield_!();
///     door.open = true;
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut level) = (co::Scheduler::new(), Level { doors: vec![Door { open: false }] });
/// sched.execute_once(open().map_world(|level: &mut Level| &mut level.doors[0]), &mut level);
/// sched.tick(0.1, &mut level);
/// assert!(level.doors[0].open);
/// # }
/// ```
#[derive(Clone)]
#[must_use = "this does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct MapWorld<X, F> {
    /// The script or, once this has begun, its pending state.
    pub(crate) inner: X,
    pub(crate) lens: F,
    /// Set while the part is looked up for a cleanup, and so afterwards if that panicked.
    is_focusing: bool,
}

/// What `map_world` returns: the script `X`, run on the `Part` of the world that the closure `Pick` finds.
pub type MapWorldWith<X, Pick, Part> = MapWorld<X, ByClosure<Pick, Part>>;

/// What `map_world_as_mut` returns: the script `X`, run on the `Part` of the world that its `AsMut` gives.
pub type MapWorldAsMut<X, Part> = MapWorld<X, ByAsMut<Part>>;

impl<X, F> MapWorld<X, F> {
    #[inline]
    pub(crate) fn new(inner: X, lens: F) -> Self {
        Self { inner, lens, is_focusing: false }
    }
}

/// Finds a part of the world `W`.
pub trait Lens<W> {
    type Part;

    fn focus<'w>(&self, world: &'w mut W) -> &'w mut Self::Part;
}

/// Finds the part `V` with the user's closure.
pub struct ByClosure<F, V>(F, PhantomData<fn(&mut V)>);

/// Finds the part `V` with `AsMut`. Unlike a closure, this can be loaded from a save.
pub struct ByAsMut<V>(PhantomData<fn(&mut V)>);

impl<F, V> ByClosure<F, V> {
    #[inline]
    pub(crate) fn new(part: F) -> Self {
        Self(part, PhantomData)
    }
}

impl<X, V> MapWorld<X, ByAsMut<V>> {
    #[inline]
    pub(crate) fn by_as_mut(inner: X) -> Self {
        Self::new(inner, ByAsMut(PhantomData))
    }
}

impl<F: Clone, V> Clone for ByClosure<F, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<V> Clone for ByAsMut<V> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<W, V, F: Fn(&mut W) -> &mut V> Lens<W> for ByClosure<F, V> {
    type Part = V;

    #[inline]
    fn focus<'w>(&self, world: &'w mut W) -> &'w mut V {
        (self.0)(world)
    }
}

impl<W: AsMut<V>, V> Lens<W> for ByAsMut<V> {
    type Part = V;

    #[inline]
    fn focus<'w>(&self, world: &'w mut W) -> &'w mut V {
        world.as_mut()
    }
}

impl<X: fmt::Debug, F> fmt::Debug for MapWorld<X, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MapWorld").field(&self.inner).finish_non_exhaustive()
    }
}

impl<X, F> Sealed for MapWorld<X, F> {}

impl<W, X: Yieldable<F::Part>, F: Lens<W>> Yieldable<W> for MapWorld<X, F> {
    type Output = X::Output;
    type Pending = MapWorld<X::Pending, F>;
    const NAME: Option<&'static str> = X::NAME;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        let (inner, next) = self.inner.begin(cx);
        (MapWorld::new(inner, self.lens), next)
    }
}

impl<P: Suspended, F> Suspended for MapWorld<P, F> {
    suspended_as!(inner);
}

impl<W, P: Resume<F::Part>, F: Lens<W>> Resume<W> for MapWorld<P, F> {
    type Output = P::Output;

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<P::Output> {
        self.inner.resume(self.lens.focus(world), cx)
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        // A driver cleans up again after each panic. If the part is gone, it goes on to the cleanups further out.
        if !mem::replace(&mut self.is_focusing, true) {
            let part = self.lens.focus(world);
            self.is_focusing = false;
            self.inner.clean_up(part, cx);
        }
    }
}

impl<P: ShowsLocals, F> ShowsLocals for MapWorld<P, F> {}

rollback_by_fields!(MapWorld<X; F> { inner; lens, is_focusing });
chainable!([X, F] MapWorld<X, F>);
