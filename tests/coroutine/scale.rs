//! Deep and long coroutines, which a naive lowering compiles slowly or not at all.

use coroutine_runtime::{self as co, Step, Time};

use crate::{Noisy, drops, finish};

/// Defines one coroutine for each name, which yields the next once for each `*`.
macro_rules! tower {
    ([$($times:tt)*] $leaf:ident) => {
        #[co::coroutine(clone)]
        fn $leaf(#[world] depth: &mut u32) {
            *depth += 1;
            yield_!();
        }
    };
    ([$($times:tt)*] $name:ident $child:ident $($rest:ident)*) => {
        #[co::coroutine(clone)]
        fn $name(#[world] depth: &mut u32) {
            *depth += 1;
            $(let _ = stringify!($times); yield_!($child());)*
        }
        tower!([$($times)*] $child $($rest)*);
    };
}

tower!([*] a1 a2 a3 a4 a5 a6 a7 a8 b1 b2 b3 b4 b5 b6 b7 b8 c1 c2 c3 c4 c5 c6 c7 c8 d1 d2 d3 d4 d5 d6 d7 d8);
tower!([* * * *] w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11 w12);

#[test]
fn nests_32_deep() {
    let mut depth = 0;
    assert_eq!(finish!(a1(), &mut depth), ((), 1));
    assert_eq!(depth, 32);
}

#[test]
fn nests_12_deep_with_4_children_a_level() {
    let (mut running, mut depth) = (w1().start(), 0);
    assert!(matches!(running.resume(&mut depth, &Time::new()), Step::Yield(_)));
    assert_eq!((depth, size_of_val(&running)), (12, 12 * size_of::<u32>()));
}

#[co::coroutine(clone)]
fn echo(value: u32) -> u32 {
    yield_!();
    value
}

macro_rules! long {
    ($($step:literal)*) => {
        #[co::coroutine]
        fn long() -> u32 {
            let _outer = Noisy("outer");
            let mut total = 0;
            $(if total < 1000 {
                let _inner = Noisy("inner");
                total += yield_!(echo($step));
            })*
            total
        }
    };
}

long!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40);

#[test]
fn a_long_function_runs_and_stops_like_a_short_one() {
    assert_eq!(finish!(long()), (820, 40));
    let mut running = long().start();
    for _ in 0..30 {
        assert!(matches!(running.resume(&mut (), &Time::new()), Step::Yield(_)));
    }
    drops();
    drop(running);
    assert_eq!(drops(), ["inner", "outer"]);
}
