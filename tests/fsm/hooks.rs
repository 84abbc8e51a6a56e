//! The order of hooks, and what each one sees.

use coroutine_runtime::fsm::{Context, Error, Fsm, MAX_CHANGES, State, StateId};

use crate::probe::{A, B, C, MAIN, Stranger, World, abc, running};

fn note_position(cx: &mut Context<World>) {
    cx.world.note(format!("in {:?} for {}", cx.current(), cx.time_in_state()));
}

#[test]
fn a_whole_life() {
    let mut world = World::default();
    let mut machine = abc().build(&mut world).unwrap();
    assert_eq!(world.take(), "A.init, B.init, C.init");
    assert_eq!((machine.is_running(), machine.current()), (false, None));

    machine.update(1.0, 1.0, &mut world).unwrap();
    machine.start(&mut world).unwrap();
    assert_eq!(world.take(), "A.enter");
    assert_eq!((machine.is_running(), machine.current()), (true, Some(StateId::of::<A>())));

    machine.update(1.0, 1.0, &mut world).unwrap();
    machine.change_to::<B>(&mut world).unwrap();
    assert_eq!(world.take(), "A.update, A.leave, B.enter");

    machine.destroy(&mut world).unwrap();
    assert_eq!(world.take(), "B.shutdown, A.destroy, B.destroy, C.destroy");
    assert_eq!((machine.is_running(), machine.is_destroyed(), machine.current()), (false, true, None));

    machine.update(1.0, 1.0, &mut world).unwrap();
    machine.destroy(&mut world).unwrap();
    assert_eq!(world.take(), "");
}

#[test]
fn a_machine_describes_itself() {
    let (machine, _) = running();
    assert_eq!((machine.name(), machine.state_count()), (MAIN, 3));
    assert_eq!(format!("{:?}", machine.states()), "[A, B, C]");
    assert!(machine.has::<C>() && !machine.has::<Stranger>());
    assert!(machine.get::<C>().is_some() && machine.get::<Stranger>().is_none());
    assert_eq!(StateId::of::<Option<u8>>().name(), "Option<u8>");
}

#[test]
fn it_can_start_at_any_state() {
    let mut world = World::default();
    abc().build(&mut world).unwrap().start_at::<C>(&mut world).unwrap();
    assert_eq!(world.take(), "A.init, B.init, C.init, C.enter");
}

#[test]
fn one_that_never_started_leaves_nothing() {
    let mut world = World::default();
    abc().build(&mut world).unwrap().destroy(&mut world).unwrap();
    assert_eq!(world.take(), "A.init, B.init, C.init, A.destroy, B.destroy, C.destroy");
}

#[test]
fn a_change_waits_for_the_hook_and_the_new_state_for_the_next_frame() {
    let (mut machine, mut world) = running();
    world.on("A.update", |cx| {
        cx.change_to::<B>();
        note_position(cx);
    });
    world.on("A.leave", note_position);
    world.on("B.enter", note_position);
    machine.update(0.5, 1.0, &mut world).unwrap();
    assert_eq!(world.take(), "A.update, in Some(A) for 0.5, A.leave, in Some(A) for 0.5, B.enter, in Some(B) for 0");
    machine.update(0.25, 1.0, &mut world).unwrap();
    assert_eq!((world.take().as_str(), machine.time_in_state()), ("B.update", 0.25));
}

#[test]
fn a_change_to_the_same_state_leaves_and_enters() {
    let (mut machine, mut world) = running();
    world.on("A.update", |cx| cx.change_to::<A>());
    machine.update(1.0, 1.0, &mut world).unwrap();
    assert_eq!((world.take().as_str(), machine.time_in_state()), ("A.update, A.leave, A.enter", 0.0));
}

#[test]
fn a_change_from_enter_follows_it() {
    let (mut machine, mut world) = running();
    world.on("B.enter", |cx| cx.change_to::<C>());
    machine.change_to::<B>(&mut world).unwrap();
    assert_eq!(world.take(), "A.leave, B.enter, B.leave, C.enter");
}

#[test]
fn a_change_from_leave_redirects() {
    let (mut machine, mut world) = running();
    world.on("A.leave", |cx| cx.change_to::<C>());
    machine.change_to::<B>(&mut world).unwrap();
    assert_eq!(world.take(), "A.leave, C.enter");
}

#[test]
fn the_last_request_wins() {
    let (mut machine, mut world) = running();
    world.on("A.update", |cx| {
        cx.change_to::<B>();
        cx.change_to::<C>();
    });
    machine.update(1.0, 1.0, &mut world).unwrap();
    assert_eq!(world.take(), "A.update, A.leave, C.enter");
}

#[test]
fn nothing_can_hold_up_a_shutdown() {
    let (mut machine, mut world) = running();
    world.on("A.shutdown", |cx| cx.change_to::<B>());
    world.on("B.destroy", |cx| cx.change_to::<B>());
    world.on("C.destroy", |cx| cx.destroy_machine());
    machine.destroy(&mut world).unwrap();
    assert_eq!(world.take(), "A.shutdown, A.destroy, B.destroy, C.destroy");
}

#[test]
fn a_machine_destroys_itself_from_any_hook() {
    for (hook, before) in [
        ("A.update", "A.update, A.shutdown"),
        ("A.leave", "A.update, A.leave"),
        ("B.enter", "A.update, A.leave, B.enter, B.shutdown"),
    ] {
        let (mut machine, mut world) = running();
        world.on("A.update", |cx| cx.change_to::<B>());
        world.on(hook, |cx| {
            cx.destroy_machine();
            cx.change_to::<C>();
        });
        machine.update(1.0, 1.0, &mut world).unwrap();
        assert_eq!(world.take(), format!("{before}, A.destroy, B.destroy, C.destroy"));
        assert!(machine.is_destroyed());
    }
}

#[test]
fn an_endless_chain_fails_at_the_limit_and_the_machine_goes_on() {
    let (mut machine, mut world) = running();
    world.on("A.enter", |cx| cx.change_to::<B>());
    world.on("B.enter", |cx| cx.change_to::<A>());
    let error = machine.change_to::<B>(&mut world).unwrap_err();
    assert_eq!(error, Error::EndlessChanges { machine: MAIN.into(), from: StateId::of::<A>(), to: StateId::of::<B>() });
    assert!(error.to_string().contains("100 times"));
    assert_eq!(world.take(), ["A.leave, B.enter, B.leave, A.enter"; MAX_CHANGES / 2].join(", "));
    machine.update(1.0, 1.0, &mut world).unwrap();
    assert_eq!(world.take(), "A.update");
}

#[test]
fn update_sees_both_times_and_a_negative_one_as_zero() {
    let (mut machine, mut world) = running();
    world.on("A.update", |cx| cx.world.note(format!("{} {} {}", cx.dt(), cx.real_dt(), cx.time_in_state())));
    machine.update(0.5, 2.0, &mut world).unwrap();
    machine.update(-1.0, -1.0, &mut world).unwrap();
    assert_eq!(world.take(), "A.update, 0.5 2 0.5, A.update, 0 0 0.5");
}

#[test]
#[should_panic(expected = "was given NaN (scaled)")]
fn a_nan_time_panics() {
    let (mut machine, mut world) = running();
    let _ = machine.update(f32::NAN, 1.0, &mut world);
}

#[test]
fn time_still_counts_after_a_week_in_one_state() {
    let (mut machine, mut world) = running();
    machine.update(604_800.0, 0.0, &mut world).unwrap();
    for _ in 0..60 {
        machine.update(1.0 / 60.0, 0.0, &mut world).unwrap();
    }
    assert_eq!(machine.time_in_state(), 604_801.0);
}

#[test]
fn a_state_keeps_its_fields_and_reaches_the_owner() {
    struct Visits(u32);

    impl State<(), u32> for Visits {
        fn enter(&mut self, cx: &mut Context<(), u32>) {
            self.0 += 1;
            *cx.owner += self.0;
        }
    }

    let mut machine = Fsm::builder("counter", 100).state(Visits(0)).build(&mut ()).unwrap();
    machine.start(&mut ()).unwrap();
    machine.get_mut::<Visits>().unwrap().0 += 10;
    machine.change_to::<Visits>(&mut ()).unwrap();
    assert_eq!((*machine.owner(), machine.get::<Visits>().unwrap().0), (113, 12));
    *machine.owner_mut() = 0;
    machine.change_to::<Visits>(&mut ()).unwrap();
    assert_eq!(*machine.owner(), 13);
}
