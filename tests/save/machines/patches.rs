//! One build's machine, loaded with edited versions of its blueprint.

use coroutine_runtime::Scheduler;
use coroutine_runtime::fsm::{Blueprint, Fsm, Goto, State};
use coroutine_runtime::save::{Error, ErrorKind, Saved};
use serde::{Deserialize, Serialize};

use super::town::{Busy, Idle, Scripted, Town, errand, scripts, villager};

#[derive(Clone, Serialize, Deserialize)]
struct Resting {
    visits: u32,
}

impl State<Town, u32> for Resting {}

/// Saves a villager that has been in `Idle` once and has a mood, and whose coroutine has just asked to go back there.
fn load(blueprint: Blueprint<Town, u32, Saved>) -> Result<(Fsm<Town, u32>, Scheduler<Town>), Error> {
    let (sched, town) = (Scheduler::new(), &mut Town::default());
    let mut ada = villager().builder("ada", 7).scheduler(&sched).build(town).unwrap();
    ada.start(town).and_then(|()| ada.change_to::<Busy>(town)).unwrap();
    ada.blackboard_mut().set("mood", String::from("calm")).unwrap();
    sched.execute_once_in(ada.group().unwrap(), errand(Goto::state::<Idle>()), town);
    sched.tick(1.0, town);
    let save = sched.save_machines(&scripts().with_blueprint(&villager()), &[&ada])?;
    sched.load_machines(&save, &scripts().with_blueprint(&blueprint), &mut [&mut ada])?;
    Ok((ada, sched))
}

fn without_idle() -> Blueprint<Town, u32, Saved> {
    Blueprint::saved("villager").state(Resting { visits: 50 }).state(Busy).value::<String>()
}

#[track_caller]
fn assert_outdated(blueprint: Blueprint<Town, u32, Saved>, words: &str) {
    let error = load(blueprint).unwrap_err();
    assert!(error.kind() == ErrorKind::Outdated && error.to_string().contains(words), "{error}");
}

#[test]
fn states_may_be_added_and_reordered_and_one_with_no_fields_removed() {
    let (ada, _sched) = load(without_idle().state(Idle { visits: 0 })).unwrap();
    assert!(ada.is_in::<Busy>() && !ada.has::<Scripted>());
    assert_eq!((ada.get::<Resting>().unwrap().visits, ada.get::<Idle>().unwrap().visits), (50, 1));
    assert_eq!((*ada.owner(), ada.blackboard().get::<String>("mood").unwrap().as_str()), (7, "calm"));
}

#[test]
fn was_renames_a_state_for_its_fields_and_for_a_goto() {
    assert_outdated(without_idle(), "`.was::<NewName>(\"Idle\")`");
    let (mut ada, _sched) = load(without_idle().was::<Resting>("Idle")).unwrap();
    ada.update(0.0, 0.0, &mut Town::default()).unwrap();
    assert_eq!((ada.is_in::<Resting>(), ada.get::<Resting>().unwrap().visits), (true, 1));
}

#[test]
fn data_is_dropped_only_if_the_blueprint_says_so() {
    let bare = || Blueprint::saved("villager").state(Busy).removed("Idle");
    assert_outdated(bare(), "`.removed(\"String\")`");
    let (mut ada, _sched) = load(bare().removed("String")).unwrap();
    assert!(!ada.blackboard().has("mood"));
    let error = ada.update(0.0, 0.0, &mut Town::default()).unwrap_err();
    assert!(error.to_string().contains("a `Goto` from a save leads to `Idle`"), "{error}");
}

#[test]
fn the_current_state_cannot_be_removed() {
    assert_outdated(Blueprint::saved("villager").state(Idle { visits: 0 }).removed("Busy"), "in the state `Busy`");
}

#[derive(Clone, Serialize, Deserialize)]
struct Hiding {
    spot: u32,
}

impl State<Town, u32> for Hiding {}

#[derive(Clone, Serialize, Deserialize)]
struct Empty {}

impl State<Town, u32> for Empty {}

#[test]
fn a_removed_state_hands_the_machine_to_another_and_not_its_fields() {
    let blueprint = || Blueprint::saved("villager");
    let load = |new: Blueprint<Town, u32, Saved>| {
        let old = blueprint().state(Resting { visits: 99 }).state(Idle { visits: 5 }).state(Empty {});
        let (sched, town) = (Scheduler::new(), &mut Town::default());
        let mut ada = old.builder("ada", 7).build(town).unwrap();
        ada.start(town).unwrap();
        let save = sched.save_machines(&scripts().with_blueprint(&old), &[&ada])?;
        sched.load_machines(&save, &scripts().with_blueprint(&new), &mut [&mut ada]).map(|()| ada)
    };
    let to_idle = || blueprint().state(Idle { visits: 0 }).was::<Idle>("Resting");
    let to_hiding = || blueprint().state(Idle { visits: 0 }).state(Hiding { spot: 3 }).was::<Hiding>("Resting");
    for error in [to_idle(), to_hiding()].map(|new| load(new).unwrap_err()) {
        assert!(error.to_string().contains("`.removed(\"Resting\")`"), "{error}");
    }
    let ada = load(to_idle().removed("Resting")).unwrap();
    assert_eq!((ada.is_in::<Idle>(), ada.get::<Idle>().unwrap().visits), (true, 5));
    let ada = load(to_hiding().removed("Resting")).unwrap();
    assert_eq!((ada.is_in::<Hiding>(), ada.get::<Hiding>().unwrap().spot), (true, 3));
}
