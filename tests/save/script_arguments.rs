//! Scripts that take other scripts as arguments, in snapshots and in saves.

use coroutine_runtime::save::{DataScript, Registry};
use coroutine_runtime::{self as co, Scheduler, Wait};

use crate::{Format, Log, run};

/// Checks that a snapshot or a save in any frame changes nothing, and gives what the scripts log.
pub fn survives_every_frame(registry: &Registry<Log>, start: impl Fn(&Scheduler<Log>)) -> Log {
    const FRAMES: usize = 16;
    let mut whole = Log::new();
    for frame in 0..FRAMES {
        let sched = Scheduler::new();
        start(&sched);
        let before = run(&sched, frame);
        let (snapshot, save) = (sched.snapshot().unwrap(), sched.save(registry).unwrap());
        let after = run(&sched, FRAMES - frame);
        sched.restore(&snapshot).unwrap();
        assert_eq!(run(&sched, FRAMES - frame), after, "restored in frame {frame}");
        for format in Format::BOTH {
            let loaded = Scheduler::new();
            loaded.load(&format.round_trip(&save), registry).unwrap();
            assert_eq!(run(&loaded, FRAMES - frame), after, "loaded in frame {frame}");
        }
        whole = [before, after].concat();
    }
    whole
}

#[co::coroutine(clone, save)]
fn say(#[world] log: &mut Log, word: char) {
    yield_!();
    log.push(word.into());
}

#[co::coroutine(clone, save)]
fn note(#[world] log: &mut Log, word: char) {
    log.push(word.into());
}

#[co::coroutine(clone, save)]
fn twice(#[world] log: &mut Log, script: impl DataScript<Log>) {
    yield_!(script.clone());
    yield_!(script);
    log.push(".".into());
}

/// What `twice` logs with this script, which must survive a snapshot or a save in any frame.
macro_rules! twice_logs {
    ($script:expr) => {
        survives_every_frame(&Registry::new().with(|| twice($script)), |sched| _ = sched.spawn(twice($script))).concat()
    };
}

#[test]
fn a_call_a_wait_or_a_combinator_can_be_the_argument() {
    assert_eq!(twice_logs!(say('a')), "aa.");
    assert_eq!(twice_logs!(say('a').boxed()), "aa.");
    assert_eq!(twice_logs!(Wait::Secs(0.6)), ".");
    assert_eq!(twice_logs!(co::all((say('a'), say('b')))), "abab.");
    assert_eq!(twice_logs!(co::race((say('a'), Wait::Secs(9.0)))), "aa.");
    assert_eq!(twice_logs!(co::timeout(0.6, co::next_event::<u32>())), ".");
    assert_eq!(twice_logs!(co::next_event::<u32>()), "");
    assert_eq!(twice_logs!(say('a').finally(note('f'))), "afaf.");
    assert_eq!(twice_logs!(say('a').map_world_as_mut::<Log>()), "aa.");
}

#[test]
fn two_instances_of_one_function_share_a_save() {
    assert_eq!(twice_logs!(twice(say('a'))), "aa.aa..");
}

#[test]
fn the_argument_can_have_a_result_and_go_into_a_combinator() {
    #[co::coroutine(clone, save)]
    fn roll(sides: u32) -> u32 {
        yield_!();
        sides
    }

    #[co::coroutine(clone, save)]
    fn sum<S: DataScript<Log, Output = u32>>(#[world] log: &mut Log, script: S) {
        let [first, second] = yield_!(co::all([script.clone(), script]));
        log.push((first + second).to_string());
    }

    let registry = Registry::new().with(|| sum(roll(0)));
    assert_eq!(survives_every_frame(&registry, |sched| _ = sched.spawn(sum(roll(6)))), ["12"]);
}
