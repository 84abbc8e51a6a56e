//! A machine that outlives a load of its scheduler alone.

use coroutine_runtime::fsm::{Fsm, Goto, State};
use coroutine_runtime::save::{Registry, Save};
use coroutine_runtime::{self as co, Group, Scheduler, Wait};

#[co::coroutine(save)]
fn attack() -> Goto {
    yield_!(Wait::Secs(1.0));
    Goto::state::<Rest>()
}

struct Fire;
struct Rest;

impl State<()> for Rest {}

fn machine(sched: &Scheduler, name: &str) -> Fsm<()> {
    let builder = Fsm::builder(name, ()).scheduler(sched).coroutine(Fire, |_| attack()).state(Rest);
    let mut machine = builder.build(&mut ()).unwrap();
    machine.start(&mut ()).unwrap();
    machine
}

fn registry() -> Registry {
    Registry::new().with(attack)
}

/// From another run of the game, in which the first group was that of the machine `name`.
fn save_of(name: &str) -> Save {
    let sched = Scheduler::new();
    let _machine = machine(&sched, name);
    sched.save(&registry()).unwrap()
}

#[test]
fn dropping_it_leaves_what_another_has_adopted() {
    let sched = Scheduler::new();
    let old = machine(&sched, "boss");
    let (group, save) = (old.group().unwrap(), sched.save(&registry()).unwrap());
    let mut new = machine(&sched, "boss");
    sched.load(&save, &registry()).unwrap();
    assert!(!old.is_stale() && new.is_stale() && new.adopt_group(group));
    assert!(old.is_stale() && !new.is_stale());
    drop(old);
    assert_eq!(sched.len(), 1);
    drop(new);
    assert!(sched.is_empty());
}

#[test]
fn it_neither_stops_nor_adopts_the_scripts_of_another_machine() {
    let sched = Scheduler::new();
    let mut boss = machine(&sched, "boss");
    sched.load(&save_of("orc"), &registry()).unwrap();
    assert_eq!(boss.group(), Some(Group::NONE));
    boss.change_to::<Fire>(&mut ()).unwrap();
    assert_eq!((sched.len(), boss.is_stale()), (2, false));
    drop(boss);
    assert_eq!(sched.len(), 1);
}

#[test]
fn a_namesake_has_the_scripts_only_once_it_is_used() {
    type Step = fn(&mut Fsm<()>);
    let cases: [(Step, usize); 4] = [
        (|_| {}, 1),
        (|orc| orc.destroy(&mut ()).unwrap(), 1),
        (|orc| orc.update(0.1, 0.1, &mut ()).unwrap(), 0),
        (|orc| orc.change_to::<Rest>(&mut ()).unwrap(), 0),
    ];
    for (step, left) in cases {
        let sched = Scheduler::new();
        let mut orc = machine(&sched, "orc");
        sched.load(&save_of("orc"), &registry()).unwrap();
        step(&mut orc);
        drop(orc);
        assert_eq!(sched.len(), left);
    }
}

#[test]
fn in_format_1_any_machine_with_the_id_may_be_the_one() {
    let json = serde_json::to_string(&save_of("orc")).unwrap();
    let json = json.replace("\"format\":2", "\"format\":1").replace(",\"machine\":\"orc\"", "");
    let sched = Scheduler::new();
    let mut orc = machine(&sched, "orc");
    sched.load(&serde_json::from_str(&json).unwrap(), &registry()).unwrap();
    sched.tick(1.0, &mut ());
    orc.update(1.0, 1.0, &mut ()).unwrap();
    assert!(orc.is_in::<Rest>());
}

#[test]
fn a_save_of_the_scheduler_alone_holds_a_pending_goto() {
    let sched = Scheduler::new();
    let _saved = machine(&sched, "orc");
    sched.tick(1.0, &mut ());
    let (save, sched) = (sched.save(&registry()).unwrap(), Scheduler::new());
    let mut orc = machine(&sched, "orc");
    sched.load(&save, &registry()).unwrap();
    orc.update(1.0, 1.0, &mut ()).unwrap();
    assert!(orc.is_in::<Rest>());
}

#[test]
fn it_makes_no_group_inside_a_stranger() {
    let (sched, empty) = (Scheduler::new(), Scheduler::new().snapshot().unwrap());
    let builder = Fsm::builder("orc", ()).scheduler(&sched).inside(sched.new_group());
    let mut orc = builder.coroutine(Fire, |_| attack()).build(&mut ()).unwrap();
    sched.restore(&empty).unwrap();
    sched.new_group();
    assert!(matches!(orc.start(&mut ()), Err(co::fsm::Error::ParentGroupRemoved { .. })));
}

#[test]
fn a_namesake_revives_no_other_holder_and_has_its_group_in_both_timelines() {
    let sched = Scheduler::new();
    let mut orc = machine(&sched, "orc");
    let group = orc.group().unwrap();
    let (guard, claim) = (sched.guard(group), sched.claim(group));
    sched.tick(0.1, &mut ());
    let own = sched.save(&registry()).unwrap();
    sched.load(&save_of("orc"), &registry()).unwrap();
    orc.update(0.1, 0.1, &mut ()).unwrap();
    assert_eq!((orc.is_stale(), guard.is_stale(), sched.resolve(claim)), (false, true, None));
    drop(guard);
    assert_eq!(sched.len(), 1);
    sched.load(&own, &registry()).unwrap();
    assert_eq!((orc.is_stale(), sched.resolve(claim)), (false, Some(group)));
    drop(orc);
    assert!(sched.is_empty());
}
