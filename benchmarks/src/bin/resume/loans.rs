//! A `&mut` to a local, handed down through eight levels to a leaf that adds to it.
//!
//! The driver cannot read a sum that a suspended future has borrowed. So on both sides the leaf returns after each
//! round's worth of turns, and the owner of the local then publishes it and calls down again.

use coroutine_benchmarks::Contest;

use crate::{RESUMES, ROUNDS, rounds};

pub fn run() {
    Contest::new("8 levels of loans", "resume", RESUMES)
        .with("ours", rounds(ours::script()))
        .with("async fn", rounds(futures::script()))
        .run(ROUNDS, "async fn")
        .target("ours", "async fn", 1.0);
}

fn turns() -> u64 {
    std::hint::black_box(RESUMES as u64)
}

mod ours {
    use coroutine_runtime::{self as co, Step, Time};

    use super::turns;
    use crate::{Lending, Resume, levels};

    #[co::coroutine]
    fn leaf(#[lent] sum: &mut u64, turns: u64) {
        for turn in 0..turns {
            *sum += turn;
            yield_!();
        }
    }

    macro_rules! level {
        ($name:ident, $child:ident) => {
            #[co::coroutine]
            fn $name(#[lent] sum: &mut u64, turns: u64) {
                yield_!($child(lend!(sum), turns));
                *sum += 1;
            }
        };
    }

    levels!(level);

    #[co::coroutine]
    fn owner(#[world] published: &mut u64, turns: u64) {
        let mut sum = 0;
        loop {
            yield_!(level8(lend!(&mut sum), turns));
            *published = sum;
        }
    }

    pub fn script() -> impl Resume {
        let (mut running, time) = (owner(turns()).start(), Time::new());
        Lending(move |sum: &mut u64| assert!(matches!(running.resume(sum, &time), Step::Yield(_))), 0)
    }
}

mod futures {
    use std::cell::Cell;

    use super::turns;
    use crate::futures::{NextFrame, polled};
    use crate::{Resume, levels};

    async fn leaf(sum: &mut u64, turns: u64) {
        for turn in 0..turns {
            *sum += turn;
            NextFrame(false).await;
        }
    }

    macro_rules! level {
        ($name:ident, $child:ident) => {
            async fn $name(sum: &mut u64, turns: u64) {
                $child(sum, turns).await;
                *sum += 1;
            }
        };
    }

    levels!(level);

    async fn owner(published: &Cell<u64>, turns: u64) {
        let mut sum = 0;
        loop {
            level8(&mut sum, turns).await;
            published.set(sum);
        }
    }

    pub fn script() -> impl Resume {
        polled(|published, _| owner(published, turns()))
    }
}
