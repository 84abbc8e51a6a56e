//! A weak way to reach a scheduler.

use alloc::rc::{Rc, Weak};
use core::fmt;

use super::{
    Claim, Core, CoroutineId, Error, Failure, Group, Inspection, Recipient, Scheduler, Script, Snapshot, Status,
};
use crate::protocol::{Owned, WorldKind};
use crate::time::{Seconds, Time};

/// A weak, cloneable handle to a [`Scheduler`], for the world to hold. It has every call that needs no world.
///
/// Once the scheduler is dropped, calls change nothing, and answer as they would for a freed coroutine. The default
/// handle acts so from the start.
pub struct Handle<W: 'static = (), K: WorldKind<W> = Owned> {
    core: Weak<Core<W, K>>,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// A weak handle, for the world or a destructor to hold.
    pub fn handle(&self) -> Handle<W, K> {
        Handle { core: Rc::downgrade(&self.core) }
    }
}

/// Hands `$forward` each call that needs no world, with its answer when there is no scheduler.
macro_rules! calls_without_world {
    ($forward:ident, $world:ty, $kind:ty) => {
        $forward! {
            spawn[C: Script<$world, $kind>](call: C) -> CoroutineId = CoroutineId::NONE;
            reserve[C: Script<$world, $kind>](like: &C, count: usize) = ();
            pause[](id: CoroutineId) -> bool = false;
            continue_[](id: CoroutineId) -> bool = false;
            stop[](id: CoroutineId) -> bool = false;
            unregister[](id: CoroutineId) -> bool = false;
            stop_all[]() = ();
            status[](id: CoroutineId) -> Option<Status> = None;
            current[]() -> Option<CoroutineId> = None;
            inspect[]() -> Inspection = Inspection::default();
            len[]() -> usize = 0;
            is_empty[]() -> bool = true;
            on_failure[](handler: impl FnMut(Failure) + 'static) = ();
            emit[E: Clone + Send + Sync + 'static](event: E) = ();
            send[T: Clone + Send + Sync + 'static](to: impl Into<Recipient>, value: T) -> Result<(), Error> = Err(Error::Dropped);
            mailbox_len[](id: CoroutineId) -> usize = 0;
            set_mailbox_limit[](limit: usize) = ();
            set_max_instant_yields[](limit: Option<u32>) = ();
            new_group[]() -> Group = Group::NONE;
            new_group_in[](parent: Group) -> Group = Group::NONE;
            parent_of[](group: Group) -> Option<Group> = None;
            spawn_in[C: Script<$world, $kind>](group: Group, call: C) -> CoroutineId = CoroutineId::NONE;
            group_of[](id: CoroutineId) -> Option<Group> = None;
            stop_group[](group: Group) -> bool = false;
            remove_group[](group: Group) -> bool = false;
            pause_group[](group: Group) -> bool = false;
            continue_group[](group: Group) -> bool = false;
            hold_group[](group: Group) -> bool = false;
            release_group[](group: Group) -> bool = false;
            group_len[](group: Group) -> usize = 0;
            group_holds[](group: Group) -> u32 = 0;
            set_group_time_scale[](group: Group, scale: f32) -> Result<(), Error> = Err(Error::Dropped);
            group_time_scale[](group: Group) -> Option<f32> = None;
            group_time[](group: Group) -> Option<Time> = None;
            time[]() -> Time = Time::new();
            time_scale[]() -> f32 = 1.0;
            set_time_scale[](scale: f32) -> Result<(), Error> = Err(Error::Dropped);
            set_fixed_step[](step: impl Seconds) -> Result<(), Error> = Err(Error::Dropped);
            set_max_fixed_steps[](steps: u32) = ();
            begin_frame[](dt: impl Seconds) -> u32 = 0;
            begin_frame_apart[](dt: impl Seconds, real_dt: impl Seconds) -> u32 = 0;
            claim[T: Copy + Into<Recipient>](id: T) -> Claim<T> = Claim { id, birth: Claim::NONE.birth };
            resolve[T: Copy + Into<Recipient>](claim: Claim<T>) -> Option<T> = None;
            shrink_to_fit[]() = ();
            snapshot[]() -> Result<Snapshot<$world, $kind>, Error> = Err(Error::Dropped);
            snapshot_into[](snapshot: &mut Snapshot<$world, $kind>) -> Result<(), Error> = Err(Error::Dropped);
            restore[](snapshot: &Snapshot<$world, $kind>) -> Result<(), Error> = Err(Error::Dropped);
        }
    };
}

#[cfg(feature = "std")]
pub(super) use calls_without_world;

macro_rules! methods {
    ($($name:ident[$($generics:tt)*]($($arg:ident: $type:ty),*) $(-> $output:ty)? = $otherwise:expr;)*) => {$(
        #[doc = concat!("See [`Scheduler::", stringify!($name), "`].")]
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

    /// Whether the scheduler still exists.
    pub fn is_alive(&self) -> bool {
        self.core.strong_count() > 0
    }

    calls_without_world!(methods, W, K);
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
