use coroutine_runtime::{self as co, CoroutineId, Scheduler, Snapshot, Task, Wait};

use crate::common::{allocations, live_bytes};
use crate::*;

#[co::coroutine(clone)]
fn count(#[world] total: &mut u64, wait: Wait, times: u64) {
    for _ in 0..times {
        yield_!(wait);
        *total += 1;
    }
}

#[co::coroutine(clone)]
fn watch(#[world] total: &mut u64, id: CoroutineId) {
    let _ = yield_!(co::race((id, Wait::Secs(9.0), Wait::RealSecs(9.0))));
    *total += yield_!(co::next_event::<u64>());
}

const WAITS: [Wait; 7] = [
    Wait::NextFrame,
    Wait::Frames(2),
    Wait::Secs(0.03),
    Wait::RealSecs(0.03),
    Wait::Interval(0.03),
    Wait::FixedUpdate,
    Wait::EndOfFrame,
];

#[test]
fn once_warm_nothing_allocates() {
    let (sched, mut total) = (Scheduler::new(), 0);
    let mut everything = || {
        let total = &mut total;
        for wait in WAITS {
            let guard = sched.guard(sched.new_group());
            let id = sched.register_in(guard.group(), count(wait, 9).finally(count(wait, 0)), true, total);
            sched.execute_once(watch(id), total);
            sched.spawn(count(wait, 1));
            sched.pause(id);
            sched.pause_group(guard.group());
            run(&sched, 2, total);
            sched.continue_(id);
            sched.continue_group(guard.group());
            sched.restart(id, total).unwrap();
            run(&sched, 3, total);
            sched.emit(100u64);
            run(&sched, 3, total);
            sched.stop_all();
        }
    };
    everything();
    assert_eq!(allocations(|| (0..200).for_each(|_| everything())), 0);
    assert!(total > 201 * 700);
}

#[test]
fn once_warm_nor_do_scales_holds_mail_and_fast_forwards() {
    #[co::coroutine(clone)]
    fn add_up(#[world] total: &mut u64) {
        loop {
            *total += yield_!(co::receive::<u64>());
        }
    }

    let (sched, mut total, mut snapshot) = (Scheduler::new(), 0, Snapshot::default());
    let mut everything = || {
        let total = &mut total;
        for wait in WAITS {
            let outer = sched.guard(sched.new_group());
            let inner = sched.new_group_in(outer.group());
            let id = sched.execute_once_in(inner, count(wait, 99), total);
            let reader = sched.spawn_in(inner, add_up());
            sched.set_group_time_scale(outer.group(), 0.5).unwrap();
            sched.hold_group(outer.group());
            sched.send(outer.group(), 100u64).unwrap();
            run(&sched, 2, total);
            sched.release_group(outer.group());
            sched.fast_forward(id, 0.1, total).unwrap();
            sched.snapshot_into(&mut snapshot).unwrap();
            sched.restore(&snapshot).unwrap();
            run(&sched, 3, total);
            sched.send(reader, 100u64).unwrap();
            run(&sched, 1, total);
        }
    };
    everything();
    assert_eq!(allocations(|| (0..200).for_each(|_| everything())), 0);
    assert!(total > 201 * 1400);
}

#[test]
fn after_reserve_even_the_first_starts_allocate_nothing() {
    let (sched, mut total) = (Scheduler::new(), 0);
    sched.reserve(&count(Wait::NextFrame, 0), 7000);
    let made = allocations(|| {
        WAITS.iter().cycle().take(7000).for_each(|&wait| _ = sched.execute_once(count(wait, 2), &mut total));
        run(&sched, 9, &mut total);
    });
    assert_eq!((made, total), (0, 14_000));
}

#[test]
fn memory_is_flat_over_a_million_starts() {
    let (sched, mut total) = (Scheduler::new(), 0);
    let restarted = sched.register(count(Wait::Secs(1e4), 1), true, &mut total);
    let mut thousand_starts = || {
        for _ in 0..250 {
            sched.execute_once(count(Wait::NextFrame, 1), &mut total);
            sched.execute_once(count(Wait::NextFrame, 0), &mut total);
            sched.stop(sched.execute_once(count(Wait::Secs(1e4), 1), &mut total));
            sched.restart(restarted, &mut total).unwrap();
        }
        sched.tick(DT, &mut total);
    };
    thousand_starts();
    let warm = live_bytes();
    (0..1000).for_each(|_| thousand_starts());
    assert_eq!((live_bytes(), sched.len()), (warm, 1));
}

#[test]
fn bookkeeping_is_at_most_96_bytes_a_coroutine() {
    for (crowd, wait) in [(70_000, Wait::NextFrame), (100_000, Wait::Secs(0.03)), (140_000, Wait::Secs(1e4))] {
        let (sched, mut total, before) = (Scheduler::new(), 0, live_bytes());
        (0..crowd).for_each(|_| _ = sched.execute_once(count(wait, 9), &mut total));
        run(&sched, 3, &mut total);
        let bytes = (live_bytes() - before) as f64 / f64::from(crowd) - size_of_val(&count(wait, 9).start()) as f64;
        println!("{crowd} on {wait:?}: {bytes:.1} bytes each");
        assert!(bytes <= 96.0, "{crowd} on {wait:?} take {bytes} bytes each");
    }
}

#[test]
fn bookkeeping_is_at_most_96_bytes_even_if_all_pass_through_every_list() {
    #[co::coroutine]
    fn tour(mut rng: fastrand::Rng) {
        yield_!(Wait::Secs(0.02 + rng.f32() * 0.01));
        for nth in 0..WAITS.len() {
            yield_!(WAITS[nth]);
        }
    }

    let (sched, before) = (Scheduler::new(), live_bytes());
    let script = |seed| tour(fastrand::Rng::with_seed(seed));
    (0..70_000).for_each(|seed| _ = sched.execute_once(script(seed), &mut ()));
    run(&sched, 20, &mut ());
    let bytes = (live_bytes() - before) as f64 / 70_000.0 - size_of_val(&script(0).start()) as f64;
    println!("70000 on every wait in turn: {bytes:.1} bytes each");
    assert!(sched.is_empty() && bytes <= 96.0, "they take {bytes} bytes each");
}

#[test]
fn memory_is_flat_while_nothing_ticks() {
    let sched = Scheduler::new();
    let id = sched.register(count(Wait::NextFrame, 1), true, &mut 0);
    let churn = || {
        for _ in 0..10_000 {
            sched.restart(id, &mut 0).unwrap();
            _ = (sched.pause(id), sched.continue_(id));
        }
    };
    churn();
    assert_eq!(allocations(churn), 0);
}

#[test]
fn a_script_may_reserve_too() {
    let (sched, mut log) = setup();
    sched.execute_once(meddle(Wait::NextFrame, |sched, _| sched.reserve(&Wait::NextFrame, 5000)), &mut log);
    run(&sched, 3, &mut log);
    let made = allocations(|| {
        WAITS.iter().cycle().take(5000).for_each(|&wait| _ = sched.execute_once(wait, &mut log));
        run(&sched, 5, &mut log);
    });
    assert_eq!((made, sched.len()), (0, 0));
}

#[test]
fn once_warm_snapshots_and_restores_allocate_nothing() {
    let (sched, mut total, mut snapshot) = (Scheduler::new(), 0, Snapshot::default());
    for wait in WAITS.into_iter().cycle().take(700) {
        let id = sched.register_in(sched.new_group(), count(wait, 2), true, &mut total);
        sched.execute_once(watch(id), &mut total);
    }
    sched.emit(1u64);
    let mut rewind = || {
        sched.snapshot_into(&mut snapshot).unwrap();
        run(&sched, 9, &mut total);
        sched.restore(&snapshot).unwrap();
    };
    (0..2).for_each(|_| rewind());
    assert_eq!(allocations(|| (0..5).for_each(|_| rewind())), 0);
}

#[test]
fn a_task_never_allocates() {
    let mut total = 0;
    let made = allocations(|| {
        for wait in WAITS {
            let mut task = Task::new(count(wait, 3));
            while task.tick(DT, &mut total).is_none() {}
        }
    });
    assert_eq!((made, total), (0, 21));
}
