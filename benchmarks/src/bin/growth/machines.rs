//! Each call of the manager of state machines.

use std::time::Duration;

use coroutine_runtime::fsm::{Blackboard, Context, Fsm, FsmId, FsmManager, Goto, State};
use coroutine_runtime::{self as co, Scheduler};

use crate::{Scene, time};

struct Calm;
struct Busy;
struct EndsItself;
struct AsksTheManager;

impl State<()> for Calm {}

impl State<()> for EndsItself {
    fn enter(&mut self, cx: &mut Context<()>) {
        cx.destroy_machine();
    }
}

impl State<()> for AsksTheManager {
    fn enter(&mut self, cx: &mut Context<()>) {
        let manager = cx.manager().unwrap();
        manager.destroy(manager.find::<()>(cx.machine_name()).unwrap(), &mut ()).unwrap();
    }
}

#[co::coroutine]
fn brief() -> Goto {
    yield_!();
    Goto::state::<Busy>()
}

fn fill<S: State<()>>(manager: &FsmManager<()>, count: usize, state: fn() -> S) -> Vec<FsmId> {
    let create = |nth: usize| {
        let id = manager.create(Fsm::builder(nth.to_string(), ()).state(state()), &mut ()).unwrap();
        manager.start(id, &mut ()).unwrap();
        id
    };
    (0..count).map(create).collect()
}

fn create_and_start<S: State<()>>(count: usize, state: fn() -> S) -> Duration {
    let manager = FsmManager::new();
    time(|| (fill(&manager, count, state), manager.update(0.1, 0.1, &mut ()).unwrap()))
}

fn once<T>(count: usize, call: impl FnOnce(&FsmManager<()>, Vec<FsmId>) -> T) -> Duration {
    let manager = FsmManager::new();
    let ids = fill(&manager, count, || Calm);
    time(|| call(&manager, ids))
}

fn each<T>(count: usize, call: impl Fn(&FsmManager<()>, FsmId) -> T) -> Duration {
    once(count, |manager, ids| ids.into_iter().for_each(|id| _ = std::hint::black_box(call(manager, id))))
}

pub const SCENES: &[Scene] = &[
    ("machines: create and start", |n| create_and_start(n, || Calm)),
    ("machines: destroy_machine in enter", |n| create_and_start(n, || EndsItself)),
    ("machines: destroy in enter", |n| create_and_start(n, || AsksTheManager)),
    ("machines: with, find and len", |n| {
        each(n, |manager, id| {
            (manager.with(id, |machine| manager.find::<()>(machine.name())), manager.contains(id), manager.len())
        })
    }),
    ("machines: destroy", |n| each(n, |manager, id| manager.destroy(id, &mut ()))),
    ("machines: find_all", |n| once(n, |manager, _| manager.find_all::<()>())),
    ("machines: list", |n| once(n, |manager, _| manager.list())),
    ("machines: update", |n| once(n, |manager, _| manager.update(0.1, 0.1, &mut ()))),
    ("machines: destroy_all", |n| once(n, |manager, _| manager.destroy_all(&mut ()))),
    ("machines: a Goto each", |n| {
        let (sched, manager) = (Scheduler::new(), FsmManager::new());
        for nth in 0..n {
            let builder = Fsm::builder(nth.to_string(), ()).scheduler(&sched).coroutine(Busy, |_| brief());
            manager.start(manager.create(builder, &mut ()).unwrap(), &mut ()).unwrap();
        }
        time(|| (0..3).for_each(|_| _ = (sched.tick(0.1, &mut ()), manager.update(0.1, 0.1, &mut ()).unwrap())))
    }),
    ("blackboard", |n| {
        let (mut board, names) = (Blackboard::new(), Vec::from_iter((0..n).map(|nth| nth.to_string())));
        time(|| {
            names.iter().for_each(|name| board.set(name, 1).unwrap());
            names.iter().map(|name| board.remove::<i32>(name).unwrap()).sum::<i32>()
        })
    }),
];
