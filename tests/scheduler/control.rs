use std::cell::{Cell, RefCell};
use std::rc::Rc;

use coroutine_runtime::{self as co, Error, Scheduler, Status, Wait};

use crate::*;

#[co::coroutine]
fn two_steps(#[world] _: &mut Log) {
    yield_!(note("top"));
    yield_!(after(Wait::Frames(3), "end"));
}

#[test]
fn a_registered_coroutine_goes_through_its_statuses() {
    let (sched, mut log) = setup();
    let id = sched.register(two_steps(), false, &mut log);
    assert_eq!(sched.status(id), Some(Status::Idle));
    assert!(!sched.pause(id) && !sched.stop(id));
    sched.start(id, &mut log).unwrap();
    assert_eq!((sched.status(id), log.len()), (Some(Status::Running), 1));
    assert!(sched.pause(id) && !sched.pause(id));
    sched.start(id, &mut log).unwrap();
    assert_eq!((sched.status(id), log.len()), (Some(Status::Paused), 1));
    assert!(sched.stop(id) && !sched.stop(id) && !sched.continue_(id));
    assert_eq!(sched.status(id), Some(Status::Stopped));
    sched.start(id, &mut log).unwrap();
    run(&sched, 3, &mut log);
    assert_eq!(sched.status(id), Some(Status::Finished));
    assert!(sched.unregister(id) && !sched.unregister(id));
    assert_eq!((sched.status(id), sched.start(id, &mut log)), (None, Err(Error::UnknownId(id))));
}

#[test]
fn a_restart_begins_from_the_top_and_forgets_the_old_wait() {
    let (sched, mut log) = setup();
    let id = sched.register(two_steps(), true, &mut log);
    run(&sched, 2, &mut log);
    sched.pause(id);
    sched.restart(id, &mut log).unwrap();
    run(&sched, 9, &mut log);
    assert_eq!(log, [("top", 0), ("top", 2), ("end", 5)]);
}

#[test]
fn only_a_registered_coroutine_restarts() {
    let (sched, mut log) = setup();
    let id = sched.execute_once(two_steps(), &mut log);
    assert_eq!(sched.restart(id, &mut log), Err(Error::NotRegistered(id)));
    assert_eq!(sched.status(id), Some(Status::Running));
}

#[test]
fn no_timer_runs_during_a_pause() {
    for wait in [Wait::Secs(0.5), Wait::RealSecs(0.5), Wait::Interval(0.5), Wait::Frames(30)] {
        let (sched, mut log) = setup();
        let id = sched.execute_once(after(wait, "done"), &mut log);
        run(&sched, 10, &mut log);
        sched.pause(id);
        run(&sched, 100, &mut log);
        sched.continue_(id);
        run(&sched, 100, &mut log);
        assert_eq!(frames(&log), [130], "{wait:?}");
    }
}

#[test]
fn a_pause_undone_before_its_turn_costs_no_frame() {
    let (sched, mut log) = setup();
    let target = Rc::new(Cell::new(None));
    let seen = target.clone();
    let blink = move |sched: &Scheduler<Log>, _: &mut Log| {
        assert!(sched.pause(seen.get().unwrap()) && sched.continue_(seen.get().unwrap()));
    };
    sched.execute_once(meddle(Wait::NextFrame, blink), &mut log);
    target.set(Some(sched.execute_once(after(Wait::NextFrame, "target"), &mut log)));
    run(&sched, 1, &mut log);
    assert_eq!(log, [("before", 1), ("target", 1)]);
}

#[test]
fn a_spawn_first_runs_in_the_next_update_pass_to_begin() {
    for (from, frame) in [(Wait::FixedUpdate, 1), (Wait::NextFrame, 2), (Wait::EndOfFrame, 2)] {
        let (sched, mut log) = setup();
        sched.execute_once(meddle(from, |sched, _| _ = sched.spawn(note("spawned"))), &mut log);
        (0..3).for_each(|_| sched.tick(0.02, &mut log));
        assert!(log.contains(&("spawned", frame)), "{from:?}: {log:?}");
    }
}

#[test]
fn a_coroutine_may_start_many_of_its_own_type() {
    #[co::coroutine]
    fn split(#[world] count: &mut u32, #[scheduler] sched: &Scheduler<u32>, generations: u32) {
        *count += 1;
        yield_!();
        for _ in 0..generations.min(1) * 10 {
            sched.execute_once(split(generations - 1), count);
        }
    }

    let (sched, mut count) = (Scheduler::new(), 0);
    sched.execute_once(split(3), &mut count);
    let counts = [(); 4].map(|()| {
        run(&sched, 1, &mut count);
        count
    });
    assert_eq!((counts, sched.len()), ([11, 111, 1111, 1111], 0));
}

#[test]
fn stop_all_from_inside_ends_the_caller_at_its_next_yield() {
    let (sched, mut log) = setup();
    sched.execute_once(every(Wait::NextFrame, "earlier"), &mut log);
    sched.execute_once(meddle(Wait::NextFrame, |sched, _| sched.stop_all()), &mut log);
    sched.execute_once(every(Wait::NextFrame, "later"), &mut log);
    run(&sched, 3, &mut log);
    assert_eq!((names(&log), sched.len()), (vec!["earlier", "before"], 0));
}

#[test]
fn a_coroutine_that_stopped_itself_enters_no_child() {
    #[co::coroutine]
    fn quit(#[scheduler] sched: &Scheduler<Log>) {
        sched.stop(sched.current().unwrap());
        yield_!(note("child"));
    }

    let (sched, mut log) = setup();
    sched.execute_once(quit(), &mut log);
    assert!(log.is_empty() && sched.is_empty());
}

#[test]
fn a_coroutine_pauses_and_restarts_itself_at_its_next_yield() {
    let (sched, mut log) = setup();
    let id =
        sched.execute_once(meddle(Wait::NextFrame, |sched, _| _ = sched.pause(sched.current().unwrap())), &mut log);
    run(&sched, 5, &mut log);
    sched.continue_(id);
    run(&sched, 5, &mut log);
    assert_eq!(log, [("before", 1), ("after", 6)]);

    let (sched, mut log) = setup();
    let again = |sched: &Scheduler<Log>, log: &mut Log| sched.restart(sched.current().unwrap(), log).unwrap();
    sched.register(meddle(Wait::Frames(2), again), true, &mut log);
    run(&sched, 5, &mut log);
    assert_eq!(log, [("before", 2), ("before", 4)]);
}

#[test]
fn an_id_never_reaches_a_later_coroutine_or_another_scheduler() {
    let [first, second, other] = [1, 1, 2].map(|tag| Scheduler::<()>::builder().tag(tag).build());
    let [old, twin, foreign] = [&first, &second, &other].map(|sched| sched.spawn(Wait::NextFrame));
    assert_eq!(old, twin);
    assert!(first.status(foreign).is_none() && !first.stop(foreign));
    first.stop(old);
    let new = first.spawn(Wait::NextFrame);
    assert!(!first.stop(old) && first.status(new) == Some(Status::Running));
}

#[test]
fn cleanups_run_before_anything_else_resumes() {
    let (sched, mut log) = setup();
    let id = sched.register(two_steps().finally(note("cleanup")), true, &mut log);
    sched.restart(id, &mut log).unwrap();
    sched.execute_once(meddle(Wait::NextFrame, move |sched, _| _ = sched.stop(id)), &mut log);
    sched.execute_once(after(Wait::NextFrame, "next"), &mut log);
    run(&sched, 1, &mut log);
    assert_eq!(names(&log), ["top", "cleanup", "top", "before", "cleanup", "next"]);
}

#[test]
fn shutdown_runs_cleanups_and_frees_everything() {
    let (sched, mut log) = setup();
    sched.register(hold(()).finally(note("a")), true, &mut log);
    sched.register(hold(()).finally(note("never started")), false, &mut log);
    let paused = sched.execute_once(hold(()).finally(note("b")), &mut log);
    sched.pause(paused);
    sched.shutdown(&mut log);
    assert_eq!((names(&log), sched.len()), (vec!["a", "b"], 0));
}

#[test]
fn dropping_the_scheduler_drops_locals_in_start_order_and_disarms_handles() {
    let (sched, mut log) = setup();
    let (handle, dropped) = (sched.handle(), Rc::new(RefCell::new(Vec::new())));
    let guard = |name| {
        let (handle, dropped) = (handle.clone(), dropped.clone());
        OnDrop(move || dropped.borrow_mut().push((name, handle.status(handle.spawn(Wait::NextFrame)))))
    };
    let first = sched.execute_once(hold(guard("a")), &mut log);
    sched.execute_once(hold((guard("b"), 0)).finally(note("cleanup")), &mut log);
    sched.execute_once(hold(guard("c")), &mut log);
    assert_eq!(handle.status(first), Some(Status::Running));
    drop(sched);
    assert_eq!(*dropped.borrow(), [("a", None), ("b", None), ("c", None)]);
    assert!(log.is_empty() && !handle.is_alive() && !handle.stop(first));
    assert_eq!(handle.set_time_scale(2.0), Err(Error::Dropped));
}
