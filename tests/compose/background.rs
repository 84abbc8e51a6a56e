use std::future::{pending, poll_fn, ready};
use std::sync::mpsc;
use std::task::Poll;
use std::thread;
use std::time::Duration;

use coroutine_runtime::{self as co, CoroutineId};

use crate::stage::*;

/// Ready at its `polls`-th poll.
fn ready_at(mut polls: u32) -> impl Future<Output = ()> + Unpin {
    poll_fn(move |cx| {
        polls -= 1;
        cx.waker().wake_by_ref();
        if polls == 0 { Poll::Ready(()) } else { Poll::Pending }
    })
}

/// Ticks until the coroutine has ended, and gives the log without its frame.
fn finish(stage: &mut Stage, id: CoroutineId) -> String {
    for _ in 0..60_000 {
        let log = stage.run(1);
        if stage.sched.status(id).is_none() {
            return log.split('@').next().unwrap_or_default().to_owned();
        }
        thread::sleep(Duration::from_millis(1));
    }
    panic!("the thread never finished");
}

#[test]
fn a_future_is_polled_at_once_and_then_each_frame() {
    let mut stage = Stage::new();
    stage.play(co::wait_unpin_future(ready(1)));
    stage.play(co::wait_future(async {
        let text = String::from("borrowed across an await");
        let word = &text[..8];
        ready_at(3).await;
        word.len()
    }));
    assert_eq!(stage.run(5), "1@0, 8@2");
}

#[test]
fn a_future_is_not_polled_during_a_pause() {
    let mut stage = Stage::new();
    let id = stage.play(co::wait_unpin_future(ready_at(3)));
    stage.sched.pause(id);
    stage.run(5);
    stage.sched.continue_(id);
    assert_eq!(stage.run(5), "()@7");
}

#[test]
fn a_stop_or_a_timeout_drops_the_future_before_any_cleanup() {
    let download = || {
        co::wait_future(async {
            let _guard = Guard("future");
            pending::<()>().await;
        })
    };
    let mut stage = Stage::new();
    let id = stage.play(download().finally(note("clean")));
    stage.sched.stop(id);
    assert_eq!(logged(), "drop future");
    stage.play(co::timeout(0.2, download()));
    assert_eq!(stage.run(5), "clean, drop future, Err(TimedOut)@2");
}

#[test]
fn a_panic_in_a_future_fails_its_coroutine() {
    let mut stage = Stage::new();
    stage.play(co::wait_future(async {
        ready_at(2).await;
        panic!("boom")
    }));
    stage.run(2);
    stage.assert_failed_with("boom");
}

#[test]
fn frames_go_on_while_a_thread_works() {
    let (mut stage, (send, receive)) = (Stage::new(), mpsc::channel());
    let id = stage.play(co::on_thread(move || receive.recv().unwrap()));
    assert_eq!(stage.run(10), "");
    send.send(42).unwrap();
    assert_eq!(finish(&mut stage, id), "42");
}

#[test]
fn a_join_handle_can_be_yielded() {
    let mut stage = Stage::new();
    let id = stage.play(co::all((thread::spawn(|| 1), Duration::from_millis(1), co::on_thread(|| 2))));
    assert_eq!(finish(&mut stage, id), "(1, (), 2)");
}

#[test]
fn a_panic_on_the_thread_fails_its_coroutine() {
    let mut stage = Stage::new();
    let id = stage.play(co::on_thread(|| panic!("boom")).finally(note("clean")));
    assert_eq!(finish(&mut stage, id), "clean");
    stage.assert_failed_with("boom");
}

#[test]
fn a_stop_leaves_the_thread_running_and_does_not_wait_for_it() {
    let (mut stage, (release, released), (report, reported)) = (Stage::new(), mpsc::channel(), mpsc::channel());
    let id = stage.play(co::on_thread(move || report.send(released.recv()).unwrap()));
    stage.sched.stop(id);
    release.send(7).unwrap();
    assert_eq!(reported.recv(), Ok(Ok(7)));
    assert_eq!(stage.run(2), "");
}

#[test]
fn a_branch_that_never_starts_starts_no_thread() {
    let (mut stage, (send, receive)) = (Stage::new(), mpsc::channel());
    stage.play(co::race((note("cached"), co::on_thread(move || send.send(()).unwrap()))));
    assert_eq!(receive.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    assert_eq!(logged(), "cached, First(())@0");
}
