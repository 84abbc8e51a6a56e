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

#[co::coroutine]
fn walks_a_slice(#[world] sum: &mut u64, items: Vec<u8>) {
    loop {
        for (item, _) in items[1..].iter().zip(&items) {
            yield_!();
            *sum += u64::from(*item);
        }
    }
}

#[co::coroutine]
fn walks_a_string(#[world] sum: &mut u64, text: String) {
    loop {
        for word in text.split_whitespace() {
            yield_!();
            *sum += word.len() as u64;
        }
    }
}

pub fn slice(items: usize) -> impl Resume {
    by_hand!(walks_a_slice(vec![1; items + 1]))
}

pub fn string(words: usize) -> impl Resume {
    by_hand!(walks_a_string("word ".repeat(words)))
}
