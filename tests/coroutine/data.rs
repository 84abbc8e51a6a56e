use coroutine_runtime::{self as co, Step, Time};

use crate::common::allocations;
use crate::finish;

#[co::coroutine(clone, debug)]
fn leaves(#[world] visited: &mut Vec<u32>, depth: u32) -> u32 {
    visited.push(depth);
    yield_!();
    if depth == 0 {
        return 1;
    }
    let left = yield_!(leaves(depth - 1).boxed());
    left + yield_!(leaves(depth - 1).boxed())
}

#[test]
fn boxed_recursion_returns_through_every_level() {
    assert_eq!(finish!(leaves(3), &mut Vec::new()), (8, 15));
}

#[test]
fn a_clone_has_the_same_future_from_any_yield() {
    fn shareable(_: &(impl Send + Sync)) {}
    let (mut running, time) = (leaves(2).start(), Time::new());
    let mut whole = Vec::new();
    finish!(leaves(2), &mut whole);
    let mut so_far = Vec::new();
    while let Step::Yield(_) = running.resume(&mut so_far, &time) {
        let (mut copy, mut visited) = (running.clone(), so_far.clone());
        shareable(&copy);
        while copy.resume(&mut visited, &time) != Step::Done(4) {}
        assert_eq!(visited, whole);
    }
}

#[co::coroutine(clone, debug)]
fn patrol(name: &'static str) -> u32 {
    let (stops, mut walked) = ([3, 4], 0);
    for stop in &stops {
        yield_!();
        walked += stop;
    }
    walked + u32::from(name.is_empty())
}

#[test]
fn debug_shows_the_kept_locals_and_cloning_allocates_nothing() {
    let mut running = patrol("bat").start();
    for _ in 0..2 {
        assert!(matches!(running.resume(&mut (), &Time::new()), Step::Yield(_)));
    }
    let text = format!("{running:?}");
    assert!(text.ends_with(r#"with name = "bat", stops = [3, 4], walked = 3"#), "{text}");
    assert_eq!(allocations(|| assert_eq!(running.clone().resume(&mut (), &Time::new()), Step::Done(7))), 0);
}

#[co::coroutine(clone)]
fn multiplies(#[scheduler] sched: &co::Scheduler<u32>, #[world] count: &mut u32, generations: u32) {
    *count += 1;
    for _ in 0..generations.min(1) * 2 {
        sched.spawn(multiplies(generations - 1));
    }
}

#[test]
fn a_clone_coroutine_can_spawn_itself() {
    let (sched, mut count) = (co::Scheduler::new(), 0);
    sched.execute_once(multiplies(2), &mut count);
    (0..3).for_each(|_| sched.tick(0.1, &mut count));
    assert_eq!(count, 7);
}
