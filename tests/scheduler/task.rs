use coroutine_runtime::{self as co, Task, Wait};

use crate::*;

#[co::coroutine(clone)]
fn tour(#[world] _: &mut Log) -> Option<()> {
    let waits = [Wait::Secs(0.1), Wait::FixedUpdate, Wait::EndOfFrame, Wait::Frames(3), Wait::RealSecs(0.1)];
    for index in 0..waits.len() {
        yield_!(after(waits[index], "plain"));
        yield_!(after(Wait::Interval(0.07), "first beat"));
        yield_!(after(Wait::Interval(0.07), "second beat"));
        yield_!(co::all((after(waits[index], "left"), after(Wait::Secs(0.05), "right"))));
    }
    Some(())
}

#[test]
fn a_task_keeps_the_same_time_as_a_scheduler() {
    let (sched, mut expected) = setup();
    sched.set_time_scale(0.5).unwrap();
    sched.spawn(tour());
    run(&sched, 300, &mut expected);

    let (mut task, mut log) = (Task::new(tour()), Log::new());
    task.set_time_scale(0.5).unwrap();
    let results: Vec<_> = (0..300).filter_map(|_| task.tick(DT, &mut log)).collect();
    assert_eq!((log.len(), results, task.is_done()), (25, vec![Some(())], true));
    assert_eq!(log, expected);
}

#[test]
fn start_runs_it_to_its_first_yield_and_a_clone_goes_on_from_there() {
    let (mut task, mut log) = (Task::new(after(Wait::Frames(2), "done")), Log::new());
    assert_eq!((task.start(&mut log), task.tick(DT, &mut log), task.start(&mut log)), (None, None, None));
    assert_eq!((task.clone().tick(DT, &mut log), task.tick(DT, &mut log)), (Some(()), Some(())));
    assert_eq!(frames(&log), [2, 2]);
}

#[test]
fn a_failure_panics_and_leaves_the_cleanups_to_stop() {
    let (mut task, mut log) = (Task::new(after(Wait::Secs(f32::NAN), "never").finally(note("cleanup"))), Log::new());
    assert!(panic_message(|| _ = task.tick(DT, &mut log)).contains("NaN"));
    assert!(task.is_done() && task.tick(DT, &mut log).is_none() && log.is_empty());
    task.stop(&mut log);
    task.stop(&mut log);
    assert_eq!(names(&log), ["cleanup"]);
}

#[test]
fn what_needs_a_scheduler_says_so() {
    let mut listener = Task::new(co::next_event::<u8>());
    assert!(panic_message(|| _ = listener.tick(DT, &mut ())).contains("needs a scheduler"));
    let mut meddler = Task::new(meddle(Wait::NextFrame, |_, _| {}));
    let message = panic_message(|| (0..2).for_each(|_| _ = meddler.tick(DT, &mut Log::new())));
    assert!(message.contains("`#[scheduler]`"), "{message}");
}

#[test]
fn its_frame_can_be_taken_apart() {
    let waits = [Wait::FixedUpdate, Wait::Interval(0.01), Wait::RealSecs(1.0), Wait::EndOfFrame];
    let [fixed, interval, real, end] = waits;
    let branches = (after(fixed, "fixed"), every(interval, "update"), after(real, "real"), after(end, "end"));
    let (mut task, mut log) = (Task::new(co::all(branches)), Log::new());
    task.start(&mut log);
    assert_eq!((task.begin_frame(0.05), task.time_scale()), (2, 1.0));
    task.end_of_frame(&mut log);
    (0..2).for_each(|_| _ = task.update(&mut log));
    task.fixed_update(&mut log);
    task.tick_apart(0.0, 1.0, &mut log);
    assert_eq!(log, [("end", 1), ("update", 1), ("fixed", 1), ("update", 2), ("real", 2)]);
}
