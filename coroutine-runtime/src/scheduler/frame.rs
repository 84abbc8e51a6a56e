//! The clocks, and the parts of a frame.

use super::table::Turn;
use super::{Error, OnExit, Scheduler};
use crate::protocol::WorldKind;
use crate::time::{Pass, Seconds, Time};

/// # Frames and time
impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Runs one frame: the clocks advance, then come any fixed passes, the update pass and the end-of-frame pass.
    ///
    /// A negative `dt` counts as zero.
    ///
    /// # Panics
    ///
    /// Before anything changes, if `dt` is NaN or infinite or if this is called from inside a coroutine. After the
    /// frame, with any failure that no [handler](Self::on_failure) took.
    #[inline]
    #[track_caller]
    pub fn tick<'w: 'w>(&self, dt: impl Seconds, world: &mut K::World<'w>) {
        self.tick_apart(dt, dt, world);
    }

    /// Like [`tick`](Self::tick), for an engine that scales time itself: `real_dt` advances the real clock.
    #[inline]
    #[track_caller]
    pub fn tick_apart<'w: 'w>(&self, dt: impl Seconds, real_dt: impl Seconds, world: &mut K::World<'w>) {
        let fixed_passes = self.begin_frame_apart(dt, real_dt);
        let mut table = self.table_mut();
        let is_idle =
            !(table.has_work(Pass::Update) || table.has_work(Pass::Fixed) || table.has_work(Pass::EndOfFrame));
        if is_idle && !self.core.cleanups.may_have_more() {
            table.mark_updated();
        } else {
            drop(table);
            self.run_frame(fixed_passes, world);
        }
    }

    fn run_frame(&self, fixed_passes: u32, world: &mut K::World<'_>) {
        self.enter(|| {
            for _ in 0..fixed_passes {
                self.run_pass(Pass::Fixed, world);
            }
            self.run_pass(Pass::Update, world);
            self.run_pass(Pass::EndOfFrame, world);
        });
    }

    /// The first part of a frame, for an engine with its own loop: advances the clocks.
    ///
    /// Returns how many fixed passes [`tick`](Self::tick) would run. An engine with its own fixed loop ignores that.
    ///
    /// ```
    /// # let (sched, dt, mut game) = (coroutine_runtime::Scheduler::new(), 0.05, ());
    /// for _ in 0..sched.begin_frame(dt) {
    ///     sched.fixed_update(&mut game);
    /// }
    /// sched.update(&mut game);
    /// sched.end_of_frame(&mut game);
    /// ```
    ///
    /// # Panics
    ///
    /// As `tick` does, and so do the other three parts.
    #[track_caller]
    pub fn begin_frame(&self, dt: impl Seconds) -> u32 {
        self.begin_frame_apart(dt, dt)
    }

    /// Like [`begin_frame`](Self::begin_frame), with a separate step for the real clock.
    #[inline]
    #[track_caller]
    pub fn begin_frame_apart(&self, dt: impl Seconds, real_dt: impl Seconds) -> u32 {
        self.assert_not_busy();
        self.table_mut().clock_mut().advance(dt, real_dt)
    }

    /// Runs one fixed pass.
    #[track_caller]
    pub fn fixed_update<'w: 'w>(&self, world: &mut K::World<'w>) {
        self.run_part(Pass::Fixed, world);
    }

    /// Runs the frame's update pass. A frame has only one, so calling this again resumes nothing.
    #[track_caller]
    pub fn update<'w: 'w>(&self, world: &mut K::World<'w>) {
        self.run_part(Pass::Update, world);
    }

    /// Whether a frame has begun and has yet to have its update pass. Snapshots and saves hold this.
    pub fn is_before_update(&self) -> bool {
        self.table().is_before_update()
    }

    /// Runs an end-of-frame pass.
    #[track_caller]
    pub fn end_of_frame<'w: 'w>(&self, world: &mut K::World<'w>) {
        self.run_part(Pass::EndOfFrame, world);
    }

    #[track_caller]
    fn run_part(&self, pass: Pass, world: &mut K::World<'_>) {
        self.assert_not_busy();
        self.enter(|| self.run_pass(pass, world));
    }

    #[inline]
    #[track_caller]
    fn assert_not_busy(&self) {
        assert!(!self.is_busy(), "a scheduler cannot tick from inside its own tick, or from a coroutine that it runs");
    }

    #[inline]
    fn run_pass(&self, pass: Pass, world: &mut K::World<'_>) {
        self.run_pending_cleanups(world);
        let mut table = self.table_mut();
        if (pass != Pass::Update || table.mark_updated()) && table.has_work(pass) {
            drop(table);
            self.run_busy_pass(pass, world);
        }
    }

    /// Out of line, so that the check above is small enough to be inlined into each frame.
    #[inline(never)]
    fn run_busy_pass(&self, pass: Pass, world: &mut K::World<'_>) {
        let (channels, mut table) = (&self.core.shared.channels, self.table_mut());
        let has_events = pass == Pass::Update && table.has_pending_events();
        if has_events {
            channels.publish();
        }
        // Touching all the cold states now lets their cache misses overlap.
        let prefetch = |turns: &[Turn]| {
            let pools = self.pools();
            turns
                .iter()
                .for_each(|turn| _ = core::hint::black_box(pools.get(turn.pool()).is_borrowed(turn.address().cell())))
        };
        let turns = table.begin_pass(pass, &channels.published_kinds(), &prefetch);
        drop(table);
        let _drop_events = has_events.then(|| OnExit(|| channels.drop_published(&self.core.failures)));
        self.run_turns(turns, world);
    }

    /// The clocks, as a coroutine in no group would see them now.
    pub fn time(&self) -> Time {
        self.table().now()
    }

    /// The time scale, which is 1 at first.
    pub fn time_scale(&self) -> f32 {
        self.table().clock().scale
    }

    /// Scales `Secs`, `Interval`, `dt()` and the fixed passes, from the next frame on. At 0, frames still go on.
    ///
    /// # Errors
    ///
    /// If `scale` is negative, NaN or infinite.
    pub fn set_time_scale(&self, scale: f32) -> Result<(), Error> {
        Ok(self.table_mut().clock_mut().set_scale(scale)?)
    }

    /// Sets the scaled time that one fixed pass stands for, which is 1/50 s at first.
    ///
    /// # Errors
    ///
    /// If `step` is not finite and above zero.
    pub fn set_fixed_step(&self, step: impl Seconds) -> Result<(), Error> {
        Ok(self.table_mut().clock_mut().set_fixed_step(step)?)
    }

    /// Sets the most fixed passes that one frame has, which is 16 at first. Any more are dropped, not put off.
    pub fn set_max_fixed_steps(&self, steps: u32) {
        self.table_mut().clock_mut().max_fixed_steps = steps;
    }
}
