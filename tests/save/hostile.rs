//! A bad save gives an error that names the cause, and leaves the scheduler as it was.

use coroutine_runtime::save::{ErrorKind, Recovery, Registry, Save};
use coroutine_runtime::{self as co, Scheduler, Wait};
use serde_json::{Value, json};

use crate::common::largest_allocation;
use crate::{Format, Log, cast, run};

#[co::coroutine(save = "dive")]
fn dive(#[world] log: &mut Log, depth: u32) {
    if depth == 0 {
        yield_!(Wait::Frames(2));
        log.push("bottom".into());
    } else {
        yield_!(dive(depth - 1).boxed());
    }
}

#[co::coroutine(save = "watch")]
fn watch(id: co::CoroutineId) {
    yield_!(id);
}

fn registry() -> Registry<Log> {
    Registry::new().with(dive).with(watch)
}

fn scene() -> Scheduler<Log> {
    let (sched, log) = (Scheduler::new(), &mut Log::new());
    let diver = sched.execute_once_in(sched.new_group(), dive(2), log);
    sched.execute_once(watch(diver), log);
    sched
}

fn sound_save() -> Save {
    scene().save(&registry()).unwrap()
}

#[track_caller]
fn assert_refused(save: &Save, kind: ErrorKind, words: &str) {
    let (sched, registry) = (scene(), registry());
    let mut result = Ok(());
    let largest = largest_allocation(|| result = sched.load(save, &registry));
    let error = result.expect_err(words);
    assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    assert!(largest < 10_000, "it allocated {largest} bytes at once");
    assert_eq!(Format::Json.write(&sched.save(&registry).unwrap()), Format::Json.write(&sound_save()));
    assert_eq!(run(&sched, 2), ["bottom"]);
}

fn edited(pointer: &str, value: Value) -> Save {
    let mut json = serde_json::to_value(sound_save()).unwrap();
    *json.pointer_mut(pointer).unwrap_or_else(|| panic!("a save has no {pointer}")) = value;
    serde_json::from_value(json).unwrap()
}

#[test]
fn each_bad_field_is_named() {
    use ErrorKind::{Corrupt, NewerFormat, Unregistered, WrongTag};
    let cases = [
        ("/format", json!(3), NewerFormat, "format 3"),
        ("/format", json!("one"), Corrupt, "`format`"),
        ("/functions", json!({}), Corrupt, "outline is missing"),
        ("/blocks/dive", json!([]), Corrupt, "does not fit its `blocks`"),
        ("/coroutines", json!(u64::MAX), Corrupt, "expected a list"),
        ("/coroutines/0/script", json!("swim"), Unregistered, "`swim`"),
        ("/coroutines/0/id", json!(16_000_000), Corrupt, "id 16000000v0 is repeated or out of range"),
        ("/coroutines/0/id", json!(1), Corrupt, "id 1v0 is repeated"),
        ("/coroutines/0/start", json!(2), Corrupt, "start order"),
        ("/coroutines/0/start", json!(99), Corrupt, "start order"),
        ("/coroutines/0/group", json!(9), Corrupt, "in a group that the save does not hold"),
        ("/coroutines/0/wait", json!([{"Soon": 1}]), Corrupt, "unknown variant `Soon`"),
        ("/coroutines/0/run", json!([]), Corrupt, "cut short"),
        ("/coroutines/0/run/0/yield", json!(u64::MAX), Corrupt, "outline does not list"),
        ("/coroutines/1/run/1/join", json!(77), Corrupt, "dangling id #77v0"),
        ("/coroutines/1/run/1/join", json!(1), Corrupt, "dangling id #1v0"),
        ("/scheduler/next_ids", json!([16_000_000]), Corrupt, "out of range"),
        ("/scheduler/next_groups", json!([16_000_000]), Corrupt, "group id"),
        ("/scheduler/next_start", json!(u64::MAX), Corrupt, "absurd"),
        ("/scheduler/emitted", json!(u64::MAX), Corrupt, "absurd"),
        ("/scheduler/updated_frame", json!(5), Corrupt, "`updated_frame`"),
        ("/scheduler/clock/fixed_step", json!(0), Corrupt, "clock"),
        ("/scheduler/clock/time/dt", json!("n/a"), Corrupt, "`scheduler`: `clock`: `time`: `dt`: invalid type"),
        ("/scheduler/clock/scale", json!({"$float": "NaN"}), Corrupt, "clock"),
    ];
    for (pointer, value, kind, words) in cases {
        assert_refused(&edited(pointer, value), kind, words);
    }

    let mut clock = serde_json::to_value(sound_save()).unwrap()["scheduler"]["clock"].take();
    (clock["unstepped"], clock["max_fixed_steps"]) = (json!(i64::MAX), json!(u32::MAX));
    assert_refused(&edited("/scheduler/clock", clock), Corrupt, "absurd 4294967295 fixed passes");

    let tagged = Scheduler::builder().tag(3).build().save(&registry()).unwrap();
    assert_refused(&tagged, WrongTag, "tag 3");
    assert_refused(&dive(0).start().save().unwrap(), Corrupt, "not the save of a scheduler");
}

#[test]
fn a_save_cut_anywhere_is_refused() {
    for format in Format::BOTH {
        let bytes = format.write(&sound_save());
        (0..bytes.len()).for_each(|length| assert!(format.read::<Save>(&bytes[..length]).is_err()));
    }
    // Cut inside its own bytes, where the format around it cannot tell.
    let inner: Vec<u8> = Format::Postcard.read(&Format::Postcard.write(&sound_save())).unwrap();
    for length in 0..inner.len() {
        let save = Format::Postcard.read(&Format::Postcard.write(&&inner[..length])).unwrap();
        assert_refused(&save, ErrorKind::Corrupt, "cut short");
    }
}

#[test]
fn a_flipped_bit_anywhere_in_a_binary_save_is_caught() {
    let bytes = Format::Postcard.write(&sound_save());
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1 << (index % 8);
        if let Ok(save) = Format::Postcard.read(&damaged) {
            assert_refused(&save, ErrorKind::Corrupt, "corrupt");
        }
    }
}

#[test]
fn nesting_has_one_limit_for_writing_and_reading() {
    let save = |depth| {
        let sched = Scheduler::new();
        sched.execute_once(dive(depth), &mut Log::new());
        sched.save(&registry())
    };
    assert_eq!(save(255).unwrap_err().kind(), ErrorKind::TooDeep);
    for format in Format::BOTH {
        let sched = Scheduler::new();
        sched.load(&format.round_trip(&save(254).unwrap()), &registry()).unwrap();
        assert_eq!(run(&sched, 2), ["bottom"]);
    }

    let frame = serde_json::to_value(sound_save()).unwrap()["coroutines"][0]["run"][0].take();
    assert_refused(&edited("/coroutines/0/run", vec![frame; 20_000].into()), ErrorKind::TooDeep, "256 levels");
    let brackets = format!("{{\"format\":{}", "[".repeat(1_000_000));
    assert!(Format::Json.read::<Save>(brackets.as_bytes()).unwrap_err().contains("nested too deeply"));
}

#[test]
fn a_loop_beyond_its_collection_is_refused() {
    #[co::coroutine(save)]
    fn sum(route: (u8, Vec<u32>)) -> u32 {
        let mut total = 0;
        for step in route.1.iter().rev() {
            yield_!();
            total += step;
        }
        total
    }
    let mut running = sum((0, vec![1, 2])).start();
    let _ = running.resume(&mut (), &co::Time::new());
    let mut json = serde_json::to_value(&running).unwrap();
    json["coroutine"]["locals"]["route"][1] = json!([1]);
    let error = running.load(&serde_json::from_value(json).unwrap()).unwrap_err();
    assert!(error.kind() == ErrorKind::Corrupt && error.to_string().contains("beyond the end"), "{error}");
}

pub fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => (0..).zip(items).for_each(|(index, item)| pointers(item, format!("{at}/{index}"), all)),
        Value::Object(map) => map.iter().for_each(|(key, item)| pointers(item, format!("{at}/{key}"), all)),
        _ => {}
    }
    all.push(at);
}

pub fn mutate(json: &mut Value, rng: &mut fastrand::Rng, places: &[String]) {
    let donor = json.pointer(&places[rng.usize(..places.len())]).cloned().unwrap_or_default();
    let Some(target) = json.pointer_mut(&places[rng.usize(..places.len())]) else { return };
    let extremes = [json!(0), json!(1), json!(-1), json!(i64::MAX), json!(i64::MIN), json!(u64::MAX), json!(0xff_ffff)];
    match (rng.u8(..4), target) {
        (0, target) => *target = donor,
        (1, Value::Array(items)) if !items.is_empty() => items.push(items[rng.usize(..items.len())].clone()),
        (_, Value::Array(items)) if !items.is_empty() => _ = items.remove(rng.usize(..items.len())),
        (_, Value::Object(map)) if !map.is_empty() => {
            let key = map.keys().nth(rng.usize(..map.len())).unwrap().clone();
            map.remove(&key);
        }
        (_, Value::Bool(flag)) => *flag ^= true,
        (1, target) if target.is_i64() => *target = json!(target.as_i64().unwrap().wrapping_add(rng.i64(-2..3))),
        (_, target) => *target = extremes[rng.usize(..extremes.len())].clone(),
    }
}

/// A text save has no checksum, so these reach every check behind it.
#[test]
fn mutated_saves_never_panic() {
    let registry = cast::registry();
    let (mut loaded, mut refused) = (0, 0);
    for seed in crate::seeds() {
        let (sched, mut stage) = cast::opening(seed);
        (0..seed % 20).for_each(|_| cast::frame(&sched, &mut stage));
        let sound = serde_json::to_value(sched.save(&registry).unwrap()).unwrap();
        let mut places = Vec::new();
        pointers(&sound, String::new(), &mut places);
        let mut rng = fastrand::Rng::with_seed(seed);
        // A changed local can rightly fail its script, as when it holds the script's own id.
        let panics = std::rc::Rc::new(std::cell::Cell::new(0));
        let seen = panics.clone();
        sched.on_failure(move |failure| seen.set(seen.get() + u32::from(failure.is_panic())));
        for _ in 0..100 {
            let mut json = sound.clone();
            (0..rng.u8(1..4)).for_each(|_| mutate(&mut json, &mut rng, &places));
            let Ok(save) = serde_json::from_value::<Save>(json) else { continue };
            let recover = |outdated: &co::save::Outdated| {
                if outdated.can_restart() && rng.bool() { Recovery::Restart } else { Recovery::Skip }
            };
            if sched.load_with(&save, &registry, recover).is_err() {
                refused += 1;
                continue;
            }
            loaded += 1;
            let mut stage = stage.clone();
            (0..5).for_each(|_| cast::frame(&sched, &mut stage));
            assert_eq!((sched.inspect().coroutines.len(), panics.get()), (sched.len(), 0));
        }
    }
    assert!(loaded > refused / 10 && refused > loaded / 10, "{loaded} loaded, {refused} refused");
}
