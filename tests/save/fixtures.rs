//! Saves written by released formats, which every later release must load. Never regenerate one: add another.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use coroutine_runtime::save::Save;
use coroutine_runtime::{self as co, CustomWait, Scheduler, Step, Task, Time, Wait};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cast::{self, Stage};
use crate::{DT, Format, Log};

const FRAMES_AFTER: usize = 12;

#[derive(Serialize, Deserialize)]
struct Fixture {
    scheduler: Save,
    stage: Stage,
    /// The trace of the frames that follow.
    future: Vec<String>,
}

/// A name with no folder is that of a fixture of format 1.
fn path(name: &str, format: Format) -> PathBuf {
    let (folder, extension) = (if name.contains('/') { "" } else { "format-1" }, format!("{format:?}").to_lowercase());
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/save").join(folder).join(format!("{name}.{extension}"))
}

pub fn read<T: DeserializeOwned>(name: &str, format: Format) -> T {
    format.read(&fs::read(path(name, format)).unwrap()).unwrap()
}

/// Checks that today's code writes `value` exactly as the fixture has it, but for what format 2 has added.
///
/// Loading alone would miss a change to the hashes of a body, which looks like a harmless edit of every statement.
#[track_caller]
pub fn assert_written_as<T: Serialize + DeserializeOwned>(name: &str, value: &T) {
    let (json, fixture) =
        (serde_json::to_string(value).unwrap(), fs::read_to_string(path(name, Format::Json)).unwrap());
    let is_format_1 = fixture.contains("\"format\":1");
    assert_eq!(if is_format_1 { as_format_1(&json) } else { json.clone() }, fixture);
    if is_format_1 && json.contains(TYPES) {
        return;
    }
    let stripped =
        (is_format_1 && json.contains(BLOCKS)).then(|| serde_json::from_str::<T>(&without_blocks(&json)).unwrap());
    let bytes = Format::Postcard.write(stripped.as_ref().unwrap_or(value));
    let bytes = if is_format_1 { numbered_as_format_1(bytes) } else { bytes };
    assert_eq!(bytes, fs::read(path(name, Format::Postcard)).unwrap());
}

/// Begins the Rust names of the types that a yield waits on.
const TYPES: &str = "\",\"types\":[";
/// Begins the kinds of the blocks around each yield.
const BLOCKS: &str = ",\"blocks\":{";

fn without_blocks(json: &str) -> String {
    let mut json = json.to_owned();
    while let Some((before, rest)) = json.split_once(BLOCKS) {
        json = format!("{before}{}", rest.split_once("]}").unwrap().1);
    }
    json
}

/// Changes the number of each text save in `json`, leaves out the Rust names and blocks, and unescapes large integers.
pub fn as_format_1(json: &str) -> String {
    let mut json = without_blocks(json).replace("\"format\":2", "\"format\":1").replace("event(())", "event(unit)");
    while let Some((before, rest)) = json.split_once(TYPES) {
        json = format!("{before}\"{}", rest.split_once("\"]").unwrap().1);
    }
    while let Some((before, rest)) = json.split_once("{\"$int\":\"") {
        json = format!("{before}{}", rest.replacen("\"}", "", 1));
    }
    json
}

/// Changes the number of each binary save in `bytes`, and its checksum to match.
fn numbered_as_format_1(mut bytes: Vec<u8>) -> Vec<u8> {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3);
    let hash = |bytes: &[u8]| bytes.iter().fold(0xcbf2_9ce4_8422_2325, step);
    let find = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).position(|window| window == part);
    while let Some(start) = find(&bytes, b"coro\x02") {
        let save = &mut bytes[start..];
        let mut hashes = save.iter().scan(hash(&[]), |hash, byte| Some(std::mem::replace(hash, step(*hash, byte))));
        let end = save.windows(8).position(|sum| hashes.next().unwrap().to_le_bytes() == sum).unwrap();
        let field = b"format\x04\x02";
        (save[4], save[find(save, field).unwrap() + field.len() - 1]) = (1, 1);
        let sum = hash(&save[..end]).to_le_bytes();
        save[end..end + 8].copy_from_slice(&sum);
    }
    bytes
}

pub fn write_missing(name: &str, value: &impl Serialize) {
    for format in Format::BOTH.into_iter().filter(|&format| !path(name, format).exists()) {
        fs::write(path(name, format), format.write(value)).unwrap();
    }
}

fn future(sched: &Scheduler<Stage>, mut stage: Stage) -> Vec<String> {
    let past = stage.trace.len();
    (0..FRAMES_AFTER).for_each(|_| cast::frame(sched, &mut stage));
    stage.trace.split_off(past)
}

/// Holds every kind of cursor, a hidden operand, a shadowed local and each escape of the text form.
#[co::coroutine(save = "everything")]
fn everything(#[world] log: &mut Log, (left, right): (u8, u8)) {
    let _odd = (f64::NAN, Some(None::<u8>), std::collections::BTreeMap::from([(1, u128::MAX)]));
    let text = String::from("ab");
    let twin = 1;
    {
        let twin = 2;
        for a in 7.. {
            for b in (0..4).step_by(2).rev() {
                for c in 1..=1 {
                    for (d, e) in [true].into_iter().enumerate() {
                        for f in "x".chars() {
                            for g in text.chars().rev() {
                                let sum = twin * a + yield_!(pause());
                                log.push(format!("{a}{b}{c}{d}{e}{f}{g}{sum}"));
                            }
                        }
                    }
                }
            }
            if a == 7 {
                break;
            }
        }
    }
    log.push(format!("{twin} {left} {right} {_odd:?}"));
}

#[co::coroutine(save = "pause")]
fn pause() -> i32 {
    yield_!(Wait::Secs(0.5));
    100
}

#[derive(Serialize, Deserialize)]
pub struct Polls(pub u8);

impl CustomWait for Polls {
    type World = co::AnyWorld;
    type Output = ();

    fn poll(&mut self, _: &mut co::AnyWorld, _: Time) -> Option<()> {
        self.0 -= 1;
        (self.0 == 0).then_some(())
    }
}

/// The combinators and waits that the cast does not use, and the form that each has before it begins.
macro_rules! combined {
    () => {
        co::all((
            co::timeout(Duration::from_millis(300), pause().boxed()),
            co::race(vec![pause(), pause()]),
            co::race((Wait::Frames(9), Duration::from_secs(1), Polls(3))),
            everything((3, 4)).map_world_as_mut::<Log>(),
        ))
    };
}

const EVERYTHING: [&str; 5] = [
    "7210truexb114",
    "7210truexa114",
    "7010truexb114",
    "7010truexa114",
    "1 3 4 (NaN, Some(None), {1: 340282366920938463463374607431768211455})",
];

#[test]
fn schedulers_of_format_1() {
    for format in Format::BOTH {
        let mut fixtures: Vec<Fixture> = read("schedulers", format);
        for fixture in &mut fixtures {
            let sched = Scheduler::new();
            sched.load(&fixture.scheduler, &cast::registry()).unwrap();
            fixture.scheduler = sched.save(&cast::registry()).unwrap();
            assert_eq!(future(&sched, fixture.stage.clone()), fixture.future);
        }
        assert_written_as("schedulers", &fixtures);
    }
}

#[test]
fn a_coroutine_of_format_1() {
    for format in Format::BOTH {
        let (mut running, mut log) = (everything((0, 0)).start(), Log::new());
        running.load(&read("coroutine", format)).unwrap();
        while let Step::Yield(_) = running.resume(&mut log, &Time::new()) {}
        assert_eq!(log, EVERYTHING);
    }
}

#[test]
fn tasks_of_format_1() {
    for format in Format::BOTH {
        for (ticks_before, save) in (0..).zip(read::<Vec<Save>>("tasks", format)) {
            let (mut task, mut log) = (Task::new(combined!()), Log::new());
            task.load(&save).unwrap();
            let result = (ticks_before + 1..20).find_map(|frame| Some((frame, task.tick(DT, &mut log)?)));
            assert_eq!(format!("{result:?}"), "Some((9, (Ok(100), (0, 100), Third(()), ())))");
            assert_eq!(log, EVERYTHING);
        }
    }
}

#[test]
fn a_coroutine_and_tasks_are_written_as_in_format_1() {
    assert_written_as("coroutine", &coroutine());
    assert_written_as("tasks", &tasks());
}

fn coroutine() -> Save {
    let mut running = everything((3, 4)).start();
    let _ = running.resume(&mut Log::new(), &Time::new());
    running.save().unwrap()
}

fn tasks() -> Vec<Save> {
    let mut task = Task::new(combined!());
    let unstarted = task.save().unwrap();
    task.tick(DT, &mut Log::new());
    vec![unstarted, task.save().unwrap()]
}

/// Gathers each key with the key above it, and with its value if that is a variant.
fn shapes(value: &Value, above: &str, all: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| shapes(item, above, all)),
        Value::Object(map) => map.iter().for_each(|(key, item)| {
            all.insert(format!("{above}.{key}"));
            shapes(item, key, all);
        }),
        Value::String(text) if text.starts_with(char::is_uppercase) => _ = all.insert(format!("{above}={text}")),
        _ => {}
    }
}

/// A few saves that between them hold every shape that the first scenarios come to.
fn varied_schedulers() -> Vec<Fixture> {
    let mut candidates = Vec::new();
    for seed in 0..40 {
        let (sched, mut stage) = cast::opening(seed);
        for _ in 0..30 {
            cast::frame(&sched, &mut stage);
            let (scheduler, mut seen) = (sched.save(&cast::registry()).unwrap(), BTreeSet::new());
            shapes(&serde_json::to_value(&scheduler).unwrap(), "", &mut seen);
            candidates.push((seen, scheduler, stage.clone()));
        }
    }
    let (mut covered, mut fixtures) = (BTreeSet::new(), Vec::new());
    while let Some((seen, scheduler, stage)) =
        candidates.iter().max_by_key(|(seen, ..)| seen.difference(&covered).count())
        && !seen.is_subset(&covered)
    {
        covered.extend(seen.iter().cloned());
        let (sched, mut stage) = (Scheduler::new(), stage.clone());
        sched.load(scheduler, &cast::registry()).unwrap();
        stage.trace.iter_mut().for_each(String::clear);
        fixtures.push(Fixture { scheduler: scheduler.clone(), future: future(&sched, stage.clone()), stage });
    }
    fixtures
}

#[test]
#[ignore = "writes the fixtures that do not exist yet; run it once for a new format"]
fn write_missing_fixtures() {
    write_missing("schedulers", &varied_schedulers());
    write_missing("coroutine", &coroutine());
    write_missing("tasks", &tasks());
    crate::rare_names::write_missing_fixtures();
    crate::borrows::write_missing_fixtures();
    crate::actors::write_missing_fixtures();
    crate::any_task::write_missing_fixtures();
    crate::references::write_missing_fixtures();
    crate::text::write_missing_fixtures();
    #[cfg(feature = "fsm")]
    crate::machines::write_missing_fixtures();
}
