//! How a parent, a combinator or a scheduler drives whatever was yielded.
//!
//! ```text
//!          begin            resume, until Ready
//! value ─────────▶ pending ─────────────────────▶ output
//!                     │ halt: locals drop at once, with no world
//!                     ▼
//!                  halted ── clean_up: `finally` calls run, with the world
//! ```

use core::any::{Any, TypeId};
use core::task::Poll;

use super::{Context, Inspector};
use crate::time::Shift;

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// Anything that `yield_!` accepts in a coroutine whose world is `W`: a wait, a call or a combinator.
///
/// The trait is sealed. Name it to write a function that takes or returns such a value.
#[diagnostic::on_unimplemented(
    message = "this cannot be yielded in a coroutine whose world is `{W}`",
    label = "expected a wait, or a call to a coroutine that runs in this world",
    note = "for a number, say what it counts: `Wait::Secs(1.0)` or `Wait::Frames(1)`",
    note = "if the world here is `NoWorld`, add a `#[world]` parameter to this coroutine; if the child needs a part \
            of it, use `call.map_world(..)`",
    note = "a plain function needs no `yield_!`; a coroutine function needs `#[coroutine]`, and `(..)` to call it"
)]
pub trait Yieldable<W>: sealed::Sealed + Sized {
    /// What `yield_!` evaluates to.
    type Output;

    /// The state held while this is in progress.
    #[doc(hidden)]
    type Pending: Resume<W, Output = Self::Output>;

    /// The coroutine function behind this, if its type tells.
    #[doc(hidden)]
    const NAME: Option<&'static str> = None;

    /// Builds that state. Runs none of the user's code, so the caller can put it in its final place first.
    #[doc(hidden)]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next);
}

/// What the caller of [`Yieldable::begin`] does once it has stored the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Resume it at once.
    Resume,
    /// Suspend. The context already holds the wait.
    Suspend,
}

impl Next {
    /// Anything but a plain wait is resumed as soon as it has begun, unless the coroutine has been stopped.
    #[inline]
    pub(crate) fn unless_stopped(cx: &Context<'_>) -> Self {
        if cx.is_stopped() { Self::Suspend } else { Self::Resume }
    }
}

/// The operations on a pending value that need no world.
pub trait Suspended {
    /// Drops every kept value, innermost first, and tells whether there are cleanups to run.
    ///
    /// It may be called twice, and on a value that has finished or that a panic unwound through. If a destructor
    /// panics, calling this again drops the rest.
    fn halt(&mut self) -> bool {
        false
    }

    /// Applies `op` to every wait inside.
    fn visit_waits(&mut self, _op: WaitOp<'_>) {}

    /// Reports the frames inside, outermost first.
    fn inspect(&self, _inspector: &mut dyn Inspector) {}
}

impl Suspended for core::convert::Infallible {}

/// What a wait for an event listens to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct EventKind {
    pub(crate) type_id: TypeId,
    /// Tells the topics of one type apart. It is zero for a plain event.
    pub(crate) key: u64,
}

/// Gives the new id of one of an engine's objects.
pub type IdMap<'a> = &'a dyn Fn(u64) -> u64;

/// What can be done for a type of topic. The layers above pass their arguments with the types hidden.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only a scheduler has topics"))]
pub struct TopicType {
    pub(crate) type_id: TypeId,
    /// Makes a world publish on it.
    pub(crate) connect: fn(&mut dyn Any),
    /// Maps the topics of its events in a scheduler's channels.
    pub(crate) map_pending: fn(&dyn Any, IdMap<'_>),
}

/// Something to do to the waits inside a pending value. Each wait ignores an operation that is not meant for it.
#[derive(Clone, Copy)]
pub enum WaitOp<'a> {
    /// Move every deadline, for a pause or a continue.
    Shift(&'a Shift),
    /// Report each wait for an event: the event's kind, and the number of the first event that the wait may receive.
    ListEvents(&'a dyn Fn(EventKind, u64)),
    /// Report the type of each topic that is waited on.
    ListTopics(&'a dyn Fn(TopicType)),
    /// Map the ids in each topic that is waited on.
    MapTopics(IdMap<'a>),
    /// Lend the ticket of each wait on an id.
    ListJoins(&'a dyn Fn(&mut u32)),
    /// Report the type of each wait for mail.
    ListReceives(&'a dyn Fn(TypeId)),
}

/// The methods of [`Suspended`], for a wrapper whose `$field` does all the work.
macro_rules! suspended_as {
    ($field:tt) => {
        fn halt(&mut self) -> bool {
            self.$field.halt()
        }

        fn visit_waits(&mut self, op: $crate::protocol::WaitOp<'_>) {
            self.$field.visit_waits(op);
        }

        #[inline]
        fn inspect(&self, inspector: &mut dyn $crate::protocol::Inspector) {
            self.$field.inspect(inspector);
        }
    };
}
pub(crate) use suspended_as;

/// A pending value that runs in the world `W`.
pub trait Resume<W>: Suspended {
    /// What it ends with.
    type Output;

    /// Runs to the next suspension, which it records in `cx`. Called only once the last wait is over.
    ///
    /// Only the outermost driver guards against a panic: it halts the whole state during the unwind.
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<Self::Output>;

    /// Runs the `finally` cleanups that [`Suspended::halt`] left, innermost first.
    ///
    /// Each runs once. If one panics, calling this again runs the rest. Drivers call it until it returns, so it must
    /// not repeat any of the user's code that has panicked.
    fn clean_up(&mut self, _world: &mut W, _cx: &mut Context<'_>) {}
}
