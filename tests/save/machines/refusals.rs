//! What cannot be copied or loaded is refused by name, and nothing changes.

use coroutine_runtime::Scheduler;
use coroutine_runtime::fsm::{self, Fsm, FsmBuilder, FsmManager, Procedures, State};
use coroutine_runtime::save::ErrorKind;
use serde_json::json;
use static_assertions::assert_impl_all;

use super::town::{Game, Town, scripts, villager};
use super::{fixtures, registry};
use crate::Format;

assert_impl_all!(fsm::Snapshot<std::rc::Rc<()>>: Clone, Send, Sync);

struct Extra;

impl State<Town, u32> for Extra {}

fn ada(sched: &Scheduler<Town>) -> FsmBuilder<Town, u32> {
    villager().builder("ada", 0).scheduler(sched)
}

#[test]
fn a_machine_that_cannot_be_copied() {
    let (sched, other) = (Scheduler::new(), Scheduler::new());
    let build = |builder: FsmBuilder<Town, u32>| builder.build(&mut Town::default()).unwrap();
    let mut with_score = build(ada(&sched));
    with_score.blackboard_mut().set("score", vec![1_u8]).unwrap();
    let cases = [
        (build(Fsm::builder("ada", 0).state(Extra)), "`ada` cannot be copied: build it from a `Blueprint`"),
        (build(ada(&sched).state(Extra)), "state `Extra` of machine `ada`"),
        (with_score, "`score` on the blackboard of machine `ada` cannot be copied: add `.value::<Vec<u8>>()`"),
        (build(ada(&other)), "`ada` runs its coroutines in another scheduler"),
    ];
    for (machine, words) in cases {
        let error = sched.snapshot_machines(&[&machine]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        let error = sched.save_machines(&registry(), &[&machine]).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsaveable && error.to_string().contains(words), "{error}");
    }
    let error = sched.save_machines(&scripts(), &[&build(ada(&sched))]).unwrap_err();
    assert!(error.kind() == ErrorKind::Unregistered && error.to_string().contains("`villager`"), "{error}");
}

#[test]
fn a_manager_that_is_in_use() {
    let (sched, manager) = (Scheduler::new(), FsmManager::new());
    let snapshot = sched.snapshot_machines(&[&manager]).unwrap();
    let id = manager.create(ada(&sched), &mut Town::default()).unwrap();
    let inside = |_: &mut _| {
        [
            sched.snapshot_machines(&[&manager]).err(),
            sched.restore_machines(&snapshot, &mut [&mut manager.clone()]).err(),
        ]
    };
    assert_eq!(manager.with(id, inside).unwrap(), [const { Some(fsm::Error::ManagerBusy) }; 2]);
}

#[test]
fn another_list_of_machines() {
    let sched = Scheduler::new();
    let mut crowd = vec![ada(&sched).build(&mut Town::default()).unwrap()];
    let (snapshot, save) =
        (sched.snapshot_machines(&[&crowd]).unwrap(), sched.save_machines(&registry(), &[&crowd]).unwrap());
    sched.tick(1.0, &mut Town::default());
    let lists: [&mut [&mut dyn fsm::Machines<Town>]; 4] = [
        &mut [],
        &mut [&mut Procedures::new()],
        &mut [&mut Vec::<Fsm<Town, u8>>::new()],
        &mut [&mut crowd, &mut FsmManager::new()],
    ];
    for list in lists {
        assert!(matches!(sched.restore_machines(&snapshot, list), Err(fsm::Error::WrongMachines { .. })));
        assert_eq!(sched.load_machines(&save, &registry(), list).unwrap_err().kind(), ErrorKind::WrongMachines);
    }
    let error = sched.load(&save, &registry()).unwrap_err();
    assert!(error.kind() == ErrorKind::WrongMachines && error.to_string().contains("`load_machines`"), "{error}");
    assert_eq!(sched.time().frame(), 1);
}

#[test]
fn each_bad_field_is_named() {
    let mut game = Game::new(0);
    for owner in 0..2 {
        game.managed
            .create(villager().builder(format!("m{owner}"), owner).scheduler(&game.sched), &mut game.town)
            .unwrap();
    }
    let (sound, town) = (serde_json::to_value(game.save()).unwrap(), game.town.clone());
    let cases = [
        ("/machines/1/machines", json!([]), "wrong length"),
        ("/machines/1/holder", json!("Crate"), "unknown variant"),
        ("/machines/1/machines/0/blueprint", json!("dragon"), "`dragon`"),
        ("/machines/1/machines/0/state", json!("Asleep"), "machine `v1`: it is in the state `Asleep`"),
        ("/machines/1/machines/0/time_in_state", json!(-1), "negative"),
        ("/machines/1/machines/0/group", json!(77), "group of machine `v1`"),
        ("/machines/1/machines/0/owner", json!("me"), "`owner` does not fit"),
        ("/machines/1/machines/0/blackboard", json!({"mood": {}}), "`mood` has no type"),
        ("/machines/3/next_id", json!(1), "ids out of order"),
        ("/machines/3/machines/1/id", json!(0), "ids out of order"),
        ("/machines/3/machines/1/name", json!("m0"), "repeated name"),
    ];
    for (pointer, value, words) in cases {
        let mut json = sound.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        let error = game.load(&serde_json::from_value(json).unwrap(), &town).expect_err(pointer);
        assert!(error.to_string().contains(words), "{pointer}: {error}");
        assert_eq!(serde_json::to_value(game.save()).unwrap(), sound);
    }
}

#[test]
fn mutated_saves_never_panic() {
    let (mut rng, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    for fixture in fixtures() {
        let (sound, mut places) = (serde_json::to_value(&fixture.scheduler).unwrap(), Vec::new());
        crate::hostile::pointers(&sound, String::new(), &mut places);
        for _ in crate::seeds().flat_map(|_| 0..10) {
            let (mut json, mut game) = (sound.clone(), Game::new(0));
            crate::hostile::mutate(&mut json, &mut rng, &places);
            let Ok(save) = Format::Json.read(&Format::Json.write(&json)) else { continue };
            if game.load(&save, &fixture.town).is_ok() {
                loaded += 1;
                game.sched.on_failure(|failure| assert!(!failure.is_panic(), "{failure}"));
                _ = game.managed.update(0.1, 0.1, &mut game.town);
                game.sched.shrink_to_fit();
                game.sched.tick(0.1, &mut game.town);
                game.sched.__check_invariants();
                game.snapshot().checksum();
            }
        }
    }
    // More than 100 for the usual 30 seeds.
    assert!(loaded * 30 > 100 * crate::seeds().end, "{loaded}");
}
