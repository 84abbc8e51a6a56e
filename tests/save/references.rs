//! An engine's ids in a save: as owners, as topics and in the values that scripts keep.

use std::collections::BTreeMap;

use coroutine_runtime::engine::{Topic, next_on};
use coroutine_runtime::save::{DataScript, ErrorKind, Registry, Save, mark_references};
use coroutine_runtime::{self as co, Scheduler, Wait};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use crate::fixtures::{assert_written_as, read, write_missing};
use crate::{Format, Log, run};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
struct Id(u64);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(self.0)
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct HitOn(Id);

impl Topic for HitOn {
    type World = Log;
    type Event = Id;

    fn key(&self) -> u64 {
        self.0.0
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Target {
    One(Box<Id>),
    Many { threat: BTreeMap<Id, u64> },
}

#[co::coroutine(save = "hunt")]
fn hunt(#[world] log: &mut Log, me: Id, targets: Vec<Option<Target>>) {
    let by = yield_!(next_on(HitOn(me)));
    let order: Id = yield_!(co::receive());
    log.push(format!("{me:?} {by:?} {order:?} {targets:?}"));
}

#[co::coroutine(clone, save = "greet")]
fn greet(#[world] log: &mut Log, who: Id) {
    log.push(format!("{who:?}"));
}

#[co::coroutine(clone, save = "later")]
fn later<X: DataScript<Log>>(#[world] _: &mut Log, script: X) {
    yield_!();
    yield_!(script);
}

fn registry() -> Registry<Log> {
    Registry::new().with(hunt).with(|| later(later(greet(Id(0))))).with(|| Wait::NextFrame)
}

fn scene() -> Scheduler<Log> {
    mark_references(&Id(0));
    let (sched, mut log) = (Scheduler::new(), Log::new());
    let (orc, _idle) = (sched.new_owned_group(1), sched.new_owned_group(9));
    let targets = vec![Some(Target::One(Id(4).into())), Some(Target::Many { threat: [(Id(5), 5)].into() })];
    sched.execute_once_in(sched.new_group_in(orc), hunt(Id(1), targets), &mut log);
    sched.publish(&HitOn(Id(1)), &Id(2));
    sched.send(orc, Id(3)).unwrap();
    sched
}

fn saved_scene() -> Save {
    scene().save(&registry()).unwrap()
}

pub fn write_missing_fixtures() {
    write_missing("format-2/references", &saved_scene());
}

#[test]
fn the_fixture_is_mapped_everywhere_but_in_plain_numbers() {
    assert_written_as("format-2/references", &saved_scene());
    for format in Format::BOTH {
        let (save, sched) = (read::<Save>("format-2/references", format), Scheduler::new());
        assert_eq!(save.owners().unwrap(), [1]);
        sched.load(&save.map_references(|id| id * 10), &registry()).unwrap();
        assert_eq!(Vec::from_iter(sched.owned_groups().into_iter().map(|(_, owner)| owner)), [10, 90]);
        let targets = "[Some(One(Id(40))), Some(Many { threat: {Id(50): 5} })]";
        assert_eq!(run(&sched, 1), [format!("Id(10) Id(20) Id(30) {targets}")]);
    }
}

#[test]
fn a_script_that_is_an_argument_is_mapped_at_any_depth() {
    let sched = scene();
    sched.stop_all();
    sched.spawn(later(later(greet(Id(u64::MAX)))));
    let save = sched.save(&registry()).unwrap();
    for format in Format::BOTH {
        sched.load(&format.round_trip(&save).map_references(|id| id - 1), &registry()).unwrap();
        assert_eq!(run(&sched, 3), [format!("Id({})", u64::MAX - 1)]);
    }
}

#[test]
fn owners_load_unmapped_only_into_the_scheduler_that_saved_them() {
    let (sched, other) = (scene(), Scheduler::new());
    let save = Format::Json.round_trip(&sched.save(&registry()).unwrap());
    let bystander = other.spawn(Wait::NextFrame);
    assert_eq!(other.load(&save, &registry()).unwrap_err().kind(), ErrorKind::Unmapped);
    assert!(other.status(bystander).is_some());
    sched.load(&save, &registry()).unwrap();
    assert_eq!(sched.owned_groups().len(), 2);

    sched.stop_all();
    other.load(&sched.save(&registry()).unwrap(), &registry()).unwrap();
    assert_eq!(other.owned_groups(), []);
}

#[test]
fn an_owner_that_a_map_would_miss_is_corrupt() {
    let cases = [(0, json!(1), "`$ref`"), (0, json!({"$ref": "orc"}), "`$ref`"), (1, json!({"$ref": "2"}), "a parent")];
    for (group, owner, cause) in cases {
        let mut json = serde_json::to_value(saved_scene()).unwrap();
        json["scheduler"]["groups"][group]["owner"] = owner;
        let save = serde_json::from_value::<Save>(json).unwrap().map_references(|id| id);
        let error = Scheduler::new().load(&save, &registry()).unwrap_err();
        assert!(error.kind() == ErrorKind::Corrupt && error.to_string().contains(cause), "{error}");
    }
}

#[test]
#[should_panic(expected = "has to call `serialize_u64`")]
fn a_type_that_writes_as_any_other_number_cannot_be_marked() {
    #[derive(Serialize)]
    struct Derived(u64);

    mark_references(&Derived(1));
}
