//! Each call of the scheduler, made once for every member of a crowd or once on the whole.

use std::time::Duration;

use coroutine_runtime::save::{Recovery, Registry};
use coroutine_runtime::{self as co, CoroutineId, Group, Order, Scheduler, Snapshot, Wait};

use crate::{Scene, time};

#[co::coroutine(clone, save)]
pub fn repeat(wait: Wait) {
    loop {
        yield_!(wait);
    }
}

#[co::coroutine(clone, save)]
fn on_two_clocks(secs: f32) {
    loop {
        yield_!(co::race((Wait::Secs(secs), Wait::RealSecs(secs))));
    }
}

/// A mix of all the plain waits.
fn wait(nth: usize) -> Wait {
    let secs = 0.01 * (nth % 97) as f32;
    let timers = [Wait::Secs(secs), Wait::RealSecs(secs), Wait::Interval(secs), Wait::Frames(nth as u32 % 50)];
    [timers, [Wait::NextFrame, Wait::NextFrame, Wait::FixedUpdate, Wait::EndOfFrame]].as_flattened()[nth % 8]
}

struct Crowd {
    sched: Scheduler,
    /// Registered, running and shuffled, each with a group of its own.
    members: Vec<(CoroutineId, Group)>,
}

fn crowd(count: usize) -> Crowd {
    let sched = Scheduler::new();
    let member = |nth| {
        let group = sched.new_group();
        (sched.register_in(group, repeat(wait(nth)), true, &mut ()), group)
    };
    let mut members: Vec<_> = (0..count).map(member).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut members);
    sched.tick(0.02, &mut ());
    Crowd { sched, members }
}

/// Times `call` on every member, after `prepare`, and a frame that deals with what those left.
fn each_after<T>(
    count: usize,
    prepare: impl Fn(&Scheduler, CoroutineId, Group),
    call: impl Fn(&Scheduler, CoroutineId, Group) -> T,
) -> Duration {
    let Crowd { sched, members } = crowd(count);
    members.iter().for_each(|&(id, group)| prepare(&sched, id, group));
    time(|| {
        members.iter().for_each(|&(id, group)| _ = std::hint::black_box(call(&sched, id, group)));
        sched.tick(0.02, &mut ());
    })
}

fn each<T>(count: usize, call: impl Fn(&Scheduler, CoroutineId, Group) -> T) -> Duration {
    each_after(count, |_, _, _| {}, call)
}

fn once<T>(count: usize, call: impl FnOnce(&Scheduler) -> T) -> Duration {
    let Crowd { sched, .. } = crowd(count);
    time(|| call(&sched))
}

/// Times `call` on one group that holds everybody.
fn in_one_group<T>(count: usize, call: impl FnOnce(&Scheduler, Group) -> T) -> Duration {
    let sched = Scheduler::new();
    let group = sched.new_group();
    (0..count).for_each(|nth| _ = sched.spawn_in(group, repeat(wait(nth))));
    sched.tick(0.02, &mut ());
    time(|| call(&sched, group))
}

/// Times `call` on one group that holds a group for everybody.
fn in_nested<T>(count: usize, call: impl FnOnce(&Scheduler, Group) -> T) -> Duration {
    let sched = Scheduler::new();
    let group = sched.new_group();
    (0..count).for_each(|nth| _ = sched.spawn_in(sched.new_group_in(group), repeat(wait(nth))));
    sched.tick(0.02, &mut ());
    time(|| call(&sched, group))
}

fn frames(sched: &Scheduler) {
    (0..20).for_each(|_| sched.tick(0.05, &mut ()));
}

fn registry() -> Registry {
    Registry::new().with(repeat)
}

pub const SCENES: &[Scene] = &[
    ("execute_once", |n| each(n, |sched, _, _| sched.execute_once(repeat(Wait::NextFrame), &mut ()))),
    ("execute_once_in", |n| each(n, |sched, _, group| sched.execute_once_in(group, repeat(wait(0)), &mut ()))),
    ("spawn", |n| each(n, |sched, _, _| sched.spawn(repeat(Wait::Secs(1.0))))),
    ("spawn_in", |n| each(n, |sched, _, group| sched.spawn_in(group, repeat(Wait::NextFrame)))),
    ("register", |n| each(n, |sched, _, _| sched.register(repeat(Wait::NextFrame), true, &mut ()))),
    ("register_in", |n| each(n, |sched, _, group| sched.register_in(group, repeat(wait(0)), false, &mut ()))),
    ("reserve before each spawn", |n| {
        each(n, |sched, _, _| (sched.reserve(&repeat(wait(0)), 1), sched.spawn(repeat(wait(0)))))
    }),
    ("start", |n| each_after(n, |sched, id, _| _ = sched.stop(id), |sched, id, _| sched.start(id, &mut ()))),
    ("restart", |n| each(n, |sched, id, _| sched.restart(id, &mut ()))),
    ("pause", |n| each(n, |sched, id, _| sched.pause(id))),
    ("continue_", |n| each_after(n, |sched, id, _| _ = sched.pause(id), |sched, id, _| sched.continue_(id))),
    ("stop", |n| each(n, |sched, id, _| sched.stop(id))),
    ("unregister", |n| each(n, |sched, id, _| sched.unregister(id))),
    ("status and other questions", |n| {
        each(n, |sched, id, _| (sched.status(id), sched.group_of(id), sched.current(), sched.len(), sched.time()))
    }),
    ("settings", |n| {
        each(n, |sched, _, _| {
            (
                sched.set_time_scale(2.0),
                sched.set_fixed_step(0.02),
                sched.set_max_fixed_steps(1),
                sched.on_failure(drop),
            )
        })
    }),
    ("handle", |n| each(n, |sched, id, _| sched.handle().stop(id))),
    ("run_cleanups with none", |n| each(n, |sched, _, _| sched.run_cleanups(&mut ()))),
    ("new_group", |n| each(n, |sched, _, _| sched.new_group())),
    ("guard", |n| each(n, |sched, _, group| sched.guard(group))),
    ("stop_group of one", |n| each(n, |sched, _, group| sched.stop_group(group))),
    ("remove_group of one", |n| each(n, |sched, _, group| sched.remove_group(group))),
    ("pause_group of one", |n| each(n, |sched, _, group| (sched.pause_group(group), sched.continue_group(group)))),
    ("stop_group of all", |n| in_one_group(n, Scheduler::stop_group)),
    ("remove_group of all", |n| in_one_group(n, Scheduler::remove_group)),
    ("pause_group of all", |n| in_one_group(n, |sched, group| (sched.pause_group(group), sched.continue_group(group)))),
    ("new_group_in", |n| each(n, |sched, _, group| sched.new_group_in(group))),
    ("hold_group of one", |n| each(n, |sched, _, group| (sched.hold_group(group), sched.release_group(group)))),
    ("hold_group of nested groups", |n| in_nested(n, |sched, all| (sched.hold_group(all), sched.release_group(all)))),
    ("remove_group of nested groups", |n| in_nested(n, Scheduler::remove_group)),
    ("set_group_time_scale of one", |n| each(n, |sched, _, group| sched.set_group_time_scale(group, 0.5))),
    ("set_group_time_scale of nested groups, and tick", |n| {
        in_nested(n, |sched, all| (sched.set_group_time_scale(all, 0.5), frames(sched)))
    }),
    ("send", |n| each(n, |sched, id, _| sched.send(id, 1_u8))),
    ("send to nested groups", |n| in_nested(n, |sched, all| sched.send(all, 1_u8))),
    ("stop with mail", |n| each_after(n, |sched, id, _| _ = sched.send(id, 1_u8), |sched, id, _| sched.stop(id))),
    ("fast_forward", |n| each(n, |sched, id, _| sched.fast_forward(id, 0.1, &mut ()))),
    ("fast_forward of a long list", |n| {
        let sched = Scheduler::new();
        let id = sched.spawn(co::all(Vec::from_iter((0..n).map(|nth| Wait::Secs(0.1 * nth as f32)))));
        time(|| sched.fast_forward(id, f32::INFINITY, &mut ()))
    }),
    ("stop_all", |n| once(n, Scheduler::stop_all)),
    ("shutdown", |n| once(n, |sched| sched.shutdown(&mut ()))),
    ("drop", |n| {
        let Crowd { sched, .. } = crowd(n);
        time(|| drop(sched))
    }),
    ("tick", |n| once(n, frames)),
    ("tick by type, on two clocks", |n| {
        let sched = Scheduler::builder().order(Order::ByType).build();
        (0..n)
            .for_each(|nth| _ = (sched.spawn(repeat(wait(nth))), sched.spawn(on_two_clocks(0.01 * (nth % 97) as f32))));
        time(|| frames(&sched))
    }),
    ("the parts of a frame", |n| {
        once(n, |sched| {
            (0..sched.begin_frame(0.1)).for_each(|_| sched.fixed_update(&mut ()));
            (sched.update(&mut ()), sched.end_of_frame(&mut ()))
        })
    }),
    ("inspect", |n| once(n, Scheduler::inspect)),
    ("snapshot", |n| once(n, |sched| sched.snapshot().unwrap())),
    ("snapshot_into and restore", |n| {
        let (Crowd { sched, .. }, mut snapshot) = (crowd(n), Snapshot::default());
        sched.snapshot_into(&mut snapshot).unwrap();
        time(|| (sched.snapshot_into(&mut snapshot).unwrap(), sched.restore(&snapshot).unwrap()))
    }),
    ("save", |n| once(n, |sched| sched.save(&registry()).unwrap())),
    ("load", |n| {
        let save = crowd(n).sched.save(&registry()).unwrap();
        once(n, |sched| sched.load(&save, &registry()).unwrap())
    }),
    ("load_with, skipping all", |n| {
        let save = crowd(n).sched.save(&registry()).unwrap();
        once(n, |sched| sched.load_with(&save, &Registry::new(), |_| Recovery::Skip).unwrap())
    }),
];
