//! What a coroutine function returns.

use core::fmt;
use core::marker::PhantomData;

use super::{Describe, FoundIn, Info, Machine, Next, NotCloneable, Running, Sealed, Yieldable};
use crate::time::Context;

/// A coroutine function and its arguments, ready to start. Nothing has run yet.
///
/// Yield it from another coroutine, hand it to a scheduler, or [`start`](Self::start) it and drive it by hand.
/// It is `Clone` when the arguments are. The macro fills in both type parameters.
#[must_use = "a coroutine does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct Call<S: Starter, R = NotCloneable> {
    pub(crate) starter: S,
    pub(crate) args: S::Args,
    rollback: PhantomData<R>,
}

impl<S: Starter, R> Call<S, R> {
    #[inline]
    pub(crate) fn new(starter: S, args: S::Args) -> Self {
        Self { starter, args, rollback: PhantomData }
    }

    /// Builds the state, to be driven by hand. The body first runs at the first [`Running::resume`].
    #[inline]
    pub fn start(self) -> Running<S, R> {
        Running::new(self.starter.build(Some(self.args)))
    }

    /// The name of the coroutine function.
    pub fn name(&self) -> &'static str {
        S::INFO.name
    }
}

impl<S: Starter<Args: Clone>, R> Clone for Call<S, R> {
    fn clone(&self) -> Self {
        Self::new(self.starter, self.args.clone())
    }
}

impl<S: Starter, R> fmt::Debug for Call<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(..)", S::INFO.name)
    }
}

impl<S: Starter, R> Sealed for Call<S, R> {}

impl<W, S: Starter<Machine: Machine<Needs: FoundIn<W>>>, R> Yieldable<W> for Call<S, R> {
    type Output = <S::Machine as Machine>::Output;
    type Pending = Running<S, R>;
    const NAME: Option<&'static str> = Some(S::INFO.name);

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        (self.start(), Next::unless_stopped(cx))
    }
}

/// A zero-sized name for one coroutine function.
///
/// A parent's state names its child by this and not by the child's machine, whose type would double at every
/// level of nesting.
pub trait Starter: Copy + Send + Sync + Unpin {
    /// The arguments, as a tuple.
    type Args;
    /// The state and code.
    type Machine: Machine;
    /// Its name and yields.
    const INFO: &'static Info;

    /// A machine at its start or, with no arguments, an ended one for a load to overwrite.
    fn build(self, args: Option<Self::Args>) -> Self::Machine;
}

/// The only [`Starter`]: the `fn` item `F` that builds the machine, described by `D`.
pub struct Entry<D, A, F>(F, PhantomData<fn(A) -> D>);

impl<D, A, F> Entry<D, A, F> {
    #[inline]
    pub(crate) fn new(build: F) -> Self {
        Self(build, PhantomData)
    }
}

impl<D, A, F: Copy> Clone for Entry<D, A, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D, A, F: Copy> Copy for Entry<D, A, F> {}

impl<D, A, M, F> Starter for Entry<D, A, F>
where
    D: Describe,
    M: Wrapped,
    F: Fn(Option<A>) -> M + Copy + Send + Sync + Unpin,
{
    type Args = A;
    type Machine = M::Machine;
    const INFO: &'static Info = D::INFO;

    #[inline]
    fn build(self, args: Option<A>) -> M::Machine {
        (self.0)(args).unwrap()
    }
}

/// A machine inside a closure, as its `fn` item returns it.
///
/// Debug info spells a `fn` item as its signature, and a closure as its path alone. Without this, a parent's name
/// would hold those of all its descendants: gigabytes, at twelve levels of four children.
pub trait Wrapped {
    /// What is inside.
    type Machine: Machine;

    /// Takes it out.
    fn unwrap(self) -> Self::Machine;
}

impl<M: Machine, F: FnOnce() -> M> Wrapped for F {
    type Machine = M;

    #[inline]
    fn unwrap(self) -> M {
        self()
    }
}
