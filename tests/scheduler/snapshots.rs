use std::cell::Cell;
use std::rc::Rc;

use coroutine_runtime::{Error, Scheduler, Snapshot, Status, Wait};

use crate::*;

#[test]
fn a_snapshot_can_be_restored_again_and_on_another_thread() {
    fn replay(sched: &Scheduler<Log>, snapshot: &Snapshot<Log>) -> (Log, impl PartialEq + std::fmt::Debug + use<>) {
        let mut log = Log::new();
        sched.restore(snapshot).unwrap();
        let id = sched.spawn(note("new"));
        run(sched, 30, &mut log);
        (log, id)
    }

    let (sched, mut log) = setup();
    sched.execute_once(every(Wait::Interval(0.25), "beat"), &mut log);
    run(&sched, 10, &mut log);
    let snapshot = sched.snapshot().unwrap();
    let first = replay(&sched, &snapshot);
    assert_eq!(first.0, [("new", 11), ("beat", 15), ("beat", 30)]);
    assert_eq!(replay(&sched, &snapshot), first);
    std::thread::scope(|scope| _ = scope.spawn(|| assert_eq!(replay(&Scheduler::new(), &snapshot), first)));
}

#[test]
fn a_coroutine_without_clone_fails_the_snapshot_by_name() {
    let (sched, mut log) = setup();
    run(&sched, 1, &mut log);
    let mut snapshot = sched.snapshot().unwrap();
    let id = sched.register(hold(()), false, &mut log);
    run(&sched, 1, &mut log);
    assert_eq!(sched.snapshot_into(&mut snapshot), Err(Error::NotCloneable("hold")));
    assert_eq!(snapshot.time().frame(), 1);
    sched.unregister(id);
    assert_eq!(sched.snapshot_into(&mut snapshot), Ok(()));
}

#[test]
fn require_clone_refuses_it_at_its_start() {
    let sched = Scheduler::<Log>::builder().require_clone(true).build();
    let failures = collect_failures(&sched);
    let ids = [sched.spawn(hold(())), sched.spawn(note("welcome"))];
    assert_eq!(ids.map(|id| sched.status(id)), [None, Some(Status::Running)]);
    assert_eq!(failures.borrow()[0].name(), "hold");
    assert!(sched.snapshot().is_ok());
}

#[test]
fn a_restore_runs_no_cleanup_and_discards_what_destructors_start() {
    let (sched, mut log) = setup();
    sched.execute_once(after(Wait::NextFrame, "kept"), &mut log);
    let snapshot = sched.snapshot().unwrap();
    let (handle, drops) = (sched.handle(), Rc::new(Cell::new(0)));
    let counter = drops.clone();
    let guard = OnDrop(move || {
        let counter = counter.clone();
        handle.stop_all();
        handle.spawn(hold(OnDrop(move || counter.set(counter.get() + 1))));
    });
    sched.execute_once(hold(guard).finally(note("cleanup")), &mut log);
    sched.restore(&snapshot).unwrap();
    assert_eq!((drops.get(), sched.len()), (1, 1));
    run(&sched, 2, &mut log);
    assert_eq!(names(&log), ["kept"]);
}

#[test]
fn both_are_refused_from_inside_a_coroutine() {
    let (sched, mut log) = setup();
    let calls = |sched: &Scheduler<Log>, _: &mut Log| {
        assert_eq!(
            (sched.snapshot().err(), sched.restore(&Snapshot::default())),
            (Some(Error::Busy), Err(Error::Busy))
        );
    };
    sched.execute_once(meddle(Wait::NextFrame, calls), &mut log);
    run(&sched, 2, &mut log);
    assert_eq!(names(&log), ["before", "after"]);
}

#[test]
fn a_scheduler_with_another_tag_refuses_it() {
    let other = Scheduler::<()>::builder().tag(7).build();
    other.spawn(Wait::NextFrame);
    assert_eq!(other.restore(&Snapshot::default()), Err(Error::WrongTag { snapshot: 0, scheduler: 7 }));
    assert_eq!(other.len(), 1);
}

#[test]
fn a_clone_outlives_an_overwrite_of_its_original() {
    let (sched, mut log) = setup();
    sched.execute_once(after(Wait::NextFrame, "kept"), &mut log);
    let mut snapshot = sched.snapshot().unwrap();
    let clone = snapshot.clone();
    sched.stop_all();
    sched.snapshot_into(&mut snapshot).unwrap();
    assert_ne!(clone.checksum(), snapshot.checksum());
    sched.restore(&clone).unwrap();
    run(&sched, 1, &mut log);
    assert_eq!(names(&log), ["kept"]);
}

#[test]
fn a_clone_that_panics_in_a_restore_leaves_the_scheduler_empty_and_usable() {
    struct Brittle(u8);

    impl Clone for Brittle {
        fn clone(&self) -> Self {
            Self(self.0.checked_sub(1).expect("worn out"))
        }
    }

    #[coroutine_runtime::coroutine(clone)]
    fn keep(_brittle: Brittle) {
        yield_!();
    }

    let (sched, mut log) = setup();
    sched.spawn(note("lost"));
    sched.spawn(keep(Brittle(1)));
    let snapshot = sched.snapshot().unwrap();
    assert_eq!(panic_message(|| _ = sched.restore(&snapshot)), "worn out");
    assert!(sched.is_empty());
    sched.spawn(note("new"));
    sched.restore(&sched.snapshot().unwrap()).unwrap();
    run(&sched, 1, &mut log);
    assert_eq!(names(&log), ["new"]);
}
