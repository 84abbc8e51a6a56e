use coroutine_runtime::{self as co, Step, Time};

use crate::{Noisy, drops, finish};

#[co::coroutine]
fn fails_after(frames: u32) {
    let _inner = Noisy("inner");
    for _ in 0..frames {
        yield_!();
    }
    panic!("child failed");
}

#[co::coroutine]
fn parent(frames: u32) {
    let _first = Noisy("first");
    let _in_a_slot = [Noisy("slot")];
    let _last = Noisy("last");
    yield_!(fails_after(frames));
}

#[test]
fn a_panic_unwinds_through_every_level_in_order() {
    for frames in [0, 2] {
        let mut running = parent(frames).start();
        let run = || while let Step::Yield(_) = running.resume(&mut (), &Time::new()) {};
        assert_eq!(crate::common::panic_message(run), "child failed");
        assert_eq!(drops(), ["inner!", "last!", "slot!", "first!"]);
        drop(running);
        assert!(drops().is_empty());
    }
}

#[test]
fn dropping_a_parent_drops_the_chain_innermost_first() {
    let mut running = parent(1).start();
    assert!(matches!(running.resume(&mut (), &Time::new()), Step::Yield(_)));
    drop(running);
    assert_eq!(drops(), ["inner", "last", "slot", "first"]);
}

#[co::coroutine]
fn locates() -> (u32, u32) {
    #[track_caller]
    fn caller_line() -> u32 {
        std::panic::Location::caller().line()
    }
    yield_!();
    (caller_line(), line!())
}

#[test]
fn code_keeps_its_line() {
    let ((reported, written), _) = finish!(locates());
    assert_eq!(reported, written);
}

#[co::coroutine]
fn asserts() {
    let cells = [0; 4];
    yield_!();
    assert!(cells[0] > 0);
    yield_!();
    assert_eq!(cells[1], 0);
}

#[test]
#[should_panic = "assertion failed: cells[0] > 0"]
fn an_assertion_quotes_what_was_written() {
    finish!(asserts());
}

macro_rules! double {
    ($name:ident) => {
        let $name = $name * 2;
    };
}

#[co::coroutine]
fn hides_a_let(gold: u32) -> u32 {
    double!(gold);
    if std::hint::black_box(true) {
        yield_!();
    }
    gold
}

#[test]
#[should_panic = "declares a local of a coroutine again"]
fn a_macro_that_shadows_a_kept_local_never_gives_the_old_value() {
    finish!(hides_a_let(1));
}
