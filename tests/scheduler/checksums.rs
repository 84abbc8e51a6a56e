//! What a snapshot's checksum tells apart, and what it does not.

use std::collections::BTreeMap;

use coroutine_runtime::{self as co, Order, Scheduler, Wait};

#[co::coroutine(clone)]
fn child(#[world] _: &mut (), is_early: bool) {
    if is_early {
        yield_!();
    }
    yield_!();
}

#[co::coroutine(clone)]
fn parent(#[world] _: &mut (), is_early: bool) {
    yield_!(child(is_early).boxed());
}

#[co::coroutine(clone)]
fn twin(#[world] _: &mut (), is_early: bool) {
    yield_!(child(is_early).boxed());
}

#[co::coroutine(clone)]
fn fade(#[world] _: &mut (), secs: f32) {
    yield_!(co::tween(secs, |_: &mut (), _| {}));
}

type Scene = fn(&Scheduler);

fn checksum(order: Order, scene: impl FnOnce(&Scheduler)) -> u64 {
    let sched = Scheduler::builder().order(order).build();
    scene(&sched);
    sched.snapshot().unwrap().checksum()
}

fn pair(sched: &Scheduler) -> [co::CoroutineId; 2] {
    [(); 2].map(|()| sched.register(parent(true), true, &mut ()))
}

const SCENES: &[Scene] = &[
    |_| {},
    |sched| sched.tick(0.1, &mut ()),
    |sched| sched.set_time_scale(0.5).unwrap(),
    |sched| _ = sched.spawn(parent(true)),
    |sched| _ = sched.spawn(twin(true)),
    |sched| _ = sched.execute_once(parent(true), &mut ()),
    |sched| _ = sched.execute_once(parent(false), &mut ()),
    |sched| _ = sched.execute_once(twin(true), &mut ()),
    |sched| _ = sched.execute_once(twin(false).boxed(), &mut ()),
    |sched| _ = sched.execute_once(fade(1.0), &mut ()),
    |sched| _ = sched.execute_once(fade(2.0), &mut ()),
    |sched| _ = sched.execute_once(Wait::Secs(1.0), &mut ()),
    |sched| _ = sched.execute_once(Wait::Secs(2.0), &mut ()),
    |sched| _ = sched.execute_once(Wait::RealSecs(1.0), &mut ()),
    |sched| _ = sched.execute_once(co::all((Wait::Secs(1.0), Wait::Secs(2.0))), &mut ()),
    |sched| _ = sched.execute_once(co::all((Wait::Secs(1.0), Wait::Secs(3.0))), &mut ()),
    |sched| _ = sched.register(parent(true), false, &mut ()),
    |sched| _ = pair(sched),
    |sched| _ = sched.pause(pair(sched)[0]),
    |sched| _ = sched.pause(pair(sched)[1]),
    |sched| _ = sched.stop(pair(sched)[1]),
    |sched| _ = sched.restart(pair(sched)[0], &mut ()),
    |sched| _ = sched.restart(pair(sched)[1], &mut ()),
    |sched| _ = sched.send(pair(sched)[0], 1),
    |sched| _ = sched.new_group(),
    |sched| _ = sched.spawn_in(sched.new_group(), parent(true)),
    |sched| _ = (sched.new_group(), sched.spawn(parent(true))),
    |sched| _ = sched.pause_group(sched.new_group()),
    |sched| _ = sched.hold_group(sched.new_group()),
    |sched| _ = sched.set_group_time_scale(sched.new_group(), 2.0),
    |sched| _ = sched.new_group_in(sched.new_group()),
    |sched| _ = (sched.new_group(), sched.new_group()),
];

#[test]
fn ids_order_positions_waits_and_pauses_each_change_it() {
    for order in [Order::ByStart, Order::ByType] {
        let mut seen = BTreeMap::new();
        for (index, scene) in SCENES.iter().enumerate() {
            assert_eq!(seen.insert(checksum(order, scene), index), None, "scene {index}");
        }
    }
}

#[test]
fn what_was_rolled_back_does_not() {
    for order in [Order::ByStart, Order::ByType] {
        for (index, scene) in SCENES.iter().enumerate() {
            let after_a_rollback = checksum(order, |sched| {
                let snapshot = sched.snapshot().unwrap();
                SCENES.iter().rev().for_each(|other| other(sched));
                sched.tick(1.0, &mut ());
                sched.restore(&snapshot).unwrap();
                scene(sched);
            });
            assert_eq!(after_a_rollback, checksum(order, scene), "scene {index}");
        }
    }
}

/// The tests run under two compilers. `targets/wasm` compares a 32-bit machine with this one.
#[test]
fn nor_does_the_compiler() {
    let scene = |sched: &Scheduler| {
        sched.execute_once_in(sched.new_group(), parent(true), &mut ());
        sched.tick(0.25, &mut ());
    };
    assert_eq!(checksum(Order::ByStart, scene), 3_282_827_112_097_093_322);
}
