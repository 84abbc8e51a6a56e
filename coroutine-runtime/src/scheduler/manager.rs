//! A scheduler that needs no setting up.

use super::failure::catch;
use super::handle::calls::{clock_calls, control_calls, group_calls, memory_calls, message_calls, rollback_calls};
use super::{
    Claim, CoroutineId, Error, Failure, FastForward, Group, GroupGuard, Handle, Inspection, Recipient, Scheduler,
    Script, Snapshot, Status,
};
use crate::time::{Seconds, Time};

/// Runs coroutines from anywhere in your code, with nothing to set up or pass around.
///
/// Start a script with [`execute_once`](Self::execute_once), or with [`register`](Self::register) if you want to run it
/// again later. Call [`tick`](Self::tick) once a frame. Both ways to start return a [`CoroutineId`], with which you can
/// [`pause`](Self::pause) the coroutine, [`stop`](Self::stop) it or ask for its [`status`](Self::status).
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
///
/// It has no world to lend, so its scripts cannot take `#[world] game: &mut Game`. For those, make a [`Scheduler`],
/// whose methods have the same names. A script may call these functions too, except to run a frame, shrink, take or
/// restore a snapshot, save or load.
///
/// # Threads
///
/// **Each thread has its own** scheduler behind these functions, made on first use. A coroutine runs only when the
/// thread that started it ticks. Keep its id on that thread, since on another it may name some other coroutine.
///
/// The scheduler is dropped when its thread ends. Destructors may still call these functions then: they change
/// nothing, and return `false`, `None`, [`CoroutineId::NONE`], [`Error::Dropped`] or the like.
#[derive(Debug)]
#[non_exhaustive]
pub struct CoroutineMgr;

struct ThreadScheduler(Option<Scheduler>);

impl Drop for ThreadScheduler {
    #[cfg_attr(not(debug_assertions), inline)]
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

/// Writes a function for each entry, in the form that `handle/calls.rs` describes. `+ ()` marks a call that takes the
/// world.
macro_rules! functions {
    ($(
        $(#[$doc:meta])*
        $name:ident[$($generics:tt)*]($($arg:ident: $type:ty),*) $(+ $world:tt)? $(-> $output:ty)? = $otherwise:expr;
        $(@example { $(#[$example:meta])* })?
    )*) => {$(
        $(#[$doc])*
        $(
            ///
            /// # Example
            ///
            $(#[$example])*
        )?
        // Inlined, so that a program does not link one copy of the scheduler from this crate and one from its own.
        #[cfg_attr(not(debug_assertions), inline)]
        #[track_caller]
        pub fn $name<$($generics)*>($($arg: $type),*) $(-> $output)? {
            match scheduler() {
                Some(scheduler) => scheduler.$name($($arg,)* $(&mut $world)?),
                None => $otherwise,
            }
        }
    )*};
}

/// # Starting and stopping
impl CoroutineMgr {
    functions! {
        /// Keeps `call` so that it can be run any number of times, and starts it now if `auto_start` is true.
        ///
        /// Each run gets a clone of the arguments. The id stays valid after a run ends, for [`start`](Self::start) and
        /// [`restart`](Self::restart), until you [`unregister`](Self::unregister) it.
        register[C: Script<()> + Clone](call: C, auto_start: bool) + () -> CoroutineId = CoroutineId::NONE;
        @example {
            /// ```
            /// use coroutine_runtime::{self as co, CoroutineMgr, Status, Wait};
            ///
            /// #[co::coroutine]
            /// fn reload(secs: f32) {
            ///     yield_!(Wait::Secs(secs));
            ///     println!("ready");
            /// }
            ///
            /// let id = CoroutineMgr::register(reload(0.5), false);
            /// assert_eq!(CoroutineMgr::status(id), Some(Status::Idle));
            /// for _ in 0..2 {
            ///     CoroutineMgr::start(id).unwrap();
            ///     CoroutineMgr::tick(0.5);
            ///     assert_eq!(CoroutineMgr::status(id), Some(Status::Finished));
            /// }
            /// ```
        }
        /// Runs `call` up to its first yield now, and frees the coroutine when it ends.
        ///
        /// This is Unity's `StartCoroutine`. You may ignore the id: the coroutine runs on without it.
        execute_once[C: Script<()>](call: C) + () -> CoroutineId = CoroutineId::NONE;
        @example {
            /// ```
            /// use std::{cell::Cell, rc::Rc};
            ///
            /// use coroutine_runtime::{self as co, CoroutineMgr, Wait};
            ///
            /// #[co::coroutine]
            /// fn flash(lit: Rc<Cell<bool>>) {
            ///     lit.set(true);
            ///     yield_!(Wait::Secs(0.25));
            ///     lit.set(false);
            /// }
            ///
            /// let lit = Rc::new(Cell::new(false));
            /// CoroutineMgr::execute_once(flash(lit.clone()));
            /// assert!(lit.get());
            /// CoroutineMgr::tick(0.25);
            /// assert!(!lit.get() && CoroutineMgr::is_empty());
            /// ```
        }
        /// Runs a [registered](Self::register) coroutine from the top, up to its first yield now.
        ///
        /// It does nothing if the coroutine is running or paused.
        ///
        /// # Errors
        ///
        /// If `id` is not that of a registered coroutine.
        start[](id: CoroutineId) + () -> Result<(), Error> = Err(Error::Dropped);
        @example {
            /// ```
            /// use coroutine_runtime::{CoroutineMgr, Status, Wait};
            ///
            /// let id = CoroutineMgr::register(Wait::Secs(1.0), false);
            /// CoroutineMgr::start(id).unwrap();
            /// assert_eq!(CoroutineMgr::status(id), Some(Status::Running));
            /// ```
        }
        /// [Stops](Self::stop) a [registered](Self::register) coroutine, and runs it again from the top.
        ///
        /// It keeps its id, and its mailbox is emptied. One that restarts itself first runs on to its next yield.
        ///
        /// # Errors
        ///
        /// If `id` is not that of a registered coroutine.
        restart[](id: CoroutineId) + () -> Result<(), Error> = Err(Error::Dropped);
        @example {
            /// ```
            /// use coroutine_runtime::{CoroutineMgr, Status, Wait};
            ///
            /// let combo_timer = CoroutineMgr::register(Wait::Secs(1.0), true);
            /// CoroutineMgr::tick(0.75);
            /// CoroutineMgr::restart(combo_timer).unwrap(); // another hit, so the second begins again
            /// CoroutineMgr::tick(0.75);
            /// assert_eq!(CoroutineMgr::status(combo_timer), Some(Status::Running));
            /// ```
        }
    }

    control_calls!(functions<()>);

    functions! {
        /// Runs the [`finally`](crate::Call::finally) cleanups of stopped coroutines now. They would otherwise run
        /// before any coroutine next starts or resumes.
        run_cleanups[]() + () = ();
        /// Stops and frees every coroutine, and runs their [`finally`](crate::Call::finally) cleanups.
        ///
        /// Call it when the game quits, since no cleanup runs when the thread ends. New coroutines can be started
        /// afterwards.
        shutdown[]() + () = ();
    }
}

/// # Frames and time
impl CoroutineMgr {
    functions! {
        /// Runs one frame: advances the clocks by `dt`, and resumes each coroutine whose wait is over.
        ///
        /// `dt` is the length of the frame, as seconds in an `f32` or an `f64`, or as a `Duration`. A negative one
        /// counts as zero. The frame has any [fixed passes](Self::fixed_update) that are due, then the
        /// [update pass](Self::update), then the [end-of-frame pass](Self::end_of_frame). In each pass, coroutines run
        /// in the order they were started.
        ///
        /// # Panics
        ///
        /// Before anything changes, if `dt` is NaN or infinite or if this is called from inside a coroutine. After the
        /// frame, if a coroutine failed and there is no [handler](Self::on_failure).
        tick[](dt: impl Seconds) + () = ();
        @example {
            /// ```
            /// use coroutine_runtime::{CoroutineMgr, Wait};
            ///
            /// CoroutineMgr::execute_once(Wait::Secs(0.5));
            /// while !CoroutineMgr::is_empty() {
            ///     CoroutineMgr::tick(1.0 / 60.0);
            /// }
            /// assert_eq!(CoroutineMgr::time().frame(), 30);
            /// ```
        }
        /// Like [`tick`](Self::tick), for an engine that scales time itself: `dt` advances the game's clock, and
        /// `real_dt` the real one.
        tick_apart[](dt: impl Seconds, real_dt: impl Seconds) + () = ();
        /// Runs one fixed pass, which resumes the coroutines that yielded `Wait::FixedUpdate`.
        ///
        /// Use it with [`begin_frame`](Self::begin_frame), in place of [`tick`](Self::tick). It panics as `tick` does.
        fixed_update[]() + () = ();
        /// Runs the frame's update pass, in which most waits end. A second call in the same frame resumes nothing.
        ///
        /// Use it with [`begin_frame`](Self::begin_frame), in place of [`tick`](Self::tick). It panics as `tick` does.
        update[]() + () = ();
        /// Runs the end-of-frame pass, which resumes the coroutines that yielded `Wait::EndOfFrame`.
        ///
        /// Use it with [`begin_frame`](Self::begin_frame), in place of [`tick`](Self::tick). It panics as `tick` does.
        end_of_frame[]() + () = ();
    }

    clock_calls!(functions);

    functions! {
        /// Plays up to `secs` of one coroutine's frames now, as when the player skips a cutscene. Nothing else runs.
        ///
        /// Pass `f32::INFINITY` to play it to its end. [`Scheduler::fast_forward`] has the details and an example.
        ///
        /// # Errors
        ///
        /// If the coroutine has no run in progress or is executing, if `secs` is NaN, or if starts and fast-forwards
        /// already nest 64 deep.
        fast_forward[](id: CoroutineId, secs: impl Seconds) + () -> Result<FastForward, Error> = Err(Error::Dropped);
    }
}

/// # Events and mail
impl CoroutineMgr {
    message_calls!(functions);
}

/// # Groups
impl CoroutineMgr {
    group_calls!(functions<()>);

    functions! {
        /// Like [`register`](Self::register), as a member of `group`.
        ///
        /// If the group has been removed, the script never runs, and this returns [`CoroutineId::NONE`].
        register_in[C: Script<()> + Clone](group: Group, call: C, auto_start: bool) + () -> CoroutineId
            = CoroutineId::NONE;
        /// Like [`execute_once`](Self::execute_once), as a member of `group`.
        ///
        /// If the group has been removed, the script never runs, and this returns [`CoroutineId::NONE`]. If it is
        /// paused, the script runs to its first yield and freezes there.
        execute_once_in[C: Script<()>](group: Group, call: C) + () -> CoroutineId = CoroutineId::NONE;
        /// Returns a guard that [removes](Self::remove_group) `group` when it is dropped.
        ///
        /// Keep the guard in an enemy or a menu, and its scripts end when that does.
        guard[](group: Group) -> GroupGuard = Handle::default().guard(group);
    }
}

/// # Rollback
impl CoroutineMgr {
    rollback_calls!(functions<()>);
}

/// # Memory and handles
impl CoroutineMgr {
    memory_calls!(functions<()>);

    functions! {
        /// Returns a [`Handle`] to this thread's scheduler, for code that is written to work with any scheduler.
        handle[]() -> Handle = Handle::default();
    }
}
