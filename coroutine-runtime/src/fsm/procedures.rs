//! The machine for a game's top-level flow.

use core::fmt;

use super::{Error, Fsm, FsmBuilder, State, StateId};
use crate::time::Seconds;

/// The one machine that runs a game's flow: launch, menu, play, game over. A procedure is a [`State`] with no owner.
///
/// It is made empty, so that it can join a [`ModuleLoop`](super::ModuleLoop) before the world is ready. Until
/// [`init`](Self::init), its update as a module does nothing, and each method here that returns a `Result` fails with
/// [`Error::NotInitialized`].
///
/// ```
/// use coroutine_runtime::fsm::{Context, Procedures, State};
///
/// struct Game { start_pressed: bool }
/// struct Menu;
/// struct Play;
///
/// impl State<Game> for Menu {
///     fn update(&mut self, cx: &mut Context<Game>) {
///         if cx.world.start_pressed {
///             cx.change_to::<Play>();
///         }
///     }
/// }
///
/// impl State<Game> for Play {}
///
/// let mut game = Game { start_pressed: true };
/// let mut flow = Procedures::new();
/// flow.init(Procedures::builder().state(Menu).state(Play), &mut game)?;
/// flow.start_at::<Menu>(&mut game)?;
/// flow.update(0.016, 0.016, &mut game)?;
/// assert!(flow.is_in::<Play>());
/// # Ok::<(), coroutine_runtime::fsm::Error>(())
/// ```
pub struct Procedures<W: 'static> {
    pub(super) machine: Option<Fsm<W>>,
}

impl<W: 'static> Procedures<W> {
    /// No procedures yet.
    pub fn new() -> Self {
        Self { machine: None }
    }

    /// Begins the list of procedures for [`init`](Self::init).
    pub fn builder() -> FsmBuilder<W> {
        Fsm::builder("procedures", ())
    }

    /// Builds the machine, which calls `init` on each procedure. It can be done again once the flow has ended.
    pub fn init(&mut self, procedures: FsmBuilder<W>, world: &mut W) -> Result<(), Error> {
        if self.machine.as_ref().is_some_and(|machine| !machine.is_destroyed()) {
            return Err(Error::AlreadyInitialized);
        }
        self.machine = Some(procedures.build(world)?);
        Ok(())
    }

    /// Enters the entry procedure, `P`.
    pub fn start_at<P: 'static>(&mut self, world: &mut W) -> Result<(), Error> {
        self.machine_mut()?.start_at::<P>(world)
    }

    /// [`start_at`](Self::start_at), for a procedure chosen at run time.
    pub fn start_at_id(&mut self, procedure: StateId, world: &mut W) -> Result<(), Error> {
        self.machine_mut()?.start_at_id(procedure, world)
    }

    /// Updates the current procedure, as [`Fsm::update`] does.
    #[track_caller]
    pub fn update(&mut self, elapsed: impl Seconds, real_elapsed: impl Seconds, world: &mut W) -> Result<(), Error> {
        self.machine_mut()?.update(elapsed, real_elapsed, world)
    }

    /// Ends the flow, as [`Fsm::destroy`] does. With nothing to end it does nothing, even before `init`.
    pub fn shutdown(&mut self, world: &mut W) -> Result<(), Error> {
        self.machine.as_mut().map_or(Ok(()), |machine| machine.destroy(world))
    }

    /// Whether the flow has started and not ended. A procedure quits by
    /// [`destroy_machine`](super::Context::destroy_machine).
    pub fn is_running(&self) -> bool {
        self.machine.as_ref().is_some_and(Fsm::is_running)
    }

    /// Whether `P` is the current procedure.
    pub fn is_in<P: 'static>(&self) -> bool {
        self.machine.as_ref().is_some_and(Fsm::is_in::<P>)
    }

    /// The current procedure. Fails unless the flow is running.
    pub fn current(&self) -> Result<StateId, Error> {
        let machine = self.machine()?;
        machine.current().ok_or_else(|| machine.core.not_running())
    }

    /// The scaled seconds since the current procedure was entered, or zero if there is none.
    pub fn time_in_state(&self) -> Result<f32, Error> {
        self.machine().map(Fsm::time_in_state)
    }

    /// Whether `P` is one of the procedures.
    pub fn has<P: 'static>(&self) -> Result<bool, Error> {
        self.machine().map(Fsm::has::<P>)
    }

    /// The procedure `P`. Fails if there is none.
    pub fn get<P: State<W>>(&self) -> Result<&P, Error> {
        let machine = self.machine()?;
        machine.get().ok_or_else(|| machine.core.unknown(StateId::of::<P>()))
    }

    /// The machine itself, for its blackboard and its list of states.
    pub fn machine(&self) -> Result<&Fsm<W>, Error> {
        self.machine.as_ref().ok_or(Error::NotInitialized)
    }

    /// The machine itself, to change its state or its blackboard from outside.
    pub fn machine_mut(&mut self) -> Result<&mut Fsm<W>, Error> {
        self.machine.as_mut().ok_or(Error::NotInitialized)
    }
}

impl<W: 'static> Default for Procedures<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> fmt::Debug for Procedures<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Procedures").field(&self.machine).finish()
    }
}
