//! A text save, through other formats and tools than serde_json with its default features.

use coroutine_runtime::save::{ErrorKind, Registry, Save};
use coroutine_runtime::{self as co, CoroutineId, Group, Scheduler, Status, Wait};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::fixtures::{assert_written_as, read, write_missing};
use crate::{Format, Log, run};

#[co::coroutine(save = "nest")]
fn nest(#[world] log: &mut Log, depth: u32, seed: (u64, i64)) {
    if depth == 0 {
        yield_!(Wait::Secs(0.5));
        log.push(format!("{seed:?}"));
    } else {
        _ = yield_!(co::timeout(5.0, nest(depth - 1, seed).boxed()));
    }
}

const SEED: (u64, i64) = (u64::MAX - 1, i64::MIN + 1);

fn registry() -> Registry<Log> {
    Registry::new().with(nest)
}

/// Its ids are above 2^53.
fn scheduler() -> Scheduler<Log> {
    Scheduler::builder().tag(u16::MAX).build()
}

#[derive(Serialize, Deserialize)]
struct Game {
    scripts: Save,
    ids: std::collections::BTreeMap<CoroutineId, Group>,
}

/// The script lies beyond the end of a table that has shrunk.
fn game(depth: u32) -> Result<Game, co::save::Error> {
    let sched = scheduler();
    let past = [(); 18].map(|()| sched.new_group()).map(|group| (group, sched.spawn_in(group, Wait::NextFrame)));
    let group = sched.new_group();
    let id = sched.execute_once_in(group, nest(depth, SEED), &mut Log::new());
    past.into_iter().for_each(|(group, _)| _ = sched.remove_group(group));
    sched.remove_group(sched.new_group());
    sched.shrink_to_fit();
    Ok(Game { scripts: sched.save(&registry())?, ids: [(id, group)].into() })
}

#[track_caller]
fn assert_plays(game: Game) {
    let (sched, (id, group)) = (scheduler(), game.ids.into_iter().next().unwrap());
    sched.load(&game.scripts, &registry()).unwrap();
    assert_eq!((sched.status(id), sched.group_of(id)), (Some(Status::Running), Some(group)));
    assert_eq!(run(&sched, 2), [format!("{SEED:?}")]);
}

#[test]
fn ron_reads_the_deepest_save_that_can_be_written() {
    let deepest = (0..).map_while(|depth| game(depth).ok()).last().unwrap();
    assert_plays(ron::from_str(&ron::to_string(&deepest).unwrap()).unwrap());
    assert_plays(Format::Json.round_trip(&game(15).unwrap()));
}

fn for_each_number(value: &mut Value, change: fn(&serde_json::Number) -> Value) {
    match value {
        Value::Number(number) => *value = change(number),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_number(item, change)),
        Value::Object(map) => map.values_mut().for_each(|item| for_each_number(item, change)),
        _ => {}
    }
}

#[test]
fn a_tool_that_reads_every_number_as_a_float_loses_nothing() {
    let mut json = serde_json::to_value(game(1).unwrap()).unwrap();
    for_each_number(&mut json, |number| serde_json::from_str(&number.as_f64().unwrap().to_string()).unwrap());
    assert_plays(serde_json::from_value(json).unwrap());
}

#[test]
fn a_large_id_that_was_written_as_a_number_is_still_read() {
    let id = scheduler().spawn(Wait::NextFrame);
    assert_eq!(serde_json::to_string(&id).unwrap(), "\"18446462598732840960\"");
    assert_eq!(serde_json::from_str::<CoroutineId>("18446462598732840960").unwrap(), id);
    assert_eq!(serde_json::to_string(&Scheduler::<()>::new().spawn(Wait::NextFrame)).unwrap(), "0");
}

#[test]
fn each_bad_escape_and_each_bad_trace_of_a_shrink_is_named() {
    let moved = "/scheduler/shrunk_ids/moved/0";
    let cases = [
        ("/$parts", json!(3), "malformed `$parts`"),
        ("/$parts", json!([]), "malformed `$part`"),
        ("/$parts/0", json!({"$part": 0}), "`$part`"),
        ("/coroutines", json!([]), "nothing refers"),
        ("/coroutines/0/id/$int", json!("many"), "malformed `$int`"),
        (&format!("{moved}/0"), json!(7), "out of range"),
        (&format!("{moved}/1"), json!(7), "out of range"),
        ("/scheduler/shrunk_ids/first_generation", json!(0), "out of range"),
        ("/scheduler/shrunk_ids/first_generation", json!(0xff_ffff), "absurd"),
        ("/scheduler/shrunk_groups/worn", json!([0]), "out of range"),
    ];
    for (pointer, value, words) in cases {
        let mut json = serde_json::to_value(game(9).unwrap().scripts).unwrap();
        *json.pointer_mut(pointer).unwrap() = value;
        let error = scheduler().load(&serde_json::from_value(json).unwrap(), &registry()).expect_err(pointer);
        assert!(error.kind() == ErrorKind::Corrupt && error.to_string().contains(words), "{pointer}: {error}");
    }
}

pub fn write_missing_fixtures() {
    write_missing("format-2/shrunk", &game(9).unwrap());
}

#[test]
fn the_fixture_loads_and_is_written_again() {
    assert_written_as("format-2/shrunk", &game(9).unwrap());
    Format::BOTH.into_iter().for_each(|format| assert_plays(read("format-2/shrunk", format)));
}
