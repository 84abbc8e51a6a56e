//! Each everyday loop, saved and loaded at every turn, does what it does in plain Rust.

use std::collections::VecDeque;

use coroutine_runtime::{self as co, Step, Time};

use crate::{Format, Log};

macro_rules! loops {
    ($($name:ident: { $($setup:tt)* } for $item:pat in [$($head:tt)+] => $shown:expr;)+) => {$(
        #[test]
        fn $name() {
            #[co::coroutine(save, clone)]
            fn script(#[world] log: &mut Log) {
                $($setup)*
                for $item in $($head)+ {
                    log.push(format!("{:?}", $shown));
                    yield_!();
                    log.push(format!("{:?}", $shown));
                }
            }

            let mut expected = Log::new();
            $($setup)*
            for $item in $($head)+ {
                expected.extend([format!("{:?}", $shown), format!("{:?}", $shown)]);
            }

            for format in Format::BOTH {
                let (mut running, mut log) = (script().start(), Log::new());
                while let Step::Yield(_) = running.resume(&mut log, &Time::new()) {
                    assert!(log.len() < expected.len(), "a turn was repeated: {log:?}");
                    running = format.round_trip(&running);
                }
                assert_eq!(log, expected, "{format:?}");
            }
        }
    )+};
}

loops! {
    range: {} for i in [0..3] => i;
    inclusive: {} for i in [0..=3] => i;
    inclusive_to_the_maximum: {} for i in [253..=u8::MAX] => i;
    inclusive_of_chars: {} for c in ['x'..='z'] => c;
    reversed: {} for i in [(-2..2i64).rev()] => i;
    inclusive_reversed: {} for i in [(0..=3u32).rev()] => i;
    stepped: {} for i in [(0..10).step_by(3)] => i;
    inclusive_stepped: {} for i in [(0..=9).step_by(3)] => i;
    stepped_then_reversed: {} for i in [(0..11).step_by(3).rev()] => i;
    reversed_then_stepped: {} for i in [(0..=10).rev().step_by(4)] => i;
    enumerated_then_reversed: {} for pair in [(5..9).enumerate().rev()] => pair;
    enumerated_then_stepped: {} for pair in [(5..12).enumerate().step_by(2)] => pair;
    range_in_a_local: { let span = 1..=3; } for i in [span] => i;
    vec_by_value: { let names = vec![String::from("a"), String::from("b")]; } for name in [names] => name;
    vec_into_iter: { let xs = vec![4, 5, 6]; } for (i, x) in [xs.into_iter().rev().enumerate()] => (i, x);
    array_by_value: {} for x in [[1.5, 2.5, 3.5]] => x;
    array_longer_than_serde_takes: {} for x in [[7u8; 40]] => x;
    array_of_literals: {} for line in [["hello", "bye"]] => line;
    deque_by_value: { let xs = VecDeque::from([1, 2, 3]); } for x in [xs] => x;
    vec_borrowed: { let xs = Vec::from([1, 2, 3]); } for x in [&xs] => x;
    array_borrowed: { let xs = [(1, 'a'), (2, 'b')]; } for (n, c) in [&xs] => (n, c);
    vec_borrowed_mutably: { let mut xs = Vec::from([1, 2, 3]); } for x in [&mut xs] => { *x += 1; *x };
    borrowed_with_adaptors: { let xs = [1, 2, 3]; } for (i, x) in [xs.iter().enumerate().rev()] => (i, x);
    chars_of_a_local: { let text = String::from("né 🎮"); } for c in [text.chars()] => c;
    chars_enumerated: { let text = String::from("né 🎮"); } for (i, c) in [text.chars().rev().enumerate()] => (i, c);
    chars_of_a_literal: {} for c in ["né 🎮".chars()] => c;
}

#[test]
fn nested_and_endless_loops_keep_their_own_places() {
    #[co::coroutine(save)]
    fn grid(#[world] log: &mut Log) {
        for row in 1.. {
            for column in 0..=1 {
                yield_!();
                log.push(format!("{row}{column}"));
            }
            if row == 2 {
                break;
            }
        }
    }

    let (mut running, mut log) = (grid().start(), Log::new());
    while let Step::Yield(_) = running.resume(&mut log, &Time::new()) {
        running = Format::Json.round_trip(&running);
    }
    assert_eq!(log, ["10", "11", "20", "21"]);
}
