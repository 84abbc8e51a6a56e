//! Coroutines for games: behaviour that spans frames, written as straight-line code.
//!
//! Mark a function with [`coroutine`], and it can stop at a [`yield_!`] and go on from there in a later frame. Hand a
//! call of it to a [`Scheduler`], and tick that once a frame. There is no `async`, no thread and no second stack. The
//! function becomes an enum of its locals, so it allocates nothing, and can be cloned, saved and inspected as it runs.
//!
//! ```
//! # #[cfg(feature = "alloc")] {
//! use coroutine_runtime::{self as co, Scheduler, Time, Wait};
//!
//! struct Game {
//!     alpha: f32,
//! }
//!
//! #[co::coroutine]
//! fn fade_in(#[world] game: &mut Game, #[time] time: Time, secs: f32) {
//!     while game.alpha < 1.0 {
//!         yield_!();
//!         game.alpha = (game.alpha + time.dt() / secs).min(1.0);
//!     }
//! }
//!
//! #[co::coroutine]
//! fn intro(#[world] game: &mut Game) {
//!     game.alpha = 0.0;
//!     yield_!(Wait::Secs(1.0));
//!     yield_!(fade_in(0.5));
//! }
//!
//! let (sched, mut game) = (Scheduler::new(), Game { alpha: 1.0 });
//! let id = sched.execute_once(intro(), &mut game);
//! while sched.status(id).is_some() {
//!     sched.tick(1.0 / 60.0, &mut game);
//! }
//! assert_eq!(game.alpha, 1.0);
//! # }
//! ```
//!
//! # Terms
//!
//! - A **script** is something that a scheduler can run. Usually it is a call of a coroutine function, such as
//!   `intro()` above. A wait is one too, and so is a [`race`] or another combination of scripts.
//! - A **coroutine** is a script that has been started. A scheduler gives it a [`CoroutineId`], with which you can
//!   pause or stop it. To **resume** it is to run it from one yield to the next.
//! - A **child** is a script that a coroutine yields, as `intro` yields `fade_in(0.5)`. The parent goes on when the
//!   child returns. The child is stored inside the parent, and pauses and stops with it.
//! - The **world** is your game's state, of any type. You pass it to each `tick`, and a script gets it as its
//!   `#[world]` parameter, so nothing needs an `Rc<RefCell<_>>`.
//! - A **pass** is one part of a frame. Each tick runs any fixed passes that are due, then the update pass, in which
//!   most waits end, and then the end-of-frame pass.
//!
//! # Where to look
//!
//! | to | see |
//! | --- | --- |
//! | write a script | [`coroutine`], [`coroutines`], [`yield_!`], [`Wait`], [`Time`] |
//! | let a child borrow from its parent | [`lend!`] |
//! | run scripts that need a world | [`Scheduler`] |
//! | run scripts that need none, from anywhere | [`CoroutineMgr`] |
//! | run one script, with no scheduler | [`Task`], or [`AnyTask`] to keep it in a field |
//! | write your own scheduler | [`Call::start`], [`Running::resume`] |
//! | wait for several things | [`all`], [`race`], [`timeout`] |
//! | wait for the game | [`wait_until`], [`next_event`], [`tween`], [`CustomWait`] |
//! | wait for background work | [`wait_future`], [`on_thread`] |
//! | undo what an interrupted script did | [`Call::finally`] |
//! | recurse, or store a call | [`Call::boxed`], [`Call::erased`] |
//! | rewind, save or inspect | [`Scheduler::snapshot`], [`save`], [`Scheduler::inspect`] |
//! | write state machines | [`fsm`] |
//! | write a plugin for an engine | [`engine`] |
//!
//! # Features
//!
//! | feature | default | adds |
//! | --- | --- | --- |
//! | none | | the macros, waits, combinators and [`Task`], in `no_std` |
//! | `alloc` | yes | [`Scheduler`], boxed and erased calls |
//! | `std` | yes | [`CoroutineMgr`], threads, and catching a script's panic |
//! | `fsm` | yes | state machines, procedures and the module loop |
//! | `serde` | no | the `save` option and save games |
//!
//! # The manual
//!
//! These pages are the reference. A tutorial and a manual are in the `docs` folder of the source repository, which is
//! not part of the packaged crate.
// The tables above link to items of every feature.
#![cfg_attr(not(all(feature = "std", feature = "fsm", feature = "serde")), allow(rustdoc::broken_intra_doc_links))]
// Shows on each item the features that it needs. This takes a nightly rustdoc, with `--cfg docsrs`.
#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// What generated code calls. Not public API: it changes with the macro, which is pinned to this version.
#[doc(hidden)]
pub mod __private;
mod call;
#[cfg(feature = "alloc")]
pub mod engine;
mod generated;
mod lending;
mod protocol;
#[cfg(feature = "alloc")]
mod scheduler;
mod task;
mod time;

// These add methods to the types above. Rustdoc lists methods in the order of their modules, so these come later.
#[cfg(feature = "alloc")]
mod any_task;
#[cfg(feature = "fsm")]
pub mod fsm;
#[cfg(feature = "serde")]
pub mod save;

#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../README.md")]
mod readme {}

// These two are declared here, beside their exports, so that a new combinator or wait is listed in one file.

/// `all`, `race` and the other wrappers of scripts. Each does nothing until it is yielded, and is stored in its parent.
mod combinators {
    pub mod all_race;
    pub mod branch;
    #[cfg(feature = "alloc")]
    pub mod branch_vec;
    pub mod branches;
    pub mod chain;
    #[cfg(feature = "alloc")]
    mod due_tree;
    #[cfg(feature = "alloc")]
    pub mod erased;
    pub mod finally;
    pub mod map_world;
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
    pub mod shared_erased;
    pub mod timeout;
    pub mod winner;
}

/// Waits that are polled once a frame, and hold nothing else that can be yielded.
mod waits {
    pub mod condition;
    pub mod custom;
    pub mod future;
    mod polled;
    #[cfg(feature = "std")]
    pub mod thread;
    pub mod tween;
}

#[cfg(feature = "alloc")]
pub use any_task::{AnyScript, AnyTask};
#[cfg(feature = "alloc")]
pub use call::{Boxed, Local, StackFrame};
pub use call::{Call, OutputOf, Running, Step};
pub use combinators::all_race::{All, Race, all, race};
pub use combinators::branches::Branches;
pub use combinators::chain::ScriptExt;
#[cfg(feature = "alloc")]
pub use combinators::erased::{Erasable, Erased};
pub use combinators::finally::Finally;
pub use combinators::map_world::{MapWorld, MapWorldAsMut, MapWorldWith};
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use combinators::shared_erased::SharedErased;
pub use combinators::timeout::{TimeLimit, TimedOut, Timeout, timeout};
pub use combinators::winner::{NoBranch, Winner};
/// Turns a function into a coroutine function, which can wait with [`yield_!`] and go on in a later frame.
///
/// Calling the function runs none of its body. It returns a [`Call`], which is a *script*: something that you can hand
/// to a [`Scheduler`], or yield from another coroutine as its child.
///
/// rustc reserves the bare name `#[coroutine]`. Write it with a path, as here, or put [`coroutines`] on the module.
///
/// ```
/// # #[cfg(feature = "alloc")] {
/// use coroutine_runtime::{self as co, Scheduler, Wait};
///
/// #[co::coroutine]
/// fn charge(#[world] power: &mut u32, steps: u32) {
///     for _ in 0..steps {
///         yield_!(Wait::Secs(0.5));
///         *power += 10;
///     }
/// }
///
/// let (sched, mut power) = (Scheduler::new(), 0);
/// sched.execute_once(charge(3), &mut power); // `charge` is called without its `#[world]` parameter
/// sched.tick(0.5, &mut power);
/// assert_eq!(power, 10);
/// # }
/// ```
///
/// # Parameters
///
/// An ordinary parameter is moved into the coroutine, and kept there. A marked one is supplied again each time the
/// coroutine resumes. Leave `#[world]`, `#[time]` and `#[scheduler]` parameters out of the call.
///
/// | parameter | is |
/// | --- | --- |
/// | `#[world] game: &mut Game`, `#[world] &mut self` | the game state that was passed to `tick`; a parent needs it if a child does |
/// | `#[world] cx: &mut Frame<'_>` | the same, for a world that holds references: see [`borrowing!`] |
/// | `#[time] time: Time` | the clocks, such as the length of this frame: see [`Time`] |
/// | `#[scheduler] sched: &Scheduler<Game>` | the scheduler that runs it, for starting and stopping others |
/// | `#[lent] ammo: &mut u32`, `#[lent] &self` | a borrow from the parent, which passes [`lend!(&mut ammo)`](lend!), or a `'static` reference |
///
/// # Options
///
/// Write them in the attribute, as in `#[co::coroutine(clone, save)]`. Under `clone`, `debug` or `save`, the locals
/// that are kept across a yield have to support it, and each child needs the option too.
///
/// | option | effect |
/// | --- | --- |
/// | `clone` | The running coroutine is `Clone + Send + Sync`, so it can be in a [snapshot](Scheduler::snapshot). |
/// | `save`, `save = "name"` | It can be in a [save game](save), under the function's name or this one. Needs the feature `serde`. |
/// | `debug` | The [inspector](Scheduler::inspect) shows its locals. |
/// | `crate = path` | The generated code finds this crate at `path`, if you have renamed or re-exported it. |
///
/// When an update to your game changes a `save` coroutine, old saves may lack a local or know it by another name. Mark
/// a new local or parameter `#[if_missing(value)]`, and a renamed one `#[was = "old_name"]`.
///
/// # The body
///
/// It is ordinary Rust, with three main differences. The language page of [the manual](crate#the-manual) has them all.
///
/// - A borrow of a local or of the world lasts across a yield only if it can be made again at each resume. A [`lend!`]
///   to a child can, and so can a closure that is written inside the yield, as for [`wait_until`]. If you get an error,
///   keep an index or an id, and borrow again after the yield.
/// - A local that is not used after a yield is dropped at that yield. To keep a guard to the end of its scope, start
///   its name with `_`, or mark its `let` with `#[keep]`.
/// - A `yield_!` cannot be inside a closure, or inside a macro other than std's formatting macros, `assert!` and
///   `vec!`.
pub use coroutine_macros::coroutine;
/// Lets you write a bare `#[coroutine]` on the functions of an inline `mod`, an `impl` or a `trait`.
///
/// rustc reserves that name, so without this you have to write a path, such as `#[co::coroutine]`. Functions with no
/// `#[coroutine]` are left as they are.
///
/// It takes the options of [`coroutine`], and gives them to every coroutine inside. A trait that has coroutines always
/// needs it, and so does each `impl` that defines one of them, with the same options as the trait.
///
/// ```
/// use coroutine_runtime::{Task, coroutines};
///
/// struct Door {
///     is_open: bool,
/// }
///
/// #[coroutines(clone)]
/// impl Door {
///     #[coroutine]
///     fn open(#[world] &mut self) {
///         yield_!();
///         self.is_open = true;
///     }
/// }
///
/// let (mut task, mut door) = (Task::new(Door::open()), Door { is_open: false });
/// while task.tick(0.1, &mut door).is_none() {}
/// assert!(door.is_open);
/// ```
pub use coroutine_macros::coroutines;
pub use protocol::{Borrowing, CloneScript, Owned, RunsIn, TraceFrame, WorldKind, YieldSite, Yieldable};
#[cfg(feature = "std")]
pub use scheduler::CoroutineMgr;
#[cfg(feature = "alloc")]
pub use scheduler::{
    Claim, CoroutineId, CoroutineReport, Error, Failure, FastForward, Group, GroupGuard, Handle, Inspection, NextEvent,
    Order, Outcome, Receive, Recipient, Scheduler, SchedulerBuilder, Script, ScriptOutput, Snapshot, Status,
    next_event, receive,
};
pub use task::Task;
pub use time::{ClockError, Seconds, Time, Wait};
pub use waits::condition::{Condition, WaitFor, WaitUntil, wait_for, wait_until, wait_while};
pub use waits::custom::{AnyWorld, CustomWait};
#[cfg(feature = "alloc")]
pub use waits::future::wait_future;
pub use waits::future::{WaitFuture, wait_unpin_future};
#[cfg(feature = "std")]
pub use waits::thread::{OnThread, on_thread};
pub use waits::tween::{Tween, tween};
