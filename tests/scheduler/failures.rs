use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use coroutine_runtime::{self as co, Scheduler, Status, Wait};

use crate::*;

#[co::coroutine]
fn explode(message: &'static str) {
    yield_!();
    panic!("{message}");
}

#[test]
fn a_panic_ends_the_whole_chain_and_no_other_coroutine() {
    #[co::coroutine]
    fn parent(#[world] _: &mut Log, unwinding: Rc<Cell<bool>>) {
        let _guard = OnDrop(move || unwinding.set(std::thread::panicking()));
        yield_!(explode("boom"));
        yield_!(note("parent carried on"));
    }

    let (sched, mut log) = setup();
    let (failures, unwinding) = (collect_failures(&sched), Rc::new(Cell::new(false)));
    let id = sched.register(parent(unwinding.clone()), true, &mut log);
    sched.execute_once(after(Wait::NextFrame, "bystander"), &mut log);
    run(&sched, 3, &mut log);
    assert_eq!((log, sched.status(id), unwinding.get()), (vec![("bystander", 1)], Some(Status::Failed), true));
    let [failure] = &failures.borrow()[..] else { panic!("there should be one failure") };
    assert_eq!((failure.id(), failure.name(), failure.message(), failure.is_panic()), (id, "parent", "boom", true));
}

#[test]
fn an_err_is_a_failure_and_none_is_not() {
    #[co::coroutine]
    fn give<T>(result: T) -> T {
        result
    }

    let sched = Scheduler::new();
    let failures = collect_failures(&sched);
    let ids =
        [sched.register(give(None::<()>), true, &mut ()), sched.register(give(Err::<(), _>(404u16)), true, &mut ())];
    assert_eq!(ids.map(|id| sched.status(id).unwrap()), [Status::Finished, Status::Failed]);
    assert_eq!(failures.borrow()[0].downcast_ref(), Some(&404u16));
    assert_eq!(failures.borrow()[0].to_string(), format!("coroutine `give` ({}) failed: 404", ids[1]));
}

#[test]
fn a_nan_wait_fails_that_coroutine() {
    for wait in [Wait::Secs(f32::NAN), Wait::RealSecs(f32::NAN), Wait::Interval(f32::NAN)] {
        let (sched, mut log) = setup();
        let message = panic_message(|| _ = sched.execute_once(after(wait, "never"), &mut log));
        assert!(message.contains("`after`") && message.contains("NaN") && sched.is_empty(), "{message}");
    }
}

#[test]
fn with_no_handler_the_frame_finishes_and_then_panics_with_every_failure() {
    let (sched, mut log) = setup();
    sched.execute_once(explode("first"), &mut log);
    sched.execute_once(explode("second"), &mut log);
    sched.execute_once(every(Wait::EndOfFrame, "end"), &mut log);
    let message = panic_message(|| sched.tick(DT, &mut log));
    assert!(message.contains("first") && message.contains("second"), "{message}");
    sched.tick(DT, &mut log);
    assert_eq!(frames(&log), [1, 2]);
}

#[test]
fn a_nested_failure_waits_for_the_outermost_call() {
    let (sched, mut log) = setup();
    sched.execute_once(
        meddle(Wait::NextFrame, |sched, log| _ = sched.execute_once(Wait::Secs(f32::NAN), log)),
        &mut log,
    );
    assert!(panic_message(|| sched.tick(DT, &mut log)).contains("NaN"));
    sched.tick(DT, &mut log);
    assert_eq!(names(&log), ["before", "after"]);
}

#[test]
fn a_payload_that_is_not_text_is_raised_as_it_was() {
    let (sched, mut log) = setup();
    sched.execute_once(meddle(Wait::NextFrame, |_, _| std::panic::panic_any(7u8)), &mut log);
    let payload = catch_unwind(AssertUnwindSafe(|| sched.tick(DT, &mut log))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&7u8));
}

#[test]
fn a_panic_in_the_handler_is_raised_after_the_frame() {
    let (sched, mut log) = setup();
    sched.on_failure(|failure| panic!("handler saw {}", failure.message()));
    sched.execute_once(explode("boom"), &mut log);
    sched.execute_once(after(Wait::NextFrame, "bystander"), &mut log);
    assert!(panic_message(|| sched.tick(DT, &mut log)).contains("handler saw boom"));
    assert_eq!(names(&log), ["bystander"]);
}

#[test]
fn a_panic_in_a_destructor_does_not_cut_stop_all_short() {
    let (sched, mut log) = setup();
    let failures = collect_failures(&sched);
    sched.execute_once(hold(OnDrop(|| panic!("bad drop"))).finally(note("cleanup")), &mut log);
    sched.execute_once(hold(()), &mut log);
    sched.stop_all();
    sched.run_cleanups(&mut log);
    assert_eq!((failures.borrow().len(), sched.len(), names(&log)), (1, 0, vec!["cleanup"]));
}

#[test]
fn ticking_from_inside_a_tick_is_a_clear_panic() {
    let (sched, mut log) = setup();
    sched.execute_once(meddle(Wait::NextFrame, |sched, log| sched.tick(DT, log)), &mut log);
    sched.execute_once(every(Wait::NextFrame, "bystander"), &mut log);
    assert!(panic_message(|| sched.tick(DT, &mut log)).contains("cannot tick from inside"));
    sched.tick(DT, &mut log);
    assert_eq!(log, [("bystander", 1), ("bystander", 2)]);
}

#[co::coroutine]
fn breed(#[world] count: &mut u32, #[scheduler] sched: &Scheduler<u32>, children: u32) {
    *count += 1;
    for _ in 0..children {
        sched.execute_once(breed(children), count);
    }
}

#[test]
fn a_runaway_chain_fails_at_the_stated_depth_even_if_it_forks() {
    for children in [1, 3] {
        let (sched, mut count) = (Scheduler::new(), 0);
        let failures = collect_failures(&sched);
        sched.execute_once(breed(children), &mut count);
        assert_eq!((count, failures.borrow()[0].name()), (64, "breed"));
        assert!(failures.borrow()[0].message().contains("64 deep"));
        sched.execute_once(breed(0), &mut count);
        assert_eq!((count, sched.len()), (65, 0));
    }
}

#[test]
fn restarting_oneself_before_the_first_wait_is_a_runaway() {
    #[co::coroutine]
    fn again(#[scheduler] sched: &Scheduler<()>) {
        sched.restart(sched.current().unwrap(), &mut ()).unwrap();
        yield_!();
    }

    let sched = Scheduler::new();
    assert!(panic_message(|| _ = sched.register(again(), true, &mut ())).contains("64 deep"));
}

#[test]
fn cleanups_that_breed_cleanups_are_a_runaway() {
    #[co::coroutine]
    fn hydra(#[scheduler] sched: &Scheduler<()>) {
        sched.stop(sched.execute_once(hold(()).finally(hydra().erased()), &mut ()));
    }

    let sched = Scheduler::new();
    assert!(panic_message(|| _ = sched.execute_once(hydra(), &mut ())).contains("64 deep"));
    assert!(sched.is_empty());
}

#[test]
fn a_handler_that_keeps_restarting_a_failure_is_cut_off() {
    let sched = Rc::new(Scheduler::new());
    let weak = Rc::downgrade(&sched);
    sched.on_failure(move |failure| weak.upgrade().unwrap().restart(failure.id(), &mut ()).unwrap());
    assert!(panic_message(|| _ = sched.register(Wait::Secs(f32::NAN), true, &mut ())).contains("NaN"));
}
