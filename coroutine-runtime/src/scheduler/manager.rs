//! A scheduler that needs no setting up.

use super::failure::catch;
use super::handle::calls_without_world;
use super::{
    Claim, CoroutineId, Error, Failure, FastForward, Group, GroupGuard, Handle, Inspection, Recipient, Scheduler,
    Script, Snapshot, Status,
};
use crate::protocol::Owned;
use crate::time::{Seconds, Time};

/// The calls of a [`Scheduler`] as associated functions, with no world.
///
/// **Each thread has its own** scheduler behind these, made on first use. A coroutine runs only when the thread that
/// started it ticks. Keep its id on that thread, since on another it may name some other coroutine.
///
/// The scheduler is dropped when its thread ends. Destructors may still call these functions then: they change
/// nothing, and answer as they would for a freed coroutine.
///
/// ```
/// use coroutine_runtime::{self as co, CoroutineMgr, Status, Wait};
///
/// #[co::coroutine]
/// fn greet() {
///     yield_!(Wait::Secs(1.0));
///     println!("hello");
/// }
///
/// let id = CoroutineMgr::register(greet(), true);
/// for _ in 0..60 {
///     CoroutineMgr::tick(1.0 / 60.0);
/// }
/// assert_eq!(CoroutineMgr::status(id), Some(Status::Finished));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct CoroutineMgr;

struct ThreadScheduler(Option<Scheduler>);

impl Drop for ThreadScheduler {
    fn drop(&mut self) {
        // A panic out of a thread-local's destructor aborts the process. The panic hook has already reported it.
        let _ = catch(|| self.0 = None);
    }
}

std::thread_local! {
    static SCHEDULER: ThreadScheduler = ThreadScheduler(Some(Scheduler::builder().tag(u16::MAX).build()));
}

/// The thread's scheduler, unless the thread is ending.
#[inline]
fn scheduler() -> Option<Scheduler> {
    SCHEDULER.try_with(|scheduler| Some(Scheduler { core: scheduler.0.as_ref()?.core.clone() })).ok().flatten()
}

macro_rules! functions {
    ($($name:ident[$($generics:tt)*]($($arg:ident: $type:ty),*) $(+ $world:tt)? $(-> $output:ty)? = $otherwise:expr;)*) => {$(
        #[doc = concat!("See [`Scheduler::", stringify!($name), "`].")]
        #[track_caller]
        pub fn $name<$($generics)*>($($arg: $type),*) $(-> $output)? {
            match scheduler() {
                Some(scheduler) => scheduler.$name($($arg,)* $(&mut $world)?),
                None => $otherwise,
            }
        }
    )*};
}

impl CoroutineMgr {
    // `+ ()` marks a call that takes the world.
    functions! {
        register[C: Script<()> + Clone](call: C, auto_start: bool) + () -> CoroutineId = CoroutineId::NONE;
        execute_once[C: Script<()>](call: C) + () -> CoroutineId = CoroutineId::NONE;
        register_in[C: Script<()> + Clone](group: Group, call: C, auto_start: bool) + () -> CoroutineId = CoroutineId::NONE;
        execute_once_in[C: Script<()>](group: Group, call: C) + () -> CoroutineId = CoroutineId::NONE;
        start[](id: CoroutineId) + () -> Result<(), Error> = Err(Error::Dropped);
        restart[](id: CoroutineId) + () -> Result<(), Error> = Err(Error::Dropped);
        fast_forward[](id: CoroutineId, secs: impl Seconds) + () -> Result<FastForward, Error> = Err(Error::Dropped);
        run_cleanups[]() + () = ();
        shutdown[]() + () = ();
        tick[](dt: impl Seconds) + () = ();
        tick_apart[](dt: impl Seconds, real_dt: impl Seconds) + () = ();
        fixed_update[]() + () = ();
        update[]() + () = ();
        end_of_frame[]() + () = ();
        handle[]() -> Handle = Handle::default();
        guard[](group: Group) -> GroupGuard = Handle::default().guard(group);
    }

    calls_without_world!(functions, (), Owned);
}
