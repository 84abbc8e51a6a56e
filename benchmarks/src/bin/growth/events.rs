//! More events, more listeners, and more types of event.

use coroutine_runtime::{self as co, Scheduler};

use crate::{SMALL, Scene, time};

#[derive(Clone)]
struct Event<const ROW: u8, const COLUMN: u8>;

#[co::coroutine]
fn listen(#[world] heard: &mut usize) {
    loop {
        yield_!(co::next_event::<Event<0, 0>>());
        *heard += 1;
    }
}

macro_rules! emitters {
    ($($row:literal)*; $columns:tt) => { [$(emitters!(@row $row $columns)),*] };
    (@row $row:literal [$($column:literal)*]) => { [$(|sched| sched.emit(Event::<$row, $column>)),*] };
}

type Emit = fn(&Scheduler<usize>);

const EMITTERS: [[Emit; 16]; 17] =
    emitters!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16; [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);

/// Times `frames` that each have `events` for all of `listeners`, after `types` of event have been emitted.
fn deliver(types: usize, listeners: usize, events: usize, frames: usize) -> std::time::Duration {
    let (sched, mut heard) = (Scheduler::new(), 0);
    EMITTERS.as_flattened()[..types].iter().for_each(|emit| emit(&sched));
    sched.tick(0.01, &mut heard);
    (0..listeners).for_each(|_| _ = sched.execute_once(listen(), &mut heard));
    let took = time(|| {
        for _ in 0..frames {
            (0..events).for_each(|_| sched.emit(Event::<0, 0>));
            sched.tick(0.01, &mut heard);
        }
    });
    assert_eq!(heard, listeners * events * frames);
    took
}

pub const SCENES: &[Scene] = &[
    ("emit many", |n| deliver(1, 1, n, 1)),
    ("emit to many", |n| deliver(1, n, 1, 1)),
    ("an event a frame, 1 or 272 types", |n| deliver(if n == SMALL { 1 } else { 272 }, 1, 1, n)),
];
