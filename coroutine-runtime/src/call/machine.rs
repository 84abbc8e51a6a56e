//! The trait that a generated state machine implements.

use core::task::Poll;

use crate::protocol::{Context, Info, Inspector, Needs, WaitOp};

/// The world of the machine `M`.
pub type View<'w, M> = <<M as Signature>::Needs as Needs>::View<'w>;

/// The loans of the machine `M`.
pub type Loans<'l, M> = <<M as Signature>::Needs as Needs>::Loans<'l>;

/// The types of a [`Machine`].
///
/// rustc checks the bounds of an impl once for each of its types that a signature names. These impls have hardly any.
pub trait Signature {
    /// The world it asks for.
    type Needs: Needs;
    /// The function's declared return type.
    type Output;
}

/// The state and code of one coroutine function. Its methods are those of `Resume` and `Suspended`.
pub trait Machine: Signature {
    /// Runs to the next suspension. `info` is its function's.
    fn resume(
        &mut self,
        info: &'static Info,
        world: &mut View<'_, Self>,
        loans: Loans<'_, Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Self::Output>;

    /// Drops the kept values, and tells whether there are cleanups to run.
    fn halt(&mut self) -> bool;

    /// Runs those cleanups.
    fn clean_up(&mut self, world: &mut View<'_, Self>, loans: Loans<'_, Self>, cx: &mut Context<'_>);

    /// Applies `op` to the waits inside its child.
    fn visit_waits(&mut self, op: WaitOp<'_>);

    /// Reports where it stands, its locals and its child.
    fn inspect(&self, info: &'static Info, inspector: &mut dyn Inspector);
}
