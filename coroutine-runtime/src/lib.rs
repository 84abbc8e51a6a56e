//! Coroutines for games: behaviour that spans frames, written as straight-line code.
//!
//! [`coroutine`] rewrites a function into an enum that allocates nothing and holds its children inline. A script is
//! lent `&mut World` at every resume, and its state is plain data that can be cloned, saved and inspected.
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
//! # Where to look
//!
//! | to | see |
//! | --- | --- |
//! | write a script | [`coroutine`], [`coroutines`], [`yield_!`], [`Wait`], [`Time`] |
//! | let a child borrow | [`lend!`] |
//! | run many | [`Scheduler`], or [`CoroutineMgr`] if they need no world |
//! | run one, with no allocator | [`Task`], or [`AnyTask`] for a field |
//! | write your own scheduler | [`Call::start`], [`Running::resume`] |
//! | wait for several things | [`all`], [`race`], [`timeout`] |
//! | wait for the game | [`wait_until`], [`next_event`], [`tween`], [`CustomWait`] |
//! | wait for background work | [`wait_future`], [`on_thread`] |
//! | undo what an interrupted script did | [`Call::finally`] |
//! | recurse, or store a call | [`Call::boxed`], [`Call::erased`] |
//! | rewind, save or inspect | [`Scheduler::snapshot`], [`save`], [`Scheduler::inspect`] |
//! | structure a game | [`fsm`] |
//! | write a plugin for an engine | [`engine`] |
//!
//! # Features
//!
//! | feature | default | adds |
//! | --- | --- | --- |
//! | none | | the macros, waits, combinators and [`Task`], in `no_std` |
//! | `alloc` | yes | [`Scheduler`], boxed and erased calls |
//! | `std` | yes | [`CoroutineMgr`], threads, and a panic that ends only its own coroutine |
//! | `fsm` | yes | state machines, procedures and the module loop |
//! | `serde` | no | the `save` option and save games |
// The table above links to items of every feature.
#![cfg_attr(not(all(feature = "std", feature = "fsm", feature = "serde")), allow(rustdoc::broken_intra_doc_links))]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// What generated code calls. Not public API: it changes with the macro, which is pinned to this version.
#[doc(hidden)]
pub mod __private;
#[cfg(feature = "alloc")]
mod any_task;
mod call;
#[cfg(feature = "alloc")]
pub mod engine;
#[cfg(feature = "fsm")]
pub mod fsm;
mod generated;
mod lending;
mod protocol;
#[cfg(feature = "serde")]
pub mod save;
#[cfg(feature = "alloc")]
mod scheduler;
mod task;
mod time;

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
pub use call::{Call, Running, Step};
pub use combinators::all_race::{All, Race, all, race};
pub use combinators::branches::Branches;
pub use combinators::chain::ScriptExt;
#[cfg(feature = "alloc")]
pub use combinators::erased::Erased;
pub use combinators::finally::Finally;
pub use combinators::map_world::MapWorld;
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use combinators::shared_erased::SharedErased;
pub use combinators::timeout::{TimeLimit, TimedOut, Timeout, timeout};
pub use combinators::winner::{NoBranch, Winner};
/// Turns a function that uses [`yield_!`] into a coroutine.
///
/// Calling the function runs nothing. It returns a [`Call`], to be yielded, scheduled or started by hand.
///
/// rustc reserves the bare name `#[coroutine]`, so write it with a path, or put [`coroutines`] on the module.
///
/// ```
/// use coroutine_runtime::{self as co, Step, Time, Wait};
///
/// #[co::coroutine(clone)]
/// fn charge(#[world] power: &mut u32, steps: u32) -> bool {
///     for _ in 0..steps {
///         yield_!(Wait::Secs(0.1));
///         *power += 10;
///     }
///     *power >= 100
/// }
///
/// let (mut running, mut power) = (charge(1).start(), 95);
/// assert_eq!(running.resume(&mut power, &Time::new()), Step::Yield(Wait::Secs(0.1)));
/// assert_eq!(running.resume(&mut power, &Time::new()), Step::Done(true));
/// ```
///
/// # Lent parameters
///
/// These are given afresh at every resume, and the state never holds them. The caller passes only the `#[lent]` ones.
///
/// | parameter | is |
/// | --- | --- |
/// | `#[world] game: &mut Game`, `#[world] &mut self` | what was passed to `tick`; needed to yield a child that has one |
/// | `#[world] cx: &mut Frame<'_>` | the same, for a world that borrows: see [`borrowing!`] |
/// | `#[time] time: Time` | the clocks |
/// | `#[scheduler] sched: &Scheduler<Game>` | the scheduler that runs it |
/// | `#[lent] ammo: &mut u32`, `#[lent] &self` | what the parent names in [`lend!`], or a `'static` reference |
///
/// # Options
///
/// | option | makes a running coroutine |
/// | --- | --- |
/// | `clone` | `Clone + Send + Sync`, for rollback |
/// | `save`, `save = "name"` | serialisable, with the feature `serde` |
/// | `debug` | show its locals to the inspector |
/// | `crate = path` | find this crate under another name |
///
/// # The body
///
/// It is ordinary Rust, with two main differences. `docs/language.md` in the repository lists them all.
///
/// - A borrow of a local or of the world lasts across a [`yield_!`] only if it can be made again at each resume. A
///   [`lend!`] to a child can, and so can a closure of [`wait_until`] or [`tween`] that is written out in the yield.
/// - A local that is not used after a yield is dropped there, unless its name starts with `_` or its `let` is marked
///   `#[keep]`.
///
/// Under `save`, a local or a parameter that a patch has added can have `#[if_missing(value)]`, and one that it has
/// renamed `#[was = "old_name"]`. See `docs/patches.md`.
///
pub use coroutine_macros::coroutine;
/// Lets the functions of an inline `mod`, an `impl` or a `trait` take a bare `#[coroutine]`.
///
/// Its options, which are those of [`coroutine`], apply to every coroutine inside. A trait with coroutines needs it,
/// and so does each `impl` that defines one of them, with the same options. See `docs/traits.md` in the repository.
///
/// ```
/// use coroutine_runtime::coroutines;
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
/// assert_eq!(Door::open().name(), "Door::open");
/// ```
///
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
