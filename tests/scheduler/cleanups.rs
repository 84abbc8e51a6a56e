//! No cleanup is lost, however long the chain and however many panic, and a real runaway still fails.

use coroutine_runtime::{self as co, CoroutineId, Scheduler, Wait};

use crate::*;

#[co::coroutine]
fn live() {
    yield_!(Wait::Secs(60.0));
}

#[co::coroutine]
fn count(#[world] total: &mut u32) {
    *total += 1;
}

/// Unlike `panic!`, this prints nothing.
fn panic_quietly() {
    std::panic::resume_unwind(Box::new(()));
}

/// What the cleanup of one segment of a snake does, given the next segment.
type Death = fn(&Scheduler<u32>, &mut u32, Option<CoroutineId>);

#[co::coroutine]
fn die(#[world] total: &mut u32, #[scheduler] sched: &Scheduler<u32>, death: Death, next: Option<CoroutineId>) {
    death(sched, total, next);
}

#[test]
fn a_long_chain_of_stops_is_no_runaway() {
    let deaths: [Death; 4] = [
        |sched, total, next| _ = (sched.execute_once(count(), total), next.map(|next| sched.stop(next))),
        // The start runs the next segment's cleanup first, so this nests.
        |sched, total, next| _ = (next.map(|next| sched.stop(next)), sched.execute_once(count(), total)),
        |sched, total, next| {
            _ = (next.map(|next| sched.stop(next)), sched.unregister(sched.register(count(), true, total)))
        },
        |sched, total, next| {
            sched.stop(sched.execute_once(live().finally(count()), total));
            next.map(|next| sched.stop(next));
        },
    ];
    for death in deaths {
        for segments in [100, 10_000] {
            let (sched, mut effects) = (Scheduler::new(), 0);
            let add = |next, _| Some(sched.execute_once(live().finally(die(death, next)), &mut 0));
            sched.stop((0..segments).fold(None, add).unwrap());
            sched.run_cleanups(&mut effects);
            assert_eq!((effects, sched.len()), (segments, 0));
        }
    }
}

#[test]
fn a_long_chain_of_restarts_is_no_runaway() {
    let (sched, mut effects) = (Scheduler::new(), 0);
    let death: Death = |sched, total, next| {
        next.map(|next| sched.restart(next, total));
        sched.execute_once(count(), total);
    };
    let add = |next, _| Some(sched.register(live().finally(die(death, next)), true, &mut 0));
    sched.stop((0..300).fold(None, add).unwrap());
    sched.run_cleanups(&mut effects);
    assert_eq!(effects, 300);
}

#[test]
fn cleanups_that_fork_are_a_runaway() {
    fn fork(sched: &Scheduler<u32>, total: &mut u32, _: Option<CoroutineId>) {
        *total += 1;
        let heads = [(); 2].map(|()| sched.execute_once(live().finally(die(fork, None)), total));
        heads.into_iter().for_each(|head| _ = sched.stop(head));
    }

    let (sched, mut total) = (Scheduler::new(), 0);
    let failures = collect_failures(&sched);
    sched.execute_once(die(fork, None), &mut total);
    assert!(failures.borrow()[0].message().contains("64 deep") && sched.is_empty() && total < 1 << 20);
}

#[test]
fn a_cleanup_that_keeps_restarting_its_own_coroutine_is_a_runaway() {
    #[co::coroutine]
    fn again(#[world] id: &mut Option<CoroutineId>, #[scheduler] sched: &Scheduler<Option<CoroutineId>>) {
        sched.start(id.unwrap(), id).unwrap();
        sched.restart(id.unwrap(), id).unwrap();
    }

    let sched = Scheduler::new();
    let failures = collect_failures(&sched);
    let id = sched.register(live().finally(again()), true, &mut None);
    sched.stop(id);
    sched.run_cleanups(&mut Some(id));
    assert!(failures.borrow()[0].message().contains("64 deep"));
}

#[co::coroutine]
fn count_and_panic(#[world] total: &mut u32) {
    *total += 1;
    panic_quietly();
}

#[test]
fn every_cleanup_runs_however_many_panic() {
    let (sched, mut ran) = (Scheduler::new(), 0);
    let failures = collect_failures(&sched);
    let crowd = co::all(Vec::from_iter((0..2000).map(|_| live().finally(count_and_panic()))));
    sched.stop(sched.execute_once(crowd.finally(count()), &mut ran));
    sched.run_cleanups(&mut ran);
    assert_eq!((ran, failures.borrow().len()), (2001, 2000));
}

#[test]
fn every_cleanup_runs_however_many_destructors_panic() {
    let (sched, mut ran) = (Scheduler::new(), 0);
    let failures = collect_failures(&sched);
    let crowd = co::all(Vec::from_iter((0..3000).map(|_| hold(OnDrop(panic_quietly)).finally(count()))));
    sched.stop(sched.execute_once(crowd.finally(count()), &mut ran));
    sched.run_cleanups(&mut ran);
    assert_eq!((ran, failures.borrow().len()), (3001, 3000));
}

#[test]
fn a_part_of_the_world_that_is_gone_fails_once_and_spares_the_other_cleanups() {
    #[co::coroutine]
    fn add(#[world] parts: &mut Vec<u32>) {
        parts.push(7);
    }

    let (sched, mut parts) = (Scheduler::new(), vec![0]);
    let failures = collect_failures(&sched);
    let mapped = live().finally(count()).map_world(|parts: &mut Vec<u32>| &mut parts[0]);
    sched.stop(sched.execute_once(mapped.finally(add()), &mut parts));
    parts.clear();
    sched.run_cleanups(&mut parts);
    assert_eq!((parts, failures.borrow().len()), (vec![7], 1));
}

#[test]
fn a_run_that_is_stopped_while_it_is_inspected_is_cleaned_up_later() {
    struct StopsAll(co::Handle<u32>);

    impl std::fmt::Debug for StopsAll {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            self.0.stop_all();
            Ok(())
        }
    }

    #[co::coroutine(debug)]
    fn keep(_value: StopsAll) {
        yield_!();
    }

    let (sched, mut ran) = (Scheduler::new(), 0);
    let failures = collect_failures(&sched);
    sched.execute_once(keep(StopsAll(sched.handle())).finally(count()), &mut ran);
    sched.inspect();
    sched.run_cleanups(&mut ran);
    assert_eq!((ran, failures.borrow().len()), (1, 1));
}
