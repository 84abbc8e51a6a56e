//! Snapshots of combinators that were handed straight to the scheduler.

use coroutine_runtime as co;
use coroutine_runtime::Wait::{Frames, Secs};

use crate::stage::*;

#[test]
fn a_snapshot_holds_combinators_that_were_started_directly() {
    let mut stage = Stage::new();
    let pair = co::all([repeat(1, Frames(1), "a"), repeat(1, Secs(0.3), "b")]);
    stage.sched.spawn(co::race((pair, repeat(9, Frames(2), "c").finally(note("clean c")))));
    stage.sched.spawn(co::timeout(9.0, repeat(1, Secs(0.4), "d").map_world(|game: &mut Game| game)));
    let unstarted = stage.sched.snapshot().unwrap();
    assert_eq!(stage.run(2), "a@2");
    let midway = stage.sched.snapshot().unwrap();
    let rest = "c@3, b@4, clean c, d@5";
    assert_eq!(stage.run(9), rest);

    stage.sched.restore(&unstarted).unwrap();
    assert_eq!(stage.run(3), "a@2, c@3");
    stage.sched.restore(&midway).unwrap();
    assert_eq!(logged(), "", "a restore runs no cleanup");
    assert_eq!(stage.run(9), rest);
}

#[test]
fn a_snapshot_keeps_a_cleanup_that_is_owed() {
    let mut stage = Stage::new();
    let id = stage.sched.execute_once(repeat(1, FOREVER, "a").finally(note("clean")), &mut stage.game);
    stage.sched.stop(id);
    let snapshot = stage.sched.snapshot().unwrap();
    assert_eq!(stage.run(1), "clean");
    stage.sched.restore(&snapshot).unwrap();
    assert_eq!(stage.run(2), "clean");
}

#[test]
fn a_snapshot_names_the_branch_that_cannot_be_copied() {
    let mut stage = Stage::new();
    stage.sched.execute_once(co::all((note("a"), hold(FOREVER, "b"))), &mut stage.game);
    assert!(stage.sched.snapshot().err().unwrap().to_string().contains("hold"));
}
