//! The advice of `wait_future` for tokio, and the hangs that it prevents.

use std::thread;

use coroutine_runtime::{self as co, Scheduler};
use tokio::runtime::Runtime;
use tokio::task::coop::unconstrained;
use tokio::task::{JoinHandle, yield_now};

/// How many operations tokio lets a task finish between two awaits.
const BUDGET: usize = 128;
const TASKS: usize = 3 * BUDGET;

#[co::coroutine]
fn count<F: Future + 'static>(#[world] finished: &mut usize, task: F) {
    yield_!(co::wait_future(task));
    *finished += 1;
}

/// Spawns the tasks on a multi-thread runtime, and lets all finish, so that no result depends on timing.
fn finished_tasks() -> Vec<JoinHandle<()>> {
    let tasks: Vec<_> = (0..TASKS).map(|_| tokio::spawn(async {})).collect();
    while !tasks.iter().all(JoinHandle::is_finished) {
        thread::yield_now();
    }
    tasks
}

fn scheduler_for<F: Future + 'static>(tasks: impl IntoIterator<Item = F>) -> Scheduler<usize> {
    let sched = Scheduler::new();
    for task in tasks {
        sched.spawn(count(task));
    }
    sched
}

/// Ticks with no await between, and gives how many scripts got their result.
fn play(sched: &Scheduler<usize>, frames: u32) -> usize {
    let mut finished = 0;
    (0..frames).for_each(|_| sched.tick(0.1, &mut finished));
    finished
}

#[tokio::test(flavor = "multi_thread")]
async fn bare_handles_hang_once_the_budget_is_spent() {
    assert_eq!(play(&scheduler_for(finished_tasks()), 100), BUDGET);
}

#[tokio::test(flavor = "multi_thread")]
async fn unconstrained_handles_all_finish_in_a_loop_that_never_awaits() {
    assert_eq!(play(&scheduler_for(finished_tasks().into_iter().map(unconstrained)), 1), TASKS);
}

#[test]
fn a_loop_outside_the_runtime_has_no_budget() {
    let runtime = Runtime::new().unwrap();
    let _context = runtime.enter();
    assert_eq!(play(&scheduler_for(finished_tasks()), 1), TASKS);
}

#[tokio::test(flavor = "current_thread")]
async fn a_current_thread_runtime_needs_an_await_in_each_frame() {
    let sched = scheduler_for((0..TASKS).map(|_| unconstrained(tokio::spawn(async {}))));
    assert_eq!(play(&sched, 100), 0);

    let mut finished = 0;
    for _ in 0..100 {
        finished += play(&sched, 1);
        yield_now().await;
    }
    assert_eq!(finished, TASKS);
}
