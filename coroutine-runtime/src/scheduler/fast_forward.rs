//! Playing one coroutine's frames at once, on a clock of its own.

use core::cell::Cell;
use core::ops::ControlFlow;

use super::failure::Cause;
use super::pool::Report;
use super::run::End;
use super::table::{Innermost, Run};
use super::{CoroutineId, Error, Nesting, OnExit, Outcome, Scheduler, Status};
use crate::protocol::{BranchState, Info, Inspector, WaitOp, WorldKind};
use crate::time::{Alarm, Clock, Nanos, Pass, Seconds, Time, Wakeup, nanos_of, passes, slack, to_duration};

/// The frames of a fast-forward are as long as the latest real one, if that was in this range.
const USUAL_FRAMES: core::ops::RangeInclusive<Nanos> = 1_000_000..=250_000_000;
const DEFAULT_FRAME: Nanos = 16_666_667;

/// The most frames that one call plays, so that an endless script cannot hang the game. Those slept through are free.
const MAX_FRAMES: u32 = 1_000_000;

/// How many frames a run may stand at waits that are polled, with no timer, before it counts as blocked. A condition
/// may read the clock or count its calls, so one frame proves nothing.
const MAX_STALLED_FRAMES: u32 = 4096;
/// Finding where a run stands visits its whole state, so that is done only once in so many frames.
const FRAMES_PER_STALL_CHECK: u32 = 64;

/// Why a [`Scheduler::fast_forward`] came to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FastForward {
    /// The run ended so.
    Ended(Outcome),
    /// The time ran out. The coroutine goes on from there.
    OutOfTime,
    /// It is paused, or none of its waits is a timer or a tween: it waits for a condition, an event, mail, another
    /// coroutine or background work. It goes on from there.
    Blocked,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Runs one coroutine through up to `secs` of its own time, now. Nothing else runs, and no other wait is shortened.
    ///
    /// It plays the coroutine's frames, with their fixed and end-of-frame passes, so it does to the world what playing
    /// them would. Its inline children are part of it, but a coroutine that it starts or waits on by id is not moved
    /// on. The frames are as long as the latest real one, or 1/60 s if that was under 1 ms or over 0.25 s. No time
    /// scale applies.
    ///
    /// `secs` may be infinite. A call gives up after a million frames in which the script ran, or about 4,000 in which
    /// it only polled the same conditions.
    ///
    /// ```
    /// use coroutine_runtime::{self as co, FastForward, Outcome, Scheduler, Wait};
    ///
    /// #[co::coroutine]
    /// fn intro(#[world] x: &mut f32) {
    ///     yield_!(Wait::Secs(2.0));
    ///     yield_!(co::tween(3.0, |x: &mut f32, t| *x = 100.0 * t));
    /// }
    ///
    /// let (sched, mut x) = (Scheduler::new(), 0.0);
    /// let id = sched.execute_once(intro(), &mut x);
    /// assert_eq!(sched.fast_forward(id, f32::INFINITY, &mut x)?, FastForward::Ended(Outcome::Finished));
    /// assert_eq!((x, sched.time().frame()), (100.0, 0));
    /// # Ok::<(), co::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the coroutine has no run or is executing, if `secs` is NaN, or if starts and fast-forwards already nest 64
    /// deep.
    pub fn fast_forward<'w: 'w>(
        &self,
        id: CoroutineId,
        secs: impl Seconds,
        world: &mut K::World<'w>,
    ) -> Result<FastForward, Error> {
        if secs.secs().is_nan() {
            return Err(Error::NanSeconds);
        }
        self.enter(|| self.forward(id, secs.nanos(), world))
    }

    fn forward(&self, id: CoroutineId, limit: Nanos, world: &mut K::World<'_>) -> Result<FastForward, Error> {
        self.run_pending_cleanups(world);
        let mut table = self.table_mut();
        let slot = table.find(id).ok_or(Error::UnknownId(id))?;
        match table.status(slot) {
            Some(Status::Running | Status::Paused) if table.is_executing(slot) => return Err(Error::Executing(id)),
            Some(Status::Running) if self.is_runaway() => return Err(Error::TooDeep),
            Some(Status::Running) => {}
            Some(Status::Paused) => return Ok(FastForward::Blocked),
            _ => return Err(Error::NotRunning(id)),
        }
        let mut clock = Clock { time: table.now_of(slot), scale: 1.0, ..*table.clock() };
        // Short calls in a row would otherwise each drop their part of a fixed step.
        if let skipped @ 1.. = table.lead_of(slot).scaled {
            clock.count_fixed_steps_from(skipped);
        }
        let run = table.begin_forward(slot);
        drop(table);

        let horizon = &self.core.shared.forward_horizon;
        let outer = horizon.replace(Some(0));
        let forwarding = OnExit(|| horizon.set(outer));
        let played = self.play_frames(run, &mut clock, limit, world);
        drop(forwarding);
        self.table_mut().note_forwarded(slot, &clock.time);
        let is_stopped = self.table().noted(slot).stop;
        let result = match played {
            ControlFlow::Continue(result) if !is_stopped => {
                let shift = self.table_mut().end_forward(slot, &clock.time);
                self.shift(slot, &shift);
                result
            }
            ended => FastForward::Ended(self.end(slot, ended.break_value().unwrap_or(End::Stopped), world)),
        };
        self.run_pending_cleanups(world);
        Ok(result)
    }

    /// Breaks if the run returns or fails.
    fn play_frames(
        &self,
        run: Run,
        clock: &mut Clock,
        limit: Nanos,
        world: &mut K::World<'_>,
    ) -> ControlFlow<End, FastForward> {
        let frame = Some(nanos_of(clock.time.real_dt)).filter(|frame| USUAL_FRAMES.contains(frame));
        let (frame, mut left) = (frame.unwrap_or(DEFAULT_FRAME), limit);
        let (mut stall, mut stalled_since) = (None, 0);
        for played in 0..MAX_FRAMES {
            let (wakeup, has_news) = (self.table().wakeup(run.slot), self.has_news(run));
            let Some(frames) = has_news.then_some(1).or(frames_until(wakeup, &clock.time, frame)) else {
                return ControlFlow::Continue(FastForward::Blocked);
            };
            if left <= slack(limit) {
                break;
            }
            if played % FRAMES_PER_STALL_CHECK == 0 {
                let before = core::mem::replace(&mut stall, self.stall_of(run));
                if stall.is_none() || stall != before {
                    stalled_since = played;
                } else if played - stalled_since >= MAX_STALLED_FRAMES {
                    break;
                }
            }
            let idle = (frames.min(left / frame) - 1).max(0);
            clock.skip(idle, frame);
            let dt = frame.min(left - idle * frame);
            left -= idle * frame + dt;
            for pass in passes(clock.advance(to_duration(dt), to_duration(dt))) {
                self.play_pass(run, &clock.view(pass), world)?;
                if self.table().is_held_up(run.slot) {
                    return ControlFlow::Continue(FastForward::Blocked);
                }
            }
        }
        ControlFlow::Continue(if self.stall_of(run).is_some() { FastForward::Blocked } else { FastForward::OutOfTime })
    }

    fn play_pass(&self, run: Run, now: &Time, world: &mut K::World<'_>) -> ControlFlow<End> {
        let has_news = now.pass == Pass::Update && self.has_news(run);
        let mut table = self.table_mut();
        if has_news {
            table.deliver_answers(run.slot);
        } else if !table.wakeup(run.slot).is_due(now) {
            return ControlFlow::Continue(());
        }
        let horizon = if now.pass == Pass::Update { table.events_emitted() } else { 0 };
        self.core.shared.forward_horizon.set(Some(horizon));
        let (outer, lead) = (table.set_innermost(Innermost::run(run)), table.lead_of(run.slot));
        drop(table);
        let _nesting = Nesting::new(&self.core.starts);
        let pools = self.pools();
        let (pool, mut driver) = (pools.get(run.pool), self.driver(now));
        let resume = || {
            self.resume_hooked(run.slot, world, &mut driver, &|world, driver| {
                driver.on_clocks(now, &lead, |driver| pool.resume(run.cell, world, driver))
            })
        };
        let exit = self.catch_resume(Some(run.slot), resume).unwrap_or_else(|cause| driver.failed(cause));
        let mut table = self.table_mut();
        table.set_innermost(outer);
        match driver.into_report(exit) {
            Report::Returned => return ControlFlow::Break(End::Returned),
            Report::Failed(cause) => return ControlFlow::Break(End::Failed(cause)),
            Report::Yielded(..) if table.noted(run.slot).stop => return ControlFlow::Break(End::Stopped),
            Report::Yielded(request, last_interval) => {
                if let Err(reason) = table.wait_forwarded(run.slot, &request, last_interval, now) {
                    return ControlFlow::Break(End::Failed(Cause::broke_rule(reason)));
                }
            }
        }
        drop(table);
        self.run_pending_cleanups(world);
        ControlFlow::Continue(())
    }

    /// Whether a wait on an id, for an event or for mail can end in the next update pass.
    ///
    /// It asks the state, since the table may still hold the subscription of a branch that has lost.
    fn has_news(&self, run: Run) -> bool {
        let (table, found) = (self.table(), Cell::new(false));
        let note = |is_news: bool| found.set(found.get() || is_news);
        if table.has_signal_subscriptions(run.slot) || table.mailbox_len(run.slot) > 0 {
            self.pools().get(run.pool).with_pending(run.cell, &mut |pending| {
                let channels = &self.core.shared.channels;
                pending.visit_waits(WaitOp::ListJoins(&|ticket| note(table.is_answered(*ticket))));
                pending.visit_waits(WaitOp::ListEvents(&|kind, since| note(channels.holds_from(kind, since))));
                pending.visit_waits(WaitOp::ListReceives(&|kind| note(table.has_arrived(run.slot, kind))));
            });
        }
        found.get()
    }

    /// A hash of where a run stands, unless the passing of time is sure to end one of its waits.
    fn stall_of(&self, run: Run) -> Option<u64> {
        let is_timer = |alarm| matches!(alarm, Alarm::Scaled(_) | Alarm::Real(_));
        if self.table().wakeup(run.slot).to_set().iter().any(is_timer) || self.has_news(run) {
            return None;
        }
        let mut stall = Stall(None);
        self.pools().get(run.pool).with_pending(run.cell, &mut |pending| {
            stall.0 = Some(0);
            pending.inspect(&mut stall);
        });
        stall.0
    }
}

/// How many frames of the length `frame` go by before the first in which `wakeup` may ring, that one included.
fn frames_until(wakeup: Wakeup, now: &Time, frame: Nanos) -> Option<i64> {
    let frames = |alarm| match alarm {
        Alarm::Frame(at) => at.saturating_sub(now.frame),
        Alarm::Scaled(at) => at.saturating_sub(now.scaled) / frame,
        Alarm::Real(at) => at.saturating_sub(now.real) / frame,
        _ => 1,
    };
    if let Wakeup::One(Alarm::Always) = wakeup { Some(1) } else { wakeup.to_set().iter().map(frames).min() }
}

struct Stall(Option<u64>);

impl Stall {
    fn mix(&mut self, word: usize) {
        self.0 = self.0.map(|hash| (hash ^ word as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    }
}

impl Inspector for Stall {
    fn enter(&mut self, name: &'static str) {
        self.mix(name.len());
    }

    fn locate(&mut self, info: &'static Info, index: Option<usize>) {
        self.mix(info.site(index).map_or(0, |site| site.line as usize));
        self.mix(index.unwrap_or(usize::MAX));
    }

    fn ends_in_time(&mut self) {
        self.0 = None;
    }

    fn visits_branch(&self, branch: BranchState) -> bool {
        branch.has_alarm
    }
}
