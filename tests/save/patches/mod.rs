//! One build's save, loaded into edited versions of its script.

use coroutine_runtime::save::{Error, ErrorKind, Recovery, Registry, Save};
use coroutine_runtime::{self as co, Outcome, Scheduler, Status, Wait};

use crate::{Format, Log, run};

#[co::coroutine(save = "say")]
fn say(#[world] log: &mut Log, line: String) {
    yield_!(Wait::Frames(2));
    log.push(line);
}

#[co::coroutine(save = "say")]
fn say_renamed(#[world] log: &mut Log, line: String) {
    yield_!(Wait::Frames(2));
    log.push(line);
}

#[co::coroutine(save = "say")]
fn say_patched(#[world] log: &mut Log, line: String) {
    yield_!();
    yield_!();
    log.push(line);
}

#[co::coroutine(save)]
fn idle() {
    yield_!();
}

macro_rules! events_and_conditions {
    ($($name:ident),*) => {$(
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        struct $name;

        impl co::Condition<Log> for $name {
            fn holds(&self, _: &Log) -> bool {
                false
            }
        }
    )*};
}

events_and_conditions!(Opened, Died);

/// A version of the script. Each lies in a function of its own, as if it had been moved.
macro_rules! version {
    (|$log:ident| $body:block) => {{
        #[co::coroutine(save = "quest")]
        fn quest(#[world] $log: &mut Log) $body
        let start = |sched: &Scheduler<Log>| sched.execute_once(quest(), &mut Log::new());
        Version { registry: Registry::new().with(quest), start }
    }};
}

// After the macro, which they use.
mod added_yields;
mod locals;
mod types;

struct Version {
    registry: Registry<Log>,
    start: fn(&Scheduler<Log>) -> co::CoroutineId,
}

impl Version {
    fn save_after(&self, frames: usize) -> Save {
        let sched = Scheduler::new();
        (self.start)(&sched);
        run(&sched, frames);
        sched.save(&self.registry).unwrap()
    }

    /// What this version does with the save, which must be the same in both formats.
    fn finish(&self, save: &Save) -> Result<Log, Error> {
        let [json, postcard] = Format::BOTH.map(|format| {
            let sched = Scheduler::new();
            sched.load(&format.round_trip(save), &self.registry).map(|()| run(&sched, 20))
        });
        assert_eq!(json, postcard);
        json
    }

    #[track_caller]
    fn refuses(&self, save: &Save, function: &str, reason: &str) {
        let error = self.finish(save).unwrap_err();
        assert_eq!((error.kind(), error.function()), (ErrorKind::Outdated, Some(function)), "{error}");
        assert!(error.to_string().contains(function) && error.to_string().contains(reason), "{error}");
    }
}

/// Saved in the second yield.
fn released() -> Save {
    let version = version!(|log| {
        let gold = 10;
        yield_!(Wait::Frames(1));
        log.push("door".into());
        yield_!(say("hello".into()));
        log.insert(0, format!("{gold} gold"));
        yield_!(Wait::Frames(3));
    });
    version.save_after(1)
}

mod harmless {
    use super::*;

    #[test]
    fn constants_and_comments() {
        const PAUSE: u32 = 5;
        let version = version!(|log| {
            // More generous now.
            let gold = 99;
            yield_!(Wait::Frames(PAUSE));
            log.push("gate".into());
            yield_!(say("good day".into()));
            log.insert(0, format!("{gold} coins"));
            yield_!(Wait::Frames(1));
        });
        assert_eq!(version.finish(&released()).unwrap(), ["10 coins", "hello"]);
    }

    #[test]
    fn every_wait_doubled() {
        let old = version!(|log| {
            yield_!(Wait::Frames(1));
            yield_!(co::race((Wait::Frames(2), Wait::Frames(4))));
            yield_!(Wait::Frames(2));
            yield_!(Wait::Frames(4));
            log.push("old".into());
        });
        let new = version!(|log| {
            yield_!(Wait::Frames(2));
            yield_!(co::race((Wait::Frames(4), Wait::Frames(8))));
            yield_!(Wait::Frames(4));
            yield_!(Wait::Frames(8));
            log.push("new".into());
        });
        assert_eq!(new.finish(&old.save_after(1)).unwrap(), ["new"]);
    }

    #[test]
    fn an_event_renamed_under_its_serde_name() {
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        #[serde(rename = "Opened")]
        struct DoorOpened;

        let old = version!(|_log| {
            yield_!(co::next_event::<Opened>());
        });
        let new = version!(|_log| {
            yield_!(co::next_event::<DoorOpened>());
        });
        assert!(new.finish(&old.save_after(0)).is_ok());
    }

    #[test]
    fn statements_added_and_removed_and_a_label_added() {
        let version = version!(|log| {
            let gold = 10;
            yield_!(Wait::Frames(1));
            yield_!(say("hello".into()), label = "greeting");
            log.insert(0, format!("{gold} gold"));
            log.reverse();
            yield_!(Wait::Secs(1.0));
        });
        assert_eq!(version.finish(&released()).unwrap(), ["hello", "10 gold"]);
    }

    #[test]
    fn a_child_renamed_under_its_save_name() {
        let version = version!(|log| {
            let gold = 10;
            yield_!(Wait::Frames(1));
            log.push("door".into());
            yield_!(say_renamed("hello".into()));
            log.insert(0, format!("{gold} gold"));
            yield_!(Wait::Frames(3));
        });
        assert_eq!(version.finish(&released()).unwrap(), ["10 gold", "hello"]);
    }

    #[test]
    fn yields_added_to_a_function_that_is_not_in_progress() {
        let old = version!(|log| {
            yield_!();
            yield_!(say("hello".into()));
            log.push("end".into());
        });
        let new = version!(|log| {
            yield_!();
            yield_!(say_patched("hello".into()));
            log.push("end".into());
        });
        assert_eq!(new.finish(&old.save_after(0)).unwrap(), ["hello", "end"]);
        new.refuses(&old.save_after(1), "say", "from 1 to 2");
    }

    #[test]
    fn a_field_added_to_a_kept_type_with_a_default() {
        #[derive(serde::Serialize, serde::Deserialize)]
        struct Old {
            gold: u8,
        }
        #[derive(Debug, serde::Serialize, serde::Deserialize)]
        struct New {
            #[serde(default)]
            gems: u8,
            gold: u64,
        }
        let old = version!(|log| {
            let purse = Old { gold: 3 };
            yield_!();
            log.push(purse.gold.to_string());
        });
        let new = version!(|log| {
            let purse = New { gems: 1, gold: 1 };
            yield_!();
            log.push(format!("{purse:?}"));
        });
        assert_eq!(new.finish(&old.save_after(0)).unwrap(), ["New { gems: 0, gold: 3 }"]);
    }
}

mod detected {
    use super::*;

    #[test]
    fn a_yield_added_before_it() {
        let version = version!(|log| {
            let gold = 10;
            yield_!(Wait::Frames(1));
            log.push("door".into());
            yield_!(say("who is there?".into()));
            yield_!(say("hello".into()));
            log.insert(0, format!("{gold} gold"));
            yield_!(Wait::Frames(3));
        });
        version.refuses(&released(), "quest", "from 3 to 4");
    }

    #[test]
    fn a_yield_removed() {
        let version = version!(|log| {
            let gold = 10;
            yield_!(Wait::Frames(1));
            log.push("door".into());
            yield_!(say("hello".into()));
            log.insert(0, format!("{gold} gold"));
        });
        version.refuses(&released(), "quest", "from 3 to 2");
    }

    #[test]
    fn a_yield_replaced_by_another_kind() {
        let version = version!(|log| {
            let gold = 10;
            yield_!(idle());
            log.push("door".into());
            yield_!(say("hello".into()));
            log.insert(0, format!("{gold} gold"));
            yield_!(Wait::Frames(3));
        });
        version.refuses(&released(), "quest", "yield 1 waited on `wait`, and now waits on `save::patches::idle`");
    }

    #[test]
    fn yields_that_differ_only_in_a_number_swapped() {
        let version = version!(|log| {
            let gold = 10;
            yield_!(Wait::Frames(3));
            log.push("door".into());
            yield_!(say("hello".into()));
            log.insert(0, format!("{gold} gold"));
            yield_!(Wait::Frames(1));
        });
        version.refuses(&released(), "quest", "reordered");
    }

    #[test]
    fn one_line_of_dialogue_cut_and_another_added() {
        let old = version!(|_log| {
            yield_!(say("one".into()));
            yield_!(say("two".into()));
        });
        let new = version!(|_log| {
            yield_!(say("two".into()));
            yield_!(say("three".into()));
        });
        new.refuses(&old.save_after(2), "quest", "reordered");
    }

    #[test]
    fn a_statement_moved_across_a_yield_and_edited() {
        let version = version!(|log| {
            let gold = 10;
            yield_!(Wait::Frames(1));
            yield_!(say("hello".into()));
            log.push("gate".into());
            log.insert(0, format!("{gold} gold"));
            yield_!(Wait::Frames(3));
        });
        version.refuses(&released(), "quest", "moved across");
    }

    #[test]
    fn another_event_or_condition_of_the_same_shape() {
        let old = version!(|_log| {
            yield_!(co::all((co::next_event::<Opened>(), co::wait_for(Opened))));
        });
        let event = version!(|_log| {
            yield_!(co::all((co::next_event::<Died>(), co::wait_for(Opened))));
        });
        event.refuses(&old.save_after(0), "quest", "now waits on `all(event(Died), wait_for(Opened))`");
        let condition = version!(|_log| {
            yield_!(co::all((co::next_event::<Opened>(), co::wait_for(Died))));
        });
        condition.refuses(&old.save_after(0), "quest", "now waits on `all(event(Opened), wait_for(Died))`");
    }

    #[test]
    fn branches_of_one_kind_swapped_even_under_a_label() {
        let old = version!(|_log| {
            yield_!(co::race((Wait::Frames(1), Wait::Frames(60))));
            yield_!(co::race([say("a".into()), say("b".into())]), label = "talk");
        });
        let new = version!(|_log| {
            yield_!(co::race((Wait::Frames(60), Wait::Frames(1))));
            yield_!(co::race([say("b".into()), say("a".into())]), label = "talk");
        });
        new.refuses(&old.save_after(0), "quest", "branches");
        new.refuses(&old.save_after(1), "quest", "branches");
    }

    #[test]
    fn a_local_newly_kept() {
        let version = version!(|log| {
            let (gold, gems) = (10, 1);
            yield_!(Wait::Frames(1));
            log.push("door".into());
            yield_!(say("hello".into()));
            log.insert(0, format!("{gold} gold, {gems} gems"));
            yield_!(Wait::Frames(3));
        });
        version.refuses(&released(), "quest", "now keeps `gems`, which the save does not hold; give it `#[if_missing");
    }

    #[test]
    fn a_local_of_another_type() {
        let version = version!(|log| {
            let gold = String::from("ten");
            yield_!(Wait::Frames(1));
            log.push("door".into());
            yield_!(say("hello".into()));
            log.insert(0, format!("{gold} gold"));
            yield_!(Wait::Frames(3));
        });
        version.refuses(&released(), "quest", "`gold` does not fit its type");
    }
}

mod labelled {
    use super::*;

    fn released() -> Save {
        let version = version!(|log| {
            for round in 1..=2 {
                yield_!(say("hello".into()), label = "greeting");
                log.push(format!("round {round}"));
            }
        });
        version.save_after(2)
    }

    #[test]
    fn outlives_yields_and_loops_added_around_it() {
        let version = version!(|log| {
            for _ in 0..2 {
                yield_!(idle());
            }
            for round in 1..=2 {
                yield_!(say("knock".into()));
                yield_!(say("hello".into()), label = "greeting");
                log.push(format!("round {round}"));
            }
            yield_!(say("bye".into()));
        });
        assert_eq!(version.finish(&released()).unwrap(), ["hello", "round 2", "bye"]);
    }

    #[test]
    fn is_outdated_by_a_new_label_a_new_child_or_a_new_loop() {
        let relabelled = version!(|log| {
            for round in 1..=2 {
                yield_!(say("hello".into()), label = "greeting 2");
                log.push(format!("round {round}"));
            }
        });
        relabelled.refuses(&released(), "quest", "no longer has a yield labelled `greeting`");
        let other_child = version!(|log| {
            for round in 1..=2 {
                yield_!(Wait::NextFrame, label = "greeting");
                log.push(format!("round {round}"));
            }
        });
        other_child.refuses(&released(), "quest", "waited on `say`, and now waits on `wait`");
        let second_loop = version!(|log| {
            for round in 1..=2 {
                for _ in 0..2 {
                    yield_!(say("hello".into()), label = "greeting");
                }
                log.push(format!("round {round}"));
            }
        });
        second_loop.refuses(&released(), "quest", "a loop around the yield is new");
    }
}

mod recovery {
    use super::*;

    #[co::coroutines(save)]
    mod old {
        use super::*;

        #[coroutine(save = "guard")]
        pub fn guard(#[world] log: &mut Log, post: u32) {
            yield_!(Wait::Frames(2));
            log.push(format!("old guard {post}"));
        }

        #[coroutine(save = "fuse")]
        pub fn fuse(mut left: u32) {
            while left > 0 {
                left -= 1;
                yield_!();
            }
        }

        #[coroutine]
        pub fn watch(#[world] log: &mut Log, id: co::CoroutineId) {
            let outcome: Outcome = yield_!(id);
            log.push(format!("{outcome:?}"));
        }
    }

    #[co::coroutines(save)]
    mod new {
        use super::*;

        #[coroutine(save = "guard")]
        pub fn guard(#[world] log: &mut Log, post: u32) {
            log.push(format!("new guard {post}"));
            yield_!();
            yield_!();
        }

        #[coroutine(save = "fuse")]
        pub fn fuse(#[world] log: &mut Log, left: u32) {
            log.push(format!("new fuse {left}"));
            yield_!();
            yield_!();
        }
    }

    fn save(sched: &Scheduler<Log>) -> Save {
        Format::Postcard
            .round_trip(&sched.save(&Registry::new().with(old::guard).with(old::fuse).with(old::watch)).unwrap())
    }

    fn patched() -> Registry<Log> {
        Registry::new().with(new::guard).with(new::fuse).with(old::watch)
    }

    #[test]
    fn a_restart_runs_the_new_code_from_the_top_under_the_same_id() {
        let (sched, log) = (Scheduler::new(), &mut Log::new());
        let guard = sched.execute_once(old::guard(7), log);
        let fuse = sched.register(old::fuse(5), true, log);
        sched.execute_once(old::watch(guard), log);
        sched.pause(fuse);

        let outdated = sched.load_with(&save(&sched), &patched(), |_| Recovery::Restart).unwrap();
        let told: Vec<_> = outdated.iter().map(|each| (each.id(), each.name())).collect();
        assert_eq!(told, [(guard, "guard"), (fuse, "fuse")]);
        assert_eq!(run(&sched, 5), ["new guard 7", "Finished"]);
        assert!(sched.continue_(fuse));
        assert_eq!(run(&sched, 1), ["new fuse 5"]);
    }

    #[test]
    fn a_skip_stops_it_tells_its_waiters_and_keeps_a_registration() {
        let (sched, log) = (Scheduler::new(), &mut Log::new());
        let guard = sched.execute_once(old::guard(7), log);
        let fuse = sched.register(old::fuse(5), true, log);
        sched.execute_once(old::watch(guard), log);

        assert_eq!(sched.load_with(&save(&sched), &patched(), |_| Recovery::Skip).unwrap().len(), 2);
        assert_eq!((sched.status(guard), sched.status(fuse)), (None, Some(Status::Stopped)));
        assert_eq!(run(&sched, 5), ["Stopped"]);
        sched.start(fuse, log).unwrap();
        assert_eq!(*log, ["new fuse 5"]);
    }

    #[test]
    fn a_run_that_changed_its_arguments_cannot_restart() {
        let sched = Scheduler::new();
        let fuse = sched.execute_once(old::fuse(5), &mut Log::new());
        let result = sched.load_with(&save(&sched), &patched(), |outdated| {
            assert!(!outdated.can_restart());
            Recovery::Restart
        });
        let error = result.unwrap_err();
        assert!(error.kind() == ErrorKind::Outdated && error.to_string().contains("arguments"), "{error}");
        assert_eq!(sched.status(fuse), Some(Status::Running));
    }

    /// Whether `script`, saved at its first yield, could be restarted once its function had changed to `patched`.
    macro_rules! can_restart {
        ($script:ident, $patched:expr) => {{
            let (sched, mut answer) = (Scheduler::new(), None);
            sched.execute_once($script(1), &mut Log::new());
            let save = sched.save(&Registry::new().with($script)).unwrap();
            let outdated = sched.load_with(&save, &Registry::new().with($patched), |outdated| {
                answer = Some(outdated.can_restart());
                Recovery::Skip
            });
            assert_eq!(outdated.unwrap().len(), 1);
            answer.unwrap()
        }};
    }

    #[test]
    fn an_argument_may_be_called_what_errors_call_a_hidden_local() {
        #[co::coroutine(save = "count")]
        fn count(#[world] log: &mut Log, result: u32) {
            let sum = (log.len(), yield_!());
            log.push(format!("{sum:?} {result}"));
        }
        #[co::coroutine(save = "count")]
        fn patched(#[world] log: &mut Log, result: u32) {
            log.push(result.to_string());
        }
        assert!(can_restart!(count, patched));
    }

    #[test]
    fn a_saved_operand_is_not_taken_for_an_argument_called_temporary() {
        #[co::coroutine(save = "count")]
        fn dropped(#[world] log: &mut Log, temporary: u32) {
            let sum = (temporary + 10, yield_!());
            log.push(format!("{sum:?}"));
        }
        #[co::coroutine(save = "count")]
        fn kept(#[world] log: &mut Log, temporary: u32) {
            let sum = (temporary + 10, yield_!());
            log.push(format!("{sum:?} {temporary}"));
        }
        #[co::coroutine(save = "count")]
        fn patched(#[world] log: &mut Log, temporary: u32) {
            log.push(temporary.to_string());
        }
        #[co::coroutine(save = "count")]
        fn dropped_before_a_loop(#[world] log: &mut Log, temporary: u32) {
            yield_!();
            log.push(temporary.to_string());
            for _ in 0..3 {
                yield_!();
            }
        }
        assert!(!can_restart!(dropped, patched));
        assert!(can_restart!(kept, patched));
        assert!(can_restart!(dropped_before_a_loop, patched));
    }

    #[test]
    fn a_function_that_was_removed_can_be_skipped() {
        let (sched, log) = (Scheduler::new(), &mut Log::new());
        let fuse = sched.register(old::fuse(5), true, log);
        sched.execute_once(old::guard(7), log);
        let outdated = sched.load_with(&save(&sched), &Registry::new().with(old::guard), |_| Recovery::Skip).unwrap();
        assert_eq!((outdated.len(), outdated[0].error().kind()), (1, ErrorKind::Unregistered));
        assert_eq!((sched.status(fuse), run(&sched, 2)), (None, vec!["old guard 7".into()]));
    }
}
