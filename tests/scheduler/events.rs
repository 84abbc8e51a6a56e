use std::sync::Arc;

use coroutine_runtime::{self as co, Scheduler};

use crate::*;

type Heard = Vec<(&'static str, u32)>;

#[derive(Clone)]
struct Hit(u32);

#[co::coroutine]
fn hear_once(#[world] heard: &mut Heard, name: &'static str) {
    let Hit(damage) = yield_!(co::next_event());
    heard.push((name, damage));
}

#[co::coroutine]
fn hear_all(#[world] _: &mut Heard, name: &'static str) {
    loop {
        yield_!(hear_once(name));
    }
}

fn setup() -> (Scheduler<Heard>, Heard) {
    (Scheduler::new(), Vec::new())
}

#[test]
fn every_waiter_hears_it_in_start_order_in_the_next_update_pass() {
    let (sched, mut heard) = setup();
    sched.execute_once(hear_once("a"), &mut heard);
    sched.execute_once(hear_once("b"), &mut heard);
    sched.emit("another type");
    run(&sched, 2, &mut heard);
    sched.handle().emit(Hit(7));
    assert_eq!(heard, []);
    run(&sched, 1, &mut heard);
    assert_eq!(heard, [("a", 7), ("b", 7)]);
}

#[test]
fn a_loop_misses_none_of_a_frames_events() {
    let (sched, mut heard) = setup();
    sched.execute_once(hear_all("all"), &mut heard);
    sched.execute_once(hear_once("once"), &mut heard);
    (1..=3).for_each(|damage| sched.emit(Hit(damage)));
    run(&sched, 1, &mut heard);
    assert_eq!(heard, [("all", 1), ("all", 2), ("all", 3), ("once", 1)]);
}

#[test]
fn a_loop_that_emits_what_it_hears_takes_a_frame_a_turn() {
    #[co::coroutine]
    fn echo(#[scheduler] sched: &Scheduler<Heard>) {
        loop {
            sched.emit(Hit(0));
            yield_!(hear_once("echo"));
        }
    }

    let (sched, mut heard) = setup();
    sched.execute_once(echo(), &mut heard);
    sched.emit(Hit(0));
    run(&sched, 3, &mut heard);
    assert_eq!(heard.len(), 3);
}

#[test]
fn an_event_from_before_the_wait_is_not_heard() {
    let (sched, mut heard) = setup();
    sched.emit(Hit(1));
    sched.execute_once(hear_all("late"), &mut heard);
    sched.emit(Hit(2));
    run(&sched, 3, &mut heard);
    assert_eq!(heard, [("late", 2)]);
}

#[test]
fn a_paused_waiter_misses_it_and_goes_on_waiting() {
    let (sched, mut heard) = setup();
    let id = sched.execute_once(hear_once("a"), &mut heard);
    sched.pause(id);
    sched.emit(Hit(1));
    run(&sched, 1, &mut heard);
    sched.continue_(id);
    run(&sched, 1, &mut heard);
    sched.emit(Hit(2));
    run(&sched, 1, &mut heard);
    assert_eq!(heard, [("a", 2)]);
}

#[test]
fn an_event_with_no_waiter_is_dropped_by_the_next_frame() {
    let (sched, mut heard) = setup();
    let event = Arc::new(());
    sched.emit(event.clone());
    run(&sched, 1, &mut heard);
    assert_eq!(Arc::strong_count(&event), 1);
}
