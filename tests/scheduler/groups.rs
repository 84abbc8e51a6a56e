use coroutine_runtime::{Scheduler, Status, Wait};

use crate::*;

#[test]
fn stopping_a_group_ends_its_members_alone_and_leaves_it_usable() {
    let (sched, mut log) = setup();
    let group = sched.new_group();
    let registered = sched.register_in(group, every(Wait::NextFrame, "a"), true, &mut log);
    sched.spawn_in(group, every(Wait::NextFrame, "b"));
    sched.execute_once(after(Wait::NextFrame, "outsider"), &mut log);
    assert!(sched.stop_group(group) && !sched.stop_group(group));
    sched.execute_once_in(group, after(Wait::NextFrame, "newcomer"), &mut log);
    run(&sched, 2, &mut log);
    assert_eq!(names(&log), ["outsider", "newcomer"]);
    assert_eq!((sched.status(registered), sched.group_of(registered)), (Some(Status::Stopped), Some(group)));
}

#[test]
fn a_groups_pause_and_a_members_own_are_independent() {
    let (sched, mut log) = setup();
    let group = sched.new_group();
    let id = sched.execute_once_in(group, after(Wait::Frames(3), "done"), &mut log);
    assert!(sched.pause_group(group) && !sched.pause_group(group) && !sched.continue_(id));
    run(&sched, 10, &mut log);
    assert!(sched.pause(id) && sched.continue_group(group));
    run(&sched, 10, &mut log);
    assert!(sched.pause_group(group) && sched.continue_(id));
    run(&sched, 10, &mut log);
    assert_eq!(sched.status(id), Some(Status::Paused));
    sched.continue_group(group);
    run(&sched, 10, &mut log);
    assert_eq!(frames(&log), [33]);
}

#[test]
fn one_started_into_a_paused_group_freezes_at_its_first_yield() {
    let (sched, mut log) = setup();
    let group = sched.new_group();
    sched.pause_group(group);
    sched.execute_once_in(group, note("at once"), &mut log);
    sched.execute_once_in(group, after(Wait::Frames(2), "waited"), &mut log);
    sched.spawn_in(group, note("spawned"));
    run(&sched, 5, &mut log);
    sched.continue_group(group);
    run(&sched, 5, &mut log);
    assert_eq!(log, [("at once", 0), ("spawned", 6), ("waited", 7)]);
}

#[test]
fn scripts_end_with_the_owner_of_their_guard() {
    let (sched, mut log) = setup();
    let guard = sched.guard(sched.new_group());
    let group = guard.group();
    sched.register_in(group, every(Wait::NextFrame, "member"), true, &mut log);
    drop(guard);

    let successor = sched.new_group();
    let late = sched.execute_once_in(group, note("too late"), &mut log);
    run(&sched, 1, &mut log);
    assert!(log.is_empty() && sched.is_empty() && sched.status(late).is_none());
    assert!(successor != group && !sched.pause_group(group));
}

#[test]
fn a_long_chain_of_guards_does_not_overflow_the_stack() {
    let sched = Scheduler::new();
    let first = sched.new_group();
    (0..50_000).fold(first, |group, _| {
        let next = sched.new_group();
        sched.execute_once_in(group, hold(sched.guard(next)), &mut ());
        next
    });
    sched.stop_group(first);
    sched.run_cleanups(&mut ());
    assert!(sched.is_empty());
}

#[test]
fn a_guard_outlives_a_restore_until_another_takes_over() {
    let sched = Scheduler::<()>::new();
    let first = sched.guard(sched.new_group());
    let (id, group) = (sched.spawn_in(first.group(), Wait::Secs(1.0)), first.group());
    let snapshot = sched.handle().snapshot().unwrap();

    sched.handle().restore(&snapshot).unwrap();
    let second = sched.guard(group);
    drop(first);
    assert!(sched.status(id).is_some());

    sched.restore(&snapshot).unwrap();
    drop(second);
    assert!(sched.status(id).is_none());
}

#[test]
fn a_guard_spares_a_later_group_that_a_restore_gave_its_id() {
    let sched = Scheduler::<()>::new();
    let snapshot = sched.snapshot().unwrap();
    let old = sched.guard(sched.new_group());
    sched.restore(&snapshot).unwrap();
    let group = sched.new_group();
    assert_eq!(group, old.group());
    drop(old);
    assert!(sched.remove_group(sched.guard(group).into_group()));
}
