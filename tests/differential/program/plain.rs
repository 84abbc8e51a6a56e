//! What stands in for the runtime when a case is compiled as plain Rust.

use std::cell::Cell;

use coroutine_runtime::Wait;

use crate::prelude::World;

/// A wait suspends, and anything else is the result of a call that has already run.
macro_rules! yield_ {
    () => {
        $crate::plain::suspend()
    };
    ($operand:expr) => {
        match $operand {
            value => {
                #[allow(unused_imports)]
                use $crate::plain::{IsResult as _, IsWait as _};
                (&value).yield_kind().evaluate(value)
            }
        }
    };
}

macro_rules! lend {
    ($borrow:expr) => {
        $borrow
    };
}

thread_local! {
    pub static WORLD: Cell<*mut World> = const { Cell::new(std::ptr::null_mut()) };
    pub static YIELDS: Cell<usize> = const { Cell::new(0) };
    pub static STOP_AT: Cell<usize> = const { Cell::new(0) };
}

/// Parent and child each hold one of these, which plain Rust cannot express. The program is never optimised.
pub fn world() -> &'static mut World {
    unsafe { &mut *WORLD.get() }
}

/// Unwinding with this drops what stopping a coroutine must drop, in the same order.
pub struct Stopped;

pub fn suspend() {
    println!("{}", crate::driver::YIELD);
    YIELDS.set(YIELDS.get() + 1);
    if YIELDS.get() == STOP_AT.get() {
        std::panic::resume_unwind(Box::new(Stopped));
    }
}

pub struct Suspend;

impl Suspend {
    pub fn evaluate(self, _: Wait) {
        suspend();
    }
}

pub struct Pass;

impl Pass {
    pub fn evaluate<T>(self, result: T) -> T {
        result
    }
}

pub trait IsWait {
    fn yield_kind(&self) -> Suspend {
        Suspend
    }
}

impl IsWait for Wait {}

pub trait IsResult {
    fn yield_kind(&self) -> Pass {
        Pass
    }
}

impl<T> IsResult for &T {}
