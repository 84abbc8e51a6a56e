//! What a scheduler's save holds, and when it refuses to make one.

use coroutine_runtime::save::{ErrorKind, Registry};
use coroutine_runtime::{self as co, CoroutineMgr, Scheduler, Status, Wait};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{DT, Format, Log, run};

#[co::coroutine(save = "say")]
fn say(#[world] log: &mut Log, line: String) {
    log.push(format!("{line}?"));
    yield_!(Wait::Secs(1.0));
    log.push(format!("{line}!"));
}

#[co::coroutine(save)]
fn nothing() {}

fn reloaded(sched: &Scheduler<Log>, registry: &Registry<Log>) -> Scheduler<Log> {
    let fresh = Scheduler::new();
    fresh.load(&Format::Postcard.round_trip(&sched.save(registry).unwrap()), registry).unwrap();
    fresh
}

#[test]
fn a_registered_coroutine_restarts_after_a_load() {
    let (sched, log) = (Scheduler::new(), &mut Log::new());
    let running = sched.register(say("a".into()), true, log);
    let idle = sched.register(say("b".into()), false, log);
    run(&sched, 3);

    let sched = reloaded(&sched, &Registry::new().with(say));
    assert_eq!(run(&sched, 1), ["a!"]);
    assert_eq!((sched.status(running), sched.status(idle)), (Some(Status::Finished), Some(Status::Idle)));
    sched.restart(running, log).unwrap();
    sched.start(idle, log).unwrap();
    assert_eq!(run(&sched, 4), ["a!", "b!"]);
}

#[test]
fn arguments_need_not_be_clone_and_a_method_saves() {
    #[derive(Serialize, Deserialize)]
    struct Key(u8);

    #[co::coroutines(save)]
    impl Key {
        #[coroutine]
        fn turn(self, #[world] log: &mut Log) {
            yield_!();
            log.push(self.0.to_string());
        }
    }

    let sched = Scheduler::new();
    sched.execute_once(Key(4).turn(), &mut Log::new());
    let registry = Registry::new().with(Key::turn);
    assert_eq!(format!("{registry:?}"), r#"{"save::scheduler::Key::turn"}"#);
    assert_eq!(run(&reloaded(&sched, &registry), 1), ["4"]);
}

#[co::coroutine(save = "show")]
fn show<T: ToString + Serialize + DeserializeOwned + 'static>(#[world] log: &mut Log, value: T) {
    yield_!();
    log.push(value.to_string());
}

#[test]
fn instances_of_a_generic_function_are_listed_by_name() {
    let sched = Scheduler::new();
    sched.execute_once(show(1u8), &mut Log::new());
    sched.execute_once(show('x'), &mut Log::new());
    let registry = Registry::new().with(show::<u8>).with(show::<u8>).with_name("show char", show::<char>);
    assert_eq!(run(&reloaded(&sched, &registry), 1), ["1", "x"]);
}

#[test]
#[should_panic = "two scripts in the registry are named `show`"]
fn one_name_for_two_scripts_is_refused() {
    let _ = Registry::new().with(show::<u8>).with(show::<char>);
}

#[test]
fn two_children_with_one_save_name_are_refused() {
    #[co::coroutine(save = "say")]
    fn impostor() {
        yield_!();
    }
    #[co::coroutine(save)]
    fn both(#[world] _log: &mut Log) {
        yield_!(co::all((say("a".into()), impostor())));
    }
    let sched = Scheduler::new();
    sched.execute_once(both(), &mut Log::new());
    let error = sched.save(&Registry::new().with(both)).unwrap_err();
    assert_eq!((error.kind(), error.function()), (ErrorKind::Unsaveable, Some("say")));
}

#[test]
fn an_unlisted_coroutine_fails_the_save_by_name() {
    #[co::coroutine]
    fn sparkle() {
        yield_!();
    }
    let sched = Scheduler::<Log>::new();
    sched.spawn(sparkle());
    let error = sched.save(&Registry::new()).unwrap_err();
    assert_eq!((error.kind(), error.function()), (ErrorKind::Unregistered, Some("sparkle")));
    run(&sched, 2);
    assert!(sched.save(&Registry::new()).is_ok());
}

#[test]
fn a_cleanup_that_is_owed_must_run_first() {
    let (sched, log) = (Scheduler::new(), &mut Log::new());
    sched.stop(sched.execute_once(say("a".into()).finally(nothing()), log));
    let error = sched.save(&Registry::new()).unwrap_err();
    assert!(error.kind() == ErrorKind::Busy && error.to_string().contains("run_cleanups"), "{error}");
    sched.run_cleanups(log);
    assert!(sched.save(&Registry::new()).is_ok());
}

#[test]
fn a_coroutine_cannot_save_or_load_its_own_scheduler() {
    #[co::coroutine]
    fn checkpoint(#[world] log: &mut Log, #[scheduler] sched: &Scheduler<Log>) {
        let empty = Scheduler::<Log>::new().save(&Registry::new()).unwrap();
        log.push(format!("{:?}", sched.save(&Registry::new()).unwrap_err().kind()));
        log.push(format!("{:?}", sched.load(&empty, &Registry::new()).unwrap_err().kind()));
    }
    let mut log = Log::new();
    Scheduler::new().execute_once(checkpoint(), &mut log);
    assert_eq!(log, ["Busy", "Busy"]);
}

#[test]
fn the_manager_of_one_thread_loads_the_save_of_another() {
    #[co::coroutine(save)]
    fn nap() {
        yield_!(Wait::Frames(2));
    }
    let (id, save) = std::thread::spawn(|| {
        let id = CoroutineMgr::register(nap(), true);
        CoroutineMgr::tick(DT);
        (id, CoroutineMgr::save(&Registry::new().with(nap)).unwrap())
    })
    .join()
    .unwrap();
    CoroutineMgr::load(&save, &Registry::new().with(nap)).unwrap();
    assert_eq!(CoroutineMgr::status(id), Some(Status::Running));
    CoroutineMgr::tick(DT);
    assert_eq!(CoroutineMgr::status(id), Some(Status::Finished));
}

#[test]
fn a_scheduler_that_requires_clone_loads_no_script_without_it() {
    #[co::coroutine(clone, save)]
    fn idle() {
        yield_!();
    }

    let registry = Registry::new().with(say).with(idle);
    let (lax, strict) = (Scheduler::new(), Scheduler::builder().require_clone(true).build());
    lax.spawn(idle());
    strict.load(&lax.save(&registry).unwrap(), &registry).unwrap();

    lax.spawn(say("a".into()));
    let error = strict.load(&lax.save(&registry).unwrap(), &registry).unwrap_err();
    assert_eq!((error.kind(), error.function()), (ErrorKind::NotClone, Some("say")));
    assert!(strict.len() == 1 && strict.snapshot().is_ok());
}

#[test]
fn a_handle_saves_and_loads_while_its_scheduler_lives() {
    let (sched, registry) = (Scheduler::new(), Registry::new().with(say));
    let (handle, id) = (sched.handle(), sched.spawn(say("a".into())));
    let save = handle.save(&registry).unwrap();
    sched.stop(id);
    handle.load(&save, &registry).unwrap();
    assert_eq!(sched.status(id), Some(Status::Running));
    drop(sched);
    assert_eq!(handle.load(&save, &registry).unwrap_err().kind(), ErrorKind::Dropped);
}

#[test]
fn instances_that_wait_for_different_events_save_together() {
    #[co::coroutine(save)]
    fn collect<E: Clone + Send + Sync + Serialize + DeserializeOwned + 'static>(#[world] log: &mut Log) {
        yield_!(co::next_event::<E>());
        log.push(size_of::<E>().to_string());
    }

    let sched = Scheduler::new();
    sched.execute_once(collect::<u8>(), &mut Log::new());
    sched.execute_once(collect::<u16>(), &mut Log::new());
    let sched = reloaded(&sched, &Registry::new().with_name("kill", collect::<u8>).with_name("pick", collect::<u16>));
    sched.emit(1_u16);
    assert_eq!((run(&sched, 1), sched.len()), (vec!["2".into()], 1));
}

#[test]
fn a_restart_after_a_load_is_the_same_whatever_the_scheduler_has_registered() {
    #[co::coroutine(save)]
    fn tally(#[world] log: &mut Log, runs: std::rc::Rc<std::cell::Cell<u32>>) {
        log.push(runs.replace(runs.get() + 1).to_string());
    }

    let (registry, old, log) = (Registry::new().with(tally), Scheduler::new(), &mut Log::new());
    let loaded = old.register(tally(Default::default()), false, log);
    let save = old.save(&registry).unwrap();
    for sched in [old, Scheduler::new()] {
        sched.load(&save, &registry).unwrap();
        sched.restart(loaded, log).unwrap();
        let fresh = sched.register(tally(Default::default()), true, log);
        [loaded, loaded, fresh].into_iter().for_each(|id| sched.restart(id, log).unwrap());
        assert_eq!(std::mem::take(log), ["0", "0", "0", "0", "1"]);
    }
}

#[test]
fn an_overdue_branch_resumes_in_the_frame_that_continues_it_with_a_load_or_without() {
    #[co::coroutine(save)]
    fn late(#[world] log: &mut Log, #[time] time: co::Time) {
        let _ = yield_!(co::race((co::next_event::<u8>(), Wait::Interval(0.1))));
        let _ = yield_!(co::race((Wait::Interval(0.1), Wait::NextFrame)));
        log.push(time.frame().to_string());
    }
    #[co::coroutine(save)]
    fn wake(#[scheduler] sched: &Scheduler<Log>, id: co::CoroutineId) {
        yield_!(Wait::Frames(2));
        sched.continue_(id);
    }

    let (sched, log) = (Scheduler::new(), &mut Log::new());
    let id = sched.register(late(), false, log);
    sched.execute_once(wake(id), log);
    sched.start(id, log).unwrap();
    sched.tick(1.0, log);
    sched.pause(id);
    assert_eq!(run(&reloaded(&sched, &Registry::new().with(late).with(wake)), 3), ["2"]);
    assert_eq!(run(&sched, 3), ["2"]);
}
