//! Coroutines as states, and in states.

use std::cell::RefCell;
use std::rc::Rc;

use coroutine_runtime::fsm::{Fsm, FsmBuilder, FsmId, FsmManager, Goto, ModuleLoop, Procedures};
use coroutine_runtime::save::Registry;
use coroutine_runtime::{self as co, Group, Scheduler, Wait};

use crate::common::allocations;
use crate::errors::assert_fails;
use crate::probe::{A, B, C, MAIN, Stranger, World, abc, running};

struct Scripted;

#[co::coroutine(clone)]
fn say(#[world] world: &mut World, line: &'static str) {
    world.note(line);
}

#[co::coroutine(clone)]
fn repeat(#[world] world: &mut World, line: &'static str) {
    loop {
        world.note(line);
        yield_!();
    }
}

#[co::coroutine(clone)]
fn after(#[world] world: &mut World, frames: u32, next: Goto) -> Goto {
    world.note("begun");
    yield_!(Wait::Frames(frames));
    world.note("ended");
    next
}

#[co::coroutine]
fn at_once(next: Goto) -> Goto {
    next
}

struct Rig {
    sched: Scheduler<World>,
    machine: Fsm<World>,
    world: World,
}

impl Rig {
    /// A machine in `A`, with the states `A`, `B`, `C` and whatever `add` adds.
    fn new(add: impl FnOnce(FsmBuilder<World>) -> FsmBuilder<World>) -> Self {
        let (sched, mut world) = (Scheduler::new(), World::default());
        let mut machine = add(abc().scheduler(&sched)).build(&mut world).unwrap();
        machine.start(&mut world).unwrap();
        world.take();
        Self { sched, machine, world }
    }

    fn plain() -> Self {
        Self::new(|builder| builder)
    }

    fn change_to<S: 'static>(&mut self) -> String {
        self.machine.change_to::<S>(&mut self.world).unwrap();
        self.world.take()
    }

    fn frame(&mut self) -> String {
        self.sched.tick(1.0, &mut self.world);
        self.machine.update(1.0, 1.0, &mut self.world).unwrap();
        self.world.take()
    }

    fn collect_failures(&self) -> Rc<RefCell<String>> {
        let failures = Rc::new(RefCell::new(String::new()));
        let sink = failures.clone();
        self.sched.on_failure(move |failure| sink.borrow_mut().push_str(&failure.to_string()));
        failures
    }
}

#[test]
fn entering_starts_it_and_its_result_picks_the_next_state() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| after(2, Goto::state::<C>())));
    assert_eq!(rig.change_to::<Scripted>(), "A.leave, begun");
    assert_eq!([rig.frame(), rig.frame(), rig.frame()], ["", "ended, C.enter", "C.update"]);
    assert!(rig.sched.is_empty());
}

#[test]
fn a_result_of_its_own_state_begins_it_again() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| after(1, Goto::state::<Scripted>())));
    rig.change_to::<Scripted>();
    assert_eq!([rig.frame(), rig.frame()], ["ended, begun", "ended, begun"]);
}

#[test]
fn leaving_stops_it_and_runs_its_cleanups_before_the_next_enter() {
    let mut rig = Rig::plain();
    rig.world.on("B.enter", |cx| _ = cx.run(after(1, Goto::state::<A>()).finally(say("cleanup"))));
    rig.change_to::<B>();
    assert_eq!(rig.change_to::<C>(), "B.leave, cleanup, C.enter");
    assert_eq!(rig.frame(), "C.update");
}

#[test]
fn destroying_runs_cleanups_between_leave_and_destroy() {
    let mut rig = Rig::plain();
    rig.world.on("B.enter", |cx| _ = cx.run(repeat("loop").finally(say("cleanup"))));
    rig.change_to::<B>();
    rig.machine.destroy(&mut rig.world).unwrap();
    assert_eq!(rig.frame(), "B.shutdown, cleanup, A.destroy, B.destroy, C.destroy");
}

#[test]
fn dropping_the_machine_stops_its_coroutines() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| repeat("loop").finally(say("cleanup"))));
    rig.change_to::<Scripted>();
    drop(rig.machine);
    rig.sched.tick(1.0, &mut rig.world);
    assert_eq!((rig.world.take().as_str(), rig.sched.len()), ("cleanup", 0));
}

#[test]
fn a_result_takes_the_place_of_update() {
    let mut rig = Rig::plain();
    rig.world.on("B.enter", |cx| _ = cx.run(after(2, Goto::destroy_machine())));
    rig.change_to::<B>();
    assert_eq!([rig.frame(), rig.frame()], ["B.update", "ended, B.shutdown, A.destroy, B.destroy, C.destroy"]);
}

#[test]
fn a_result_with_no_yield_acts_when_the_hook_returns() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| at_once(Goto::state::<C>())));
    rig.world.on("A.update", |cx| _ = cx.run(at_once(Goto::state::<Scripted>())));
    assert_eq!(rig.frame(), "A.update, A.leave, C.enter");
}

#[test]
fn an_endless_chain_of_results_fails() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| at_once(Goto::state::<Scripted>())));
    assert_fails(rig.machine.change_to::<Scripted>(&mut rig.world), "machine `main` changed state 100 times");
}

#[test]
fn staying_overrides_no_other_result() {
    let mut rig = Rig::plain();
    rig.world.on("B.enter", |cx| {
        cx.run(after(1, Goto::stay()));
        cx.run(after(2, Goto::state::<C>()));
        cx.run(after(2, Goto::stay()));
    });
    rig.change_to::<B>();
    assert_eq!([rig.frame(), rig.frame()], ["ended, B.update", "ended, ended, B.leave, C.enter"]);
}

#[test]
fn a_result_never_reaches_a_later_state() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| after(1, Goto::state::<C>())));
    rig.change_to::<Scripted>();
    rig.sched.tick(1.0, &mut rig.world);
    assert_eq!(rig.change_to::<B>(), "ended, B.enter");
    assert_eq!(rig.frame(), "B.update");
}

#[test]
fn nor_does_that_of_a_coroutine_which_changes_the_state_itself() {
    #[co::coroutine]
    fn meddle(#[world] world: &mut World, machines: FsmManager<World>) -> Goto {
        yield_!();
        let id: FsmId = machines.find(MAIN).unwrap();
        machines.with(id, |machine| machine.change_to::<B>(world)).unwrap().unwrap();
        Goto::state::<C>()
    }

    let (sched, machines, mut world) = (Scheduler::new(), FsmManager::new(), World::default());
    world.on("A.enter", |cx| _ = cx.run(meddle(cx.manager().unwrap())));
    let id = machines.create(abc().scheduler(&sched), &mut world).unwrap();
    machines.start(id, &mut world).unwrap();
    world.take();
    sched.tick(1.0, &mut world);
    machines.update(1.0, 1.0, &mut world).unwrap();
    assert_eq!(world.take(), "A.leave, B.enter, B.update");
}

#[test]
fn only_the_states_own_coroutines_end_when_it_leaves() {
    #[co::coroutine]
    fn recruit(#[scheduler] sched: &Scheduler<World>, group: Group) {
        sched.spawn_in(group, repeat("recruit"));
    }

    let mut rig = Rig::plain();
    rig.world.on("B.enter", |cx| {
        cx.run(repeat("own"));
        let group = cx.group().unwrap();
        cx.run(recruit(group).finally(say("recruited")));
        cx.run(repeat("last").finally(recruit(group)));
        cx.scheduler().unwrap().execute_once(repeat("free"), cx.world);
    });
    assert_eq!(rig.change_to::<B>(), "A.leave, B.enter, own, recruited, last, free");
    assert_eq!(rig.frame(), "own, recruit, last, free, B.update");
    rig.change_to::<C>();
    assert_eq!(rig.frame(), "free, C.update");
}

#[test]
fn a_pause_of_the_group_ends_with_the_state() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| repeat("next")));
    rig.world.on("B.enter", |cx| {
        cx.run(repeat("paused"));
        cx.scheduler().unwrap().pause_group(cx.group().unwrap());
    });
    rig.change_to::<B>();
    assert_eq!([rig.frame(), rig.change_to::<Scripted>(), rig.frame()], ["B.update", "B.leave, next", "next"]);
}

#[test]
fn an_err_is_a_failure_and_none_stays() {
    #[co::coroutine]
    fn load(found: bool) -> Result<Goto, &'static str> {
        if found { Ok(Goto::state::<C>()) } else { Err("no such level") }
    }

    #[co::coroutine]
    fn maybe(next: Option<Goto>) -> Option<Goto> {
        next
    }

    let mut rig = Rig::plain();
    let failures = rig.collect_failures();
    rig.world.on("A.update", |cx| _ = (cx.run(load(false)), cx.run(maybe(None))));
    assert_eq!(rig.frame(), "A.update");
    assert!(failures.borrow().contains("no such level"), "{failures:?}");

    rig.world.on("A.update", |cx| _ = cx.run(maybe(Some(Goto::state::<B>()))));
    rig.world.on("B.enter", |cx| _ = cx.run(load(true)));
    assert_eq!(rig.frame(), "A.update, A.leave, B.enter, B.leave, C.enter");
}

#[test]
fn a_goto_to_an_unknown_state_or_from_no_state_is_an_error() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| at_once(Goto::state::<Stranger>())));
    assert_fails(rig.machine.change_to::<Scripted>(&mut rig.world), "machine `main` has no state `Stranger`");
    assert!(rig.machine.is_in::<Scripted>());

    let failures = rig.collect_failures();
    rig.sched.execute_once(at_once(Goto::state::<A>()), &mut rig.world);
    assert!(failures.borrow().contains("belongs to no state"), "{failures:?}");
}

#[test]
fn a_missing_scheduler_is_an_error() {
    let (mut machine, mut world) = running();
    let built = abc().coroutine(Scripted, |_| say("never")).build(&mut world);
    assert_fails(built, "state `Scripted` of machine `main` runs a coroutine, but there is no scheduler");

    world.on("A.update", |cx| assert_eq!(cx.run(say("never")), None));
    assert_fails(machine.update(1.0, 1.0, &mut world), "state `A` of machine `main` runs a coroutine");
    let Rig { machine: mut outlived, .. } = Rig::plain();
    assert_fails(outlived.update(1.0, 1.0, &mut world), "state `A` of machine `main` runs a coroutine");
    assert_eq!(world.take(), "A.update, A.update");
}

#[test]
fn a_coroutine_state_rewinds_with_the_scheduler() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| after(2, Goto::state::<C>())));
    rig.change_to::<Scripted>();
    rig.frame();
    let midway = rig.sched.snapshot().unwrap();
    rig.sched.tick(1.0, &mut rig.world);
    let ended = rig.sched.snapshot().unwrap();
    rig.world.take();

    rig.sched.restore(&midway).unwrap();
    rig.machine.update(1.0, 1.0, &mut rig.world).unwrap();
    assert_eq!(rig.frame(), "ended, C.enter", "a result from the abandoned future is forgotten");

    rig.change_to::<Scripted>();
    rig.sched.restore(&ended).unwrap();
    assert_eq!(rig.frame(), "C.enter", "a result not yet acted on comes back");

    rig.change_to::<Scripted>();
    rig.sched.restore(&midway).unwrap();
    assert_eq!([rig.change_to::<B>(), rig.frame()], ["B.enter", "B.update"], "a later visit owns what was restored");
}

#[test]
fn a_loaded_coroutine_belongs_to_the_machine_built_in_its_place() {
    #[co::coroutine(save)]
    fn intro() -> Goto {
        yield_!(Wait::Frames(3));
        Goto::state::<C>()
    }

    let registry = Registry::new().with(intro);
    let [mut saved, mut loaded] = [(); 2].map(|()| Rig::new(|builder| builder.coroutine(Scripted, |_| intro())));
    saved.change_to::<Scripted>();
    saved.frame();
    let json = serde_json::to_string(&saved.sched.save(&registry).unwrap()).unwrap();

    loaded.change_to::<Scripted>();
    loaded.sched.load(&serde_json::from_str(&json).unwrap(), &registry).unwrap();
    assert_eq!([loaded.frame(), loaded.frame(), loaded.frame()], ["", "C.enter", "C.update"]);
}

#[test]
fn coroutine_states_allocate_nothing_once_warm() {
    #[co::coroutine]
    fn lap(#[world] laps: &mut u32) -> Goto {
        yield_!();
        *laps += 1;
        Goto::state::<Scripted>()
    }

    let (sched, mut laps) = (Scheduler::new(), 0);
    let mut machine = Fsm::builder(MAIN, ()).scheduler(&sched).coroutine(Scripted, |_| lap()).build(&mut laps).unwrap();
    machine.start(&mut laps).unwrap();
    let mut run = || {
        for _ in 0..50 {
            sched.tick(0.1, &mut laps);
            machine.update(0.1, 0.1, &mut laps).unwrap();
        }
    };
    run();
    assert_eq!((allocations(run), laps), (0, 100));
}

#[test]
fn a_machine_outlives_a_restore_to_before_it_was_built() {
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, |_| after(1, Goto::state::<C>())));
    rig.sched.restore(&Scheduler::new().snapshot().unwrap()).unwrap();
    assert_eq!([rig.change_to::<Scripted>(), rig.frame()], ["A.leave, begun", "ended, C.enter"]);
}

#[test]
fn the_scheduler_the_manager_and_procedures_are_modules() {
    #[co::coroutine]
    fn wait_for(#[world] world: &mut World, wait: Wait) {
        yield_!(wait);
        world.note(format!("{wait:?}"));
    }

    let (sched, machines, mut flow) = (Scheduler::new(), FsmManager::new(), Procedures::new());
    let mut world = World::default();
    sched.execute_once(wait_for(Wait::Secs(2.0)).finally(say("cleanup")), &mut world);
    sched.execute_once(wait_for(Wait::RealSecs(2.0)), &mut world);
    let id = machines.create(Fsm::builder("actor", ()).state(A), &mut world).unwrap();
    machines.start(id, &mut world).unwrap();
    flow.init(Fsm::builder("flow", ()).state(B), &mut world).unwrap();
    flow.start_at::<B>(&mut world).unwrap();
    world.take();

    let mut modules = ModuleLoop::new();
    modules.add(machines).add(flow).add_with_priority(sched, 1);
    modules.update(1.0, 2.0, &mut world).unwrap();
    assert_eq!(world.take(), "RealSecs(2.0), actor:A.update, flow:B.update");
    modules.shutdown(&mut world).unwrap();
    assert_eq!(world.take(), "flow:B.shutdown, flow:B.destroy, actor:A.shutdown, actor:A.destroy, cleanup");
}

#[test]
fn a_cleanup_that_fails_with_no_handler_panics_once_the_change_is_complete() {
    let slow = |_: &mut co::fsm::Context<World>| repeat("work").finally(repeat("cleanup"));
    let mut rig = Rig::new(|builder| builder.coroutine(Scripted, slow));
    rig.change_to::<Scripted>();
    assert!(crate::common::panic_message(|| _ = rig.change_to::<B>()).contains("cleanup yielded"));
    assert_eq!(rig.frame(), "cleanup, B.enter, B.update");
}

#[test]
fn a_rebuilt_machine_adopts_its_saved_group() {
    #[co::coroutine(save)]
    fn to_c() -> Goto {
        yield_!();
        Goto::state::<C>()
    }

    let registry = Registry::new().with(to_c);
    let mut old = Rig::plain();
    old.machine =
        abc().scheduler_handle(old.sched.handle()).coroutine(Scripted, |_| to_c()).build(&mut old.world).unwrap();
    old.machine.start_at::<Scripted>(&mut old.world).unwrap();
    let (save, group) = (old.sched.save(&registry).unwrap(), old.machine.group().unwrap());

    let mut new = Rig::new(|builder| builder.coroutine(Scripted, |_| to_c()));
    new.change_to::<Scripted>();
    assert!(!new.machine.adopt_group(group));
    new.sched.load(&save, &registry).unwrap();
    assert!(new.machine.adopt_group(group));
    assert_eq!(new.frame(), "C.enter");
}

#[test]
fn a_goto_in_a_group_of_no_machine_is_a_failure() {
    let mut rig = Rig::plain();
    let (failures, stray, former) = (rig.collect_failures(), rig.sched.new_group(), rig.machine.group().unwrap());
    rig.sched.execute_once_in(stray, at_once(Goto::state::<B>()), &mut rig.world);
    assert!(failures.take().contains("belongs to no state"));

    rig.machine.adopt_group(stray);
    rig.sched.execute_once_in(former, at_once(Goto::state::<B>()), &mut rig.world);
    assert!(failures.take().contains("belongs to no state"));
    rig.sched.execute_once_in(stray, at_once(Goto::state::<C>()), &mut rig.world);
    assert_eq!((rig.frame(), failures.take()), ("A.leave, C.enter".into(), String::new()));
}

#[test]
fn a_group_inside_the_machine_s_own_belongs_to_the_state() {
    let mut rig = Rig::plain();
    let inner = rig.sched.new_group_in(rig.machine.group().unwrap());
    rig.sched.spawn_in(inner, repeat("inner"));
    assert_eq!([rig.frame(), rig.change_to::<B>(), rig.frame()], ["inner, A.update", "A.leave, B.enter", "B.update"]);
    rig.sched.spawn_in(inner, at_once(Goto::state::<C>()));
    assert_eq!(rig.frame(), "B.leave, C.enter");
}

#[test]
fn a_stun_of_the_actor_outlasts_a_change_of_state() {
    let (sched, mut world) = (Scheduler::new(), World::default());
    let actor = sched.new_group();
    let builder = abc().scheduler(&sched).inside(actor).coroutine(Scripted, |_| repeat("acts"));
    let mut rig = Rig { machine: builder.build(&mut world).unwrap(), sched, world };
    rig.machine.start(&mut rig.world).unwrap();
    rig.sched.hold_group(actor);
    rig.change_to::<Scripted>();
    assert_eq!(rig.frame(), "");
    rig.sched.release_group(actor);
    assert_eq!(rig.frame(), "acts");

    rig.sched.remove_group(actor);
    let error = rig.machine.change_to::<Scripted>(&mut rig.world).unwrap_err();
    assert!(error.to_string().contains("the group that the machine is inside has been removed"), "{error}");
}
