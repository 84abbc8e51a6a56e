//! A task as a field: cloned, sent and saved.

use coroutine_runtime::save::{ErrorKind, SavedTask, ScriptList, Scripts};
use coroutine_runtime::{self as co, AnyTask, Task, Wait};
use serde::{Deserialize, Serialize};
use static_assertions::assert_impl_all;

use crate::fixtures::{assert_written_as, read, write_missing};
use crate::{DT, Format, Log};

assert_impl_all!(AnyTask<std::rc::Rc<()>, std::rc::Rc<()>>: Clone, Send, Sync);

#[co::coroutine(clone, save = "count")]
fn count(#[world] log: &mut Log, limit: u32) -> u32 {
    for number in 0..limit {
        yield_!(Wait::Interval(0.3));
        log.push(number.to_string());
    }
    limit
}

#[co::coroutine(clone, save = "tidy")]
fn tidy(#[world] log: &mut Log) {
    log.push("tidy".into());
}

struct Brains;

impl ScriptList<Log, u32> for Brains {
    fn scripts() -> Scripts<Log, u32> {
        Scripts::new().with(count).with(|| count(0).finally(tidy()))
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Enemy {
    brain: SavedTask<Brains, Log, u32>,
}

fn finish(mut tick: impl FnMut(&mut Log) -> Option<u32>) -> (Option<(usize, u32)>, Log) {
    let mut log = Log::new();
    ((0..20).find_map(|frame| Some((frame, tick(&mut log)?))), log)
}

#[test]
fn a_copy_made_at_any_frame_goes_on_as_a_plain_task_does() {
    let (mut plain, mut enemy) =
        (Task::new(count(3).finally(tidy())), Enemy { brain: Task::of(count(3).finally(tidy())) });
    for _ in 0..7 {
        let mut rest = plain.clone();
        let expected = finish(|log| rest.tick(DT, log));
        for mut copy in Format::BOTH.map(|format| format.round_trip(&enemy)).into_iter().chain([enemy.clone()]) {
            let on_a_thread = std::thread::spawn(move || finish(|log| copy.brain.tick(DT, log)));
            assert_eq!(on_a_thread.join().unwrap(), expected);
        }
        assert_eq!(enemy.brain.tick(DT, &mut Log::new()), plain.tick(DT, &mut Log::new()));
    }
    assert!(enemy.brain.is_done());
}

#[test]
fn a_script_that_is_not_listed_is_refused_by_name() {
    #[co::coroutine(clone)]
    fn dream() -> u32 {
        0
    }

    let error = Enemy { brain: Task::of(dream()) }.brain.save().unwrap_err();
    assert_eq!((error.kind(), error.function()), (ErrorKind::Unregistered, Some("dream")));
    let json = serde_json::to_string(&enemies()[0]).unwrap().replace("\"script\":\"count\"", "\"script\":\"sing\"");
    let error = serde_json::from_str::<Enemy>(&json).err().unwrap().to_string();
    assert!(error.contains("`sing`") && error.contains("Brains::scripts"), "{error}");
}

#[test]
fn its_world_may_borrow() {
    struct Frame<'a>(&'a mut u32);

    #[co::coroutine(clone)]
    fn bump(#[world] frame: &mut Frame<'_>) {
        loop {
            *frame.0 += 1;
            yield_!();
        }
    }

    type Kind = co::borrowing!(Frame<'_>);
    let (mut task, mut total) = (AnyTask::<Frame<'static>, (), Kind>::of(bump()), 0);
    (0..3).for_each(|_| _ = task.tick(DT, &mut Frame(&mut total)));
    assert_eq!(total, 3);
}

/// One that has yet to begin, and one that has.
fn enemies() -> [Enemy; 2] {
    let mut enemies = [Task::of(count(1)), Task::of(count(2).finally(tidy()))].map(|brain| Enemy { brain });
    enemies[1].brain.start(&mut Log::new());
    enemies
}

pub fn write_missing_fixtures() {
    write_missing("format-2/any-task", &enemies());
}

#[test]
fn the_fixture_loads_and_is_written_again() {
    assert_written_as("format-2/any-task", &enemies());
    for format in Format::BOTH {
        let [mut first, mut second]: [Enemy; 2] = read("format-2/any-task", format);
        assert_eq!(finish(|log| first.brain.tick(DT, log)), (Some((2, 1)), vec!["0".into()]));
        assert_eq!(finish(|log| second.brain.tick(DT, log)).1, ["0", "1", "tidy"]);
    }
}
