//! Loops whose yields all end at once.

use std::process::Command;

use coroutine_runtime::{CoroutineMgr, Status, Task};

use crate::*;

#[co::coroutine]
fn follow(steps: u32) {
    for _ in 0..steps {
        yield_!();
    }
}

const PATROL_LINE: u32 = line!() + 4;
#[co::coroutine]
fn patrol(steps: u32, laps: u64) {
    for _ in 0..laps {
        yield_!(follow(steps));
    }
}

#[test]
fn the_limit_fails_that_coroutine_and_names_the_line() {
    let (sched, mut log) = (Scheduler::builder().max_instant_yields(100).build(), Log::new());
    let failures = collect_failures(&sched);
    sched.spawn(patrol(0, u64::MAX).finally(note("cleaned")));
    sched.spawn(note("bystander"));
    run(&sched, 1, &mut log);
    let text = failures.borrow()[0].to_string();
    assert!(text.contains("`max_instant_yields`") && text.contains(&format!("patrol at {}:{PATROL_LINE}", file!())));
    assert_eq!(names(&log), ["cleaned", "bystander"]);
}

#[test]
fn it_counts_only_yields_that_end_at_once_and_in_one_turn() {
    #[co::coroutine]
    fn bursts() {
        for _ in 0..50 {
            yield_!(patrol(0, 4));
            yield_!();
        }
    }

    #[co::coroutine]
    fn descend(depth: u32) {
        if depth == 0 { yield_!() } else { yield_!(descend(depth - 1).boxed()) }
    }

    let sched = Scheduler::builder().max_instant_yields(5).build();
    let failures = collect_failures(&sched);
    let crowd = co::all(Vec::from_iter((0..50).map(|_| patrol(1, 1))));
    let fine = [
        sched.register(patrol(0, 5), true, &mut ()),
        sched.register(bursts(), true, &mut ()),
        sched.register(descend(50), true, &mut ()),
        sched.register(crowd, true, &mut ()),
    ];
    let over = sched.register(patrol(0, 6), true, &mut ());
    run(&sched, 60, &mut ());
    assert_eq!(fine.map(|id| sched.status(id)), [Some(Status::Finished); 4]);
    assert_eq!(Vec::from_iter(failures.borrow().iter().map(Failure::id)), [over]);
}

#[test]
fn it_covers_conditions_mail_and_cleanups() {
    #[co::coroutine]
    fn echo() {
        loop {
            CoroutineMgr::send(CoroutineMgr::current().unwrap(), ()).unwrap();
            yield_!(co::receive::<()>());
        }
    }

    #[co::coroutine]
    fn poll() {
        loop {
            yield_!(co::wait_until(|_| true));
        }
    }

    CoroutineMgr::set_max_instant_yields(Some(10));
    let id = CoroutineMgr::execute_once(Wait::Secs(9.0).finally(patrol(0, u64::MAX)));
    CoroutineMgr::stop(id);
    let _ = (CoroutineMgr::spawn(echo()), CoroutineMgr::spawn(poll()));
    assert_eq!(panic_message(|| CoroutineMgr::tick(DT)).matches("`max_instant_yields`").count(), 3);
}

#[test]
fn a_task_has_the_limit_too() {
    let mut task = Task::new(patrol(0, u64::MAX));
    task.set_max_instant_yields(Some(10));
    assert!(panic_message(|| _ = task.tick(DT, &mut ())).contains(&format!("patrol at {}:{PATROL_LINE}", file!())));
}

#[test]
#[ignore = "the next test runs it, and reads what it prints"]
fn spin_twice() {
    let sched = Scheduler::new();
    let ids = [(); 2].map(|()| sched.register(patrol(0, 300_000), true, &mut ()));
    assert_eq!(ids.map(|id| sched.status(id)), [Some(Status::Finished); 2]);
}

#[test]
fn with_no_limit_a_debug_build_says_so_once_and_goes_on() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    let output = test.args(["--ignored", "--exact", "--nocapture", "spinning::spin_twice"]).output().unwrap();
    let (printed, warning) =
        (String::from_utf8(output.stderr).unwrap(), format!("patrol at {}:{PATROL_LINE}", file!()));
    assert!(output.status.success(), "{printed}");
    assert_eq!(printed.matches(&warning).count(), usize::from(cfg!(debug_assertions)), "{printed}");
}
