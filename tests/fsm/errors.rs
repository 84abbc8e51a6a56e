//! Each misuse of a machine names the culprit and changes nothing.

use std::fmt::Debug;

use coroutine_runtime::fsm::{Error, Fsm};

use crate::probe::{A, B, Stranger, World, abc, running};

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T, Error>, start: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.starts_with(start), "{message}");
}

#[test]
fn no_states() {
    assert_fails(Fsm::builder("door", ()).build(&mut ()), "machine `door` has no states");
}

#[test]
fn a_duplicate_state() {
    let mut world = World::default();
    assert_fails(abc().state(B).build(&mut world), "machine `main` has the state `B` twice");
    assert_eq!(world.take(), "");
}

#[test]
fn an_unknown_target_from_outside() {
    let mut world = World::default();
    let mut machine = abc().build(&mut world).unwrap();
    world.take();
    assert_fails(machine.start_at::<Stranger>(&mut world), "machine `main` has no state `Stranger`");
    machine.start(&mut world).unwrap();
    machine.update(1.0, 1.0, &mut world).unwrap();
    assert_fails(machine.change_to::<Stranger>(&mut world), "machine `main` has no state `Stranger`");
    assert_eq!((world.take().as_str(), machine.time_in_state()), ("A.enter, A.update", 1.0));
}

#[test]
fn an_unknown_target_from_a_hook() {
    let (mut machine, mut world) = running();
    world.on("A.update", |cx| cx.change_to::<Stranger>());
    assert_fails(machine.update(1.0, 1.0, &mut world), "machine `main` has no state `Stranger`");
    assert_eq!((world.take().as_str(), machine.is_in::<A>()), ("A.update", true));

    world.on("A.leave", |cx| cx.change_to::<Stranger>());
    assert_fails(machine.change_to::<B>(&mut world), "machine `main` has no state `Stranger`");
    assert_eq!(world.take(), "A.leave, B.enter", "the change under way goes on");
    assert_eq!(machine.update(1.0, 1.0, &mut world), Ok(()), "an error is reported once");
}

#[test]
fn starting_twice() {
    let (mut machine, mut world) = running();
    assert_fails(machine.start_at::<B>(&mut world), "machine `main` is already running, in `A`");
    assert_eq!((world.take().as_str(), machine.is_in::<A>()), ("", true));
}

#[test]
fn use_before_starting_or_after_destroying() {
    let mut world = World::default();
    let mut machine = abc().build(&mut world).unwrap();
    assert_fails(machine.change_to::<B>(&mut world), "machine `main` has not been started");
    machine.destroy(&mut world).unwrap();
    assert_fails(machine.change_to::<B>(&mut world), "machine `main` has been destroyed");
    assert_fails(machine.start(&mut world), "machine `main` has been destroyed");
    assert!(!world.take().contains("enter"));
}

#[test]
fn a_request_from_init_fails_the_build_and_undoes_it() {
    let mut world = World::default();
    world.on("A.init", |cx| cx.change_to::<B>());
    assert_fails(abc().build(&mut world), "machine `main` has not been started");
    world.on("A.init", |cx| cx.destroy_machine());
    assert_fails(abc().build(&mut world), "machine `main` has been destroyed");
    assert_eq!(world.take(), ["A.init, B.init, C.init, A.destroy, B.destroy, C.destroy"; 2].join(", "));
}
