//! Waits on an engine's events.

use coroutine_runtime::Winner;
use coroutine_runtime::engine::{Topic, next_on};

use super::*;

/// Door 0 is always open.
#[derive(Clone)]
struct Knock(u64);

impl Topic for Knock {
    type World = Log;
    type Event = &'static str;

    fn key(&self) -> u64 {
        self.0
    }

    fn at_once(&self, _: &Log) -> Option<&'static str> {
        (self.0 == 0).then_some("open")
    }

    fn map_references(&mut self, map: &dyn Fn(u64) -> u64) {
        self.0 = map(self.0);
    }
}

#[co::coroutine(clone)]
fn answer(#[world] _: &mut Log, door: u64) {
    let who = yield_!(next_on(Knock(door)));
    yield_!(note(who));
}

#[test]
fn only_the_waits_on_that_topic_are_woken() {
    let ((sched, mut log), resumes) = (setup(), Rc::new(RefCell::new(0)));
    // Some of these keys share a list of listeners.
    (0..10_000).for_each(|door| _ = sched.execute_once(answer(door), &mut log));
    let counter = resumes.clone();
    sched.around_resume(move |_, log, resume| {
        *counter.borrow_mut() += 1;
        resume(log);
        0
    });
    sched.publish(&Knock(9), &"late");
    sched.publish(&Knock(7), &"early");
    sched.publish(&Knock(7), &"unheard");
    run(&sched, 3, &mut log);
    assert_eq!((names(&log), *resumes.borrow()), (vec!["open", "early", "late"], 2));
}

#[test]
fn a_loop_around_a_race_of_two_topics_misses_nothing() {
    #[co::coroutine]
    fn porter(#[world] _: &mut Log) {
        loop {
            let (Winner::First(who) | Winner::Second(who)) = yield_!(co::race((next_on(Knock(1)), next_on(Knock(2)))));
            yield_!(note(who));
        }
    }

    let (sched, mut log) = setup();
    sched.execute_once(porter(), &mut log);
    for (door, who) in [(2, "a"), (1, "b"), (3, "nobody"), (2, "c"), (1, "d")] {
        sched.publish(&Knock(door), &who);
    }
    run(&sched, 2, &mut log);
    assert_eq!(log, [("b", 1), ("d", 1), ("a", 1), ("c", 1)]);
}

#[test]
fn a_pending_event_outlasts_a_restore_and_a_shrink_and_reaches_a_fast_forward() {
    let (sched, mut log) = setup();
    let [first, second] = [1, 2].map(|door| sched.execute_once(answer(door), &mut log));
    sched.publish(&Knock(2), &"guest");
    let snapshot = sched.snapshot().unwrap();
    run(&sched, 1, &mut log);
    sched.restore(&snapshot).unwrap();
    sched.shrink_to_fit();
    run(&sched, 1, &mut log);
    sched.restore(&snapshot).unwrap();
    assert_eq!(sched.fast_forward(first, 1.0, &mut log), Ok(co::FastForward::Blocked));
    sched.fast_forward(second, 1.0, &mut log).unwrap();
    assert_eq!(names(&log), ["guest"; 3]);
}

#[test]
fn a_world_is_connected_as_a_wait_begins_and_once_a_type_on_request() {
    #[derive(Clone)]
    struct Bell;

    impl Topic for Bell {
        type World = Log;
        type Event = ();

        fn key(&self) -> u64 {
            0
        }

        fn connect(log: &mut Log) {
            log.push(("connected", 0));
        }
    }

    let ((sched, mut log), mut fresh) = (setup(), Log::new());
    sched.execute_once(next_on(Bell), &mut log);
    sched.execute_once(co::race((next_on(Bell), Wait::NextFrame)), &mut log);
    sched.connect_topics(&mut fresh);
    run(&sched, 1, &mut log);
    assert_eq!((log.len(), fresh.len()), (2, 1));
}

#[test]
fn a_mapped_restore_moves_the_waits_and_their_pending_events() {
    let (sched, mut log) = setup();
    sched.execute_once(co::all(Vec::from_iter((1..=40).map(answer))), &mut log);
    sched.publish(&Knock(1), &"pending");
    sched.restore_mapped(&sched.snapshot().unwrap(), |door| door + 1).unwrap();
    sched.__check_invariants();
    sched.publish(&Knock(1), &"at the old door");
    sched.publish(&Knock(41), &"at the new door");
    run(&sched, 1, &mut log);
    sched.publish(&Knock(20), &"later");
    run(&sched, 1, &mut log);
    assert_eq!(names(&log), ["pending", "at the new door", "later"]);
}
