//! Failures, and making sure that none is swallowed.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::cell::{Cell, RefCell};
use core::fmt::{self, Write};

use super::CoroutineId;
use crate::protocol::TraceFrame;

/// How often the handler is given the failures that it caused in the round before. It may keep restarting a
/// coroutine that fails at once.
const MAX_HANDLER_ROUNDS: u32 = 64;

/// A coroutine panicked, returned an `Err` or broke a rule. It has ended, and no other is affected.
///
/// See [`Scheduler::on_failure`](super::Scheduler::on_failure).
pub struct Failure {
    id: CoroutineId,
    name: &'static str,
    cause: Cause,
}

/// What went wrong. Boxed, so that the result of a resume fits in registers.
pub struct Cause(Box<Details>);

struct Details {
    message: String,
    payload: Payload,
    trace: Vec<TraceFrame>,
}

enum Payload {
    #[cfg(feature = "std")]
    Panic(Box<dyn Any + Send>),
    Error(Box<dyn Any>),
    None,
}

impl Cause {
    fn new(message: String, payload: Payload) -> Self {
        Self(Box::new(Details { message, payload, trace: Vec::new() }))
    }

    /// Has `find` tell where it happened, unless that is known.
    pub(super) fn traced(mut self, find: impl FnOnce() -> Vec<TraceFrame>) -> Self {
        if self.0.trace.is_empty() {
            self.0.trace = find();
        }
        self
    }

    #[cold]
    pub(crate) fn returned<E: fmt::Debug + 'static>(error: E) -> Self {
        Self::new(format!("{error:?}"), Payload::Error(Box::new(error)))
    }

    #[cold]
    pub(crate) fn broke_rule(reason: &str) -> Self {
        Self::new(reason.into(), Payload::None)
    }

    #[cfg(feature = "std")]
    #[cold]
    fn panicked(payload: Box<dyn Any + Send>) -> Self {
        let message = text_of(&*payload).unwrap_or("a value that is not a string").into();
        Self::new(message, Payload::Panic(payload))
    }
}

#[cfg(feature = "std")]
fn text_of(payload: &dyn Any) -> Option<&str> {
    payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str))
}

/// Runs the user's code. Without `std` a panic cannot be caught, and passes through.
#[inline(always)]
pub(super) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Cause> {
    #[cfg(feature = "std")]
    return std::panic::catch_unwind(core::panic::AssertUnwindSafe(work)).map_err(Cause::panicked);
    #[cfg(not(feature = "std"))]
    Ok(work())
}

impl Failure {
    pub(super) fn new(id: CoroutineId, name: &'static str, cause: Cause) -> Self {
        Self { id, name, cause }
    }

    /// The coroutine that failed.
    pub fn id(&self) -> CoroutineId {
        self.id
    }

    /// The name of its function. For an `all` or a `race` that was started directly, it may be that word.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The panic's message, the error in its `Debug` form, or the rule that was broken.
    pub fn message(&self) -> &str {
        &self.cause.0.message
    }

    /// The chain of inline children that led to it, outermost first, with the yield that each was at.
    ///
    /// It goes through the one branch of a combinator that failed. Printing the failure prints these too, a line each.
    pub fn trace(&self) -> &[TraceFrame] {
        &self.cause.0.trace
    }

    /// Whether it panicked.
    pub fn is_panic(&self) -> bool {
        !matches!(self.cause.0.payload, Payload::Error(_) | Payload::None)
    }

    /// The error that it returned or the value that it panicked with, if that is a `T`.
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        match &self.cause.0.payload {
            #[cfg(feature = "std")]
            Payload::Panic(payload) => payload.downcast_ref(),
            Payload::Error(error) => error.downcast_ref(),
            Payload::None => None,
        }
    }

    /// Takes out the error that it returned, if that is a `T`. Otherwise it gives the failure back.
    pub fn into_error<T: Any>(mut self) -> Result<T, Self> {
        self.cause.0.payload = match self.cause.0.payload {
            Payload::Error(error) => match error.downcast() {
                Ok(error) => return Ok(*error),
                Err(other) => Payload::Error(other),
            },
            other => other,
        };
        Err(self)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.is_panic() { "panicked" } else { "failed" };
        match self.id {
            CoroutineId::NONE => write!(f, "`{}` {verb}: {}", self.name, self.message()),
            id => write!(f, "coroutine `{}` ({id}) {verb}: {}", self.name, self.message()),
        }?;
        match self.trace() {
            // That would only repeat the name.
            [TraceFrame { site: None, .. }] => Ok(()),
            frames => frames.iter().try_for_each(|frame| write!(f, "\n  in {frame}")),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, name, .. } = self;
        f.debug_struct("Failure")
            .field("id", id)
            .field("name", name)
            .field("message", &self.message())
            .field("trace", &self.trace())
            .finish()
    }
}

impl core::error::Error for Failure {}

pub(super) type Handler = Box<dyn FnMut(Failure)>;

/// Takes failures to the handler, or keeps them for the outermost call to panic with.
#[derive(Default)]
pub(crate) struct Failures {
    /// Taken out while it runs.
    handler: Cell<Option<Handler>>,
    handling: Cell<bool>,
    /// Failures that the handler itself brought about.
    backlog: RefCell<Vec<Failure>>,
    unhandled: RefCell<Vec<Failure>>,
    /// Whether there are any of those. Every call asks.
    has_unhandled: Cell<bool>,
    /// Where the panic that is unwinding came from, until it is caught.
    pub(super) panic_trace: Cell<Vec<TraceFrame>>,
    /// How many calls to `Scheduler::hold_failures` are on the stack. Nothing is raised until they return.
    pub(super) holds: Cell<u32>,
}

impl Failures {
    pub(super) fn set_handler(&self, handler: Handler) {
        self.handler.set(Some(handler));
    }

    #[cold]
    pub(super) fn report(&self, failure: Failure) {
        self.backlog.borrow_mut().push(failure);
        if self.handling.replace(true) {
            return;
        }
        for round in 0..=MAX_HANDLER_ROUNDS {
            for failure in self.backlog.take() {
                if round < MAX_HANDLER_ROUNDS { self.handle(failure) } else { self.keep(failure) }
            }
        }
        self.handling.set(false);
    }

    fn keep(&self, failure: Failure) {
        self.unhandled.borrow_mut().push(failure);
        self.has_unhandled.set(true);
    }

    fn handle(&self, failure: Failure) {
        let Some(mut handler) = self.handler.take() else { return self.keep(failure) };
        self.catch_panic("on_failure", || handler(failure));
        // The handler may have installed its successor.
        let successor = self.handler.take();
        self.handler.set(successor.or(Some(handler)));
    }

    /// Runs user code that belongs to no coroutine. A panic in it is caught, and raised when the outermost call ends.
    pub(super) fn catch_panic(&self, name: &'static str, work: impl FnOnce()) {
        if let Err(cause) = catch(work) {
            self.keep(Failure::new(CoroutineId::NONE, name, cause));
        }
    }

    /// Panics with the failures that no handler took, if there are any.
    #[inline]
    pub(super) fn raise(&self) {
        if self.has_unhandled.get() && self.holds.get() == 0 {
            self.has_unhandled.set(false);
            raise_all(self.unhandled.take());
        }
    }
}

#[cold]
fn raise_all(failures: Vec<Failure>) {
    let mut text = String::new();
    for failure in &failures {
        _ = write!(text, "{}{failure}", if text.is_empty() { "" } else { "\n" });
    }
    #[cfg(feature = "std")]
    {
        if std::thread::panicking() {
            // This is a destructor during an unwind, where a second panic would abort the process.
            return std::eprintln!("{text}");
        }
        if let [only] = &mut { failures }[..]
            && let Payload::Panic(payload) = &mut only.cause.0.payload
            && text_of(&**payload).is_none()
        {
            std::panic::resume_unwind(core::mem::replace(payload, Box::new(())));
        }
    }
    panic!("{text}");
}
