//! The face of a generated state machine.

use core::task::Poll;

use super::{Info, Inspector, Needs};
use crate::time::{Context, Shift};

/// The state and code of one coroutine function. Its methods are those of [`Resume`](super::Resume).
pub trait Machine {
    /// The world it asks for.
    type Needs: Needs;
    /// The function's declared return type.
    type Output;

    /// Runs to the next suspension.
    fn resume(&mut self, world: &mut <Self::Needs as Needs>::View, cx: &mut Context<'_>) -> Poll<Self::Output>;

    /// Drops the kept values, and tells whether cleanups are owed.
    fn halt(&mut self) -> bool;

    /// Runs the cleanups owed.
    fn clean_up(&mut self, world: &mut <Self::Needs as Needs>::View, cx: &mut Context<'_>);

    /// Moves the deadlines held by its child.
    fn shift(&mut self, shift: &Shift);

    /// Reports where it stands, its locals and its child.
    fn inspect(&self, info: &'static Info, inspector: &mut dyn Inspector);
}
