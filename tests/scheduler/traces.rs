//! A failure names the inline children that led to it.

use crate::*;

const FIRST_LINE: u32 = line!();
#[co::coroutine]
fn walk_to(distance: f32, speed: f32) {
    yield_!();
    assert!(distance >= 0.0);
    yield_!(Wait::Secs(distance / speed));
}

#[co::coroutine]
fn chapter_one(distance: f32) {
    yield_!(walk_to(distance, 0.0), label = "walk");
}

#[co::coroutine]
fn crowd(distance: f32) {
    yield_!(co::all((walk_to(1.0, 1.0), co::timeout(9.0, chapter_one(distance)), walk_to(2.0, 1.0)))).1.unwrap();
}

#[co::coroutine]
fn refuse() {
    panic!("no");
}

#[co::coroutine]
fn guarded(wait: Wait) {
    yield_!(co::race((Wait::Secs(9.0), wait.finally(refuse()))));
}

/// The name and the line, counted from `FIRST_LINE`, of each frame of the one failure that `play` leads to.
fn trace(play: impl FnOnce(&Scheduler)) -> Vec<(&'static str, Option<u32>)> {
    let sched = Scheduler::new();
    let failures = collect_failures(&sched);
    play(&sched);
    run(&sched, 2, &mut ());
    let [failure] = &failures.borrow()[..] else { panic!("there should be one failure: {failures:?}") };
    failure.trace().iter().map(|frame| (frame.name, frame.site.map(|site| site.line - FIRST_LINE))).collect()
}

#[test]
fn a_broken_rule_is_printed_with_each_yield() {
    let (sched, at) = (Scheduler::new(), |offset| format!("{}:{}", file!(), FIRST_LINE + offset));
    sched.execute_once(chapter_one(0.0), &mut ());
    let expected = format!(
        "coroutine `chapter_one` (#0v0) failed: it waited for NaN seconds\n  in chapter_one at {} (walk)\n  in walk_to at {}",
        at(10),
        at(5)
    );
    assert_eq!(panic_message(|| sched.tick(DT, &mut ())), expected);
}

#[test]
fn a_panic_names_the_child_that_it_came_from() {
    let expected = [("chapter_one", Some(10)), ("walk_to", None)];
    assert_eq!(trace(|sched| _ = sched.spawn(chapter_one(-1.0))), expected);
    assert_eq!(trace(|sched| _ = sched.fast_forward(sched.spawn(chapter_one(-1.0)), 1.0, &mut ())), expected);
    let in_a_scaled_group = |sched: &Scheduler| {
        let group = sched.new_group();
        sched.set_group_time_scale(group, 0.5).unwrap();
        sched.spawn_in(group, chapter_one(-1.0));
    };
    assert_eq!(trace(in_a_scaled_group), expected);
}

#[test]
fn it_goes_through_the_one_branch_that_failed() {
    for (distance, line) in [(0.0, Some(5)), (-1.0, None)] {
        let expected =
            [("crowd", Some(15)), ("all", None), ("timeout", None), ("chapter_one", Some(10)), ("walk_to", line)];
        assert_eq!(trace(|sched| _ = sched.spawn(crowd(distance))), expected);
    }
}

#[test]
fn a_cleanup_is_named_after_a_return_and_after_a_stop() {
    let expected = [("guarded", Some(25)), ("race", None), ("refuse", None)];
    assert_eq!(trace(|sched| _ = sched.spawn(guarded(Wait::NextFrame))), expected);
    assert_eq!(trace(|sched| _ = sched.stop(sched.execute_once(guarded(Wait::Secs(1.0)), &mut ()))), expected);
}

#[test]
fn each_cleanup_of_a_long_list_is_named() {
    let sched = Scheduler::new();
    let failures = collect_failures(&sched);
    let id = sched.execute_once(co::all(Vec::from_iter((0..40).map(|_| guarded(Wait::Secs(1.0))))), &mut ());
    sched.stop(id);
    sched.run_cleanups(&mut ());
    let names = |failure: &co::Failure| Vec::from_iter(failure.trace().iter().map(|frame| frame.name));
    assert_eq!(Vec::from_iter(failures.borrow().iter().map(names)), [["all", "guarded", "race", "refuse"]; 40]);
}
