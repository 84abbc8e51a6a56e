//! Saves of a coroutine that is driven by hand, and of a task.

use coroutine_runtime::save::{ErrorKind, Registry, Save};
use coroutine_runtime::{self as co, Step, Task, Time, Wait};
use static_assertions::assert_impl_all;

use crate::{DT, Format, Log};

assert_impl_all!(Save: Clone, Send, Sync);
assert_impl_all!(Registry<std::rc::Rc<()>>: Send, Sync);

#[co::coroutine(save)]
fn fib(n: u32) -> u32 {
    yield_!();
    if n < 2 { n } else { yield_!(fib(n - 1).boxed()) + yield_!(fib(n - 2).boxed()) }
}

#[co::coroutine(save)]
fn beat(#[world] log: &mut Log, #[time] time: Time) {
    for _ in 0..4 {
        yield_!(Wait::Interval(0.6));
        log.push(time.frame().to_string());
    }
}

#[test]
fn recursion_survives_a_save_before_every_resume() {
    for format in Format::BOTH {
        let mut running = format.round_trip(&fib(7)).start();
        let result = loop {
            running = format.round_trip(&running);
            if let Step::Done(result) = running.resume(&mut (), &Time::new()) {
                break result;
            }
        };
        assert_eq!(result, 13);
    }
}

#[test]
fn a_large_local_a_guard_and_a_held_call_are_saved() {
    #[co::coroutine(save)]
    fn hoard(mut total: u32) -> u32 {
        let _title = String::from("kept, though never read");
        let mut table = [[1u32; 32]; 32];
        let later = fib(5);
        yield_!();
        table[3][4] = 10;
        let corner = &table;
        yield_!();
        total += corner[3][4] + table[0][0];
        total + yield_!(later)
    }
    let mut running = hoard(100).start();
    while let Step::Yield(_) = running.resume(&mut (), &Time::new()) {
        assert!(serde_json::to_string(&running).unwrap().contains("never read"));
        let mut copy = Format::Json.round_trip(&running);
        let result =
            std::iter::repeat_with(|| copy.resume(&mut (), &Time::new())).find(|step| matches!(step, Step::Done(_)));
        assert_eq!(result, Some(Step::Done(116)));
    }
}

#[test]
fn a_guard_is_saved_only_on_the_path_that_still_holds_it() {
    #[co::coroutine(save)]
    fn courier(#[world] log: &mut Log, deliver: bool) {
        let _parcel = String::from("parcel");
        if deliver {
            log.push(_parcel);
        }
        yield_!();
    }
    for deliver in [false, true] {
        let mut running = courier(deliver).start();
        let _ = running.resume(&mut Log::new(), &Time::new());
        let mut running = Format::Postcard.round_trip(&running);
        assert_eq!(serde_json::to_string(&running).unwrap().contains(r#""_parcel":"parcel""#), !deliver);
        assert_eq!(running.resume(&mut Log::new(), &Time::new()), Step::Done(()));
    }
}

#[test]
fn methods_of_a_generic_world_save() {
    struct Stack<T, const N: usize>(Vec<T>);

    #[co::coroutines(save)]
    impl<T: Clone + 'static, const N: usize> Stack<T, N> {
        #[coroutine]
        fn fill<U>(#[world] &mut self, item: U)
        where
            U: Into<T> + Clone + serde::Serialize + serde::de::DeserializeOwned + 'static,
            Self: Sized,
        {
            while self.0.len() < N {
                self.0.push(item.clone().into());
                yield_!();
            }
        }
    }
    let (mut running, mut stack) = (Stack::<u64, 2>::fill(7u8).start(), Stack(Vec::new()));
    while let Step::Yield(_) = running.resume(&mut stack, &Time::new()) {
        running = Format::Json.round_trip(&running);
    }
    assert_eq!(stack.0, [7, 7]);
}

#[test]
fn an_ended_coroutine_has_no_save() {
    let mut running = fib(0).start();
    while let Step::Yield(_) = running.resume(&mut (), &Time::new()) {}
    let error = running.save().unwrap_err();
    assert_eq!(error.to_string(), "the state cannot be saved for `save::standalone::fib`: it has ended");
}

#[test]
fn a_failed_load_changes_nothing() {
    let mut running = fib(1).start();
    assert_eq!(running.load(&beat().start().save().unwrap()).unwrap_err().kind(), ErrorKind::Outdated);
    assert_eq!(running.resume(&mut (), &Time::new()), Step::Yield(Wait::NextFrame));
    assert_eq!(running.resume(&mut (), &Time::new()), Step::Done(1));
}

#[test]
fn a_task_keeps_its_clock_and_its_rhythm() {
    for format in Format::BOTH {
        let (mut task, mut log) = (Task::new(beat()), Log::new());
        for _ in 0..15 {
            task = format.round_trip(&task);
            task.tick(DT, &mut log);
        }
        assert_eq!(log, ["4", "6", "9", "11"]);
        assert!(format.round_trip(&task).is_done());
    }
}
