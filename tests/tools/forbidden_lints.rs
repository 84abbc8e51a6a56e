//! Generated code allows none of these lints, and sets off none. The hard cases are bodies that never reach their end.
#![forbid(unreachable_code, unreachable_patterns, dead_code, dropping_copy_types, path_statements, unused_must_use)]

use std::convert::Infallible;

use coroutine_runtime::{self as co, Scheduler};

fn fail() -> ! {
    panic!("this is never called")
}

#[co::coroutine(clone, save)]
fn forever() -> ! {
    loop {
        yield_!();
    }
}

#[co::coroutine]
fn also_forever(is_lazy: bool) -> ! {
    if is_lazy {
        yield_!();
        fail()
    }
    yield_!(forever())
}

#[co::coroutine]
fn empty_enum() -> Infallible {
    loop {
        yield_!();
    }
}

#[co::coroutine(clone, save)]
fn diverging(choice: u32) -> u32 {
    let Some(half) = choice.checked_div(2) else {
        yield_!();
        fail()
    };
    for _ in 0..half {
        match choice {
            100 => yield_!(forever()),
            101 if yield_!(is_even(half)) => return 1,
            102 => {
                yield_!();
                fail();
            }
            _ => continue,
        }
    }
    let value = if choice > 200 {
        yield_!();
        fail()
    } else if choice > 100 {
        yield_!(forever())
    } else {
        choice
    };
    if value > 0 {
        yield_!();
        return value;
    }
    yield_!();
    fail()
}

#[co::coroutine(clone, debug, save)]
fn is_even(number: u32) -> bool {
    yield_!();
    number.is_multiple_of(2)
}

#[co::coroutine(clone, save)]
fn add(#[lent] total: &mut u32, amount: u32) {
    yield_!();
    *total += amount;
}

#[co::coroutine(clone, save)]
fn borrowing(#[world] log: &mut Vec<u32>, text: String) {
    let mut total = yield_!(diverging(3));
    for word in text.split_whitespace() {
        yield_!(co::all((add(lend!(&mut total), word.len() as u32), co::wait_until(|log: &Vec<u32>| log.is_empty()))));
    }
    log.push(total);
}

/// Simple bodies need none of these allowed either.
#[forbid(unused_variables, unused_assignments, unused_mut, unused_imports, non_snake_case)]
#[co::coroutine(clone, debug, save)]
fn simple(#[world] log: &mut Vec<u32>, steps: u32) {
    for step in 0..steps {
        if yield_!(is_even(step)) {
            log.push(step);
        }
    }
}

#[test]
fn scripts_compile_under_forbid_and_run() {
    let (sched, mut log) = (Scheduler::new(), Vec::new());
    let _never_started = (also_forever(true), empty_enum());
    sched.spawn(borrowing("one three".to_owned()));
    (0..9).for_each(|_| sched.tick(0.1, &mut log));
    sched.spawn(simple(3));
    (0..9).for_each(|_| sched.tick(0.1, &mut log));
    assert_eq!(log, [11, 0, 2]);
}
