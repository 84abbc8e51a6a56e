//! What a state is, and how one is named.

use core::any::{Any, TypeId, type_name};
use core::fmt;
use core::hash::{Hash, Hasher};

use super::Context;

/// One state of a machine that runs in the world `W` and has an owner `O`. Every hook is optional.
///
/// A machine holds one value of each state type for its whole life, so a state's fields outlive its visits.
///
/// ```
/// use coroutine_runtime::fsm::{Context, State};
///
/// struct Door { open: bool }
/// struct Open;
/// struct Shut;
///
/// impl State<Door> for Open {
///     fn enter(&mut self, cx: &mut Context<Door>) {
///         cx.world.open = true;
///     }
///
///     fn update(&mut self, cx: &mut Context<Door>) {
///         if cx.time_in_state() >= 3.0 {
///             cx.change_to::<Shut>();
///         }
///     }
///
///     fn leave(&mut self, cx: &mut Context<Door>, _shutdown: bool) {
///         cx.world.open = false;
///     }
/// }
///
/// impl State<Door> for Shut {}
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state of a machine with the world `{W}` and the owner `{O}`",
    note = "write `impl State<{W}, {O}> for {Self}`",
    note = "for a state that is only a coroutine, use `.coroutine({Self}, |cx| script())`"
)]
#[expect(unused_variables, reason = "editors copy these names into an impl")]
pub trait State<W: 'static, O = ()>: Any {
    /// Runs once, when the machine is built.
    fn init(&mut self, cx: &mut Context<'_, W, O>) {}

    /// Runs when this becomes the current state.
    fn enter(&mut self, cx: &mut Context<'_, W, O>) {}

    /// Runs each frame that begins in this state. [`Context::dt`] and [`Context::real_dt`] are the elapsed times.
    fn update(&mut self, cx: &mut Context<'_, W, O>) {}

    /// Runs once for each `enter`. `shutdown` tells that the machine is being destroyed, so no state follows.
    fn leave(&mut self, cx: &mut Context<'_, W, O>, shutdown: bool) {}

    /// Runs once, when the machine is destroyed.
    fn destroy(&mut self, cx: &mut Context<'_, W, O>) {}
}

/// The type of a state, as a value. It prints as the type's name.
#[derive(Clone, Copy)]
pub struct StateId {
    pub(super) type_id: TypeId,
    // A function is half the size of the string, and every machine holds an id for each of its states.
    pub(super) path: fn() -> &'static str,
}

impl StateId {
    /// The id of the state `S`.
    #[inline]
    pub fn of<S: 'static>() -> Self {
        Self { type_id: TypeId::of::<S>(), path: type_name::<S> }
    }

    /// The type's name without its module, for logs and overlays.
    pub fn name(self) -> &'static str {
        let path = (self.path)();
        let before_arguments = path.split('<').next().unwrap_or(path);
        &path[before_arguments.rfind("::").map_or(0, |colons| colons + 2)..]
    }
}

impl PartialEq for StateId {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.type_id == other.type_id
    }
}

impl Eq for StateId {}

impl Hash for StateId {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.type_id.hash(hasher);
    }
}

impl fmt::Display for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
