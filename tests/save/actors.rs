//! Nested groups, scales, holds, mailboxes and fast-forwards in a save, and the fixture that holds them.

use coroutine_runtime::save::{ErrorKind, Recovery, Registry, Save};
use coroutine_runtime::{self as co, CoroutineId, Group, Scheduler, Status, Task, Time, Wait};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::fixtures::{assert_written_as, read, write_missing};
use crate::{DT, Format, Log, run};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hit<T>(T);

#[co::coroutine(save = "report")]
fn report(#[world] log: &mut Log, depth: u8) {
    if depth > 0 {
        return yield_!(report(depth - 1).boxed());
    }
    let hit = yield_!(co::receive::<Hit<char>>());
    log.push(format!("{hit:?}"));
}

/// It asks for each type only later, and for one of them deep inside a cleanup.
#[co::coroutine(save = "fighter")]
fn fighter(#[world] log: &mut Log, #[time] time: Time) {
    yield_!(Wait::Secs(1.0).finally(report(2)));
    loop {
        let hit = yield_!(co::receive::<Hit<u32>>());
        log.push(format!("{hit:?} at {:?}, dt {}", time.elapsed(), time.dt()));
    }
}

#[co::coroutine(save = "slide")]
fn slide(#[world] _log: &mut Log) {
    yield_!(Wait::Interval(0.125));
    yield_!(co::tween(0.5, |log: &mut Log, t| log.push(format!("{t:.2}"))).carry_over());
}

fn registry() -> Registry<Log> {
    Registry::new().with(fighter).with(report)
}

#[derive(Serialize, Deserialize)]
struct Scene {
    scheduler: Save,
    held: Group,
    listener: CoroutineId,
    task: Save,
}

fn scene() -> Scene {
    let (sched, mut log) = (Scheduler::new(), Log::new());
    let spare = sched.new_group();
    let held = sched.new_group();
    sched.remove_group(spare);
    // Its index is below that of its parent.
    let slow = sched.new_group_in(held);
    let id = sched.execute_once_in(slow, fighter(), &mut log);
    let listener = sched.execute_once(report(1), &mut log);
    run(&sched, 1);
    sched.set_group_time_scale(slow, 0.5).unwrap();
    sched.fast_forward(id, 0.5, &mut log).unwrap();
    sched.hold_group(held);
    [1_u32, 2].into_iter().for_each(|damage| sched.send(id, Hit(damage)).unwrap());
    sched.send(id, Hit('a')).unwrap();

    let mut task = Task::new(slide());
    task.set_max_instant_yields(Some(9));
    task.start(&mut log);
    task.tick(DT, &mut log);
    task.begin_frame(DT);
    Scene { scheduler: sched.save(&registry()).unwrap(), held, listener, task: task.save().unwrap() }
}

pub fn write_missing_fixtures() {
    write_missing("format-2/actors", &scene());
}

#[test]
fn the_fixture_loads_and_is_written_again() {
    assert_written_as("format-2/actors", &scene());
    for format in Format::BOTH {
        let (scene, sched, mut task) = (read::<Scene>("format-2/actors", format), Scheduler::new(), Task::new(slide()));
        sched.load(&scene.scheduler, &registry()).unwrap();
        task.load(&scene.task).unwrap();
        let again = Scene { scheduler: sched.save(&registry()).unwrap(), task: task.save().unwrap(), ..scene };
        assert_written_as("format-2/actors", &again);

        sched.send(again.listener, Hit('b')).unwrap();
        assert_eq!(run(&sched, 4), ["Hit('b')"]);
        assert!(sched.release_group(again.held) && run(&sched, 1).is_empty());
        assert_eq!(run(&sched, 1), ["Hit('a')", "Hit(1) at 1.5s, dt 0.125", "Hit(2) at 1.5s, dt 0.125"]);
        let mut log = Log::new();
        task.update(&mut log);
        assert_eq!(log, ["0.75"]);
    }
}

fn edited(pointer: &str, value: Value) -> Save {
    let mut json = serde_json::to_value(scene().scheduler).unwrap();
    *json.pointer_mut(pointer).unwrap_or_else(|| panic!("a save has no {pointer}")) = value;
    serde_json::from_value(json).unwrap()
}

#[test]
fn each_bad_field_is_named() {
    use ErrorKind::{Corrupt, Outdated};
    let cases = [
        ("/scheduler/groups/1/parent", json!(1 << 24), Corrupt, "parent that is not listed before it"),
        ("/scheduler/groups/1/scale", json!(-1.0), Corrupt, "scale that is negative"),
        ("/scheduler/groups/1/clock/scaled", json!(i64::MAX), Corrupt, "set in the future"),
        ("/scheduler/groups/1/clock/rate_in_frame", json!({"$float": "NaN"}), Corrupt, "not a number"),
        ("/scheduler/groups/0/holds", json!(-1), Corrupt, "`scheduler`"),
        ("/coroutines/0/ahead/frames", json!(-1), Corrupt, "`ahead` by a negative time"),
        ("/coroutines/0/mail", json!([]), Corrupt, "expected a record"),
        ("/coroutines/0/mail/Hit<char>", json!(7), Corrupt, "expected a list"),
        ("/coroutines/0/mail/Hit<u32>/0", json!({}), Outdated, "a `Hit<u32>` in its mailbox does not fit its type"),
        ("/coroutines/0/mail", json!({"Heal": [1]}), Outdated, "holds a `Heal`, and it no longer receives"),
        ("/coroutines/0/mail", json!({"Hit": [1]}), Outdated, "exactly one type of that name"),
    ];
    for (pointer, value, kind, words) in cases {
        let error = Scheduler::new().load(&edited(pointer, value), &registry()).expect_err(words);
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_restart_of_an_outdated_one_empties_its_mailbox() {
    let (sched, save) = (Scheduler::new(), edited("/coroutines/0/mail", json!({"Heal": [1], "Hit<char>": ["a"]})));
    let [outdated] = &sched.load_with(&save, &registry(), |_| Recovery::Restart).unwrap()[..] else { panic!() };
    assert_eq!((sched.status(outdated.id()), sched.mailbox_len(outdated.id())), (Some(Status::Paused), 0));
    sched.__check_invariants();
}

#[test]
fn a_value_that_the_script_can_never_receive_is_left_out() {
    let (sched, loaded) = (Scheduler::new(), Scheduler::new());
    let id = sched.register(report(0), false, &mut Log::new());
    sched.send(id, std::time::Instant::now()).unwrap();
    sched.send(id, Hit('a')).unwrap();
    loaded.load(&sched.save(&registry()).unwrap(), &registry()).unwrap();
    assert_eq!(loaded.mailbox_len(id), 1);
}

#[test]
fn mail_is_found_through_every_combinator() {
    #[co::coroutine(save)]
    fn lent(#[lent] total: &mut u64) {
        *total += yield_!(co::receive::<u64>());
    }

    #[co::coroutine(save)]
    fn all_kinds(#[world] _log: &mut Log) {
        let mut total = 0;
        yield_!(Wait::Secs(1.0));
        let _ = yield_!(co::all((co::timeout(1.0, co::receive::<i8>()), co::race(vec![co::receive::<i16>()]))));
        yield_!(co::all([co::receive::<i32>().map_world(|log: &mut Log| log)]));
        yield_!(co::race((lent(lend!(&mut total)), co::receive::<i64>())));
    }

    let (sched, loaded, registry) = (Scheduler::new(), Scheduler::new(), Registry::new().with(all_kinds));
    let id = sched.spawn(all_kinds());
    let sent = [sched.send(id, 1_i8), sched.send(id, 1_i16), sched.send(id, 1_i32), sched.send(id, 1_i64)];
    assert_eq!((sent, sched.send(id, 1_u64)), ([Ok(()); 4], Ok(())));
    loaded.load(&sched.save(&registry).unwrap(), &registry).unwrap();
    assert_eq!(loaded.mailbox_len(id), 5);
}

#[test]
fn a_patch_never_turns_mail_into_another_type() {
    macro_rules! wrapper {
        ($name:ident, $($serde:tt)*) => {
            #[derive(Clone, Debug, Serialize, Deserialize)]
            #[serde($($serde)*)]
            pub struct $name(pub u32);
        };
    }
    wrapper!(Damage, transparent);
    wrapper!(Heal, transparent);
    wrapper!(Harm, rename = "Damage");
    mod other {
        use super::*;
        wrapper!(Damage, transparent);
    }

    macro_rules! version {
        ($name:ident, $first:ty, $second:ty) => {
            #[co::coroutine(save = "patched")]
            fn $name(#[world] log: &mut Log) {
                yield_!(Wait::NextFrame, label = "ready");
                let got = yield_!(co::race((co::receive::<$first>(), co::receive::<$second>())));
                log.push(format!("{got:?}"));
            }
        };
    }
    version!(old, Damage, Heal);
    version!(swapped, Heal, Damage);
    version!(renamed, Heal, Harm);
    version!(namesakes, other::Damage, Damage);

    let save =
        |sched: Scheduler<Log>, id, registry| sched.send(id, Damage(50)).map(|()| sched.save(&registry).unwrap());
    let play = |save: &Save, registry: Registry<Log>| {
        let sched = Scheduler::new();
        sched.load(save, &registry).map(|()| run(&sched, 1).join("")).map_err(|error| error.kind())
    };
    let sched = Scheduler::new();
    let id = sched.execute_once(old(), &mut Log::new());
    let plain = save(sched, id, Registry::new().with(old)).unwrap();
    assert_eq!(play(&plain, Registry::new().with(swapped)).unwrap(), "Second(Damage(50))");
    assert_eq!(play(&plain, Registry::new().with(renamed)).unwrap(), "Second(Harm(50))");
    assert_eq!(play(&plain, Registry::new().with(namesakes)), Err(ErrorKind::Outdated));

    let sched = Scheduler::new();
    let id = sched.execute_once(namesakes(), &mut Log::new());
    let with_path = save(sched, id, Registry::new().with(namesakes)).unwrap();
    assert_eq!(play(&with_path, Registry::new().with(namesakes)).unwrap(), "Second(Damage(50))");
    assert_eq!(play(&with_path, Registry::new().with(old)).unwrap(), "First(Damage(50))");
}
