//! The hook around resumes, and the owners of groups that it is told of.

use coroutine_runtime::{Error, Status};

use super::*;

type Seen = Rc<RefCell<Vec<(Option<u64>, Option<u64>)>>>;

/// A scheduler whose hook records each owner and stamp, and counts the turns of each run in the stamp.
fn hooked() -> (Scheduler<Log>, Log, Seen) {
    let ((sched, log), seen) = (setup(), Seen::default());
    let sink = seen.clone();
    sched.around_resume(move |resumption, log, resume| {
        sink.borrow_mut().push((resumption.owner, resumption.stamp));
        resume(log);
        resumption.stamp.unwrap_or(0) + 1
    });
    (sched, log, seen)
}

#[test]
fn every_kind_of_resume_and_the_cleanup_have_the_owner_and_the_stamp() {
    let (sched, mut log, seen) = hooked();
    let orc = sched.new_owned_group(7);
    let arm = sched.new_group_in(orc);
    let id = sched.execute_once_in(arm, every(Wait::NextFrame, "swing").finally(note("drop")), &mut log);
    run(&sched, 1, &mut log);
    sched.set_group_time_scale(arm, 0.5).unwrap();
    run(&sched, 1, &mut log);
    sched.fast_forward(id, DT / 2.0, &mut log).unwrap();
    sched.shrink_to_fit();
    sched.remove_group(orc);
    sched.run_cleanups(&mut log);
    assert_eq!(seen.take(), [None, Some(1), Some(2), Some(3), Some(4)].map(|stamp| (Some(7), stamp)));
    assert_eq!(names(&log), ["swing", "swing", "swing", "drop"]);

    sched.execute_once_in(sched.new_group(), note("in the same slot and group"), &mut log);
    assert_eq!(seen.take(), [(None, None)]);
}

#[test]
fn a_run_that_removes_its_own_group_keeps_the_owner_for_its_cleanup() {
    let (sched, mut log, seen) = hooked();
    let orc = sched.new_owned_group(7);
    let quit = move |sched: &Scheduler<Log>, _: &mut Log| _ = sched.remove_group(orc);
    sched.execute_once_in(orc, meddle(Wait::NextFrame, quit).finally(note("drop")), &mut log);
    run(&sched, 2, &mut log);
    assert_eq!(seen.take(), [(Some(7), None), (Some(7), Some(1)), (Some(7), Some(2))]);
}

#[test]
fn a_snapshot_holds_stamps_and_owners_and_another_scheduler_has_to_map_those() {
    let ((sched, mut log, seen), (other, _, seen_by_other)) = (hooked(), hooked());
    let (orc, _idle) = (sched.new_owned_group(7), sched.new_owned_group(8));
    sched.execute_once_in(orc, every(Wait::NextFrame, "swing"), &mut log);
    let snapshot = sched.snapshot().unwrap();
    assert_eq!(snapshot.owners(), [7]);
    run(&sched, 3, &mut log);
    sched.restore(&snapshot).unwrap();
    run(&sched, 1, &mut log);
    assert_eq!((seen.take().pop(), sched.replacements()), (Some((Some(7), Some(1))), 1));

    assert_eq!((other.restore(&snapshot), other.replacements()), (Err(Error::Unmapped), 0));
    other.restore_mapped(&snapshot, |owner| owner + 1).unwrap();
    run(&other, 1, &mut log);
    assert_eq!(seen_by_other.take(), [(Some(8), Some(1))]);

    sched.stop_all();
    other.restore(&sched.snapshot().unwrap()).unwrap();
    assert_eq!(other.owned_groups(), []);
}

#[test]
fn a_faulty_hook_is_a_failure_and_loses_no_cleanup() {
    type Hook = fn(&mut Log, &mut dyn FnMut(&mut Log));

    let cases: [(Hook, _, _); 3] = [
        (|_, _| {}, "without calling `resume`", Some(Status::Failed)),
        (|_, _| panic!("too soon"), "too soon", Some(Status::Failed)),
        (|log, resume| (0..2).for_each(|_| resume(log)), "twice", Some(Status::Finished)),
    ];
    for (hook, message, status) in cases {
        let (sched, mut log) = setup();
        let failures = collect_failures(&sched);
        let id = sched.register(after(Wait::NextFrame, "end").finally(note("drop")), true, &mut log);
        sched.around_resume(move |_, log, resume| {
            hook(log, resume);
            0
        });
        run(&sched, 2, &mut log);
        sched.__check_invariants();
        assert_eq!((sched.status(id), names(&log).pop()), (status, Some("drop")));
        assert!(failures.borrow()[0].message().contains(message), "{failures:?}");
    }
}

#[test]
fn a_second_hook_is_refused() {
    let (sched, ..) = hooked();
    assert!(panic_message(|| sched.around_resume(|_, _, _| 0)).contains("merge the two"));
}

#[test]
fn a_failure_gives_up_its_error_only_as_its_own_type() {
    #[co::coroutine]
    fn jam() -> Result<(), u8> {
        Err(3)
    }

    let (sched, mut log) = setup();
    let failures = collect_failures(&sched);
    sched.execute_once(jam(), &mut log);
    let failure = failures.take().remove(0).into_error::<i8>().unwrap_err();
    assert_eq!(failure.into_error::<u8>().ok(), Some(3));
}
