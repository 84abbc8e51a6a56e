//! What lies inside a combinator: its size, and what an inspector sees.

use coroutine_runtime::Wait::NextFrame;
use coroutine_runtime::{self as co, StackFrame, Time, Winner};
use static_assertions::{assert_eq_size, assert_impl_all};

use crate::stage::*;

assert_eq_size!(Winner<(), ()>, u8);
assert_impl_all!(co::TimedOut: std::error::Error, Copy, Send, Sync);

#[test]
fn a_parent_is_the_size_of_its_widest_set_of_branches() {
    const BIG: usize = 1000;
    #[co::coroutine]
    fn big(data: [u8; BIG]) -> u8 {
        yield_!();
        data[0]
    }
    #[co::coroutine]
    fn combined() {
        yield_!(co::all((big([0; BIG]), big([0; BIG]))));
        yield_!(co::race([big([0; BIG]), big([0; BIG])]));
        let _ = yield_!(co::timeout(1.0, big([0; BIG]).finally(note("clean"))));
    }
    let (one, all) = (size_of_val(&big([0; BIG]).start()), size_of_val(&combined().start()));
    assert!((2 * one..2 * (one + 48)).contains(&all), "{all} bytes for two branches of {one}");
}

#[test]
fn an_inspector_sees_the_live_branches_and_their_locals() {
    #[co::coroutine(debug)]
    fn walk(steps: u32) {
        yield_!(FOREVER);
        let _ = steps + 1;
    }
    #[co::coroutine(debug)]
    fn quick() {}
    #[co::coroutine(debug)]
    fn scene(#[world] _game: &mut Game) {
        let waiting = co::race((co::wait_until(|_| false), co::tween(1.0, |_, _| {})));
        let _ = yield_!(co::all((quick(), co::timeout(NextFrame, walk(3).finally(note("clean"))), waiting)));
    }
    fn outline(frame: &StackFrame) -> String {
        let locals = frame.locals.iter().map(|local| format!("{}={}", local.name, local.value));
        format!("{}({})", frame.name, locals.chain(frame.children.iter().map(outline)).collect::<Vec<_>>().join(" "))
    }
    let mut running = scene().start();
    let _ = running.resume(&mut Game::default(), &Time::new());
    assert_eq!(outline(&running.stack()), "scene(all(timeout(walk(steps=3)) race(wait_until() tween())))");
}
