//! A long `Vec` of branches skips those that are not due. An array does not, so the two have to agree.

use coroutine_runtime::{self as co, CoroutineId, Scheduler, Script, Snapshot, Task, Time, Wait};

use crate::common::live_bytes;
use crate::stage::*;

const BRANCHES: usize = 50;

#[derive(Clone, Default)]
struct Scene {
    trace: Vec<String>,
    targets: Vec<CoroutineId>,
}

#[co::coroutine(clone)]
fn branch(#[world] scene: &mut Scene, #[time] time: Time, number: usize, mut rng: fastrand::Rng) {
    for _ in 0..rng.u32(3..9) {
        let (secs, target) = (rng.f32() * 4.0, scene.targets[rng.usize(..scene.targets.len())]);
        let heard = match rng.u32(..12) {
            0 => format!("{:?}", yield_!(Wait::Frames(rng.u32(..30)))),
            1 => format!("{:?}", yield_!(Wait::RealSecs(secs))),
            2 => format!("{:?}", yield_!(Wait::Interval(secs))),
            3 => format!("{:?}", yield_!([Wait::FixedUpdate, Wait::EndOfFrame][rng.usize(..2)])),
            4 => format!("{:?}", yield_!(co::next_event::<u8>())),
            5 => format!("{:?}", yield_!(co::timeout(secs, co::next_event::<u16>()))),
            6 => format!("{:?}", yield_!(co::race((target, Wait::Secs(secs))))),
            7 => format!("{:?}", yield_!(co::all(scene.targets[..rng.usize(10..30)].to_vec()))),
            8..11 => format!("{:?}", yield_!(target)),
            _ => format!("{:?}", yield_!(Wait::Secs(secs))),
        };
        scene.trace.push(format!("{number} heard {heard} in frame {}", time.frame()));
    }
}

/// Runs a script among pauses, events and rollbacks.
fn play<C: Script<Scene>>(seed: u64, script: impl Fn(u64) -> C) -> Vec<String> {
    let (sched, mut scene, mut rng) = (Scheduler::new(), Scene::default(), fastrand::Rng::with_seed(seed));
    let mut target = |_| sched.register(Wait::Frames(rng.u32(20..90)), true, &mut Scene::default());
    scene.targets = (0..30).map(&mut target).collect();
    let (id, mut snapshot) = (sched.execute_once(script(seed), &mut scene), Snapshot::default());
    for _ in 0..600 {
        match rng.u32(..40) {
            0 => _ = sched.pause(id),
            1..9 => _ = sched.continue_(id),
            9..12 => sched.emit(rng.u8(..)),
            12 => sched.emit(rng.u16(..)),
            13 => _ = (sched.snapshot_into(&mut snapshot).unwrap(), sched.restore(&snapshot).unwrap()),
            14..30 => sched.start(scene.targets[rng.usize(..30)], &mut scene).unwrap(),
            _ => {}
        }
        sched.tick(DT, &mut scene);
        scene.trace.push(format!("{:?}", sched.status(id)));
    }
    sched.__check_invariants();
    scene.trace
}

#[test]
fn a_long_vec_does_what_an_array_does() {
    let branches = |seed: u64| -> [_; BRANCHES] {
        std::array::from_fn(|number| branch(number, fastrand::Rng::with_seed(seed * 1000 + number as u64)))
    };
    let mut finished = 0;
    for seed in 0..12 {
        let of_arrays = play(seed, |seed| co::all((co::all(branches(seed)), co::race(branches(seed + 50)))));
        let of_vecs =
            play(seed, |seed| co::all((co::all(branches(seed).to_vec()), co::race(branches(seed + 50).to_vec()))));
        let difference = of_arrays.iter().zip(&of_vecs).find(|(array, vec)| array != vec);
        assert_eq!((difference, of_vecs.len()), (None, of_arrays.len()), "seed {seed}");
        finished += usize::from(of_vecs.last().unwrap() == "None");
    }
    assert!(finished > 3, "only {finished} scenarios ran to the end");
}

#[test]
fn a_task_wakes_each_branch_of_a_long_list_in_its_frame() {
    let mut task = Task::new(co::all(Vec::from_iter((1..=40).rev().map(|frames| after(Wait::Frames(frames), "a")))));
    while task.tick(DT, &mut ()).is_none() {}
    assert_eq!(logged(), Vec::from_iter((2..=41).map(|frame| format!("a@{frame}"))).join(", "));
}

#[test]
fn waits_that_lose_beside_a_long_list_do_not_pile_up() {
    #[co::coroutine]
    fn glance(id: CoroutineId) {
        loop {
            yield_!(co::race((id, Wait::NextFrame)));
        }
    }

    #[co::coroutine]
    fn both(id: CoroutineId) {
        yield_!(co::all((glance(id), co::all(vec![id; 100]))));
    }

    let sched = Scheduler::new();
    let id = sched.execute_once(FOREVER, &mut ());
    sched.execute_once(both(id), &mut ());
    (0..3000).for_each(|_| sched.tick(DT, &mut ()));
    let warm = live_bytes();
    (0..3000).for_each(|_| sched.tick(DT, &mut ()));
    assert_eq!(live_bytes(), warm);
}

#[test]
fn the_losers_of_a_long_race_wake_nobody() {
    #[co::coroutine]
    fn watch(#[world] _: &mut u8, ids: Vec<CoroutineId>) {
        yield_!(co::race(ids));
        yield_!(co::race((Wait::Secs(5.0), Wait::RealSecs(5.0))));
    }

    let (sched, mut parts) = (Scheduler::new(), vec![0]);
    let ids = Vec::from_iter((0..BRANCHES).map(|_| sched.spawn(FOREVER)));
    // The closure runs at every resume, and panics once the part is gone.
    let id = sched.execute_once(watch(ids.clone()).map_world(|parts: &mut Vec<u8>| &mut parts[0]), &mut parts);
    for loser in ids {
        sched.stop(loser);
        sched.tick(0.001, &mut parts);
        parts.clear();
    }
    assert_eq!(sched.status(id), Some(co::Status::Running));
}

#[test]
fn an_answer_reaches_a_wait_inside_any_number_of_long_lists() {
    /// Waits for `id` from the last branch of the innermost of `depth` lists.
    #[co::coroutine]
    fn nest(id: Option<CoroutineId>, depth: u32) {
        match (id, depth) {
            (None, _) => {}
            (Some(id), 0) => _ = yield_!(id),
            _ => {
                let branch = |nth| nest(id.filter(|_| nth == 24), depth - 1).boxed();
                yield_!(co::all(Vec::from_iter((0..25).map(branch))));
            }
        }
    }

    for depth in 1..6 {
        let sched = Scheduler::new();
        sched.execute_once(nest(Some(sched.spawn(Wait::Frames(2))), depth), &mut ());
        (0..4).for_each(|_| sched.tick(DT, &mut ()));
        assert!(sched.is_empty(), "{depth} deep");
    }
}
