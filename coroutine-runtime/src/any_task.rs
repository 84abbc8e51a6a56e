//! A task under a type that can be named, and that is still data.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;
use core::task::Poll;

use crate::combinators::erased::{DynScript, Erasable, ErasedState};
use crate::protocol::{
    CloneScript, Context, Next, Owned, Resume, RunsIn, Sealed, Suspended, WorldKind, Yieldable, suspended_as,
};
use crate::task::Task;

/// A [`Task`] of any script that has the `clone` option, runs in the world `W` and returns `T`.
///
/// It can be a field or a component, and is `Clone + Send + Sync`. Making or cloning one allocates once. One that also
/// saves is a [`SavedTask`](crate::save::SavedTask).
///
/// ```
/// use coroutine_runtime::{self as co, AnyTask};
///
/// #[co::coroutine(clone)]
/// fn fall(#[world] height: &mut u32, speed: u32) {
///     loop {
///         *height -= speed;
///         yield_!();
///     }
/// }
///
/// #[derive(Clone)]
/// struct Rock {
///     height: u32,
///     script: AnyTask<u32>,
/// }
///
/// let rock = Rock { height: 10, script: AnyTask::of(fall(2)) };
/// let mut copy = rock.clone();
/// let height = std::thread::spawn(move || {
///     copy.script.tick(0.1, &mut copy.height);
///     copy.height
/// });
/// assert_eq!((rock.height, height.join().unwrap()), (10, 8));
/// ```
pub type AnyTask<W, T = (), K = Owned> = Task<AnyScript<(), W, T, K>, W, K>;

/// The script of an [`AnyTask`]. In a [`SavedTask`](crate::save::SavedTask), `L` lists what it may be.
pub struct AnyScript<L, W, T, K: WorldKind<W>>(pub(crate) Box<dyn DynData<W, T, K>>, PhantomData<fn() -> L>);

pub(crate) trait DynData<W, T, K: WorldKind<W>>: DynScript<W, T, K> + Send + Sync {
    fn duplicate(&self) -> Box<dyn DynData<W, T, K>>;

    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a save asks"))]
    fn as_any(&self) -> &dyn Any;
}

impl<W, K: WorldKind<W>, X, P> DynData<W, X::Output, K> for ErasedState<X, P>
where
    X: RunsIn<W, K, Pending = P> + Clone + Send + Sync + 'static,
    P: Resume<W> + Clone + Send + Sync + 'static,
{
    fn duplicate(&self) -> Box<dyn DynData<W, X::Output, K>> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl<L, W, T, K: WorldKind<W>> AnyScript<L, W, T, K> {
    pub(crate) fn new(state: Box<dyn DynData<W, T, K>>) -> Self {
        Self(state, PhantomData)
    }
}

impl<L, W, T, K: WorldKind<W>> Task<AnyScript<L, W, T, K>, W, K>
where
    AnyScript<L, W, T, K>: RunsIn<W, K>,
{
    /// Like [`new`](Task::new), for an [`AnyTask`] or a [`SavedTask`](crate::save::SavedTask).
    pub fn of<X>(script: X) -> Self
    where
        X: RunsIn<W, K, Output = T> + CloneScript<W> + Erasable<W>,
    {
        Self::unstarted(AnyScript::new(Box::new(ErasedState::<X, X::Pending>::new(Some(script), None))))
    }
}

impl<L, W, T, K: WorldKind<W>> Clone for AnyScript<L, W, T, K> {
    fn clone(&self) -> Self {
        Self::new(self.0.duplicate())
    }
}

impl<L, W, T, K: WorldKind<W>> fmt::Debug for AnyScript<L, W, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AnyScript(..)")
    }
}

impl<L, W, T, K: WorldKind<W>> Sealed for AnyScript<L, W, T, K> {}

/// It is its own pending state, since only a task holds one.
#[diagnostic::do_not_recommend]
impl<'w, L, W, T, K: WorldKind<W>> Yieldable<K::World<'w>> for AnyScript<L, W, T, K> {
    type Output = T;
    type Pending = Self;

    fn begin(mut self, cx: &mut Context<'_>) -> (Self, Next) {
        self.0.begin(cx);
        (self, Next::unless_stopped(cx))
    }
}

impl<L, W, T, K: WorldKind<W>> Suspended for AnyScript<L, W, T, K> {
    suspended_as!(0);
}

impl<'w, L, W, T, K: WorldKind<W>> Resume<K::World<'w>> for AnyScript<L, W, T, K> {
    type Output = T;

    fn resume(&mut self, world: &mut K::World<'w>, cx: &mut Context<'_>) -> Poll<T> {
        self.0.resume(world, cx)
    }

    fn clean_up(&mut self, world: &mut K::World<'w>, cx: &mut Context<'_>) {
        self.0.clean_up(world, cx);
    }
}
