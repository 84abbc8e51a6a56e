//! How a call names its function without naming that function's state.

use core::marker::PhantomData;

use super::Machine;
use crate::protocol::Info;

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

    /// Builds a machine at its start. With no arguments it builds one that has ended, for a load to overwrite.
    fn build(self, args: Option<Self::Args>) -> Self::Machine;
}

/// Carries an [`Info`] in a type, so that no state has to point to it.
pub trait Describe {
    /// The function described.
    const INFO: &'static Info;
}

/// The only [`Starter`]: the `fn` item `F` that builds the machine, described by `D`.
pub struct FnStarter<D, A, F>(F, PhantomData<fn(A) -> D>);

impl<D, A, F> FnStarter<D, A, F> {
    #[inline]
    pub(crate) fn new(build: F) -> Self {
        Self(build, PhantomData)
    }
}

impl<D, A, F: Copy> Clone for FnStarter<D, A, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D, A, F: Copy> Copy for FnStarter<D, A, F> {}

impl<D, A, M, F> Starter for FnStarter<D, A, F>
where
    D: Describe,
    M: Wrapped<Machine: Machine>,
    F: Fn(Option<A>) -> M + Copy + Send + Sync + Unpin,
{
    type Args = A;
    type Machine = M::Machine;
    const INFO: &'static Info = D::INFO;

    #[inline]
    fn build(self, args: Option<A>) -> M::Machine {
        (self.0)(args).into_machine()
    }
}

/// A machine inside a closure, as its `fn` item returns it.
///
/// Debug info names a `fn` item by its signature, but a closure by its path alone. If the `fn` returned the machine
/// itself, a parent's name would contain those of all its descendants: gigabytes, at twelve levels of four children.
pub trait Wrapped {
    /// What is inside. A bound here would have rustc check each machine several more times.
    type Machine;

    /// Takes it out.
    fn into_machine(self) -> Self::Machine;
}

impl<M, F: FnOnce() -> M> Wrapped for F {
    type Machine = M;

    #[inline]
    fn into_machine(self) -> M {
        self()
    }
}
