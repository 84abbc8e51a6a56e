use coroutine_runtime::{self as co, Step, Time, Wait};

use crate::common::allocations;
use crate::{Noisy, drops, finish};

#[co::coroutine]
fn child(#[world] score: &mut u32, bonus: u32) -> u32 {
    yield_!(Wait::Secs(0.5));
    *score += bonus;
    bonus * 2
}

#[co::coroutine]
fn parent(#[world] score: &mut u32) -> u32 {
    let bonuses = [1, 2];
    let mut total = 0;
    for bonus in &bonuses {
        total += yield_!(child(*bonus));
    }
    yield_!(Wait::EndOfFrame);
    total + *score
}

#[test]
fn each_resume_gives_the_wait_or_the_result() {
    let (mut running, mut score, time) = (parent().start(), 0, Time::new());
    let steps: Vec<_> = (0..4).map(|_| running.resume(&mut score, &time)).collect();
    let half = Step::Yield(Wait::Secs(0.5));
    assert_eq!(steps, [half, half, Step::Yield(Wait::EndOfFrame), Step::Done(9)]);
}

#[test]
fn creating_nesting_resuming_and_dropping_allocate_nothing() {
    let count = allocations(|| {
        assert_eq!(finish!(parent(), &mut 0), (9, 3));
        let mut running = parent().start();
        assert!(matches!(running.resume(&mut 0, &Time::new()), Step::Yield(_)));
    });
    assert_eq!(count, 0);
}

#[co::coroutine]
fn takes(_first: Noisy, _: Noisy, _large: [Noisy; 2]) {
    unreachable!("never resumed");
}

#[test]
fn a_call_runs_nothing_and_drops_its_arguments_as_a_function_would() {
    drop(takes(Noisy("a"), Noisy("b"), [Noisy("c"), Noisy("d")]).start());
    assert_eq!(drops(), ["c", "d", "b", "a"]);
}

#[co::coroutine]
fn clock(#[time] time: Time) -> (u64, u64) {
    let began = time.frame();
    yield_!();
    (began, time.frame())
}

#[test]
fn time_is_lent_afresh() {
    let (mut running, mut time) = (clock().start(), Time::new());
    assert_eq!(running.resume(&mut (), &time), Step::Yield(Wait::NextFrame));
    time.advance(0.1);
    assert_eq!(running.resume(&mut (), &time), Step::Done((0, 1)));
}

#[test]
#[should_panic = "resumed after it had returned"]
fn resuming_after_the_end_says_so() {
    let mut running = clock().start();
    loop {
        let _ = running.resume(&mut (), &Time::new());
    }
}
