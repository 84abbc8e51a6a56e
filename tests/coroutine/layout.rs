use std::rc::Rc;

use coroutine_runtime::{self as co, Step, Time, Wait};
use static_assertions::{assert_eq_size, assert_impl_all};

use crate::finish;

assert_eq_size!(Wait, u64);
assert_eq_size!(Step<()>, u64);
assert_impl_all!(Step<u32>: Copy, Send, Sync, Unpin, PartialEq, std::fmt::Debug);

#[co::coroutine]
fn holds<const N: usize>() -> u8 {
    let bytes = [1_u8; N];
    yield_!();
    bytes[N - 1]
}

#[co::coroutine]
fn parent() -> u8 {
    let own = [2_u8; 200];
    yield_!(holds::<500>()) + yield_!(holds::<1000>()) + yield_!(holds::<700>()) + own[0]
}

#[test]
fn a_parent_is_its_own_locals_and_its_largest_child() {
    let (parent, largest) = (size_of_val(&parent().start()), size_of_val(&holds::<1000>().start()));
    assert!((1000..=1008).contains(&largest), "{largest}");
    assert!((200..216).contains(&(parent - largest)), "{parent}");
    assert_eq!(finish!(self::parent()), (5, 3));
}

#[co::coroutine]
fn blink() {
    let scratch = [0_u8; 1000];
    std::hint::black_box(&scratch);
    yield_!();
    yield_!(Wait::Secs(1.0));
}

#[test]
fn only_kept_locals_take_room() {
    assert_eq!(size_of_val(&blink()), 0);
    assert_eq!(size_of_val(&blink().start()), size_of::<u32>());
}

struct Grid {
    cells: [u8; 4096],
    _names: Vec<String>,
}

#[co::coroutine]
fn addresses(#[world] seen: &mut Vec<usize>) -> usize {
    let mut grid = Grid { cells: [0; 4096], _names: Vec::new() };
    for turn in 0..3 {
        grid.cells[turn] = 1;
        seen.push(grid.cells.as_ptr().addr());
        yield_!();
        seen.push(grid.cells.as_ptr().addr());
        yield_!();
    }
    grid.cells.into_iter().map(usize::from).sum()
}

#[test]
fn a_large_local_stays_inside_the_state() {
    let (mut running, mut seen) = (addresses().start(), Vec::new());
    while running.resume(&mut seen, &Time::new()) != Step::Done(3) {}
    let start = std::ptr::from_ref(&running).addr();
    assert!((start..start + size_of_val(&running)).contains(&seen[0]));
    assert_eq!(seen, [seen[0]; 6]);
}

#[co::coroutine]
fn uses_an_rc_briefly() -> usize {
    let count = Rc::strong_count(&Rc::new(0));
    yield_!(holds::<1>());
    count
}

#[test]
fn auto_traits_follow_what_is_kept() {
    fn plain_data(value: impl Send + Sync + Unpin + 'static) -> usize {
        size_of_val(&value)
    }
    assert_eq!(plain_data(uses_an_rc_briefly()), 0);
    assert!(plain_data(uses_an_rc_briefly().start()) <= 24);
}
