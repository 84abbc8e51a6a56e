//! Skipping through one coroutine's time.

use std::time::Duration;

use coroutine_runtime::FastForward::{Blocked, Ended, OutOfTime};
use coroutine_runtime::{CoroutineId, CoroutineMgr, Error, Outcome, Status};

use crate::*;

#[derive(Clone, Debug, Default, PartialEq)]
struct Set {
    x: f32,
    steps: u32,
    lines: Vec<(&'static str, u64)>,
}

#[co::coroutine]
fn say(#[world] set: &mut Set, #[time] time: Time, line: &'static str) {
    set.lines.push((line, time.frame()));
}

#[co::coroutine]
fn drift(#[world] set: &mut Set, #[time] time: Time, wait: Wait) {
    loop {
        yield_!(wait);
        (set.x, set.steps) = (set.x + time.dt(), set.steps + 1);
    }
}

#[co::coroutine]
fn cutscene(#[world] _: &mut Set) {
    yield_!(Wait::Secs(0.73).finally(say("waited")));
    let _ = yield_!(co::timeout(0.5, co::all((drift(Wait::NextFrame), drift(Wait::FixedUpdate)))));
    yield_!(co::race((drift(Wait::Interval(0.11)), Wait::RealSecs(1.0), co::wait_until(|set: &Set| set.x > 99.0))));
    yield_!(co::tween(0.3, |set: &mut Set, t| set.x += t));
    yield_!(Wait::Frames(7));
    yield_!(Wait::EndOfFrame.finally(say("the end")));
}

#[test]
fn it_leaves_the_world_as_playing_would_at_any_frame_rate() {
    for dt in [1.0 / 144.0, DT, 0.1] {
        let [played, skipped] = [false, true].map(|skip| {
            let (sched, mut set) = (Scheduler::new(), Set::default());
            let id = sched.execute_once(cutscene(), &mut set);
            sched.tick(dt, &mut set);
            if skip {
                assert_eq!(sched.fast_forward(id, f32::INFINITY, &mut set), Ok(Ended(Outcome::Finished)));
            }
            while !sched.is_empty() {
                sched.tick(dt, &mut set);
            }
            set
        });
        assert_eq!(played, skipped, "{dt}");
    }
}

#[test]
fn it_ages_nothing_else_and_the_rest_of_a_wait_is_kept() {
    let (sched, mut log) = setup();
    let [id, _] = ["skipped", "other"].map(|name| sched.execute_once(after(Wait::Secs(2.0), name), &mut log));
    assert_eq!(sched.fast_forward(id, 1.5, &mut log), Ok(OutOfTime));
    assert_eq!(sched.time(), Time::new());
    run(&sched, 30, &mut log);
    assert_eq!(log, [("skipped", 120)], "it counts the frames that it skipped");
    run(&sched, 90, &mut log);
    assert_eq!(log[1..], [("other", 120)]);
}

#[test]
fn the_clocks_that_it_reads_never_go_back() {
    #[co::coroutine]
    fn poll_the_clock(#[world] log: &mut Log, #[time] time: Time) {
        yield_!(Wait::Secs(1.0));
        let start = time.elapsed();
        while time.elapsed() - start < Duration::from_millis(990) {
            yield_!();
        }
        log.push(("done", 0));
    }

    let (sched, mut log) = setup();
    let id = sched.register(poll_the_clock(), true, &mut log);
    sched.fast_forward(id, 1.5, &mut log).unwrap();
    run(&sched, 29, &mut log);
    assert!(log.is_empty());
    run(&sched, 1, &mut log);
    assert_eq!(sched.status(id), Some(Status::Finished));
}

#[test]
fn it_counts_the_coroutine_s_own_time_whatever_the_scales() {
    let (sched, mut log) = setup();
    let group = sched.new_group();
    sched.set_time_scale(0.0).unwrap();
    sched.set_group_time_scale(group, 0.0).unwrap();
    let id = sched.spawn_in(group, every(Wait::Secs(0.25), "beat"));
    assert_eq!((sched.fast_forward(id, 1.1, &mut log), log.len()), (Ok(OutOfTime), 4));
}

#[test]
fn it_stops_where_only_the_rest_of_the_game_could_go_on() {
    #[co::coroutine]
    fn stall(#[world] log: &mut Log, other: CoroutineId) {
        yield_!(co::wait_while(|log: &Log| log.is_empty()));
        yield_!(co::next_event::<u8>());
        yield_!(co::race((co::receive::<u8>(), co::wait_unpin_future(std::future::pending::<u8>()))));
        yield_!(other);
        let _ = yield_!(co::timeout(f32::INFINITY, co::wait_until(|_: &Log| false)));
    }

    let (sched, mut log) = setup();
    let other = sched.spawn(Wait::Secs(99.0));
    let id = sched.execute_once(stall(other), &mut log);
    let line = |log: &mut Log| {
        assert_eq!(sched.fast_forward(id, f32::INFINITY, log), Ok(Blocked));
        sched.inspect().coroutines.pop().unwrap().stack.unwrap().site.unwrap().line
    };
    let first = line(&mut log);
    log.push(("", 0));
    assert_eq!(line(&mut log), first + 1);
    sched.emit(0_u8);
    assert_eq!(line(&mut log), first + 2);
    sched.send(id, 0_u8).unwrap();
    assert_eq!(line(&mut log), first + 3);
    sched.stop(other);
    assert_eq!(line(&mut log), first + 4);
}

#[test]
fn a_condition_that_another_branch_meets_does_not_block_it() {
    let (sched, mut log) = setup();
    let reached = |len| co::wait_until(move |log: &Log| log.len() >= len);
    let branches = (reached(2).finally(note("c")), reached(1).finally(note("b")), after(Wait::Secs(1.0), "a"));
    let id = sched.execute_once(co::all(branches), &mut log);
    assert_eq!(sched.fast_forward(id, 9.0, &mut log), Ok(Ended(Outcome::Finished)));
    assert_eq!(log, [("a", 60), ("b", 61), ("c", 62)]);
}

#[test]
fn conditions_that_it_meets_by_itself_do_not_block_it() {
    #[co::coroutine]
    fn speak(#[world] lines: &mut u32, me: u32) {
        for _ in 0..10 {
            yield_!(co::wait_until(|lines: &u32| lines % 2 == me));
            *lines += 1;
        }
    }

    #[co::coroutine]
    fn talk(#[world] _: &mut u32, #[time] time: Time) {
        yield_!(co::all((speak(0), speak(1))));
        yield_!(co::wait_until(|_: &u32| time.elapsed().as_secs() >= 30));
    }

    let (sched, mut lines) = (Scheduler::new(), 0);
    let id = sched.execute_once(talk(), &mut lines);
    assert_eq!((sched.fast_forward(id, f32::INFINITY, &mut lines), lines), (Ok(Ended(Outcome::Finished)), 20));
}

#[test]
fn it_hears_each_event_once_and_leaves_it_for_the_others() {
    #[co::coroutine]
    fn listen(#[world] log: &mut Log, name: &'static str) {
        while let Ok(cue) = yield_!(co::timeout(2.0, co::next_event::<u64>())) {
            log.push((name, cue));
        }
    }

    #[co::coroutine]
    fn cue(#[scheduler] sched: &Scheduler<Log>) {
        yield_!(Wait::Secs(1.0));
        sched.emit(2_u64);
    }

    let (sched, mut log) = setup();
    let id = sched.execute_once(co::all((listen("skipped"), cue())), &mut log);
    sched.execute_once(listen("other"), &mut log);
    sched.emit(1_u64);
    assert_eq!(sched.fast_forward(id, 1.5, &mut log), Ok(OutOfTime));
    run(&sched, 1, &mut log);
    assert_eq!(log, [("skipped", 1), ("skipped", 2), ("other", 1), ("other", 2)]);
}

#[test]
fn short_calls_in_a_row_play_every_fixed_pass() {
    for calls in [1, 60, 100, 144] {
        let (sched, mut set) = (Scheduler::new(), Set::default());
        let id = sched.execute_once(drift(Wait::FixedUpdate), &mut set);
        (0..calls).for_each(|_| _ = sched.fast_forward(id, 1.0 / f64::from(calls), &mut set).unwrap());
        assert_eq!(set.steps, 50, "{calls}");
    }
}

#[test]
fn a_cleanup_after_a_stop_sees_the_clocks_of_its_run() {
    #[co::coroutine]
    fn stamp(#[world] seen: &mut Duration, #[time] time: Time) {
        *seen = time.elapsed();
    }

    let (sched, mut seen) = (Scheduler::new(), Duration::ZERO);
    let group = sched.new_group();
    sched.set_group_time_scale(group, 2.0).unwrap();
    let id = sched.execute_once_in(group, Wait::Secs(9.0).finally(stamp()), &mut seen);
    sched.tick(1.0, &mut seen);
    sched.fast_forward(id, 3.0, &mut seen).unwrap();
    sched.remove_group(group);
    sched.run_cleanups(&mut seen);
    assert_eq!(seen, Duration::from_secs(5));
}

#[test]
fn a_long_list_of_branches_plays_as_it_would() {
    let [played, skipped] = [0.0, 2.0].map(|secs| {
        let (sched, mut log) = setup();
        let naps = (0..100_u8).map(|nth| after(Wait::Secs(f32::from(nth % 37) / 9.0), "woke"));
        let id = sched.execute_once(co::all(naps.collect::<Vec<_>>()), &mut log);
        sched.fast_forward(id, secs, &mut log).unwrap();
        run(&sched, 300, &mut log);
        log
    });
    assert_eq!((played.len(), played), (100, skipped));
}

#[test]
fn a_pause_blocks_it_even_one_made_on_the_way() {
    let (sched, mut log) = setup();
    let pause = |sched: &Scheduler<Log>, _: &mut Log| _ = sched.pause(sched.current().unwrap());
    let id = sched.execute_once(meddle(Wait::Secs(1.0), pause), &mut log);
    for _ in 0..2 {
        assert_eq!((sched.fast_forward(id, 9.0, &mut log), names(&log)), (Ok(Blocked), vec!["before"]));
    }
    sched.continue_(id);
    assert_eq!(sched.fast_forward(id, 9.0, &mut log), Ok(Ended(Outcome::Finished)));
}

#[test]
fn a_long_sleep_is_free_and_an_endless_script_is_given_up_on() {
    let id = CoroutineMgr::spawn(Duration::from_secs(100 * 365 * 86_400));
    assert_eq!(CoroutineMgr::fast_forward(id, f64::INFINITY), Ok(Ended(Outcome::Finished)));

    let (sched, mut set) = (Scheduler::new(), Set::default());
    let id = sched.execute_once(drift(Wait::NextFrame), &mut set);
    assert_eq!((sched.fast_forward(id, f64::INFINITY, &mut set), set.steps), (Ok(OutOfTime), 1_000_000));
}

#[test]
fn a_failure_on_the_way_is_reported_as_any_other() {
    let (sched, mut log) = setup();
    let failures = collect_failures(&sched);
    let id = sched.spawn(meddle(Wait::Secs(1.0), |_, _| panic!("boom")).finally(note("cleaned")));
    assert_eq!(sched.fast_forward(id, 9.0, &mut log), Ok(Ended(Outcome::Failed)));
    assert_eq!((names(&log), failures.borrow()[0].message()), (vec!["cleaned"], "boom"));
}

#[test]
fn bad_calls_change_nothing() {
    let (sched, mut log) = setup();
    let skip_self = |sched: &Scheduler<Log>, log: &mut Log| {
        let id = sched.current().unwrap();
        assert_eq!(sched.fast_forward(id, 1.0, log), Err(Error::Executing(id)));
    };
    let id = sched.register(meddle(Wait::NextFrame, skip_self), false, &mut log);
    assert_eq!(sched.fast_forward(id, 1.0, &mut log), Err(Error::NotRunning(id)));
    sched.start(id, &mut log).unwrap();
    assert_eq!(sched.fast_forward(id, f32::NAN, &mut log), Err(Error::NanSeconds));
    assert_eq!((sched.fast_forward(id, -1.0, &mut log), log.len()), (Ok(OutOfTime), 0));
    run(&sched, 2, &mut log);
    assert_eq!(log, [("before", 1), ("after", 2)]);
    sched.unregister(id);
    assert_eq!(sched.fast_forward(id, 1.0, &mut log), Err(Error::UnknownId(id)));
}

#[test]
fn a_chain_of_them_cannot_overflow_the_stack() {
    #[co::coroutine]
    fn skip(#[world] errors: &mut Vec<Error>, #[scheduler] sched: &Scheduler<Vec<Error>>, next: CoroutineId) {
        let result = sched.fast_forward(next, 1.0, errors);
        errors.extend(result.err());
    }

    let (sched, mut errors) = (Scheduler::new(), Vec::new());
    let last = (0..10_000).fold(CoroutineId::NONE, |next, _| sched.spawn(skip(next)));
    sched.fast_forward(last, 1.0, &mut errors).unwrap();
    assert_eq!((errors, sched.len()), (vec![Error::TooDeep], 10_000 - 64));
}
