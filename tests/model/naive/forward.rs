//! The model's fast-forward: every pass of every frame, for one coroutine.

use coroutine_runtime::{FastForward, Outcome, Status};

use super::{KIND_WITH_FINALLY, Naive, Now, Pass, passes};
use crate::stage::{FIXED_STEP, Reading, Who};

impl Naive {
    /// `None` if it is refused.
    pub(super) fn fast_forward(&self, who: Who, ticks: i64) -> Option<FastForward> {
        self.pay_cleanups();
        let mut state = self.state();
        if !state.is_live(who) || state.run(who).executing {
            return None;
        }
        if state.status(who) == Some(Status::Paused) {
            return Some(FastForward::Blocked);
        }
        state.run(who).executing = true;
        drop(state);
        let result = self.play_frames(who, ticks);
        if !matches!(result, FastForward::Ended(_)) {
            self.state().run(who).executing = false;
        }
        self.pay_cleanups();
        Some(result)
    }

    fn play_frames(&self, who: Who, mut left: i64) -> FastForward {
        let mut state = self.state();
        let (mut reading, frame, skipped) = (state.now(who).reading, state.real_dt, state.run(who).ahead.1 as i64);
        let mut unstepped = if skipped > 0 { skipped % FIXED_STEP } else { state.unstepped };
        drop(state);
        loop {
            let mut state = self.state();
            if state.run(who).waiting.clone().is_some_and(|waiting| !waiting.can_go_on(&state, who)) {
                return FastForward::Blocked;
            }
            if left <= 0 {
                return FastForward::OutOfTime;
            }
            let (dt, run) = (frame.min(left), state.run(who));
            left -= dt;
            reading = Reading { frame: reading.frame + 1, dt: dt as f64, elapsed: reading.elapsed + dt as f64 };
            run.ahead = (run.ahead.0 + 1, run.ahead.1 + reading.dt);
            run.waiting.iter_mut().for_each(|waiting| waiting.count_down(reading.dt, reading.dt));
            drop(state);
            if let Some(result) = passes(&mut unstepped, dt).find_map(|pass| self.play_pass(who, pass, reading)) {
                return result;
            }
        }
    }

    fn play_pass(&self, who: Who, pass: Pass, reading: Reading) -> Option<FastForward> {
        let dt = if pass == Pass::Fixed { FIXED_STEP as f64 } else { reading.dt };
        let now = Now { reading: Reading { dt, ..reading }, pass: Some(pass), is_forwarded: true };
        // An update pass has every event that has not been dropped yet.
        let mut state = self.state();
        let outer = state.audible.clone();
        state.audible.end = if pass == Pass::Update { state.events.len() } else { outer.start };
        drop(state);
        let outcome = self.take_turn(who, now);
        self.state().audible = outer;
        if let Some(outcome) = outcome {
            return Some(FastForward::Ended(outcome));
        }
        let mut state = self.state();
        if state.run(who).stop {
            let owes_cleanup = state.co(who).kind == KIND_WITH_FINALLY;
            drop(state);
            return Some(FastForward::Ended(self.end(who, Outcome::Stopped, true, owes_cleanup)));
        }
        (state.status(who) == Some(Status::Paused)).then_some(FastForward::Blocked)
    }
}
