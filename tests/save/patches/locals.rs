//! Locals that are dropped, added and renamed.

use super::*;

#[test]
fn rewording_a_line_may_leave_a_local_unused() {
    let version = version!(|log| {
        yield_!(Wait::Frames(1));
        log.push("door".into());
        yield_!(say("hello".into()));
        log.insert(0, "no gold".into());
        yield_!(Wait::Frames(3));
    });
    assert_eq!(version.finish(&released()).unwrap(), ["no gold", "hello"]);
}

#[test]
fn if_missing_gives_a_new_one_its_value_in_older_saves_alone() {
    let version = version!(|log| {
        const BASE: u32 = 100;
        let gold: u32 = 10;
        #[if_missing(BASE + gold.pow(2))]
        let bonus = 1;
        #[if_missing(vec![format!("{bonus}")])]
        let loot = vec![String::from("ring")];
        #[if_missing(Vec::new())]
        let _unread: Vec<u8> = vec![1];
        yield_!(Wait::Frames(1));
        log.push("door".into());
        yield_!(say("hello".into()));
        log.insert(0, format!("{gold} {bonus} {loot:?}"));
        yield_!(Wait::Frames(3));
    });
    assert_eq!(version.finish(&released()).unwrap(), [r#"10 200 ["200"]"#, "hello"]);
    assert_eq!(version.finish(&version.save_after(1)).unwrap(), [r#"10 1 ["ring"]"#, "hello"]);
}

#[test]
fn was_gives_a_renamed_one_its_old_names() {
    let version = version!(|log| {
        #[was = "coins"]
        #[cfg_attr(all(), was = "gold")]
        #[if_missing(0)]
        let purse = 99;
        yield_!(Wait::Frames(1));
        log.push("door".into());
        yield_!(say("hello".into()));
        log.insert(0, format!("{purse} gold"));
        yield_!(Wait::Frames(3));
    });
    assert_eq!(version.finish(&released()).unwrap(), ["10 gold", "hello"]);
    assert_eq!(version.finish(&version.save_after(1)).unwrap(), ["99 gold", "hello"]);
}

#[test]
fn both_serve_a_collection_that_only_a_loop_borrows() {
    let old = version!(|log| {
        let lines = [String::from("a"), String::from("b")];
        for line in lines.iter().skip(1) {
            yield_!(label = "line");
            log.push(line.clone());
        }
    });
    let renamed = version!(|log| {
        #[was = "lines"]
        let speech = [String::new(), String::new()];
        for line in speech.iter().skip(1) {
            yield_!(label = "line");
            log.push(line.clone());
        }
    });
    assert_eq!(renamed.finish(&old.save_after(0)).unwrap(), ["b"]);
    let replaced = version!(|log| {
        #[if_missing(["x", "y"].map(String::from))]
        let speech = [String::new(), String::new()];
        for line in speech.iter().skip(1) {
            yield_!(label = "line");
            log.push(line.clone());
        }
    });
    assert_eq!(replaced.finish(&old.save_after(0)).unwrap(), ["y"]);
}

#[test]
fn both_serve_parameters_before_the_start_and_after_but_a_restart_makes_up_no_argument() {
    #[co::coroutine(save = "hunt")]
    fn old(#[world] log: &mut Log, kills: u32, mut days: u32) {
        days += 1;
        yield_!();
        log.push(format!("{kills} {days}"));
    }
    #[co::coroutine(save = "hunt")]
    fn new(#[world] log: &mut Log, #[was = "kills"] wolves: u32, #[if_missing(wolves * 2)] reward: u32) {
        yield_!();
        log.push(format!("{wolves} {reward}"));
    }
    #[co::coroutine(save = "hunt")]
    fn rewritten(#[if_missing(0)] days: u32) {
        yield_!(idle());
        yield_!(Wait::Frames(days));
    }

    let sched = Scheduler::new();
    sched.execute_once(old(3, 1), &mut Log::new());
    let started = sched.save(&Registry::new().with(old)).unwrap();
    sched.spawn(old(4, 1));
    sched.load(&sched.save(&Registry::new().with(old)).unwrap(), &Registry::new().with(new)).unwrap();
    assert_eq!(run(&sched, 2), ["3 6", "4 8"]);
    let skipped = sched.load_with(&started, &Registry::new().with(rewritten), |_| Recovery::Skip).unwrap();
    assert!(!skipped[0].can_restart());
}

#[test]
fn one_of_two_namesakes_is_not_taken_for_the_other() {
    let old = version!(|log| {
        let gold = 1;
        {
            let gold = 2;
            yield_!(label = "count");
            log.push(gold.to_string());
        }
        log.push(gold.to_string());
    });
    let inner_alone = version!(|log| {
        let gold = 2;
        yield_!(label = "count");
        log.push(gold.to_string());
    });
    inner_alone.refuses(&old.save_after(0), "quest", "`#[was = \"gold#2\"]`");
    let as_advised = version!(|log| {
        #[was = "gold#2"]
        let inner = 0;
        yield_!(label = "count");
        log.push(inner.to_string());
    });
    assert_eq!(as_advised.finish(&old.save_after(0)).unwrap(), ["2"]);
}

#[test]
fn a_renamed_guard_is_not_taken_to_have_been_moved() {
    let old = version!(|log| {
        let _key = String::from("key");
        if !log.is_empty() {
            drop(_key);
        }
        yield_!();
    });
    let new = version!(|log| {
        let _pass = String::from("key");
        if !log.is_empty() {
            drop(_pass);
        }
        yield_!();
    });
    new.refuses(&old.save_after(0), "quest", "`#[was = \"_key\"]`");
}

#[test]
fn a_new_namesake_does_not_take_the_value_of_the_old_one() {
    let old = version!(|log| {
        let gold = 2;
        yield_!(label = "count");
        log.push(gold.to_string());
    });
    let new = version!(|log| {
        #[if_missing(1)]
        let gold = 1;
        {
            #[if_missing(0)]
            let gold = 2;
            yield_!(label = "count");
            log.push(gold.to_string());
        }
        log.push(gold.to_string());
    });
    new.refuses(&old.save_after(0), "quest", "cannot tell which local of that name is new");
}

#[test]
fn keep_says_that_a_local_has_not_become_a_guard() {
    let old = version!(|log| {
        let (tip, _key) = (5, String::from("key"));
        if log.is_empty() {
            drop(_key);
        }
        yield_!();
        log.push(tip.to_string());
    });
    let new = version!(|log| {
        let _key = String::from("key");
        if log.is_empty() {
            drop(_key);
        }
        yield_!();
    });
    new.refuses(&old.save_after(0), "quest", "and if not, `#[keep]` it");
    let as_advised = version!(|log| {
        #[keep]
        #[expect(unused_variables)]
        let tip = 5;
        let _key = String::from("key");
        if log.is_empty() {
            drop(_key);
        }
        yield_!();
        log.push("end".into());
    });
    assert_eq!(as_advised.finish(&old.save_after(0)).unwrap(), ["end"]);
}
