use coroutine_runtime::Wait::{EndOfFrame, FixedUpdate, Frames, RealSecs, Secs};
use coroutine_runtime::{self as co, Condition, CustomWait, Erased, Scheduler, Step, Time};

use crate::common::allocations;
use crate::stage::DT;

struct AtLeast(u32);

impl Condition<u32> for AtLeast {
    fn holds(&self, count: &u32) -> bool {
        *count >= self.0
    }
}

impl CustomWait for AtLeast {
    type World = u32;
    type Output = ();

    fn poll(&mut self, count: &mut u32, _: Time) -> Option<()> {
        self.holds(count).then_some(())
    }
}

#[co::coroutine]
fn count(#[world] count: &mut u32) {
    *count += 1;
}

#[co::coroutine]
fn sleep(secs: f32) {
    yield_!(Secs(secs));
}

/// Uses everything that claims not to allocate, and counts to [`TOTAL`].
#[co::coroutine]
fn tour(#[world] total: &mut u32) {
    *total = 0;
    yield_!(co::all((sleep(0.2).finally(count()), RealSecs(0.1), co::all([FixedUpdate, EndOfFrame]))));
    yield_!(co::race((sleep(9.0).finally(count()), co::race([Frames(2), Secs(9.0)]))));
    let _ = yield_!(co::timeout(0.2, co::wait_while(|_| true).finally(count())));
    let _ = yield_!(co::timeout(9.0, sleep(0.1).finally(count().map_world(|total: &mut u32| total))));
    let rise = co::tween(0.3, |total: &mut u32, t| *total += u32::from(t == 1.0)).ease(|t| t * t);
    yield_!(co::all((co::wait_until(|total: &u32| *total == 5), co::wait_for(AtLeast(5)), AtLeast(5), rise)));
    yield_!(co::wait_unpin_future(std::future::ready(())));
}

const TOTAL: u32 = 5;

#[test]
fn by_hand_nothing_allocates() {
    let (mut total, mut time) = (0, Time::new());
    let made = allocations(|| {
        let mut running = tour().start();
        while let Step::Yield(_) = running.resume(&mut total, &time) {
            time.advance(DT);
        }
    });
    assert_eq!((made, total), (0, TOTAL));
}

#[test]
fn a_warm_scheduler_runs_pauses_and_stops_them_with_no_allocation() {
    let (sched, mut total) = (Scheduler::new(), 0);
    let mut round = || {
        for frames in 0..20 {
            let id = sched.execute_once(tour(), &mut total);
            (0..frames).for_each(|_| sched.tick(DT, &mut total));
            sched.pause(id);
            sched.continue_(id);
            sched.stop(id);
        }
    };
    round();
    assert_eq!((allocations(round), total), (0, TOTAL));
}

#[test]
fn an_erased_script_allocates_once() {
    let (sched, mut total) = (Scheduler::new(), 0);
    let mut round = || {
        let script: Erased<u32> = tour().erased();
        sched.execute_once(script, &mut total);
        (0..20).for_each(|_| sched.tick(DT, &mut total));
    };
    round();
    assert_eq!((allocations(round), total), (1, TOTAL));
}
