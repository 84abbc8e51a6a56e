//! Our scripts, driven by hand.

use coroutine_runtime::{self as co, Step, Time};

use crate::{Lending, Resume, levels, turns};

#[co::coroutine]
fn leaf(#[world] sum: &mut u64, turns: u64) {
    for turn in 0..turns {
        *sum += turn;
        yield_!();
    }
}

macro_rules! level {
    ($name:ident, $child:ident) => {
        #[co::coroutine]
        fn $name(#[world] sum: &mut u64, turns: u64) {
            yield_!($child(turns));
            *sum += 1;
        }
    };
}

levels!(level);

#[co::coroutine]
fn keeps_an_array(#[world] sum: &mut u64, turns: u64) {
    let mut bytes = [0_u8; 4096];
    for turn in 0..turns {
        let index = turn as usize % 4096;
        bytes[index] = bytes[index].wrapping_add(turn as u8);
        yield_!();
        *sum += u64::from(bytes[index]);
        yield_!();
    }
}

macro_rules! by_hand {
    ($call:expr) => {{
        let (mut running, time) = ($call.start(), Time::new());
        Lending(move |sum: &mut u64| assert!(matches!(running.resume(sum, &time), Step::Yield(_))), 0)
    }};
}

pub fn flat() -> impl Resume {
    by_hand!(leaf(turns()))
}

pub fn deep() -> impl Resume {
    by_hand!(level8(turns()))
}

pub fn large() -> impl Resume {
    by_hand!(keeps_an_array(turns()))
}
