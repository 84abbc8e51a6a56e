//! Mailboxes.

use std::sync::Arc;

use coroutine_runtime::{CoroutineId, CoroutineMgr, Error, Task, Winner};

use crate::*;

/// Logs each name that it receives, and then waits for `rest` if there is one.
#[co::coroutine(clone)]
fn read(#[world] _: &mut Log, rest: Option<Wait>) {
    loop {
        let name = yield_!(co::receive());
        yield_!(note(name));
        if let Some(wait) = rest {
            yield_!(wait);
        }
    }
}

#[test]
fn values_wait_in_order_through_other_waits_and_holds() {
    let (sched, mut log) = setup();
    let group = sched.new_group();
    let id = sched.execute_once_in(group, read(Some(Wait::Frames(2))), &mut log);
    ["a", "b"].into_iter().for_each(|name| sched.send(id, name).unwrap());
    sched.hold_group(group);
    run(&sched, 3, &mut log);
    sched.send(id, "c").unwrap();
    sched.release_group(group);
    assert!(sched.inspect().to_string().contains("Running, 3 unread"));
    run(&sched, 9, &mut log);
    assert_eq!((log, sched.mailbox_len(id)), (vec![("a", 4), ("b", 6), ("c", 8)], 0));
}

#[test]
fn each_type_has_its_own_order_and_a_loser_takes_none() {
    #[co::coroutine]
    fn choose(#[world] seen: &mut Vec<String>) {
        assert!(yield_!(co::timeout(Wait::NextFrame, co::receive::<u8>())).is_err());
        for _ in 0..4 {
            seen.push(match yield_!(co::race((co::receive::<char>(), co::receive::<u32>()))) {
                Winner::First(letter) => letter.to_string(),
                Winner::Second(number) => number.to_string(),
            });
        }
    }

    let (sched, mut seen) = (Scheduler::new(), Vec::new());
    let id = sched.execute_once(choose(), &mut seen);
    for (number, letter) in [(1_u32, 'a'), (2, 'b')] {
        sched.send(id, number).unwrap();
        sched.send(id, letter).unwrap();
    }
    run(&sched, 1, &mut seen);
    assert_eq!(seen, ["a", "b", "1", "2"]);
}

#[test]
fn a_waiter_goes_on_at_its_next_turn_in_an_update_pass() {
    #[co::coroutine]
    fn post(#[scheduler] sched: &Scheduler<Log>) {
        let (earlier, later): (CoroutineId, CoroutineId) = yield_!(co::receive());
        sched.send(earlier, "earlier").unwrap();
        sched.send(later, "later").unwrap();
    }

    let (sched, mut log) = setup();
    let earlier = sched.execute_once(read(None), &mut log);
    let sender = sched.execute_once(post(), &mut log);
    let later = sched.execute_once(read(None), &mut log);
    sched.send(sender, (earlier, later)).unwrap();
    run(&sched, 3, &mut log);
    assert_eq!(log, [("later", 1), ("earlier", 2)]);
}

#[test]
fn it_carries_the_result_of_a_separate_script() {
    #[co::coroutine]
    fn roll(#[scheduler] sched: &Scheduler<u32>, reply_to: CoroutineId) -> Result<(), Error> {
        yield_!();
        sched.send(reply_to, 6_u32)
    }

    #[co::coroutine]
    fn ask(#[world] score: &mut u32, #[scheduler] sched: &Scheduler<u32>) {
        sched.spawn(roll(sched.current().unwrap()));
        yield_!(Wait::Frames(5));
        *score = yield_!(co::receive());
    }

    let (sched, mut score) = (Scheduler::new(), 0);
    sched.execute_once(ask(), &mut score);
    run(&sched, 5, &mut score);
    assert_eq!(score, 6);
}

#[test]
fn every_branch_of_a_long_list_gets_its_value() {
    #[co::coroutine]
    fn gather(#[world] all: &mut Vec<u32>) {
        *all = yield_!(co::all(vec![co::receive(); 100]));
    }

    let (sched, mut all) = (Scheduler::new(), Vec::new());
    let id = sched.execute_once(gather(), &mut all);
    for number in 0..100_u32 {
        sched.send(id, number).unwrap();
        run(&sched, number % 3, &mut all);
    }
    run(&sched, 1, &mut all);
    assert_eq!(all, Vec::from_iter(0..100));
}

#[test]
fn an_idle_one_can_be_sent_to_and_a_dead_one_cannot() {
    let (sched, mut log) = setup();
    let id = sched.register(read(None), false, &mut log);
    sched.send(id, "early").unwrap();
    sched.start(id, &mut log).unwrap();
    assert_eq!(log, [("early", 0)]);
    sched.stop(id);
    assert_eq!(sched.send(id, "late"), Err(Error::NotRunning(id)));
    sched.unregister(id);
    assert_eq!(sched.send(id, "late"), Err(Error::UnknownId(id)));
}

#[test]
fn a_full_mailbox_refuses_and_holds_up_no_other_member() {
    let (sched, mut log) = (Scheduler::builder().mailbox_limit(2).build(), Log::new());
    let outer = sched.new_group();
    let [a, b] = [outer, sched.new_group_in(outer)].map(|group| sched.spawn_in(group, read(None)));
    sched.send(outer, "both").unwrap();
    sched.send(b, 7).unwrap();
    let full = Error::MailboxFull { id: b, limit: 2 };
    assert_eq!((sched.send(b, "b"), sched.send(outer, "one"), sched.mailbox_len(a)), (Err(full), Err(full), 2));
    assert!(full.to_string().contains("set_mailbox_limit"));
    sched.set_mailbox_limit(3);
    sched.send(outer, "again").unwrap();
    run(&sched, 1, &mut log);
    assert_eq!(names(&log), ["both", "one", "again", "both", "again"]);
    sched.remove_group(outer);
    assert_eq!(sched.send(outer, "gone"), Err(Error::UnknownGroup(outer)));
}

#[test]
fn the_default_limit_is_1024() {
    let id = CoroutineMgr::spawn(Wait::Secs(1.0));
    assert_eq!((0..2000).take_while(|&number| CoroutineMgr::send(id, number).is_ok()).count(), 1024);
}

#[test]
fn however_a_run_ends_its_unread_values_are_dropped_then() {
    type End = fn(&Scheduler<Log>, CoroutineId, &mut Log);
    let ends: [End; 7] = [
        |sched, id, _| _ = sched.stop(id),
        |sched, id, _| _ = sched.unregister(id),
        |sched, id, log| sched.restart(id, log).unwrap(),
        |sched, _, log| run(sched, 2, log),
        |sched, id, log| _ = sched.fast_forward(id, 1.0, log),
        |sched, _, log| sched.shutdown(log),
        |sched, _, _| sched.restore(&Default::default()).unwrap(),
    ];
    for (index, end) in ends.into_iter().enumerate() {
        let (sched, mut log) = setup();
        let (id, value) = (sched.register(Wait::Frames(2), true, &mut log), Arc::new(()));
        sched.send(id, value.clone()).unwrap();
        end(&sched, id, &mut log);
        assert_eq!((Arc::strong_count(&value), sched.mailbox_len(id)), (1, 0), "way {index}");
    }
}

#[test]
fn what_is_sent_after_a_restart_from_inside_is_for_the_new_run() {
    #[co::coroutine]
    fn again(#[world] log: &mut Log, #[scheduler] sched: &Scheduler<Log>) {
        let (id, name) = (sched.current().unwrap(), yield_!(co::receive()));
        log.push((name, 0));
        if name == "first" {
            sched.restart(id, log).unwrap();
            sched.send(id, "third").unwrap();
            yield_!();
        }
    }

    let (sched, mut log) = setup();
    let id = sched.register(again(), true, &mut log);
    ["first", "second"].into_iter().for_each(|name| sched.send(id, name).unwrap());
    run(&sched, 1, &mut log);
    assert_eq!(names(&log), ["first", "third"]);
}

#[test]
fn destructors_of_values_may_stop_a_chain_of_any_length() {
    #[derive(Clone)]
    struct Stops(CoroutineId);

    impl Drop for Stops {
        fn drop(&mut self) {
            CoroutineMgr::stop(self.0);
        }
    }

    let ids: Vec<_> = (0..50_000).map(|_| CoroutineMgr::spawn(Wait::Secs(1.0))).collect();
    ids.windows(2).for_each(|pair| CoroutineMgr::send(pair[0], Stops(pair[1])).unwrap());
    CoroutineMgr::stop(ids[0]);
    assert!(CoroutineMgr::is_empty());
}

#[test]
fn a_task_has_no_mailbox() {
    let message = panic_message(|| _ = Task::new(read(None)).tick(DT, &mut Log::new()));
    assert!(message.contains("mail, which needs a scheduler") && message.contains("in read at"), "{message}");
}

#[test]
fn a_clone_that_panics_in_a_restore_leaves_no_mail_behind() {
    struct Copies(u8);

    impl Clone for Copies {
        fn clone(&self) -> Self {
            Self(self.0.checked_sub(1).expect("no copies left"))
        }
    }

    let (sched, mut log) = setup();
    let id = sched.spawn(Wait::Secs(1.0));
    sched.send(id, "stale").unwrap();
    sched.send(id, Copies(1)).unwrap();
    let snapshot = sched.snapshot().unwrap();
    assert!(crate::panic_message(|| _ = sched.restore(&snapshot)).contains("no copies left"));
    let id = sched.execute_once(read(None), &mut log);
    assert_eq!((sched.status(id), log), (Some(co::Status::Running), vec![]));
}
