//! Erased scripts that can be cloned and sent.

use alloc::sync::Arc;
use core::fmt;

use super::chain::chainable;
use super::erased::{Erased, ErasedRun};
use crate::protocol::rollback::no_rollback;
use crate::protocol::{Context, Next, Sealed, Yieldable};

/// An [`Erased`] script that is `Clone + Send + Sync`. Made by [`Call::erased_shared`](crate::Call::erased_shared).
///
/// It can be registered and restarted, kept in a table and run many times, or made on one thread and run on
/// another. Clones share the arguments. Each run clones those and allocates its own state, which stays on its thread.
#[must_use = "this does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct SharedErased<W, T = ()>(Arc<dyn Template<W, T>>);

trait Template<W, T>: Send + Sync {
    fn instance(&self) -> Erased<W, T>;
}

impl<W, X: Yieldable<W, Pending: 'static> + Clone + Send + Sync + 'static> Template<W, X::Output> for X {
    fn instance(&self) -> Erased<W, X::Output> {
        Erased::new(self.clone())
    }
}

impl<W, T> SharedErased<W, T> {
    /// This is `script.erased_shared()` for a type that lacks that method.
    pub fn new<X>(script: X) -> Self
    where
        X: Yieldable<W, Output = T, Pending: 'static> + Clone + Send + Sync + 'static,
    {
        Self(Arc::new(script))
    }
}

impl<W, T> Clone for SharedErased<W, T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<W, T> fmt::Debug for SharedErased<W, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SharedErased(..)")
    }
}

impl<W, T> Sealed for SharedErased<W, T> {}

impl<W, T> Yieldable<W> for SharedErased<W, T> {
    type Output = T;
    type Pending = ErasedRun<W, T>;

    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        Template::instance(&*self.0).begin(cx)
    }
}

no_rollback!("erased_shared", [W, T] SharedErased<W, T>);
chainable!([W, T] SharedErased<W, T>);
