//! In edition 2021 this draws no warning. The comments are for edition 2024.

use coroutine_runtime::{self as co, Step, Time};

static mut SCORE: u32 = 1;

#[co::coroutine(clone)]
unsafe fn read<T: Copy + Send + Sync + 'static>(get: unsafe fn() -> T) -> T {
    yield_!();
    let _in_a_block = unsafe { get() };
    get() // warns: unsafe_op_in_unsafe_fn
}

unsafe fn seven() -> u32 {
    7
}

#[co::coroutine]
fn raise(#[lent] by: &u32) -> u32 {
    yield_!();
    unsafe { SCORE += *by };
    0
}

#[co::coroutines]
trait Scores {
    #[coroutine]
    unsafe fn score(self) -> u32;
}

#[co::coroutines]
impl Scores for u32 {
    #[coroutine]
    unsafe fn score(self) -> u32 {
        let call = read(seven); // warns: unsafe_op_in_unsafe_fn
        let amount = self + yield_!(call);
        // The static is read before the child changes it.
        (unsafe { SCORE }) + yield_!(raise(lend!(&amount)))
    }
}

static NAME: String = String::new();

/// A constant or a plain static before a yield is neither moved nor kept.
#[co::coroutine]
unsafe fn constants<const COUNT: u32>() -> bool {
    NAME == (COUNT + u32::MIN + yield_!(raise(&0))).to_string()
}

struct Dice;

#[co::coroutines]
impl Dice {
    #[coroutine]
    unsafe fn roll() {}

    /// Its hidden items must not clash with those of `roll`.
    #[coroutine]
    fn roll_unsafe() {}
}

fn main() {
    let _never_started = unsafe { (constants::<1>(), Dice::roll(), Dice::roll_unsafe()) };
    let mut running = unsafe { 3.score() }.start();
    let before = loop {
        if let Step::Done(score) = running.resume(&mut (), &Time::new()) {
            break score;
        }
    };
    assert_eq!((before, unsafe { SCORE }), (1, 11));
}
