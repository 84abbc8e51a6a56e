//! The game's flow.

use coroutine_runtime::fsm::{Error, Procedures, StateId};

use crate::errors::assert_fails;
use crate::probe::{A, B, C, Stranger, World, abc};

#[test]
fn a_flow_from_entry_to_shutdown() {
    let (mut flow, mut world) = (Procedures::new(), World::default());
    flow.init(abc(), &mut world).unwrap();
    assert_fails(flow.current(), "machine `main` has not been started");
    assert_eq!((flow.has::<A>(), flow.has::<Stranger>()), (Ok(true), Ok(false)));
    assert!(flow.get::<C>().is_ok());
    assert_fails(flow.get::<Stranger>().map(|_| ()), "machine `main` has no state `Stranger`");

    world.on("B.update", |cx| cx.change_to::<C>());
    flow.start_at::<B>(&mut world).unwrap();
    flow.update(0.5, 1.0, &mut world).unwrap();
    flow.update(0.5, 1.0, &mut world).unwrap();
    assert_eq!((flow.current(), flow.time_in_state()), (Ok(StateId::of::<C>()), Ok(0.5)));

    flow.shutdown(&mut world).unwrap();
    assert_eq!(
        world.take(),
        "A.init, B.init, C.init, B.enter, B.update, B.leave, C.enter, C.update, \
         C.shutdown, A.destroy, B.destroy, C.destroy"
    );
}

#[test]
fn use_before_initialising() {
    let (mut flow, mut world) = (Procedures::new(), World::default());
    assert_fails(flow.start_at::<A>(&mut world), "the procedures are not initialised: call `Procedures::init`");
    assert_eq!(flow.update(1.0, 1.0, &mut world), Err(Error::NotInitialized));
    assert_eq!(flow.current(), Err(Error::NotInitialized));
    assert_eq!(flow.time_in_state(), Err(Error::NotInitialized));
    assert_eq!(flow.has::<A>(), Err(Error::NotInitialized));
    assert_eq!(flow.get::<A>().err(), Some(Error::NotInitialized));
    assert_fails(flow.init(Procedures::builder(), &mut world), "machine `procedures` has no states");
    assert_eq!(flow.init(abc(), &mut world), Ok(()));
}

#[test]
fn it_can_be_initialised_again_only_once_it_has_ended() {
    let (mut flow, mut world) = (Procedures::new(), World::default());
    flow.init(abc(), &mut world).unwrap();
    flow.start_at::<A>(&mut world).unwrap();
    world.take();
    assert_eq!(flow.init(abc(), &mut world), Err(Error::AlreadyInitialized));
    assert_eq!((world.take().as_str(), flow.is_in::<A>()), ("", true));

    world.on("A.update", |cx| cx.destroy_machine());
    flow.update(1.0, 1.0, &mut world).unwrap();
    assert!(!flow.is_running());
    assert_eq!(flow.init(abc(), &mut world), Ok(()));
}
