//! Fixtures for the names of format 1 that the random scenes of `fixtures.rs` never write.
//!
//! The fixtures are saves of these scripts, so treat an edit here as a patch to a released game. Some are saved under
//! this module's path.

use std::collections::BTreeMap;
use std::time::Duration;

use coroutine_runtime::save::{Registry, Save};
use coroutine_runtime::{
    self as co, Condition, CoroutineId, Group, Order, Outcome, Scheduler, Status, Task, Time, TimedOut, Wait, Winner,
};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::fixtures::{Polls, assert_written_as, read, write_missing};
use crate::{DT, Format, Log};

#[derive(Serialize, Deserialize)]
struct LogReaches(usize);

impl Condition<Log> for LogReaches {
    fn holds(&self, log: &Log) -> bool {
        log.len() >= self.0
    }
}

/// Defines a type that asks serde for each kind of value, and a script that waits for an event of each.
macro_rules! kinds {
    ($($name:ident $method:ident)*) => {
        $(
            #[derive(Clone, Serialize)]
            struct $name;

            impl<'de> Deserialize<'de> for $name {
                fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                    input.$method(IgnoredAny).map(|_| Self)
                }
            }
        )*

        #[co::coroutine(save = "kinds")]
        fn kinds(#[world] log: &mut Log) {
            yield_!();
            log.push("kinds".into());
            $(yield_!(co::next_event::<$name>());)*
            yield_!(co::next_event::<(u8, u8)>());
            yield_!(co::race((co::next_event::<Wait>(), co::next_event::<Time>(), co::next_event::<TimedOut>())));
            yield_!(co::race((co::next_event::<Order>(), co::next_event::<Outcome>(), co::next_event::<Status>())));
            yield_!(co::race((co::next_event::<Winner<()>>(), co::next_event::<co::NoBranch>())));
            yield_!(co::race((co::next_event::<CoroutineId>(), co::next_event::<Group>())));
        }
    };
}

kinds! {
    I8 deserialize_i8 I16 deserialize_i16 I32 deserialize_i32 I64 deserialize_i64 I128 deserialize_i128
    U8 deserialize_u8 U16 deserialize_u16 U32 deserialize_u32 U64 deserialize_u64 U128 deserialize_u128
    F32 deserialize_f32 F64 deserialize_f64 Bool deserialize_bool Char deserialize_char Str deserialize_str
    Text deserialize_string Bytes deserialize_bytes ByteBuf deserialize_byte_buf Optional deserialize_option
    Unit deserialize_unit Seq deserialize_seq Map deserialize_map Identifier deserialize_identifier
    Ignored deserialize_ignored_any Any deserialize_any
}

#[derive(Serialize, Deserialize)]
struct Door(u8);

#[co::coroutines(save, clone)]
mod scripts {
    use super::*;

    #[coroutine]
    pub fn say(#[world] log: &mut Log, #[time] time: Time, line: &'static str, wait: Wait) {
        yield_!(wait);
        log.push(format!("{line} in frame {}", time.frame()));
    }

    #[coroutine]
    pub fn fail() -> Result<(), &'static str> {
        yield_!();
        Err("on purpose")
    }

    #[coroutine]
    pub fn watch(#[world] log: &mut Log, target: CoroutineId) {
        let outcome = yield_!(target);
        log.push(format!("saw {outcome:?}"));
    }

    #[coroutine]
    pub fn number(value: i32) -> i32 {
        yield_!(Wait::Frames(2));
        value
    }

    /// Keeps two operands, and takes two arguments that have no name.
    #[coroutine]
    pub fn add(#[world] log: &mut Log, (a, b): (i32, i32), [c]: [i32; 1]) {
        let all = (a + 1, b - 1, yield_!(number(c)));
        log.push(format!("{all:?}"));
    }
}

use scripts::*;

#[co::coroutines(save)]
impl Door {
    #[coroutine]
    fn open(self, #[world] log: &mut Log) {
        yield_!(Wait::Frames(2));
        log.push(format!("door {}", self.0));
    }
}

/// Its yields have the keys that no other fixture has. A load compares them all, wherever it stands.
#[co::coroutine(save = "keys")]
fn keys(#[world] log: &mut Log) {
    const PIPS: i32 = 6;
    let won = yield_!(co::race((Wait::Secs(f32::INFINITY), Wait::Frames(2), Polls(9))));
    yield_!(Polls(2));
    yield_!(say("mapped", Wait::NextFrame).map_world_as_mut::<Log>(), label = "mapped");
    let rolls = yield_!(co::all(vec![number(PIPS), number(-1)]));
    log.push(format!("{won:?} {rolls:?}"));
}

type WinnerOfEight = Winner<u8, u8, u8, u8, u8, u8, u8, u8>;

/// Every variant of each public type that has serde's traits, and the values that need care in a format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Values {
    waits: [Wait; 7],
    time: Time,
    statuses: [Status; 6],
    outcomes: [Outcome; 4],
    orders: [Order; 2],
    winners: [WinnerOfEight; 8],
    timed_out: Result<u8, TimedOut>,
    ids: (CoroutineId, Group),
    numbers: (i64, u64, f32, bool),
    long_texts: [String; 2],
    dollar_key: BTreeMap<String, u8>,
}

fn values() -> Values {
    use {Status::*, Wait::*, Winner::*};
    let (sched, mut time) = (Scheduler::<()>::builder().tag(3).build(), Time::new());
    time.advance_apart(0.25, 0.5);
    Values {
        waits: [NextFrame, Frames(2), Secs(0.1), RealSecs(0.2), Interval(0.3), FixedUpdate, EndOfFrame],
        time,
        statuses: [Idle, Running, Paused, Stopped, Finished, Failed],
        outcomes: [Outcome::Finished, Outcome::Stopped, Outcome::Failed, Outcome::Gone],
        orders: [Order::ByStart, Order::ByType],
        winners: [First(1), Second(2), Third(3), Fourth(4), Fifth(5), Sixth(6), Seventh(7), Eighth(8)],
        timed_out: Err(TimedOut),
        ids: (sched.spawn(NextFrame), sched.new_group()),
        numbers: (i64::MIN, u64::MAX, -0.1, false),
        long_texts: ["long ".repeat(13), "long ".repeat(13)],
        dollar_key: BTreeMap::from([("$gold".into(), 1)]),
    }
}

#[co::coroutine(save = "keep")]
fn keep(#[world] kept: &mut Option<Values>, values: Values) {
    *kept = Some(values);
}

/// Waits and combinators as scripts of their own, which a save holds in the form that they have before they begin.
fn limited() -> impl co::save::SavedScript<Log> {
    co::timeout(Wait::RealSecs(9.0), say("in time", Wait::NextFrame))
}

fn crowd() -> impl co::save::SavedScript<Log> {
    let waits = (Polls(2), co::next_event::<()>(), co::wait_for(LogReaches(1)), Duration::from_secs(9));
    co::all((co::race(waits), say("crowd", Wait::NextFrame).map_world_as_mut::<Log>(), co::all(vec![add((1, 2), [3])])))
}

fn registry() -> Registry<Log> {
    let registry = Registry::new().with(say).with(fail).with(watch).with(add).with(Door::open).with(keys).with(kinds);
    registry.with(limited).with(crowd)
}

fn scheduler() -> Scheduler<Log> {
    Scheduler::builder().tag(7).order(Order::ByType).build()
}

fn rare_scheduler() -> Save {
    let (sched, log) = (scheduler(), &mut Log::new());
    sched.on_failure(drop);
    let failed = sched.register(fail(), true, log);
    sched.execute_once(watch(failed), log);
    sched.execute_once(add((10, 20), [30]), log);
    sched.execute_once(Door(4).open(), log);
    sched.execute_once(keys(), log);
    sched.execute_once(say("never", Wait::Secs(f32::INFINITY)), log);
    sched.tick(DT, log);
    sched.execute_once(kinds(), log);
    sched.spawn(limited());
    sched.spawn(crowd());
    sched.save(&registry()).unwrap()
}

#[test]
fn a_scheduler_with_rare_names() {
    for format in Format::BOTH {
        let sched = scheduler();
        sched.load(&read("rare-scheduler", format), &registry()).unwrap();
        assert_written_as("rare-scheduler", &sched.save(&registry()).unwrap());
        let log = "saw Failed; (11, 19, 30); door 4; kinds; in time in frame 3; crowd in frame 3; mapped in frame 4; \
                   (2, 1, 3); Second(()) [6, -1]";
        assert_eq!(crate::run(&sched, 8).join("; "), log);
        let left = sched.inspect().coroutines.into_iter().map(|each| (each.name, each.status));
        assert!(left.eq([("fail", Status::Failed), ("say", Status::Running), ("kinds", Status::Running)]));
    }
    assert_written_as("rare-scheduler", &rare_scheduler());
}

/// A task that has yielded each kind of wait, and one that has ended.
fn rare_tasks() -> Vec<Save> {
    let waits = values().waits.into_iter().chain([Wait::Secs(f32::INFINITY)]);
    let mut tasks: Vec<_> = waits.chain([Wait::NextFrame]).map(|wait| Task::new(say("task", wait))).collect();
    tasks.iter_mut().for_each(|task| _ = task.start(&mut Log::new()));
    tasks.last_mut().unwrap().stop(&mut Log::new());
    tasks.iter().map(|task| task.save().unwrap()).collect()
}

#[test]
fn tasks_with_each_kind_of_wait() {
    for format in Format::BOTH {
        let finish = |save: Save| {
            let mut task = Task::new(say("", Wait::NextFrame));
            task.load(&save).unwrap();
            ((1..9).find(|_| task.tick(0.0625, &mut Log::new()).is_some()), task.is_done())
        };
        let ends: Vec<_> = read::<Vec<Save>>("rare-tasks", format).into_iter().map(finish).collect();
        assert_eq!(ends[..7], [1, 2, 2, 4, 5, 1, 1].map(|frame| (Some(frame), true)));
        assert_eq!(ends[7..], [(None, false), (None, true)]);
    }
    assert_written_as("rare-tasks", &rare_tasks());
}

/// A race whose first branch is marked `unstarted`, and a wait on an id that has not begun.
///
/// A branch loses that mark in the resume that sets it, so a save has it only if the save it was loaded from did.
fn unstarted() -> (Save, Save) {
    let mut race = Task::new(co::race((Wait::NextFrame, Wait::Frames(3))));
    race.start(&mut ());
    let mut edited: Value = serde_json::to_value(&race).unwrap();
    edited["task"]["run"]["race"]["0"]["unstarted"] = json!(true);
    race.load(&serde_json::from_value(edited).unwrap()).unwrap();
    (race.save().unwrap(), Task::<_>::new(values().ids.0).save().unwrap())
}

#[test]
fn an_unstarted_branch_skips_one_turn() {
    for format in Format::BOTH {
        let saves: (Save, Save) = read("unstarted", format);
        let (mut race, mut join) =
            (Task::new(co::race((Wait::NextFrame, Wait::NextFrame))), Task::<_>::new(values().ids.0));
        race.load(&saves.0).unwrap();
        join.load(&saves.1).unwrap();
        let tasks = (race, join);
        assert_written_as("unstarted", &tasks);
        let (mut race, _) = tasks;
        assert_eq!([race.tick(DT, &mut ()), race.tick(DT, &mut ())], [None, Some(Winner::First(()))]);
    }
    assert_written_as("unstarted", &unstarted());
}

/// A game also puts these types straight into its own file, where postcard knows a variant by its position.
#[test]
fn public_types_in_a_game_s_own_file() {
    for format in Format::BOTH {
        assert_eq!(read::<Values>("values", format), values());
    }
    assert_written_as("values", &values());
}

#[test]
fn a_call_with_public_types_as_arguments() {
    fn read_like<T: serde::de::DeserializeOwned>(_: T, format: Format) -> T {
        read("call", format)
    }
    for format in Format::BOTH {
        let (call, mut kept) = (read_like(keep(Values { time: Time::new(), ..values() }), format), None);
        assert_eq!(Task::new(call).start(&mut kept), Some(()));
        assert_eq!(kept, Some(values()));
    }
    assert_written_as("call", &keep(values()));
}

#[derive(Serialize, Deserialize)]
struct Link {
    href: u8,
}

#[derive(Serialize, Deserialize)]
struct Xref {
    page: u8,
}

#[derive(Serialize, Deserialize)]
struct Pref(u8);

mod by_ref {
    #[derive(serde::Serialize, serde::Deserialize)]
    pub struct Note(pub u8);
}

/// A save holds what a `&` pattern copies out of a loop's item, except under some names that end in `ref`.
#[co::coroutine(save = "links")]
fn links(#[world] log: &mut Log) {
    let rows = [(Link { href: 1 }, Xref { page: 2 }, Pref(3), by_ref::Note(4), 5_u8)];
    for &(Link { href }, ..) in &rows {
        for &(_, Xref { page }, ..) in &rows {
            for &(_, _, Pref(choice), ..) in &rows {
                for &(.., by_ref::Note(note), _) in &rows {
                    for &(.., last_ref) in &rows {
                        yield_!();
                        log.push(format!("{href} {page} {choice} {note} {last_ref}"));
                    }
                }
            }
        }
    }
}

fn copied_items() -> Save {
    let mut task = Task::new(links());
    task.start(&mut Log::new());
    task.save().unwrap()
}

#[test]
fn values_copied_out_of_a_loop_s_item() {
    for format in Format::BOTH {
        let (mut task, mut log) = (Task::new(links()), Log::new());
        task.load(&read("copied-items", format)).unwrap();
        assert_eq!(task.tick(DT, &mut log), Some(()));
        assert_eq!(log, ["1 2 3 4 5"]);
    }
    assert_written_as("copied-items", &copied_items());
}

#[derive(Serialize, Deserialize)]
struct Noref;

#[derive(Serialize, Deserialize)]
struct Page {
    number: u8,
    link: Noref,
}

/// The name that ends in `ref` is the last token inside braces.
#[co::coroutine(save = "pages")]
fn pages(#[world] log: &mut Log) {
    let rows = [Page { number: 1, link: Noref }];
    for &Page { number, link: Noref } in &rows {
        yield_!();
        log.push(number.to_string());
    }
}

fn copied_fields() -> Save {
    let mut task = Task::new(pages());
    task.start(&mut Log::new());
    task.save().unwrap()
}

#[test]
fn a_field_copied_out_of_a_loop_s_item() {
    for format in Format::BOTH {
        let (mut task, mut log) = (Task::new(pages()), Log::new());
        task.load(&read("copied-fields", format)).unwrap();
        assert_eq!(task.tick(DT, &mut log), Some(()));
        assert_eq!(log, ["1"]);
    }
    assert_written_as("copied-fields", &copied_fields());
}

pub fn write_missing_fixtures() {
    write_missing("copied-fields", &copied_fields());
    write_missing("copied-items", &copied_items());
    write_missing("rare-scheduler", &rare_scheduler());
    write_missing("rare-tasks", &rare_tasks());
    write_missing("unstarted", &unstarted());
    write_missing("values", &values());
    write_missing("call", &keep(values()));
}
