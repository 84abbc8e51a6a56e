//! A weak way to reach a scheduler.

pub(super) mod calls;

use alloc::rc::{Rc, Weak};
use core::fmt;

use self::calls::{clock_calls, control_calls, group_calls, memory_calls, message_calls, rollback_calls};
use super::{
    Claim, Core, CoroutineId, Error, Failure, Group, Inspection, Recipient, Scheduler, Script, Snapshot, Status,
};
use crate::protocol::{Owned, WorldKind};
use crate::time::{Seconds, Time};

/// A weak, cloneable handle to a [`Scheduler`], so that the world or a destructor can start and stop coroutines.
///
/// Get one from [`Scheduler::handle`]. Each of its methods calls the scheduler's method of the same name. It has none
/// that takes the world, so it cannot tick, and it starts a script with [`spawn`](Self::spawn).
///
/// It does not keep the scheduler alive. Once that is dropped, calls change nothing, and return `false`, `None`,
/// [`CoroutineId::NONE`], [`Error::Dropped`] or the like. `Handle::default()` acts so from the start.
///
/// ```
/// use coroutine_runtime::{self as co, Handle, Scheduler, Wait};
///
/// struct Game {
///     scripts: Handle<Game>,
///     door_open: bool,
/// }
///
/// impl Game {
///     fn pull_lever(&mut self) {
///         self.door_open = true;
///         self.scripts.spawn(close_door());
///     }
/// }
///
/// #[co::coroutine]
/// fn close_door(#[world] game: &mut Game) {
///     yield_!(Wait::Secs(1.0));
///     game.door_open = false;
/// }
///
/// let sched = Scheduler::new();
/// let mut game = Game { scripts: sched.handle(), door_open: false };
/// game.pull_lever();
/// while !sched.is_empty() {
///     sched.tick(0.1, &mut game);
/// }
/// assert!(!game.door_open);
/// ```
pub struct Handle<W: 'static = (), K: WorldKind<W> = Owned> {
    core: Weak<Core<W, K>>,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Makes a weak [`Handle`] to this scheduler, for the world or a destructor to hold.
    pub fn handle(&self) -> Handle<W, K> {
        Handle { core: Rc::downgrade(&self.core) }
    }
}

/// Writes a method for each entry, in the form that `calls.rs` describes.
macro_rules! methods {
    ($(
        $(#[$doc:meta])*
        $name:ident[$($generics:tt)*]($($arg:ident: $type:ty),*) $(-> $output:ty)? = $otherwise:expr;
        $(@example { $($example:tt)* })?
    )*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name<$($generics)*>(&self, $($arg: $type),*) $(-> $output)? {
            // With no closure, which would take the place of the caller.
            match self.upgrade() {
                Some(scheduler) => scheduler.$name($($arg),*),
                None => $otherwise,
            }
        }
    )*};
}

impl<W, K: WorldKind<W>> Handle<W, K> {
    /// The scheduler, for the length of one call.
    pub(crate) fn upgrade(&self) -> Option<Scheduler<W, K>> {
        self.core.upgrade().map(|core| Scheduler { core })
    }

    /// Tells whether the scheduler still exists.
    pub fn is_alive(&self) -> bool {
        self.core.strong_count() > 0
    }

    control_calls!(methods<W, K>);
    clock_calls!(methods);
    message_calls!(methods);
    group_calls!(methods<W, K>);
    rollback_calls!(methods<W, K>);
    memory_calls!(methods<W, K>);
}

impl<W, K: WorldKind<W>> Clone for Handle<W, K> {
    fn clone(&self) -> Self {
        Self { core: self.core.clone() }
    }
}

impl<W, K: WorldKind<W>> Default for Handle<W, K> {
    fn default() -> Self {
        Self { core: Weak::new() }
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for Handle<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("alive", &self.is_alive()).finish()
    }
}
