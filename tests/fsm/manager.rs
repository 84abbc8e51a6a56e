//! Many machines, and hooks that create and destroy them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use coroutine_runtime::fsm::{Context, Error, Fsm, FsmBuilder, FsmId, FsmManager, State};

use crate::errors::assert_fails;
use crate::probe::{A, Stranger, World};

struct Inert;

impl<O> State<World, O> for Inert {}

fn probe(name: &str) -> FsmBuilder<World> {
    Fsm::builder(name, ()).state(A)
}

fn launch(machines: &FsmManager<World>, name: &str, world: &mut World) -> FsmId {
    let id = machines.create(probe(name), world).unwrap();
    machines.start(id, world).unwrap();
    id
}

/// The running machines `z`, `y` and `x`, created in that order.
fn three() -> (FsmManager<World>, [FsmId; 3], World) {
    let (machines, mut world) = (FsmManager::new(), World::default());
    let ids = ["z", "y", "x"].map(|name| launch(&machines, name, &mut world));
    world.take();
    (machines, ids, world)
}

fn frame(machines: &FsmManager<World>, world: &mut World) -> String {
    machines.update(1.0, 1.0, world).unwrap();
    world.take()
}

fn destroying(id: FsmId) -> impl Fn(&mut Context<World>) {
    move |cx| cx.manager().unwrap().destroy(id, cx.world).unwrap()
}

#[test]
fn machines_are_known_by_owner_type_and_name() {
    let (machines, ids, mut world) = three();
    let numbered = machines.create(Fsm::builder("x", 7_u32).state(Inert), &mut world).unwrap();
    assert_eq!(machines.len(), 4);
    assert_eq!((machines.find("x"), machines.find("x")), (Some(ids[2]), Some(numbered)));
    assert_eq!((machines.find::<u32>("y"), machines.find::<f32>("x")), (None, None));
    assert_eq!((machines.find_all(), machines.find_all()), (ids.to_vec(), vec![numbered]));
    assert_eq!(machines.with(numbered, |machine| *machine.owner()), Ok(7));
}

#[test]
fn a_duplicate_name_changes_nothing() {
    let (machines, ids, mut world) = three();
    assert_fails(machines.create(probe("y"), &mut world), "there is already a machine `y` owned by a `()`");
    assert_eq!((world.take().as_str(), machines.find_all()), ("", ids.to_vec()));
}

#[test]
fn a_failed_create_leaves_the_name_free() {
    let (machines, _, mut world) = three();
    world.on("w:A.init", |cx| cx.change_to::<Stranger>());
    assert_fails(machines.create(probe("w"), &mut world), "machine `w` has no state `Stranger`");
    assert_eq!((machines.len(), machines.find::<()>("w")), (3, None));
}

#[test]
fn the_order_is_that_of_creation_whatever_is_destroyed() {
    let (machines, [z, ..], mut world) = three();
    machines.destroy(z, &mut world).unwrap();
    assert_eq!(world.take(), "z:A.shutdown, z:A.destroy");
    launch(&machines, "z", &mut world);
    world.take();
    assert_eq!(frame(&machines, &mut world), "y:A.update, x:A.update, z:A.update");
}

#[test]
fn an_old_id_never_reaches_a_new_machine() {
    let (machines, [.., old], mut world) = three();
    machines.destroy_all(&mut world).unwrap();
    let new = ["z", "y", "x"].map(|name| launch(&machines, name, &mut world));
    assert!(!new.contains(&old) && !machines.contains(old));
    assert_fails(machines.with(old, |_| ()), "the machine of this `FsmId<()>` has been destroyed");
    assert_eq!(machines.destroy(old, &mut world), Err(Error::StaleId { owner: "()" }));
    assert_eq!(machines.len(), 3);
}

#[test]
fn a_machine_created_in_an_update_waits_a_frame() {
    let (machines, _, mut world) = three();
    world.on("z:A.update", |cx| _ = launch(&cx.manager().unwrap(), "w", cx.world));
    assert_eq!(frame(&machines, &mut world), "z:A.update, w:A.init, w:A.enter, y:A.update, x:A.update");
    world.on("z:A.update", |_| {});
    assert_eq!(frame(&machines, &mut world), "z:A.update, y:A.update, x:A.update, w:A.update");
}

#[test]
fn a_machine_destroyed_in_an_update_is_skipped() {
    let (machines, [_, y, _], mut world) = three();
    world.on("z:A.update", destroying(y));
    assert_eq!(frame(&machines, &mut world), "z:A.update, y:A.shutdown, y:A.destroy, x:A.update");
}

#[test]
fn destroying_an_earlier_machine_skips_no_other() {
    let (machines, [z, ..], mut world) = three();
    world.on("y:A.update", destroying(z));
    world.on("z:A.destroy", |cx| _ = cx.manager().unwrap().create(probe("w"), cx.world).unwrap());
    assert_eq!(frame(&machines, &mut world), "z:A.update, y:A.update, z:A.shutdown, z:A.destroy, w:A.init, x:A.update");
}

#[test]
fn a_machine_destroys_itself_by_its_context_or_its_id() {
    let (machines, [_, y, x], mut world) = three();
    world.on("z:A.update", |cx| cx.destroy_machine());
    world.on("y:A.update", move |cx| {
        destroying(y)(cx);
        cx.world.note("still in the hook");
    });
    assert_eq!(
        frame(&machines, &mut world),
        "z:A.update, z:A.shutdown, z:A.destroy, y:A.update, still in the hook, y:A.shutdown, y:A.destroy, x:A.update"
    );
    assert_eq!((machines.len(), machines.find_all()), (1, vec![x]));
}

#[test]
fn one_destroyed_while_lent_gets_its_last_hooks_in_the_next_update() {
    let (machines, [z, y, x], mut world) = three();
    machines.with(z, |_| machines.destroy(z, &mut world)).unwrap().unwrap();
    machines.with(y, |machine| machine.destroy(&mut world)).unwrap().unwrap();
    assert_eq!((world.take().as_str(), machines.find_all()), ("y:A.shutdown, y:A.destroy", vec![x]));
    launch(&machines, "w", &mut world);
    world.take();
    assert_eq!(frame(&machines, &mut world), "z:A.shutdown, z:A.destroy, x:A.update, w:A.update");
}

#[test]
fn a_hook_reaches_other_machines_but_not_its_own() {
    let (machines, [z, y, _], mut world) = three();
    world.on("z:A.update", move |cx| {
        let machines = cx.manager().unwrap();
        assert_fails(machines.with(z, |_| ()), "machine `z` is in use");
        machines.with(y, |other| other.change_to::<A>(cx.world)).unwrap().unwrap();
    });
    assert_eq!(frame(&machines, &mut world), "z:A.update, y:A.leave, y:A.enter, y:A.update, x:A.update");
}

#[test]
fn errors_hold_up_no_machine_and_all_are_reported() {
    let (machines, _, mut world) = three();
    world.on("z:A.update", |cx| cx.change_to::<Stranger>());
    world.on("y:A.update", |cx| cx.change_to::<Stranger>());
    let message = machines.update(1.0, 1.0, &mut world).unwrap_err().to_string();
    assert!(message.starts_with("2 errors:\n- machine `z`") && message.contains("\n- machine `y`"), "{message}");
    assert_eq!(world.take(), "z:A.update, y:A.update, x:A.update");
}

#[test]
fn a_nested_update_panics_and_the_manager_goes_on() {
    let (machines, _, mut world) = three();
    world.on("y:A.update", |cx| cx.manager().unwrap().update(1.0, 1.0, cx.world).unwrap());
    let panic = catch_unwind(AssertUnwindSafe(|| frame(&machines, &mut world))).unwrap_err();
    assert!(panic.downcast_ref::<&str>().unwrap().contains("inside its own update"));
    world.take();
    world.on("y:A.update", |_| {});
    assert_eq!(frame(&machines, &mut world), "z:A.update, y:A.update, x:A.update");
}

#[test]
fn destroy_all_begins_with_the_newest() {
    let (machines, _, mut world) = three();
    machines.destroy_all(&mut world).unwrap();
    assert_eq!(world.take(), "x:A.shutdown, x:A.destroy, y:A.shutdown, y:A.destroy, z:A.shutdown, z:A.destroy");
    assert!(machines.is_empty());
}

#[test]
fn the_owner_drops_with_its_machine_or_the_manager() {
    let (machines, _, mut world) = three();
    let owner = Rc::new(());
    let [first, _] =
        ["a", "b"].map(|name| machines.create(Fsm::builder(name, owner.clone()).state(Inert), &mut world).unwrap());
    machines.destroy(first, &mut world).unwrap();
    assert_eq!(Rc::strong_count(&owner), 2);
    drop(machines);
    assert_eq!((Rc::strong_count(&owner), world.take().as_str()), (1, ""));
}

#[test]
fn machines_of_several_owners_keep_their_order_and_ids_as_others_come_and_go() {
    struct Counts;

    impl<O: Copy + Into<u64>> State<Vec<u64>, O> for Counts {
        fn update(&mut self, cx: &mut Context<Vec<u64>, O>) {
            cx.world.push((*cx.owner).into());
        }
    }

    fn add<O: Copy + Into<u64> + 'static>(machines: &FsmManager<Vec<u64>>, number: O) {
        let builder = Fsm::builder(number.into().to_string(), number).state(Counts);
        machines.start(machines.create(builder, &mut Vec::new()).unwrap(), &mut Vec::new()).unwrap();
    }

    fn remove<O: Copy + Into<u64> + 'static>(machines: &FsmManager<Vec<u64>>, number: u64) -> Option<()> {
        let id = machines.find::<O>(&number.to_string())?;
        assert_eq!(machines.with(id, |machine| (*machine.owner()).into()), Ok(number));
        machines.destroy(id, &mut Vec::new()).ok()
    }

    let (machines, mut rng, mut expected) = (FsmManager::new(), fastrand::Rng::with_seed(1), Vec::new());
    for round in 0..20_u16 {
        for number in round * 200..(round + 1) * 200 {
            if rng.u32(..40) == 0 {
                add(&machines, number)
            } else {
                add(&machines, u32::from(number))
            }
            expected.push(number.into());
        }
        for number in expected.extract_if(.., |_| rng.u32(..4) == 0) {
            remove::<u16>(&machines, number).or_else(|| remove::<u32>(&machines, number)).unwrap();
        }
        let mut updated = Vec::new();
        machines.update(1.0, 1.0, &mut updated).unwrap();
        assert_eq!((&updated, machines.len()), (&expected, expected.len()));
    }
}

#[test]
fn a_running_machine_drops_its_states_in_the_order_they_were_added() {
    struct Noisy<const NUMBER: u8>(std::sync::mpsc::Sender<u8>);

    impl<const NUMBER: u8> State<()> for Noisy<NUMBER> {}

    impl<const NUMBER: u8> Drop for Noisy<NUMBER> {
        fn drop(&mut self) {
            self.0.send(NUMBER).unwrap();
        }
    }

    let ((sender, dropped), machines) = (std::sync::mpsc::channel(), FsmManager::new());
    let builder = Fsm::builder("a", ()).state(Noisy::<0>(sender.clone())).state(Noisy::<1>(sender));
    let id = machines.create(builder, &mut ()).unwrap();
    machines.with(id, |machine| machine.start_at::<Noisy<1>>(&mut ())).unwrap().unwrap();
    drop(machines);
    assert_eq!(Vec::from_iter(dropped), [0, 1]);
}
