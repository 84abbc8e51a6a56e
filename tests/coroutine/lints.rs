//! Generated code under strict lints. Clippy is what checks most of this file.
#![deny(warnings, clippy::pedantic, missing_docs, unreachable_pub, unused_qualifications, unused_lifetimes)]
#![deny(unused_results, trivial_casts, trivial_numeric_casts, elided_lifetimes_in_paths, single_use_lifetimes)]
#![forbid(unsafe_code)]

use coroutine_runtime::{self as co, Time, Wait};

use crate::finish;

#[derive(Clone, Copy, Debug)]
struct Point {
    x: u32,
    y: u32,
}

#[co::coroutines(clone, debug)]
impl Point {
    /// Has docs.
    #[coroutine]
    fn sum(self) -> u32 {
        let Self { x, y } = self;
        yield_!();
        x + y
    }

    #[coroutine]
    fn _spare(self) {
        let _sum = yield_!(self.sum());
    }
}

#[co::coroutines(clone, debug)]
trait Measures: Copy + Send + Sync + std::fmt::Debug {
    #[coroutine]
    fn length(self, #[time] time: Time, unit: &str) -> u32;

    #[coroutine]
    fn doubled(self) -> u32 {
        2 * yield_!(self.length("m"))
    }
}

#[co::coroutines(clone, debug)]
impl Measures for Point {
    #[coroutine]
    fn length(self, _unit: &str) -> u32 {
        yield_!(self.sum())
    }
}

#[co::coroutine(clone, debug)]
fn roll(seed: u32) -> Option<u32> {
    yield_!(Wait::Frames(2));
    seed.checked_sub(1)
}

#[co::coroutine]
fn everything(#[world] score: &mut u32, #[time] time: Time, name: &str, _ticket: String) -> Option<u32> {
    let _guard = name.to_owned();
    let mut cells = [0_u32; 64];
    let path = vec![Point { x: 1, y: 2 }];
    for (index, point) in path.iter().enumerate() {
        cells[index] = yield_!(point.sum());
    }
    let total = loop {
        match yield_!(roll(cells[0])) {
            Some(0) => break *score,
            Some(left) if left % 2 == 0 => cells[0] = left,
            Some(left) => {
                cells[0] = left;
                continue;
            }
            None => return None,
        }
        *score += 1;
    };
    while time.frame() > 0 && yield_!(roll(1))? > 0 {
        yield_!();
    }
    let Some(last) = yield_!(roll(total)) else {
        yield_!();
        return None;
    };
    drop(path);
    if let Some(size) = name.len().checked_sub(1)
        && size > 0
    {
        yield_!();
    }
    Some(last + total)
}

#[co::coroutine]
#[allow(unused_variables)]
fn carries_its_lint_levels(unused: u32) {
    #[expect(unused_mut)]
    let mut kept = 1;
    yield_!();
    assert_eq!(kept, 1);
}

#[test]
fn the_strict_scripts_run() {
    assert_eq!(finish!(everything("bat", String::new()), &mut 0), (Some(1), 6));
    assert_eq!(finish!(Point { x: 1, y: 2 }.doubled()), (6, 1));
    assert_eq!(finish!(carries_its_lint_levels(0)), ((), 1));
}
