//! Borrows that are made again after a yield, cloned or saved in every frame, and the fixture of their cursors.

use std::collections::BTreeMap;

use coroutine_runtime::save::Save;
use coroutine_runtime::{self as co, Step, Time};
use serde::{Deserialize, Serialize};

use crate::fixtures::{assert_written_as, read, write_missing};
use crate::{Format, Log};

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Order {
    Go { to: (i32, i32) },
    Say(String),
}

/// Each body must log the same as plain Rust does, when its coroutine is replaced by a copy at every yield.
macro_rules! bodies {
    ($($name:ident: |$log:ident| { $($body:tt)* })+) => {$(
        #[test]
        fn $name() {
            #[co::coroutine(save, clone, debug)]
            fn script(#[world] $log: &mut Log) {
                $($body)*
            }

            fn plain($log: &mut Log) {
                macro_rules! yield_ {
                    () => { () };
                }
                $($body)*
            }

            let mut expected = Log::new();
            plain(&mut expected);
            for format in [None, Some(Format::Json), Some(Format::Postcard)] {
                let (mut running, mut log) = (script().start(), Log::new());
                while let Step::Yield(_) = running.resume(&mut log, &Time::new()) {
                    running = format.map_or_else(|| running.clone(), |format| format.round_trip(&running));
                }
                assert_eq!(log, expected, "{format:?}");
            }
        }
    )+};
}

bodies! {
    elements_and_slices: |log| {
        let mut grid = [[1, 2, 3], [4, 5, 6]];
        for turn in [0, 1] {
            let cell = &mut grid[turn][log.len()];
            log.push(cell.to_string());
            yield_!();
            *cell *= 10;
        }
        let tail = &grid[1][log.len() - 1..];
        log.push(String::new());
        yield_!();
        log.push(format!("{tail:?}"));
    }
    bindings_of_patterns: |log| {
        let mut orders = BTreeMap::from([(1, Order::Go { to: (1, 2) }), (2, Order::Say("hi".into()))]);
        for (id, order) in &mut orders {
            match order {
                Order::Go { to: (x, y) } => {
                    yield_!();
                    *x += *y + id;
                }
                Order::Say(line) => {
                    yield_!();
                    line.push('!');
                }
            }
        }
        if let Order::Go { to: (x, _) } = &orders[&1] {
            yield_!();
            log.push(format!("{x} {orders:?}"));
        }
    }
    state_of_a_closure: |log| {
        let (mut calls, step) = (0, 10);
        for n in Vec::from([1, 2, 3]).iter().map(move |n| { calls += step; n + calls }) {
            yield_!();
            log.push(n.to_string());
        }
    }
    static_text: |log| {
        let names = ["ab cd", "ef"];
        let rest = &names[0][1..];
        for word in names[0].split(' ') {
            for letter in names[1].chars() {
                yield_!();
                log.push(format!("{rest} {word} {letter}"));
            }
        }
    }
}

#[test]
fn a_root_that_is_not_borrowed_need_not_be_saved() {
    struct Bag(std::rc::Rc<u8>);
    impl Bag {
        fn keys(&self) -> Vec<u8> {
            vec![*self.0, 2]
        }
    }
    #[co::coroutine(save, clone)]
    fn unpack(#[world] log: &mut Log) {
        let bag = Bag(1.into());
        for key in bag.keys() {
            yield_!();
            log.push(key.to_string());
        }
    }

    let (mut running, mut log) = (unpack().start(), Log::new());
    assert!(matches!(running.resume(&mut log, &Time::new()), Step::Yield(_)));
    let json = serde_json::to_string(&running).unwrap();
    assert!(json.contains(r#""locals":{"for":{"items":[2]},"key":1}"#), "{json}");
    while let Step::Yield(_) = running.resume(&mut log, &Time::new()) {
        running = Format::Json.round_trip(&running.clone());
    }
    assert_eq!(log, ["1", "2"]);
}

/// Holds each cursor that format 1 lacks.
#[co::coroutine(save = "cursors")]
fn cursors(#[world] log: &mut Log) {
    let (text, rows) = (String::from("a b"), [[1, 2], [3, 4]]);
    for (word, turn) in text.split(' ').cycle().zip(1..).take(3).skip(2) {
        for cell in rows.iter().flatten().skip_while(|cell| **cell < 4).chain(&rows[0][turn - 2..]) {
            for twin in rows[0].iter().take(1).flat_map(|n| [*n, -n]) {
                yield_!();
                log.push(format!("{word}{turn} {cell} {twin}"));
            }
        }
    }
}

fn saved_cursors() -> Save {
    let mut running = cursors().start();
    assert!(matches!(running.resume(&mut Log::new(), &Time::new()), Step::Yield(_)));
    running.save().unwrap()
}

pub fn write_missing_fixtures() {
    write_missing("format-2/loops", &saved_cursors());
}

#[test]
fn the_fixture_of_cursors_loads_and_is_written_again() {
    assert_written_as("format-2/loops", &saved_cursors());
    for format in Format::BOTH {
        let mut running = cursors().start();
        running.load(&read("format-2/loops", format)).unwrap();
        let mut loaded = format.round_trip(&running);
        let mut log = Log::new();
        while let Step::Yield(_) = loaded.resume(&mut log, &Time::new()) {}
        assert_eq!(log, ["a3 4 1", "a3 4 -1", "a3 2 1", "a3 2 -1"]);
    }
}

#[test]
fn a_loop_that_yields_only_to_leave_saves_nothing_of_its_head() {
    #[co::coroutine(save)]
    fn search(#[world] log: &mut Log) {
        let stock = std::collections::HashMap::from([(1, 2)]);
        for count in stock.values() {
            if *count == 2 {
                log.push(count.to_string());
                yield_!();
                break;
            }
        }
        for line in log.as_slice().iter().skip(0) {
            if line == "2" {
                yield_!();
                break;
            }
        }
    }

    let (mut running, mut log, mut yields) = (search().start(), Log::new(), 0);
    while let Step::Yield(_) = running.resume(&mut log, &Time::new()) {
        let json = serde_json::to_string(&running).unwrap();
        assert!(!json.contains(r#""for""#) && !json.contains("stock") && !json.contains("temporary"), "{json}");
        yields += 1;
    }
    assert_eq!(yields, 2);
}
