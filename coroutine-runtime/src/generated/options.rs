//! What the `clone` and `debug` options ask of each local and child, with errors that say so.

use core::fmt::Debug;

use super::choice::{Choice, KeptIf};
use crate::protocol::{Info, Inspector, ShowsLocals, Suspended};

/// A local that a `clone` coroutine can keep.
#[diagnostic::on_unimplemented(
    message = "a `clone` coroutine cannot keep a `{Self}` across a yield",
    label = "this is kept, and is not `Clone + Send + Sync`",
    note = "derive `Clone` for it, finish with it before the yield, or keep it in the world"
)]
pub trait CloneLocal: Clone {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Send + Sync> CloneLocal for T {}

/// A child that a `clone` coroutine can yield.
#[diagnostic::on_unimplemented(
    message = "a `clone` coroutine can yield only what can be cloned too",
    label = "this is not `Clone + Send + Sync`",
    note = "give each child the option, `#[coroutine(clone)]`; erased calls, futures and threads cannot be cloned"
)]
pub trait CloneChild: Clone {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Send + Sync> CloneChild for T {}

/// A local that a `debug` coroutine can keep.
#[diagnostic::on_unimplemented(
    message = "a `debug` coroutine cannot keep a `{Self}` across a yield",
    label = "this is kept, and is not `Debug`",
    note = "derive `Debug` for it, or finish with it before the yield"
)]
pub trait DebugLocal: Debug {}

#[diagnostic::do_not_recommend]
impl<T: Debug> DebugLocal for T {}

/// Clones a local.
#[inline]
pub fn clone_local<T: CloneLocal>(local: &T) -> T {
    local.clone()
}

/// Clones a local that may be absent.
#[inline]
pub fn clone_optional<T: CloneLocal>(local: &Option<T>) -> Option<T> {
    local.clone()
}

/// Clones a local that is kept only for some types.
#[inline]
pub fn clone_kept_if<C, T: CloneLocal>(local: &KeptIf<C, T>) -> KeptIf<C, T> {
    KeptIf(local.0.clone(), local.1)
}

/// Clones what was yielded.
#[inline]
pub fn clone_child<T: CloneChild>(child: &T) -> T {
    child.clone()
}

/// Shows one machine to an inspector.
pub struct Report<'a> {
    pub(super) info: &'static Info,
    pub(super) inspector: &'a mut dyn Inspector,
}

impl Report<'_> {
    /// Reports the yield that it is suspended at.
    #[inline]
    pub fn at(&mut self, index: Option<usize>) {
        self.inspector.locate(self.info, index);
    }

    /// Reports the yield and what it yielded, for a function that shows no locals.
    pub fn at_child<P: Suspended>(&mut self, index: usize, child: &P) {
        self.at(Some(index));
        self.child(child);
    }

    /// Reports a kept local.
    pub fn local<T: DebugLocal>(&mut self, name: &'static str, local: &T) {
        self.inspector.local(name, local);
    }

    /// Reports a kept local that may be absent.
    pub fn optional<T: DebugLocal>(&mut self, name: &'static str, local: &Option<T>) {
        local.iter().for_each(|local| self.local(name, local));
    }

    /// Reports a local that is kept only for some types.
    pub fn kept_if<C: Choice, T: DebugLocal>(&mut self, name: &'static str, local: &KeptIf<C, T>) {
        local.get().into_iter().for_each(|local| self.local(name, local));
    }

    /// Reports what it yielded.
    pub fn child<P: Suspended>(&mut self, child: &P) {
        child.inspect(self.inspector);
    }

    /// The same, under the `debug` option.
    pub fn debug_child<P: Suspended + ShowsLocals>(&mut self, child: &P) {
        self.child(child);
    }
}
