//! `finally`, `map_world` and `erased` are on everything that can be yielded.

use std::time::Duration;

use coroutine_runtime::{self as co, AnyWorld, CoroutineId, CustomWait, Erased, Scheduler, Script, Time, Wait};

#[co::coroutine]
fn count(#[world] cleanups: &mut u32) {
    *cleanups += 1;
}

#[co::coroutine]
fn discard<T>(#[world] _: &mut u32, script: Erased<u32, T>) {
    yield_!(script);
}

fn cleanups_of(scripts: Vec<Erased<u32>>) -> u32 {
    let (sched, mut cleanups) = (Scheduler::new(), 0);
    sched.execute_once(co::all(scripts), &mut cleanups);
    sched.shutdown(&mut cleanups);
    cleanups
}

#[test]
fn this_crate_s_waits_need_no_import() {
    let scripts = vec![
        Wait::Secs(1.0).finally(count()).erased(),
        Wait::NextFrame.map_world(|whole: &mut u32| whole).finally(count()).erased(),
        discard(co::next_event::<u8>().finally(count()).erased()).erased(),
        discard(co::receive::<u8>().finally(count()).erased()).erased(),
        discard(CoroutineId::NONE.finally(count()).erased()).erased(),
    ];
    assert_eq!(cleanups_of(scripts), 5);
}

#[test]
fn any_other_has_them_through_the_trait() {
    use co::ScriptExt;

    struct Forever;

    impl CustomWait for Forever {
        type World = AnyWorld;
        type Output = ();

        fn poll(&mut self, _: &mut AnyWorld, _: Time) -> Option<()> {
            None
        }
    }

    fn guarded(script: impl Script<u32, Output = ()>) -> impl Script<u32, Output = ()> {
        script.finally(count())
    }

    let scripts = vec![
        Duration::from_secs(1).finally(count()).erased(),
        Forever.finally(count()).erased(),
        std::thread::spawn(|| {}).finally(count()).erased(),
        guarded(Wait::Secs(1.0)).map_world(|whole: &mut u32| whole).finally(count()).erased(),
    ];
    assert_eq!(cleanups_of(scripts), 5);
}
