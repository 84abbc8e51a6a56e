//! The same scripts as `async fn`s, polled with a no-op waker. They share their sum through a `Cell`.

use std::cell::Cell;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use crate::{Resume, levels, turns};

pub struct NextFrame(pub bool);

impl Future for NextFrame {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::replace(&mut self.0, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

async fn leaf(sum: &Cell<u64>, turns: u64) {
    for turn in 0..turns {
        sum.set(sum.get() + turn);
        NextFrame(false).await;
    }
}

macro_rules! level {
    ($name:ident, $child:ident) => {
        async fn $name(sum: &Cell<u64>, turns: u64) {
            $child(sum, turns).await;
            sum.set(sum.get() + 1);
        }
    };
}

levels!(level);

async fn keeps_an_array(sum: &Cell<u64>, turns: u64) {
    let mut bytes = [0_u8; 4096];
    for turn in 0..turns {
        let index = turn as usize % 4096;
        bytes[index] = bytes[index].wrapping_add(turn as u8);
        NextFrame(false).await;
        sum.set(sum.get() + u64::from(bytes[index]));
        NextFrame(false).await;
    }
}

struct Polled<F>(Pin<Box<F>>, &'static Cell<u64>);

impl<F: Future> Resume for Polled<F> {
    fn resume(&mut self) {
        assert!(self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    }

    fn sum(&self) -> u64 {
        self.1.get()
    }
}

pub fn polled<F: Future>(script: impl FnOnce(&'static Cell<u64>, u64) -> F) -> impl Resume {
    let sum = &*Box::leak(Box::default());
    Polled(Box::pin(script(sum, turns())), sum)
}

pub fn flat() -> impl Resume {
    polled(leaf)
}

pub fn deep() -> impl Resume {
    polled(level8)
}

pub fn large() -> impl Resume {
    polled(keeps_an_array)
}
