//! States and machines that are chosen or found at run time.

use std::time::Duration;

use coroutine_runtime::fsm::{Context, Fsm, FsmManager, ModuleLoop, Procedures, State, StateId};

use crate::errors::assert_fails;

type Log = Vec<String>;

struct Patrol;

struct Chase {
    target: u32,
}

impl<O: 'static> State<Log, O> for Patrol {
    fn init(&mut self, cx: &mut Context<Log, O>) {
        assert!(cx.get::<Self>().is_none() && cx.has::<Self>() && cx.get::<Chase>().is_some());
    }

    fn update(&mut self, cx: &mut Context<Log, O>) {
        cx.get_mut::<Chase>().unwrap().target = 7;
        cx.change_to_id(cx.states()[1]);
    }
}

impl<O: 'static> State<Log, O> for Chase {
    fn enter(&mut self, cx: &mut Context<Log, O>) {
        cx.world.push(format!("chase {}, from {}", self.target, cx.get::<Patrol>().map_or("nowhere", |_| "a patrol")));
    }

    fn update(&mut self, cx: &mut Context<Log, O>) {
        let machines = cx.manager().map_or(Vec::new(), |manager| manager.list());
        cx.world.extend(machines.iter().map(|machine| format!("{} {}", machine.name, machine.is_busy)));
    }
}

fn guard<O: 'static>(name: &str, owner: O) -> coroutine_runtime::fsm::FsmBuilder<Log, O> {
    Fsm::builder(name, owner).state(Patrol).state(Chase { target: 0 })
}

#[test]
fn a_hook_reaches_the_other_states() {
    let mut log = Log::new();
    let mut machine = guard("guard", ()).build(&mut log).unwrap();
    machine.start(&mut log).unwrap();
    machine.update(0.1, 0.1, &mut log).unwrap();
    assert_eq!(log, ["chase 7, from a patrol"]);
}

#[test]
fn the_first_state_may_be_chosen_at_run_time() {
    let (mut log, mut flow) = (Log::new(), Procedures::new());
    flow.init(guard("flow", ()), &mut log).unwrap();
    assert_fails(flow.start_at_id(StateId::of::<u8>(), &mut log), "machine `flow` has no state `u8`");
    let by_name = flow.machine().unwrap().states().iter().copied().find(|state| state.name() == "Chase");
    flow.start_at_id(by_name.unwrap(), &mut log).unwrap();
    assert!(flow.is_in::<Chase>());
}

#[test]
fn a_manager_lists_machines_of_any_owner() {
    let (mut log, machines) = (Log::new(), FsmManager::new());
    let first = machines.create(guard("first", 1_u8), &mut log).unwrap();
    let gone = machines.create(guard("gone", ()), &mut log).unwrap();
    machines.create(guard("idle", ()), &mut log).unwrap();
    machines.destroy(gone, &mut log).unwrap();
    machines.start_at_id(first, StateId::of::<Chase>(), &mut log).unwrap();
    machines.update(Duration::from_millis(500), Duration::ZERO, &mut log).unwrap();
    assert_eq!(log[1..], ["first true", "idle false"]);

    let [running, idle] = &machines.list()[..] else { panic!("two are left") };
    assert_eq!((running.owner, running.current, running.time_in_state), ("u8", Some(StateId::of::<Chase>()), 0.5));
    assert_eq!((running.id(), running.id::<()>(), idle.current), (Some(first), None, None));
}

#[test]
fn procedures_join_a_loop_before_they_are_initialised() {
    let (mut log, mut modules, frame) = (Log::new(), ModuleLoop::new(), Duration::from_millis(250));
    assert_eq!(modules.add(Procedures::new()).update(frame, frame, &mut log), Ok(()));
    let flow = modules.get_mut::<Procedures<Log>>().unwrap();
    flow.init(guard("flow", ()), &mut log).unwrap();
    flow.start_at::<Chase>(&mut log).unwrap();
    flow.update(frame, frame, &mut log).unwrap();
    flow.machine_mut().unwrap().update(frame, frame, &mut log).unwrap();
    assert_eq!(flow.time_in_state(), Ok(0.5));
}
