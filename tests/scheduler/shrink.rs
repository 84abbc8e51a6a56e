//! `shrink_to_fit`. The model test checks that it changes nothing that a script can see.

use std::collections::BTreeSet;

use coroutine_runtime::save::Registry;
use coroutine_runtime::{self as co, CoroutineId, Group, Scheduler, Status, Wait};

use crate::common::live_bytes;
use crate::*;

#[co::coroutine(clone, save)]
fn listen(#[world] heard: &mut Vec<u32>, target: CoroutineId) {
    let _ = yield_!(co::race((target, co::next_event::<u32>())));
    heard.push(yield_!(co::receive()));
}

type Actor = (Group, CoroutineId);

/// Actors that each have a group, a claim, a registration, mail, and waits on an id and an event.
fn crowd(sched: &Scheduler<Vec<u32>>, target: CoroutineId, count: u32) -> Vec<Actor> {
    let actor = |number| {
        let group = sched.new_group();
        let id = sched.register_in(group, listen(target), true, &mut Vec::new());
        sched.claim(id);
        sched.send(id, number).unwrap();
        (group, id)
    };
    (0..count).map(actor).collect()
}

fn registry() -> Registry<Vec<u32>> {
    Registry::new().with(listen).with(|| Wait::NextFrame)
}

#[test]
fn memory_snapshots_and_saves_follow_what_is_alive_wherever_it_lies() {
    let costs = [10, 20_000].map(|peak| {
        let before = live_bytes();
        let sched = Scheduler::new();
        let target = sched.spawn(Wait::Secs(1.0));
        for (number, (group, _)) in (1..).zip(crowd(&sched, target, peak)) {
            _ = number % (peak / 10) > 0 && sched.remove_group(group);
        }
        sched.shrink_to_fit();
        let held = live_bytes() - before;
        let _snapshot = sched.snapshot().unwrap();
        let copied = live_bytes() - before - held;
        let saved = serde_json::to_vec(&sched.save(&registry()).unwrap()).unwrap().len();

        let mut heard = Vec::new();
        run(&sched, 62, &mut heard);
        assert!(heard.into_iter().eq((1..=10).map(|nth| nth * peak / 10 - 1)));
        [held, copied, saved.cast_signed()]
    });
    assert!((0..3).all(|kind| costs[1][kind] < costs[0][kind] * 5 / 4), "{costs:?}");
}

#[test]
fn survivors_keep_their_ids_and_no_id_is_given_out_twice() {
    let (mut sched, mut rng) = (Scheduler::new(), fastrand::Rng::with_seed(1));
    let target = sched.spawn(Wait::Secs(f32::INFINITY));
    let (mut alive, mut dead) = (Vec::<Actor>::new(), Vec::<Actor>::new());
    let (mut groups, mut ids) = (BTreeSet::new(), BTreeSet::new());
    for round in 0..60 {
        for actor in crowd(&sched, target, rng.u32(..80)) {
            assert!(groups.insert(actor.0) && ids.insert(actor.1), "{actor:?}");
            alive.push(actor);
        }
        dead.extend(alive.extract_if(.., |&mut (group, _)| rng.u8(..10) > 0 && sched.remove_group(group)));
        let (claims, checksum) =
            (Vec::from_iter(alive.iter().map(|actor| sched.claim(actor.1))), sched.snapshot().unwrap().checksum());
        if rng.bool() {
            sched.shrink_to_fit();
        }
        assert!(claims.into_iter().all(|claim| sched.resolve(claim).is_some()));
        if round % 3 == 0 {
            let save = sched.save(&registry()).unwrap();
            sched = Scheduler::new();
            sched.load(&save, &registry()).unwrap();
        }
        sched.__check_invariants();
        assert_eq!(sched.snapshot().unwrap().checksum(), checksum);
        assert!(alive.iter().all(|&(group, id)| sched.group_of(id) == Some(group)));
        assert!(dead.iter().all(|&(group, id)| sched.status(id).is_none() && !sched.stop_group(group)));
    }
}

#[test]
fn a_long_list_of_waits_on_ids_goes_on() {
    #[co::coroutine]
    fn gather(#[world] _: &mut Log, ids: Vec<CoroutineId>) {
        let outcomes = yield_!(co::all(ids));
        assert!(outcomes.iter().all(|&outcome| outcome == co::Outcome::Finished));
        yield_!(note("all"));
    }

    let (sched, mut log) = setup();
    sched.execute_once(gather((1..100).map(|frames| sched.spawn(Wait::Frames(frames))).collect()), &mut log);
    for _ in 0..110 {
        run(&sched, 1, &mut log);
        sched.shrink_to_fit();
    }
    assert_eq!(log, [("all", 101)]);
}

#[test]
fn a_cleanup_that_is_owed_still_runs_and_an_older_snapshot_still_restores() {
    let (sched, mut log) = setup();
    let sparks = Vec::from_iter((0..100).map(|_| sched.spawn(Wait::NextFrame)));
    let id = sched.execute_once(every(Wait::NextFrame, "body").finally(note("cleanup")), &mut log);
    let snapshot = sched.snapshot().unwrap();
    sched.stop_all();
    sched.shrink_to_fit();
    sched.run_cleanups(&mut log);
    assert_eq!(names(&log), ["cleanup"]);
    sched.restore(&snapshot).unwrap();
    assert_eq!([sparks[99], id].map(|id| sched.status(id)), [Some(Status::Running); 2]);
}

#[test]
fn it_is_refused_from_inside_a_coroutine() {
    let (sched, mut log) = setup();
    let failures = collect_failures(&sched);
    sched.execute_once(meddle(Wait::NextFrame, |sched, _| sched.shrink_to_fit()), &mut log);
    run(&sched, 1, &mut log);
    assert!(failures.borrow()[0].message().contains("between ticks"));
}
