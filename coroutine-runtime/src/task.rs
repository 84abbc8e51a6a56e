//! One coroutine with no scheduler.

use core::marker::PhantomData;
use core::task::Poll;
use core::{fmt, mem};

use crate::protocol::{Borrowing, Context, Next, Owned, RunsIn, WorldKind, Yieldable, halt_on_unwind};
use crate::time::{Alarm, AlarmSet, Clock, ClockError, Pass, Seconds, Time};

/// One coroutine with its own wait and clocks, ticked by its owner. It needs no scheduler and no allocator.
///
/// It honours every wait but those on an id or an event. To pause it, do not tick it. It is `Clone` when the
/// coroutine has the `clone` option. Dropping it stops the coroutine, and runs no `finally` cleanup.
///
/// ```
/// use coroutine_runtime::{self as co, Task, Wait};
///
/// #[co::coroutine]
/// fn brew() -> &'static str {
///     yield_!(Wait::Secs(1.0));
///     "tea"
/// }
///
/// let mut task = Task::new(brew());
/// task.start(&mut ());
/// assert_eq!(task.tick(0.5, &mut ()), None);
/// assert_eq!(task.tick(0.5, &mut ()), Some("tea"));
/// ```
#[must_use = "a task does nothing until it is ticked"]
pub struct Task<C: Yieldable<W>, W = (), K: WorldKind<W> = Owned> {
    pub(crate) stage: Stage<C, C::Pending>,
    pub(crate) clock: Clock,
    /// What it last yielded, for an `Interval` to count from.
    pub(crate) alarm: Alarm,
    pub(crate) alarms: AlarmSet,
    /// A panic cut a resume or a stop short. It is never resumed again, but may still have cleanups to run.
    pub(crate) poisoned: bool,
    pub(crate) kind: PhantomData<fn() -> K>,
}

#[derive(Clone)]
pub(crate) enum Stage<C, P> {
    Unstarted(C),
    Running(P),
    Ended,
}

impl<C: Yieldable<W>, W> Task<C, W> {
    /// Wraps a call. Its body first runs in the update pass of the first tick, or in [`start`](Self::start).
    pub fn new(call: C) -> Self {
        Self::unstarted(call)
    }
}

impl<C: RunsIn<W, Borrowing<F>>, W, F> Task<C, W, Borrowing<F>>
where
    Borrowing<F>: WorldKind<W>,
{
    /// Like [`new`](Task::new), for a world that borrows. See [`borrowing!`](crate::borrowing).
    pub fn borrowing(call: C) -> Self {
        Self::unstarted(call)
    }
}

impl<C: RunsIn<W, K>, W, K: WorldKind<W>> Task<C, W, K> {
    fn unstarted(call: C) -> Self {
        let alarms = AlarmSet { frame: 0, ..AlarmSet::NEVER };
        Self {
            stage: Stage::Unstarted(call),
            clock: Clock::new(),
            alarm: Alarm::Always,
            alarms,
            poisoned: false,
            kind: PhantomData,
        }
    }

    /// Runs the body to its first yield now, unless it has begun. Returns its result if it ends there.
    pub fn start<'w: 'w>(&mut self, world: &mut K::World<'w>) -> Option<C::Output> {
        if matches!(self.stage, Stage::Unstarted(_)) { self.resume(Pass::Unknown, world) } else { None }
    }

    /// Runs one frame, with the passes that a scheduler's has. Returns the result in the frame where the coroutine
    /// ends, and `None` before and after.
    ///
    /// # Panics
    ///
    /// If `dt` is NaN or infinite, or if the coroutine panics or breaks a rule. That ends it, and
    /// [`stop`](Self::stop) then runs its cleanups.
    #[track_caller]
    pub fn tick<'w: 'w>(&mut self, dt: impl Seconds, world: &mut K::World<'w>) -> Option<C::Output> {
        let fixed_passes = (0..self.clock.advance(dt, dt)).map(|_| Pass::Fixed);
        fixed_passes.chain([Pass::Update, Pass::EndOfFrame]).find_map(|pass| {
            let now = self.clock.view(pass);
            if self.alarms.iter().any(|alarm| alarm.is_due(&now)) { self.resume(pass, world) } else { None }
        })
    }

    fn resume(&mut self, pass: Pass, world: &mut K::World<'_>) -> Option<C::Output> {
        let now = self.clock.view(pass);
        let mut cx = Context::new(&now, None);
        cx.interval_deadline = self.alarm.interval_deadline();
        let next = self.begin(&mut cx);
        let Stage::Running(pending) = &mut self.stage else { return None };
        // Cleared first, so that a coroutine which panics is never due again.
        self.alarms = AlarmSet::NEVER;
        self.poisoned = true;
        let mut alarms = AlarmSet::NEVER;
        let poll = halt_on_unwind(pending, |pending| {
            let poll = if next == Next::Resume { C::resume_pending(pending, world, &mut cx) } else { Poll::Pending };
            if poll.is_pending() {
                self.alarm = cx.alarm_for_request(&mut alarms);
            }
            cx.raise_fault();
            poll
        });
        self.poisoned = false;
        match poll {
            Poll::Pending => {
                self.alarms = alarms;
                None
            }
            Poll::Ready(output) => {
                self.stage = Stage::Ended;
                Some(output)
            }
        }
    }

    fn begin(&mut self, cx: &mut Context<'_>) -> Next {
        if matches!(self.stage, Stage::Unstarted(_))
            && let Stage::Unstarted(call) = mem::replace(&mut self.stage, Stage::Ended)
        {
            let (pending, next) = call.begin(cx);
            self.stage = Stage::Running(pending);
            return next;
        }
        Next::Resume
    }

    /// Ends the coroutine, and runs its `finally` cleanups.
    ///
    /// # Panics
    ///
    /// If a cleanup panics or yields. Calling this again runs the rest.
    pub fn stop<'w: 'w>(&mut self, world: &mut K::World<'w>) {
        (self.alarms, self.poisoned) = (AlarmSet::NEVER, true);
        if let Stage::Running(pending) = &mut self.stage {
            C::stop_pending(pending, world, &self.clock.time);
        }
        self.stage = Stage::Ended;
    }

    /// Whether the coroutine has returned, failed or been stopped.
    pub fn is_done(&self) -> bool {
        self.poisoned || matches!(self.stage, Stage::Ended)
    }

    /// Its clocks.
    pub fn time(&self) -> Time {
        self.clock.time
    }

    /// Scales `Secs`, `Interval`, `dt()` and the fixed passes.
    ///
    /// # Errors
    ///
    /// If `scale` is negative, NaN or infinite.
    pub fn set_time_scale(&mut self, scale: f32) -> Result<(), ClockError> {
        self.clock.set_scale(scale)
    }

    /// Sets the scaled time that one fixed pass stands for, which is 1/50 s at first.
    ///
    /// # Errors
    ///
    /// If `step` is not finite and above zero.
    pub fn set_fixed_step(&mut self, step: impl Seconds) -> Result<(), ClockError> {
        self.clock.set_fixed_step(step)
    }

    /// Sets the most fixed passes that one frame has, which is 16 at first.
    pub fn set_max_fixed_steps(&mut self, steps: u32) {
        self.clock.max_fixed_steps = steps;
    }
}

impl<C: Yieldable<W, Pending: Clone> + Clone, W, K: WorldKind<W>> Clone for Task<C, W, K> {
    fn clone(&self) -> Self {
        Self { stage: self.stage.clone(), ..*self }
    }
}

impl<C: RunsIn<W, K>, W, K: WorldKind<W>> fmt::Debug for Task<C, W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("done", &self.is_done()).field("time", &self.time()).finish_non_exhaustive()
    }
}
