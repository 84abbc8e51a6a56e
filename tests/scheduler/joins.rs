use coroutine_runtime::{self as co, CoroutineId, Outcome, Scheduler, Time, Wait};

use crate::*;

type Outcomes = Vec<(Outcome, u64)>;

#[co::coroutine]
fn join(#[world] outcomes: &mut Outcomes, #[time] time: Time, id: CoroutineId) {
    let outcome = yield_!(id);
    outcomes.push((outcome, time.frame()));
}

fn setup() -> (Scheduler<Outcomes>, Outcomes) {
    (Scheduler::new(), Vec::new())
}

#[test]
fn a_waiter_resumes_in_the_first_update_pass_to_begin_after_the_end() {
    for (wait, frame) in [(Wait::FixedUpdate, 1), (Wait::NextFrame, 2), (Wait::EndOfFrame, 2)] {
        let (sched, mut seen) = setup();
        let target = sched.execute_once(wait, &mut seen);
        sched.execute_once(join(target), &mut seen);
        (0..3).for_each(|_| sched.tick(0.02, &mut seen));
        assert_eq!(seen, [(Outcome::Finished, frame)], "{wait:?}");
    }
}

#[test]
fn one_that_has_ended_answers_at_once() {
    let (sched, mut seen) = setup();
    let (kept, freed) = (sched.register(hold(()), true, &mut seen), sched.execute_once(hold(()), &mut seen));
    sched.stop_all();
    sched.execute_once(join(kept), &mut seen);
    sched.execute_once(join(freed), &mut seen);
    assert_eq!(seen, [(Outcome::Stopped, 0), (Outcome::Gone, 0)]);
}

#[test]
fn an_idle_one_is_waited_for_and_a_restart_counts_as_stopped() {
    let (sched, mut seen) = setup();
    let target = sched.register(hold(()), false, &mut seen);
    sched.execute_once(join(target), &mut seen);
    for _ in 0..2 {
        run(&sched, 2, &mut seen);
        sched.restart(target, &mut seen).unwrap();
    }
    run(&sched, 2, &mut seen);
    assert_eq!(seen, [(Outcome::Stopped, 5)]);
}

#[test]
fn a_waiter_does_not_hang_when_its_target_is_freed() {
    for started in [false, true] {
        let (sched, mut seen) = setup();
        let target = sched.register(hold(()), started, &mut seen);
        sched.execute_once(join(target), &mut seen);
        sched.unregister(target);
        run(&sched, 1, &mut seen);
        assert_eq!(seen, [(Outcome::Stopped, 1)]);
    }
}

#[test]
fn a_paused_waiter_keeps_the_outcome() {
    let (sched, mut seen) = setup();
    let _failures = collect_failures(&sched);
    let target = sched.spawn(Wait::Secs(f32::NAN));
    let waiter = sched.execute_once(join(target), &mut seen);
    sched.pause(waiter);
    run(&sched, 5, &mut seen);
    sched.continue_(waiter);
    run(&sched, 5, &mut seen);
    assert_eq!(seen, [(Outcome::Failed, 6)]);
}

#[test]
fn waiting_on_oneself_is_a_failure() {
    #[co::coroutine]
    fn narcissus(#[scheduler] sched: &Scheduler<Outcomes>) {
        yield_!(sched.current().unwrap());
    }

    let (sched, mut seen) = setup();
    assert!(panic_message(|| _ = sched.execute_once(narcissus(), &mut seen)).contains("its own id"));
}

#[test]
fn a_join_that_lost_a_race_does_not_cut_a_later_wait_short() {
    #[co::coroutine]
    fn moves_on(#[world] _: &mut Log, id: CoroutineId) {
        let _ = yield_!(co::race((id, note("winner"))));
        yield_!(after(Wait::Frames(5), "done"));
    }

    let (sched, mut log) = crate::setup();
    let target = sched.execute_once(Wait::NextFrame, &mut log);
    sched.execute_once(moves_on(target), &mut log);
    run(&sched, 9, &mut log);
    assert_eq!(log, [("winner", 0), ("done", 5)]);
}
