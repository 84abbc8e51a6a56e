//! How a coroutine picks the next state.

use core::any::{TypeId, type_name};
use core::fmt::{self, Debug};

use crate::protocol::Context;
use crate::scheduler::{Cause, Conclude, ScriptOutput, Transition};

/// What a machine does next, as the result of a coroutine that one of its states has [`run`](super::Context::run).
///
/// The coroutine may also return `Option<Goto>`, where `None` stays, or `Result<Goto, E>`, where `Err` is a failure.
/// The machine acts on the result when the running hook returns, or else in place of the state's next `update`.
/// With the `serde` feature, a coroutine can keep one in a save.
///
/// ```
/// use coroutine_runtime::fsm::{Fsm, Goto};
/// use coroutine_runtime::{self as co, Scheduler, Wait};
///
/// struct Red;
/// struct Green;
///
/// #[co::coroutine]
/// fn hold(secs: f32, next: Goto) -> Goto {
///     yield_!(Wait::Secs(secs));
///     next
/// }
///
/// let sched = Scheduler::new();
/// let mut light = Fsm::builder("light", ())
///     .scheduler(&sched)
///     .coroutine(Red, |_| hold(2.0, Goto::state::<Green>()))
///     .coroutine(Green, |_| hold(5.0, Goto::state::<Red>()))
///     .build(&mut ())?;
/// light.start(&mut ())?;
/// sched.tick(2.0, &mut ());
/// light.update(2.0, 2.0, &mut ())?;
/// assert!(light.is_in::<Green>());
/// # Ok::<(), coroutine_runtime::fsm::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use = "a `Goto` does nothing unless the state's coroutine returns it"]
pub struct Goto(pub(crate) Option<Transition>);

impl Goto {
    /// Change to the state `S`.
    pub const fn state<S: 'static>() -> Self {
        Self(Some(Transition::Change(TypeId::of::<S>, type_name::<S>)))
    }

    /// Stay in the current state, without leaving and entering it.
    pub const fn stay() -> Self {
        Self(None)
    }

    /// Destroy the machine.
    pub const fn destroy_machine() -> Self {
        Self(Some(Transition::Destroy))
    }
}

impl Debug for Goto {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.map(Transition::target) {
            Some(Some(state)) => write!(f, "Goto::state::<{state}>()"),
            Some(None) => f.write_str("Goto::destroy_machine()"),
            None => f.write_str("Goto::stay()"),
        }
    }
}

impl ScriptOutput for Goto {}

impl Conclude for Goto {
    fn conclude(self, cx: &mut Context<'_>) -> Result<(), Cause> {
        // A coroutine that was stopped while executing belongs to a state that has left, so its result is ignored.
        if let Some(transition) = self.0
            && !cx.is_stopped()
            && !cx.set_group_result(transition)
        {
            cx.fail(
                "it returned a `Goto`, but belongs to no state: start it from a hook, with `cx.run(..)`, and \
                 restore or load its machine with it, by `restore_machines` or `load_machines`",
            );
        }
        Ok(())
    }
}

impl ScriptOutput for Option<Goto> {}

impl Conclude for Option<Goto> {
    fn conclude(self, cx: &mut Context<'_>) -> Result<(), Cause> {
        self.unwrap_or(Goto::stay()).conclude(cx)
    }
}

impl<E: Debug + 'static> ScriptOutput for Result<Goto, E> {}

impl<E: Debug + 'static> Conclude for Result<Goto, E> {
    fn conclude(self, cx: &mut Context<'_>) -> Result<(), Cause> {
        match self {
            Ok(goto) => goto.conclude(cx),
            Err(error) => Err::<(), E>(error).conclude(cx),
        }
    }
}
