//! One coroutine with no scheduler.

use core::marker::PhantomData;
use core::num::NonZeroU32;
use core::task::Poll;
use core::{fmt, mem};

use crate::protocol::{Borrowing, Context, Next, Owned, RunsIn, WorldKind, Yieldable, halt_on_unwind};
use crate::time::{Alarm, AlarmSet, Clock, ClockError, Pass, Seconds, Time, passes};

/// One coroutine with its own wait and clocks, ticked by its owner. It needs no scheduler and no allocator.
///
/// It honours every wait but those on an id, an event or mail. To pause it, do not tick it. It is `Clone` when the
/// coroutine has the `clone` option. Dropping it stops the coroutine, and runs no `finally` cleanup.
///
/// The type of a script has no name. For a field or a component, use [`AnyTask`](crate::AnyTask).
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
    /// A frame has begun, and its update pass has not.
    pub(crate) is_before_update: bool,
    pub(crate) max_instant_yields: Option<NonZeroU32>,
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
    pub(crate) fn unstarted(call: C) -> Self {
        let alarms = AlarmSet { frame: 0, ..AlarmSet::NEVER };
        Self {
            stage: Stage::Unstarted(call),
            clock: Clock::new(),
            alarm: Alarm::Always,
            alarms,
            is_before_update: false,
            max_instant_yields: None,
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
        self.tick_apart(dt, dt, world)
    }

    /// Like [`tick`](Self::tick), for an engine that scales time itself: `real_dt` advances the real clock.
    #[track_caller]
    pub fn tick_apart<'w: 'w>(
        &mut self,
        dt: impl Seconds,
        real_dt: impl Seconds,
        world: &mut K::World<'w>,
    ) -> Option<C::Output> {
        passes(self.begin_frame_apart(dt, real_dt)).find_map(|pass| self.run_pass(pass, world))
    }

    /// The first part of a frame, for an engine with its own loop: advances the clocks. The other parts are
    /// [`fixed_update`](Self::fixed_update), [`update`](Self::update) and [`end_of_frame`](Self::end_of_frame).
    ///
    /// Returns how many fixed passes [`tick`](Self::tick) would run.
    ///
    /// # Panics
    ///
    /// If `dt` is NaN or infinite.
    #[track_caller]
    pub fn begin_frame(&mut self, dt: impl Seconds) -> u32 {
        self.begin_frame_apart(dt, dt)
    }

    /// Like [`begin_frame`](Self::begin_frame), with a separate step for the real clock.
    #[track_caller]
    pub fn begin_frame_apart(&mut self, dt: impl Seconds, real_dt: impl Seconds) -> u32 {
        let fixed_passes = self.clock.advance(dt, real_dt);
        self.is_before_update = true;
        fixed_passes
    }

    /// Runs one fixed pass. Returns the result if the coroutine ends in it.
    pub fn fixed_update<'w: 'w>(&mut self, world: &mut K::World<'w>) -> Option<C::Output> {
        self.run_pass(Pass::Fixed, world)
    }

    /// Runs the frame's update pass. A frame has only one, so calling this again resumes nothing.
    pub fn update<'w: 'w>(&mut self, world: &mut K::World<'w>) -> Option<C::Output> {
        self.run_pass(Pass::Update, world)
    }

    /// Runs an end-of-frame pass. Returns the result if the coroutine ends in it.
    pub fn end_of_frame<'w: 'w>(&mut self, world: &mut K::World<'w>) -> Option<C::Output> {
        self.run_pass(Pass::EndOfFrame, world)
    }

    fn run_pass(&mut self, pass: Pass, world: &mut K::World<'_>) -> Option<C::Output> {
        let (now, is_repeat) = (self.clock.view(pass), pass == Pass::Update && !mem::take(&mut self.is_before_update));
        if !is_repeat && self.alarms.iter().any(|alarm| alarm.is_due(&now)) { self.resume(pass, world) } else { None }
    }

    fn resume(&mut self, pass: Pass, world: &mut K::World<'_>) -> Option<C::Output> {
        let now = self.clock.view(pass);
        let mut cx = Context::by_hand(&now).limited_to(self.max_instant_yields);
        cx.last.interval = self.alarm.interval_deadline();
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
            cx.raise_fault(pending);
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
            C::stop_pending(
                pending,
                world,
                &mut Context::by_hand(&self.clock.time).limited_to(self.max_instant_yields),
            );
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

    /// The time scale, which is 1 at first.
    pub fn time_scale(&self) -> f32 {
        self.clock.scale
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

    /// Fails the coroutine after `limit` yields in one turn that all end at once. At first there is no limit.
    pub fn set_max_instant_yields(&mut self, limit: Option<u32>) {
        self.max_instant_yields = limit.and_then(|limit| NonZeroU32::new(limit.max(1)));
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
