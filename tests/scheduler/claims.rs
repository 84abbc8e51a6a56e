//! A restore or a load hands ids out again, and no holder takes a stranger for its own.

use coroutine_runtime::save::{Recovery, Registry, Save};
use coroutine_runtime::{self as co, Claim, CoroutineId, Group, Scheduler, Wait};
use static_assertions::assert_impl_all;

assert_impl_all!(Claim<Group>: Copy, Send, Sync);

fn registry() -> Registry {
    Registry::new().with(|| Wait::NextFrame)
}

fn enemy(sched: &Scheduler, secs: f32) -> (Group, CoroutineId) {
    let group = sched.new_group();
    (group, sched.spawn_in(group, Wait::Secs(secs)))
}

/// Through text, as from a file.
fn save(sched: &Scheduler) -> Save {
    serde_json::from_value(serde_json::to_value(sched.save(&registry()).unwrap()).unwrap()).unwrap()
}

#[test]
fn a_claim_is_good_in_just_the_timelines_that_hold_what_it_named() {
    let sched = Scheduler::new();
    let empty = sched.snapshot().unwrap();
    let timelines = [1.0, 2.0].map(|secs| {
        sched.restore(&empty).unwrap();
        let ids = enemy(&sched, secs);
        let claims = (sched.claim(ids.0), sched.claim(ids.1));
        sched.tick(secs / 4.0, &mut ());
        (ids, claims, sched.snapshot().unwrap(), save(&sched))
    });
    assert_eq!(timelines[0].0, timelines[1].0);
    let good = || {
        timelines.each_ref().map(|(_, (group, id), ..)| [sched.resolve(*group).is_some(), sched.resolve(*id).is_some()])
    };
    for (index, (_, _, snapshot, save)) in timelines.iter().enumerate() {
        let expected = [[index == 0; 2], [index == 1; 2]];
        sched.restore(snapshot).unwrap();
        assert_eq!(good(), expected);
        sched.load(save, &registry()).unwrap();
        assert_eq!(good(), expected);
    }
}

#[test]
fn a_claim_is_stale_once_what_it_named_is_gone() {
    let sched = Scheduler::new();
    let (group, id) = enemy(&sched, 1.0);
    let (on_group, on_id) = (sched.claim(group), sched.handle().claim(id));
    assert_eq!((sched.resolve(on_group), sched.resolve(on_id), sched.claim(id)), (Some(group), Some(id), on_id));
    sched.remove_group(group);
    enemy(&sched, 1.0);
    assert_eq!((sched.resolve(on_group), sched.resolve(on_id), sched.resolve(sched.claim(id))), (None, None, None));
}

#[test]
fn a_claim_goes_with_a_snapshot_to_another_scheduler_and_means_nothing_to_a_twin() {
    let [sched, twin] = [(); 2].map(|()| Scheduler::new());
    let claim = sched.claim(enemy(&sched, 1.0).1);
    let id = enemy(&twin, 1.0).1;
    twin.claim(id);
    assert_eq!(twin.resolve(claim), None);
    twin.restore(&sched.snapshot().unwrap()).unwrap();
    assert_eq!(twin.resolve(claim), Some(id));
}

#[test]
fn a_guard_spares_a_stranger_from_another_scheduler() {
    for by_load in [false, true] {
        let [sched, other] = [(); 2].map(|()| Scheduler::new());
        let [old, _theirs] = [&sched, &other].map(|sched| sched.guard(enemy(sched, 1.0).0));
        assert!(!old.is_stale());
        match by_load {
            true => sched.load(&save(&other), &registry()).unwrap(),
            false => sched.restore(&other.snapshot().unwrap()).unwrap(),
        }
        assert!(old.is_stale());
        drop(old);
        assert_eq!(sched.len(), 1);
    }
}

#[test]
fn a_guard_outlives_a_quick_load_until_another_takes_over() {
    let sched = Scheduler::new();
    let first = sched.guard(enemy(&sched, 1.0).0);
    let quick = save(&sched);
    for _ in 0..63 {
        sched.tick(0.01, &mut ());
        save(&sched);
    }
    sched.load(&quick, &registry()).unwrap();
    assert!(!first.is_stale());
    let second = sched.guard(first.group());
    assert!(first.is_stale());
    drop(first);
    sched.load(&quick, &registry()).unwrap();
    assert_eq!(sched.len(), 1);
    drop(second);
    assert!(sched.is_empty());
}

#[co::coroutine(save)]
fn patrol(speed: f32) {
    yield_!();
    yield_!(Wait::Secs(speed));
}

#[test]
fn a_save_that_differs_only_in_a_local_is_from_elsewhere() {
    let registry = Registry::new().with(patrol);
    let [(sched, claim, own), (.., foreign)] = [0.1, 0.2].map(|speed| {
        let sched = Scheduler::new();
        let claim = sched.claim(sched.execute_once(patrol(speed), &mut ()));
        let save = sched.save(&registry).unwrap();
        (sched, claim, save)
    });
    sched.load(&foreign, &registry).unwrap();
    assert_eq!(sched.resolve(claim), None);
    let from_text: Save = serde_json::from_value(serde_json::to_value(&own).unwrap()).unwrap();
    let from_bytes: Save = postcard::from_bytes(&postcard::to_allocvec(&own).unwrap()).unwrap();
    for own in [from_text, from_bytes] {
        sched.load(&own, &registry).unwrap();
        assert!(sched.resolve(claim).is_some());
    }
}

#[test]
fn a_guard_outlives_a_quick_load_that_drops_mail_or_skips_a_script() {
    let sched = Scheduler::new();
    let (group, id) = enemy(&sched, 1.0);
    let guard = sched.guard(group);
    sched.send(id, "never received").unwrap();
    sched.spawn(patrol(1.0));
    let save = sched.save(&registry().with(patrol)).unwrap();
    assert_eq!(sched.load_with(&save, &registry(), |_| Recovery::Skip).unwrap().len(), 1);
    drop(guard);
    assert!(sched.is_empty());
}
