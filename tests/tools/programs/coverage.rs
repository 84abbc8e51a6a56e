//! Each comment gives the count that line coverage has to show.

use coroutine_runtime::{self as co, Scheduler, Status};

#[co::coroutine]
fn door(#[world] log: &mut Vec<u32>, locked: bool) {
    yield_!(); // count: 1
    let number = 1; // count: 1
    if locked {
        yield_!();
        log.push(number); // count: 0
    } else {
        log.push(2); // count: 1
    }
    loop {
        yield_!();
        break; // count: 1
    }
}

#[co::coroutine]
fn never_started(#[world] log: &mut Vec<u32>) {
    yield_!(); // count: 0
    log.push(3); // count: 0
}

#[co::coroutine]
fn never_called(#[world] log: &mut Vec<u32>) {
    log.push(4); // count: 0
    yield_!();
}

#[co::coroutine(clone, save)]
fn bump(#[lent] total: &mut u32) -> u32 {
    yield_!();
    *total += 1; // count: 2
    *total
}

struct Guard;

#[co::coroutines(clone, save)]
impl Guard {
    #[coroutine]
    fn patrol(#[world] log: &mut Vec<u32>, stops: Vec<u32>) {
        let mut total = 0;
        for stop in &stops {
            log.push(*stop); // count: 3
            match *stop {
                0 => {
                    log.clear(); // count: 0
                    yield_!(co::Wait::Secs(1.0)); // count: 0
                    log.clear(); // count: 0
                }
                5 => continue, // count: 0
                6 => break,    // count: 0
                9 => {
                    log.push(9); // count: 1
                    return; // count: 1
                }
                _ => {
                    let now = yield_!(bump(lend!(&mut total)));
                    log.push(now); // count: 2
                }
            }
            yield_!(co::Wait::Frames(2)); // count: 2
        }
        log.clear(); // count: 0
    }
}

fn main() {
    let (sched, mut log) = (Scheduler::new(), Vec::new());
    sched.execute_once(door(false), &mut log);
    let guard = sched.execute_once(Guard::patrol(vec![1, 2, 9, 4]), &mut log);
    while sched.status(guard) == Some(Status::Running) {
        sched.tick(0.1, &mut log);
    }
    let _ = never_started();
    let _ = never_called;
}
