//! `clone` and `save`, through every combinator.

use coroutine_runtime::Wait::{EndOfFrame, Frames, RealSecs, Secs};
use coroutine_runtime::save::{ErrorKind, Registry, Save};
use coroutine_runtime::{self as co, Condition, CustomWait, Scheduler, Step, Time, Wait, coroutines};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::stage::DT;

#[derive(Clone, Debug, Default, PartialEq)]
struct Diary(Vec<String>);

impl AsMut<Vec<String>> for Diary {
    fn as_mut(&mut self) -> &mut Vec<String> {
        &mut self.0
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct HasLines(usize);

impl Condition<Diary> for HasLines {
    fn holds(&self, diary: &Diary) -> bool {
        diary.0.len() >= self.0
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Countdown(u8);

impl CustomWait for Countdown {
    type World = co::AnyWorld;
    type Output = u64;

    fn poll(&mut self, _: &mut co::AnyWorld, time: Time) -> Option<u64> {
        self.0 = self.0.saturating_sub(1);
        (self.0 == 0).then(|| time.frame())
    }
}

#[coroutines(clone, save)]
mod scripts {
    use super::*;

    #[coroutine]
    pub(super) fn sign(#[world] lines: &mut Vec<String>, #[time] time: Time, mark: u8) {
        lines.push(format!("{mark}@{}", time.frame()));
    }

    #[coroutine]
    fn write(#[world] _diary: &mut Diary, wait: Wait, mark: u8) -> u8 {
        yield_!(wait);
        yield_!(sign(mark).map_world_as_mut());
        mark
    }

    #[coroutine]
    pub(super) fn tour(#[world] diary: &mut Diary) {
        let joined = yield_!(co::all((write(Frames(1), 1), co::all([write(Secs(0.3), 2), write(RealSecs(0.2), 3)]))));
        let won = yield_!(co::race((write(Secs(9.0), 4).finally(sign(5).map_world_as_mut()), Countdown(3))));
        let late = yield_!(co::timeout(0.3, co::race(vec![write(Secs(9.0), 6), write(Frames(9), 7)])));
        yield_!(co::all((co::wait_for(HasLines(5)), write(Frames(2), 8), EndOfFrame)));
        diary.0.push(format!("{joined:?} {won:?} {late:?}"));
    }
}

const TOUR: [&str; 6] = ["1@1", "3@2", "2@3", "5@5", "8@10", "(1, [2, 3]) Second(5) Err(TimedOut)"];
const TOUR_FRAMES: u32 = 11;

/// Runs up to `frames` frames of a coroutine driven by hand. A combinator may be resumed before it is due.
macro_rules! run {
    ($running:expr, $diary:expr, $time:expr, $frames:expr) => {
        for _ in 0..$frames {
            if let Step::Done(()) = $running.resume(&mut $diary, &$time) {
                break;
            }
            $time.advance(DT);
        }
    };
}

#[test]
fn a_clone_or_a_save_from_any_frame_replays_the_rest() {
    for frames in 0..=TOUR_FRAMES {
        let (mut running, mut diary, mut time) = (scripts::tour().start(), Diary::default(), Time::new());
        run!(running, diary, time, frames);
        let save = running.save().unwrap();
        let json: Save = serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap();
        let binary: Save = postcard::from_bytes(&postcard::to_allocvec(&save).unwrap()).unwrap();
        let loaded = [json, binary].map(|save| {
            let mut blank = scripts::tour().start();
            blank.load(&save).unwrap();
            blank
        });
        for mut copy in loaded.into_iter().chain([running.clone(), running]) {
            let (mut diary, mut time) = (diary.clone(), time);
            run!(copy, diary, time, 99);
            assert_eq!(diary.0, TOUR, "from frame {frames}");
        }
    }
}

#[test]
fn a_paused_scheduler_saved_at_any_frame_keeps_its_deadlines_and_cleanups() {
    let script = || co::timeout(9.0, scripts::tour()).finally(scripts::sign(9).map_world_as_mut());
    let registry = Registry::new().with(script);
    for frames in 0..TOUR_FRAMES {
        let (original, mut diary) = (Scheduler::new(), Diary::default());
        let id = original.register(script(), true, &mut diary);
        (0..frames).for_each(|_| original.tick(DT, &mut diary));
        original.pause(id);
        let loaded = Scheduler::new();
        loaded.load(&original.save(&registry).unwrap(), &registry).unwrap();

        let [expected, found] = [original, loaded].map(|sched| {
            let mut diary = diary.clone();
            (0..3).for_each(|_| sched.tick(DT, &mut diary));
            sched.continue_(id);
            (0..TOUR_FRAMES).for_each(|_| sched.tick(DT, &mut diary));
            sched.restart(id, &mut diary).unwrap();
            sched.shutdown(&mut diary);
            diary.0
        });
        assert_eq!(found, expected, "from frame {frames}");
        assert_eq!(found[TOUR.len()..], ["9@14".into(), format!("9@{}", frames + 3 + TOUR_FRAMES)], "{found:?}");
    }
}

/// Every way to remove or replace one node of `value`.
fn mutations(value: &Value) -> Vec<Value> {
    let mut all = vec![json!(null), json!(0), json!(i64::MIN), json!(i64::MAX), json!("Always"), json!({}), json!([])];
    let with = |edit: &dyn Fn(&mut Value)| {
        let mut edited = value.clone();
        edit(&mut edited);
        edited
    };
    for (key, child) in value.as_object().into_iter().flatten() {
        all.push(with(&|edited| drop(edited.as_object_mut().unwrap().remove(key))));
        all.extend(mutations(child).iter().map(|child| with(&|edited| edited[key] = child.clone())));
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        all.push(with(&|edited| drop(edited.as_array_mut().unwrap().remove(index))));
        all.extend(mutations(child).iter().map(|child| with(&|edited| edited[index] = child.clone())));
    }
    all
}

#[test]
fn a_mutated_save_is_refused_or_runs_without_a_panic() {
    let (mut accepted, mut unwinnable) = (0, 0);
    for frames in [2, 4, 7, 9] {
        let (mut running, mut diary, mut time) = (scripts::tour().start(), Diary::default(), Time::new());
        run!(running, diary, time, frames);
        for mutant in mutations(&serde_json::to_value(running.save().unwrap()).unwrap()) {
            let Ok(save) = serde_json::from_value::<Save>(mutant) else { continue };
            let (mut copy, mut diary, mut time) = (running.clone(), diary.clone(), time);
            match copy.load(&save) {
                Ok(()) => accepted += 1,
                Err(error) => unwinnable += u32::from(error.to_string().contains("no branches")),
            }
            run!(copy, diary, time, TOUR_FRAMES);
        }
    }
    assert!(accepted > 0 && unwinnable > 0, "{accepted} accepted, {unwinnable} unwinnable");
}

#[test]
fn changing_the_combinator_outdates_a_save() {
    #[co::coroutine(save = "scene")]
    fn before() {
        yield_!(co::race((Secs(1.0), Frames(2))));
    }
    #[co::coroutine(save = "scene")]
    fn after() {
        yield_!(co::all((Secs(1.0), Frames(2))));
    }
    let mut running = before().start();
    let _ = running.resume(&mut (), &Time::new());
    let error = after().start().load(&running.save().unwrap()).unwrap_err();
    assert_eq!((error.kind(), error.function()), (ErrorKind::Outdated, Some("scene")));
}

#[test]
fn closures_are_cloned_with_their_coroutine() {
    #[co::coroutine(clone)]
    fn fade(#[world] _diary: &mut Diary, limit: usize) {
        let record = co::tween(0.4, |lines: &mut Vec<String>, t| lines.push(format!("{t:.2}"))).ease(|t| t * t);
        let full = co::wait_until(move |diary: &Diary| diary.0.len() == limit);
        yield_!(co::race((record.map_world(|diary: &mut Diary| &mut diary.0), full)));
    }
    let (mut running, mut diary, mut time) = (fade(4).start(), Diary::default(), Time::new());
    run!(running, diary, time, 2);
    let mut copy = std::thread::spawn(move || running.clone()).join().unwrap();
    run!(copy, diary, time, 9);
    assert_eq!(diary.0, ["0.00", "0.06", "0.25", "0.56"]);
}
