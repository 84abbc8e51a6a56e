//! Groups inside groups, and holds.

use coroutine_runtime::{CoroutineId, Group, Status, Wait};

use crate::*;

#[test]
fn a_hit_stop_does_not_cut_a_stun_short() {
    #[co::coroutine]
    fn freeze(#[scheduler] sched: &Scheduler<Log>, group: Group, frames: u32) {
        sched.hold_group(group);
        yield_!(Wait::Frames(frames));
        sched.release_group(group);
    }

    let (sched, mut log) = setup();
    let orc = sched.new_group();
    sched.execute_once_in(orc, after(Wait::Frames(2), "swing"), &mut log);
    sched.execute_once(freeze(orc, 30), &mut log);
    run(&sched, 5, &mut log);
    sched.execute_once(freeze(orc, 3), &mut log);
    assert_eq!(sched.group_holds(orc), 2);
    run(&sched, 40, &mut log);
    assert_eq!((log, sched.group_holds(orc)), (vec![("swing", 32)], 0));
}

#[test]
fn holds_and_the_pause_do_not_undo_each_other() {
    let (sched, _) = setup();
    let group = sched.new_group();
    let id = sched.spawn_in(group, Wait::Secs(1.0));
    assert!(!sched.release_group(group), "a release with no hold is not saved up");
    assert!(sched.hold_group(group) && sched.pause_group(group) && sched.continue_group(group));
    assert_eq!(sched.status(id), Some(Status::Paused));
    assert!(sched.pause_group(group) && sched.release_group(group));
    assert_eq!(sched.status(id), Some(Status::Paused));
    sched.continue_group(group);
    assert_eq!(sched.status(id), Some(Status::Running));
}

#[test]
fn a_pause_reaches_inwards_and_not_outwards() {
    let (sched, _) = setup();
    let outer = sched.new_group();
    let inner = sched.new_group_in(outer);
    let [a, b] = [outer, inner].map(|group| sched.spawn_in(group, Wait::Secs(1.0)));
    let paused = || [a, b].map(|id| sched.status(id) == Some(Status::Paused));
    sched.hold_group(inner);
    assert_eq!(paused(), [false, true]);
    sched.pause_group(outer);
    sched.release_group(inner);
    assert_eq!(paused(), [true, true]);

    let late = sched.spawn_in(sched.new_group_in(inner), Wait::Secs(1.0));
    assert_eq!(sched.status(late), Some(Status::Paused));
    sched.continue_group(outer);
    assert_eq!((paused(), sched.status(late)), ([false, false], Some(Status::Running)));
}

#[test]
fn a_stop_goes_through_nested_groups_in_start_order() {
    let (sched, mut log) = setup();
    let outer = sched.new_group();
    let inner = sched.new_group_in(outer);
    for (group, name) in [(inner, "first"), (outer, "second"), (inner, "third")] {
        sched.execute_once_in(group, Wait::Secs(9.0).finally(note(name)), &mut log);
    }
    assert!(sched.stop_group(outer));
    sched.run_cleanups(&mut log);
    assert_eq!((names(&log), sched.parent_of(inner)), (vec!["first", "second", "third"], Some(outer)));
}

#[test]
fn nothing_starts_in_what_was_inside_a_removed_group() {
    let (sched, mut log) = setup();
    let outer = sched.new_group();
    let inner = sched.new_group_in(outer);
    let ended_at_once = sched.execute_once_in(inner, note("ran"), &mut log);
    sched.register_in(inner, note("idle"), false, &mut log);
    sched.remove_group(outer);
    assert!(sched.is_empty() && sched.new_group_in(inner).is_none() && !sched.hold_group(inner));
    assert_eq!(sched.execute_once_in(inner, note("refused"), &mut log), CoroutineId::NONE);
    assert_eq!((names(&log), ended_at_once.is_none()), (vec!["ran"], false));
}

#[test]
fn groups_nest_to_any_depth() {
    let (sched, mut log) = setup();
    let outermost = sched.new_group();
    let innermost = (0..100_000).fold(outermost, |group, _| sched.new_group_in(group));
    let id = sched.execute_once_in(innermost, after(Wait::Secs(0.5), "woke"), &mut log);
    sched.set_group_time_scale(outermost, 2.0).unwrap();
    sched.hold_group(outermost);
    assert_eq!(sched.status(id), Some(Status::Paused));
    sched.release_group(outermost);
    run(&sched, 20, &mut log);
    assert!(sched.remove_group(outermost) && sched.group_time(innermost).is_none());
    assert_eq!(log, [("woke", 15)]);
}

#[test]
fn one_that_outlives_a_paused_group_is_not_paused_for_ever() {
    let (sched, mut log) = (Rc::new(Scheduler::new()), Log::new());
    let (group, survivor) = (sched.new_group(), Rc::new(std::cell::Cell::new(CoroutineId::NONE)));
    let (handle, id) = (Rc::downgrade(&sched), survivor.clone());
    let restart = OnDrop(move || handle.upgrade().unwrap().restart(id.get(), &mut Log::new()).unwrap());
    sched.execute_once_in(group, hold(restart), &mut log);
    survivor.set(sched.register_in(group, after(Wait::NextFrame, "survivor"), true, &mut log));
    sched.pause_group(group);
    sched.remove_group(group);
    run(&sched, 1, &mut log);
    assert_eq!(log, [("survivor", 1)]);
}
