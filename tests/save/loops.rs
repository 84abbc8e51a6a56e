//! Each everyday loop, cloned or saved and loaded at every turn, does what it does in plain Rust.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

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

            for format in [None, Some(Format::Json), Some(Format::Postcard)] {
                let (mut running, mut log) = (script().start(), Log::new());
                while let Step::Yield(_) = running.resume(&mut log, &Time::new()) {
                    assert!(log.len() < expected.len(), "a turn was repeated: {log:?}");
                    running = format.map_or_else(|| running.clone(), |format| format.round_trip(&running));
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
    range_skipped_and_taken: {} for i in [(0..9).skip(2).take(4).rev()] => i;
    slice_of_a_row: { let rows = [[1, 2, 3], [4, 5, 6]]; let y = 1; } for x in [&rows[y][y..]] => x;
    windows: { let xs = [1, 2, 3, 4]; let size = 2; } for pair in [xs.windows(size).rev()] => pair;
    chunks: { let mut xs = [1, 2, 3, 4, 5]; } for part in [xs.chunks_mut(2)] => { part[0] += 1; &part };
    skipped_and_taken: { let xs = [1, 2, 3, 4, 5, 6]; } for x in [xs.iter().skip(1).take(4).step_by(2)] => x;
    taken_from_the_back: { let xs = [1, 2, 3, 4, 5, 6]; } for x in [xs.iter().take(5).skip(1).rev().step_by(3)] => x;
    zipped: { let (xs, ys) = ([1, 2, 3], ['a', 'b']); } for pair in [xs.iter().zip(&ys).rev()] => pair;
    zipped_with_a_range: { let xs = [1, 2, 3]; } for (n, x) in [(5..).step_by(2).zip(&xs)] => (n, x);
    chained: { let (xs, ys) = ([1, 2], [3]); } for x in [xs.iter().chain(&ys).chain([4].iter().take(0)).rev()] => x;
    cycled: { let xs = [1, 2, 3]; } for x in [xs.iter().cycle().filter(|x| **x != 1).take(5)] => x;
    cloned: { let xs = [String::from("a"), String::from("b")]; } for x in [xs.iter().cloned().rev()] => x;
    flattened: { let mut xs = [vec![1, 2], vec![], vec![3]]; } for x in [xs.iter_mut().flatten()] => { *x += 1; *x };
    flattened_twice: { let xs = [[Some(1), None], [Some(2), Some(3)]]; } for x in [xs.iter().flatten().flatten().rev()] => x;
    flattened_copies: { let xs = [Some(1), None, Some(2)]; } for x in [xs.iter().copied().flatten()] => x;
    flat_mapped: { let xs = [2, 0, 3]; } for x in [xs.iter().flat_map(|n| 1..=*n).flat_map(|n| vec![n; 2])] => x;
    filtered: { let (xs, least) = ([3, 1, 4], 2); } for (i, x) in [xs.iter().filter(move |x| **x > least).enumerate()] => (i, x);
    temporary: {} for x in [Vec::from([1, 2]).iter().skip(1)] => x;
    map_entries: { let mut map = BTreeMap::from([(1, 2), (3, 4)]); } for (k, v) in [&mut map] => { *v += k; *v };
    map_keys: { let map = BTreeMap::from([(1, 2), (3, 4)]); } for k in [map.keys().rev()] => k;
    set: { let set = BTreeSet::from(['b', 'a']); } for c in [&set] => c;
    bytes: { let text = String::from("né"); } for byte in [text.bytes().rev()] => byte;
    char_indices: { let text = String::from("né 🎮"); } for pair in [text.char_indices().rev()] => pair;
    words: { let text = String::from(" né  🎮 "); } for word in [text.split_whitespace()] => word;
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

/// Each splitter, on every short text made of its separators, gives the pieces that std's does.
#[test]
fn pieces_of_text_are_those_of_std() {
    macro_rules! compare {
        ($text:ident: $([$($view:tt)+])+) => {$({
            #[co::coroutine]
            fn script(#[world] log: &mut Log, text: String) {
                for piece in text.$($view)+ {
                    yield_!();
                    log.push(piece.to_owned());
                }
            }
            let (mut running, mut log) = (script($text.clone()).start(), Log::new());
            while let Step::Yield(_) = running.resume(&mut log, &Time::new()) {
                assert!(log.len() < 20, "{:?}.{} does not end", $text, stringify!($($view)+));
            }
            assert_eq!(log, $text.$($view)+.collect::<Vec<_>>(), "{:?}.{}", $text, stringify!($($view)+));
        })+};
    }
    for (length, number) in (0..=6).flat_map(|length| (0..3_usize.pow(length)).map(move |number| (length, number))) {
        let text: String = (0..length).map(|place| ['é', '\n', '\r'][number / 3_usize.pow(place) % 3]).collect();
        compare! { text:
            [lines()] [lines().rev()] [split_whitespace()] [split_ascii_whitespace().rev()]
            [split('\n')] [split(['\n', '\r']).rev()] [split("")] [split("\n\n")] [split("é\né")]
            [rsplit("")] [rsplit("\n\n")] [rsplit('\n').rev()] [splitn(3, '\n')] [rsplitn(2, "\n")]
            [split_inclusive('\n')] [split_inclusive('\n').rev()] [split_inclusive("")] [split_inclusive("\n\n")]
            [split_terminator('\n')] [split_terminator('\n').rev()] [split_terminator("")]
            [rsplit_terminator("\n\n")] [rsplit_terminator("")] [rsplit_terminator('\n').rev()]
        }
    }
}
