//! Erased scripts that can be cloned and sent.

use alloc::sync::Arc;
use core::fmt;

use super::chain::chainable;
use super::erased::{Erasable, Erased, ErasedRun};
use crate::protocol::rollback::no_rollback;
use crate::protocol::{Borrowing, Context, Next, Owned, RunsIn, Sealed, WorldKind, Yieldable};

/// An [`Erased`] script that is `Clone + Send + Sync`. Made by [`Call::erased_shared`](crate::Call::erased_shared).
///
/// It can be registered and restarted, kept in a table and run many times, or made on one thread and run on
/// another. Clones share the arguments. Each run clones those and allocates its own state, which stays on its thread.
#[must_use = "this does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct SharedErased<W, T = (), K: WorldKind<W> = Owned>(Arc<dyn Template<W, T, K>>);

trait Template<W, T, K: WorldKind<W>>: Send + Sync {
    fn instance(&self) -> Erased<W, T, K>;
}

impl<W, K: WorldKind<W>, X> Template<W, X::Output, K> for X
where
    X: RunsIn<W, K, Pending: 'static> + Clone + Send + Sync + 'static,
{
    fn instance(&self) -> Erased<W, X::Output, K> {
        Erased::<W, _, K>::of(self.clone())
    }
}

impl<W, T> SharedErased<W, T> {
    /// Erases anything that can be yielded and cloned, as `script.erased_shared()` does.
    pub fn new<X>(script: X) -> Self
    where
        X: Erasable<W, Output = T> + Clone + Send + Sync,
    {
        Self(Arc::new(script))
    }
}

impl<W, T, F> SharedErased<W, T, Borrowing<F>>
where
    Borrowing<F>: WorldKind<W>,
{
    /// Like [`new`](SharedErased::new), for a world that borrows. See [`borrowing!`](crate::borrowing).
    pub fn borrowing<X>(script: X) -> Self
    where
        X: RunsIn<W, Borrowing<F>, Output = T> + Erasable<W> + Clone + Send + Sync,
    {
        Self(Arc::new(script))
    }
}

impl<W, T, K: WorldKind<W>> Clone for SharedErased<W, T, K> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<W, T, K: WorldKind<W>> fmt::Debug for SharedErased<W, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SharedErased(..)")
    }
}

impl<W, T, K: WorldKind<W>> Sealed for SharedErased<W, T, K> {}

impl<'w, W, T, K: WorldKind<W>> Yieldable<K::World<'w>> for SharedErased<W, T, K> {
    type Output = T;
    type Pending = ErasedRun<W, T, K>;

    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        Yieldable::<K::World<'w>>::begin(Template::instance(&*self.0), cx)
    }
}

no_rollback!("erased_shared", [W, T, K: WorldKind<W>] SharedErased<W, T, K>);
chainable!([W, T, K: WorldKind<W>] SharedErased<W, T, K>);
