//! Yields that are added after the place of a save, and before it.

use super::*;

#[test]
fn any_may_follow_even_beside_other_edits() {
    let version = version!(|log| {
        let gold = 20;
        yield_!(Wait::Frames(2));
        log.push("gate".into());
        yield_!(say("hello".into()));
        yield_!(say("again".into()));
        log.insert(0, format!("{gold} gold"));
        yield_!(idle());
        yield_!(Wait::Frames(3));
    });
    assert_eq!(version.finish(&released()).unwrap(), ["10 gold", "hello", "again"]);
}

#[test]
fn its_own_constants_may_change_if_none_that_is_added_looks_like_it() {
    let old = version!(|log| {
        yield_!(Wait::Frames(2));
        log.push("woke".into());
    });
    let unlike = version!(|log| {
        yield_!(Wait::Frames(5));
        log.push("woke".into());
        yield_!(say("hello".into()));
    });
    assert_eq!(unlike.finish(&old.save_after(0)).unwrap(), ["woke", "hello"]);
    let alike = version!(|log| {
        yield_!(Wait::Frames(5));
        log.push("first".into());
        yield_!(Wait::Frames(6));
    });
    alike.refuses(&old.save_after(0), "quest", "was = 1");
}

#[test]
fn one_like_it_may_follow_if_nothing_before_it_has_changed() {
    let old = version!(|log| {
        yield_!();
        log.push("a".into());
        yield_!();
        log.push("b".into());
    });
    let appended = version!(|log| {
        yield_!();
        log.push("a".into());
        yield_!();
        log.push("b".into());
        yield_!();
        log.push("c".into());
    });
    assert_eq!(appended.finish(&old.save_after(1)).unwrap(), ["b", "c"]);
    let prepended = version!(|log| {
        yield_!();
        log.push("new".into());
        yield_!();
        log.push("a, reworded".into());
        yield_!();
        log.push("b, reworded".into());
    });
    prepended.refuses(&old.save_after(1), "quest", "was = 2");
}

#[test]
fn an_equal_wait_before_it_is_not_taken_for_it() {
    let old = version!(|_log| {
        yield_!(Wait::Frames(1));
        yield_!(Wait::Frames(1));
    });
    let new = version!(|_log| {
        yield_!(Wait::Frames(5));
        yield_!(Wait::Frames(1));
        yield_!(Wait::Frames(1));
    });
    new.refuses(&old.save_after(1), "quest", "from 2 to 3");
}

#[test]
fn a_statement_may_not_move_across_it() {
    let version = version!(|log| {
        let gold = 10;
        yield_!(Wait::Frames(1));
        yield_!(say("hello".into()));
        yield_!(idle());
        log.push("door".into());
        log.insert(0, format!("{gold} gold"));
        yield_!(Wait::Frames(3));
    });
    version.refuses(&released(), "quest", "was = 2");
}

#[test]
fn was_finds_it_in_saves_from_before_its_label_alone() {
    let version = version!(|log| {
        let gold = 10;
        yield_!(Wait::Frames(1));
        yield_!(say("who is there?".into()));
        yield_!(say("hello".into()), label = "greeting", was = 2);
        log.insert(0, format!("{gold} gold"));
    });
    assert_eq!(version.finish(&released()).unwrap(), ["10 gold", "hello"]);
    assert_eq!(version.finish(&version.save_after(1)).unwrap(), ["10 gold", "who is there?", "hello"]);

    let relabelled = version!(|log| {
        yield_!(say("hello".into()), label = "welcome", was = "greeting");
        log.push("end".into());
    });
    assert_eq!(relabelled.finish(&version.save_after(3)).unwrap(), ["hello", "end"]);
}

#[test]
fn was_does_not_excuse_another_wait_nor_leave_its_place_to_two() {
    let other_child = version!(|_log| {
        yield_!(idle(), label = "rest", was = 2);
    });
    other_child.refuses(&released(), "quest", "yield 2 waited on `say`");

    let old = version!(|_log| {
        yield_!();
        yield_!();
    });
    let shifted = version!(|_log| {
        yield_!(label = "once second", was = 2);
        yield_!();
    });
    shifted.refuses(&old.save_after(0), "quest", "another yield now has its place");
}

/// The save as format 1 has it, which does not list the blocks around a yield.
fn in_format_1(save: &Save) -> Save {
    serde_json::from_str(&crate::fixtures::as_format_1(&serde_json::to_string(save).unwrap())).unwrap()
}

#[test]
fn one_at_the_end_of_a_block_is_not_taken_for_the_one_after_that() {
    let after_if = version!(|log| {
        if log.len() > 1 {
            log.clear();
        }
        yield_!();
    });
    let in_else = version!(|log| {
        if log.len() > 1 {
            log.clear();
        } else {
            yield_!();
        }
    });
    let in_if = version!(|log| {
        if log.len() > 1 {
            log.clear();
            yield_!();
            log.push("gift".into());
        }
        yield_!();
    });
    let after_loop = version!(|log| {
        while log.pop().is_some() {}
        yield_!();
    });
    let in_loop = version!(|log| {
        while log.pop().is_some() {
            yield_!();
        }
        yield_!();
    });
    for (old, new) in [(&after_if, &in_if), (&in_else, &in_if), (&after_loop, &in_loop)] {
        new.refuses(&old.save_after(0), "quest", "was = 1");
        new.refuses(&in_format_1(&old.save_after(0)), "quest", "was = 1");
    }
    let moved = version!(|log| {
        if log.len() > 1 {
            log.clear();
            yield_!();
        }
    });
    moved.refuses(&in_else.save_after(0), "quest", "between an `if` and an `else`");
}

#[test]
fn one_like_it_may_follow_in_its_block() {
    let old = version!(|log| {
        if log.is_empty() {
            yield_!();
        }
    });
    let new = version!(|log| {
        if log.is_empty() {
            yield_!();
            log.push("a".into());
            yield_!();
            log.push("b".into());
        }
    });
    for save in [old.save_after(0), in_format_1(&old.save_after(0))] {
        assert_eq!(new.finish(&save).unwrap(), ["a", "b"]);
    }
}

#[test]
fn a_was_can_speak_of_one_release_alone() {
    let first = version!(|log| {
        yield_!(Wait::Frames(1));
        log.push("pay".into());
        yield_!(Wait::Frames(9));
    });
    let second = version!(|log| {
        yield_!();
        log.push("one".into());
        yield_!();
        log.push("two".into());
        yield_!(Wait::Frames(1), label = "pay", was = 1);
        log.push("pay".into());
    });
    let third = version!(|log| {
        yield_!(idle());
        yield_!(label = "one", was = "1@11ba5b4f");
        log.push("one".into());
        yield_!(label = "two", was = "2@11ba5b4f");
        log.push("two".into());
        yield_!(Wait::Frames(1), label = "reward", was = "pay", was = 1);
        log.push("pay".into());
    });
    first.refuses(&second.save_after(1), "quest", "`was = \"2@11ba5b4f\"`");
    for (frames, rest) in [&["one", "two", "pay"][..], &["two", "pay"], &["pay"]].into_iter().enumerate() {
        assert_eq!(third.finish(&second.save_after(frames)).unwrap(), rest);
    }
    assert_eq!(third.finish(&first.save_after(0)).unwrap(), ["pay"]);
    third.refuses(&first.save_after(1), "quest", "was = 2");
}

#[test]
fn a_number_does_not_speak_of_a_yield_that_had_a_label() {
    let old = version!(|_log| {
        yield_!(label = "cut");
    });
    let new = version!(|_log| {
        yield_!(label = "kept", was = 1);
    });
    new.refuses(&old.save_after(0), "quest", "no longer has a yield labelled `cut`");
}
