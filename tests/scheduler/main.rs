//! The scheduler, its manager and `Task`, one behaviour a module.

#[path = "../common/mod.rs"]
mod common;

mod borrowing;
mod callers;
mod checksums;
mod claims;
mod cleanups;
mod clocks;
mod control;
mod crowds;
mod events;
mod failures;
mod fast_forward;
mod group_scales;
mod groups;
mod hooks;
mod joins;
mod mail;
mod manager;
mod memory;
mod nesting;
mod shrink;
mod snapshots;
mod spinning;
mod task;
mod topics;
mod traces;
mod types;
mod waits;

use std::cell::RefCell;
use std::rc::Rc;

use common::panic_message;
use coroutine_runtime::{self as co, Failure, Scheduler, Time, Wait};

const DT: f32 = 1.0 / 60.0;

/// The world of most tests: who ran, and in which frame.
type Log = Vec<(&'static str, u64)>;

fn setup() -> (Scheduler<Log>, Log) {
    (Scheduler::new(), Log::new())
}

fn run<W>(sched: &Scheduler<W>, frames: u32, world: &mut W) {
    (0..frames).for_each(|_| sched.tick(DT, world));
}

fn frames(log: &Log) -> Vec<u64> {
    log.iter().map(|&(_, frame)| frame).collect()
}

fn names(log: &Log) -> Vec<&'static str> {
    log.iter().map(|&(name, _)| name).collect()
}

fn collect_failures<W>(sched: &Scheduler<W>) -> Rc<RefCell<Vec<Failure>>> {
    let failures = Rc::new(RefCell::new(Vec::new()));
    let sink = failures.clone();
    sched.on_failure(move |failure| sink.borrow_mut().push(failure));
    failures
}

/// Runs a closure when dropped.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[co::coroutine(clone)]
fn note(#[world] log: &mut Log, #[time] time: Time, name: &'static str) {
    log.push((name, time.frame()));
}

#[co::coroutine(clone)]
fn after(#[world] _: &mut Log, wait: Wait, name: &'static str) {
    yield_!(wait);
    yield_!(note(name));
}

#[co::coroutine(clone)]
fn every(#[world] _: &mut Log, wait: Wait, name: &'static str) {
    loop {
        yield_!(after(wait, name));
    }
}

/// Keeps `_value` for ever.
#[co::coroutine]
fn hold<T>(_value: T) {
    yield_!(Wait::Secs(f32::INFINITY));
}

/// Waits, makes any calls on its scheduler, and then logs "before" and "after" around one more yield.
#[co::coroutine]
fn meddle<F>(#[world] log: &mut Log, #[scheduler] sched: &Scheduler<Log>, wait: Wait, calls: F)
where
    F: Fn(&Scheduler<Log>, &mut Log),
{
    yield_!(wait);
    calls(sched, log);
    log.push(("before", sched.time().frame()));
    yield_!();
    yield_!(note("after"));
}
