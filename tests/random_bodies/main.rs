//! Random coroutine bodies must behave as the same text does as plain Rust.
//!
//! `BODIES=n` sets how many are tried, and `SEED=n` the seed of the first. Each body depends on its own seed alone,
//! so `SEED=n BODIES=1` repeats a failure, and leaves its source in `target/tmp/random_bodies/0/coroutine_0.rs`.

#[path = "../differential/mod.rs"]
mod differential;
mod generate;

use std::collections::HashSet;
use std::path::Path;
use std::{env, thread};

use differential::{Case, Fault, Suite};

const SUITE: Suite = Suite { prelude: include_str!("props.rs"), agree: agree_but_for_early_release };
const BODIES_IN_A_PROGRAM: usize = 50;

#[test]
fn random_bodies_behave_as_plain_rust() {
    let (first, count) = (setting("SEED", 0), setting("BODIES", 200));
    let seeds: Vec<u32> = (first..first + count).collect();
    let workers = thread::available_parallelism().map_or(1, usize::from);
    let work = |worker: usize| -> Vec<Fault> {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random_bodies/{worker}"));
        let batches = seeds.chunks(BODIES_IN_A_PROGRAM).skip(worker).step_by(workers);
        batches.flat_map(|batch| check(batch, &folder)).collect()
    };
    let faults: Vec<Fault> = thread::scope(|scope| {
        let running: Vec<_> = (0..workers).map(|worker| scope.spawn(move || work(worker))).collect();
        running.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    differential::assert_none(&faults);
}

fn check(seeds: &[u32], folder: &Path) -> Vec<Fault> {
    let case = |&seed: &u32| Case { name: format!("SEED={seed}"), source: generate::case(seed) };
    let faults = differential::check(&SUITE, &seeds.iter().map(case).collect::<Vec<_>>(), folder);
    println!("{} bodies from seed {}: {} differ", seeds.len(), seeds[0], faults.len());
    faults.iter().for_each(|fault| println!("{fault}"));
    faults
}

fn setting(name: &str, default: u32) -> u32 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// The logs must be equal, except that an item may drop just before a yield and not after it.
fn agree_but_for_early_release(plain: &[&str], coroutine: &[&str]) -> bool {
    let is_item_drop = |line: &str| line.starts_with("drop item");
    let is_yield = |line: &str| line == "-- yield" || line == "enter";
    let mut released = HashSet::new();
    let mut expected = plain.iter().copied().peekable();
    for (index, &line) in coroutine.iter().enumerate() {
        while expected.next_if(|next| released.remove(next)).is_some() {}
        if expected.next_if_eq(&line).is_none() {
            let comes_next = coroutine[index..].iter().find(|later| !is_item_drop(later));
            if !(is_item_drop(line) && comes_next.is_some_and(|next| is_yield(next)) && released.insert(line)) {
                return false;
            }
        }
    }
    expected.all(|rest| released.remove(rest)) && released.is_empty()
}

#[test]
fn only_an_item_may_drop_early_and_only_at_a_yield() {
    let agree = |plain: &str, coroutine: &str| {
        agree_but_for_early_release(&plain.split(", ").collect::<Vec<_>>(), &coroutine.split(", ").collect::<Vec<_>>())
    };
    assert!(agree("-- yield, see 1, drop item 1", "drop item 1, -- yield, see 1"));
    assert!(!agree("-- yield, drop guard 1", "drop guard 1, -- yield"));
    assert!(!agree("see 1, drop item 1, -- yield", "drop item 1, see 1, -- yield"));
    assert!(!agree("drop item 1, -- yield", "-- yield, drop item 1"));
    assert!(!agree("-- yield, drop item 1", "-- yield"));
    assert!(!agree("-- yield, drop item 1", "drop item 1, -- yield, drop item 1"));
}
