//! Random coroutine bodies must behave as the same text does as plain Rust.
//!
//! `BODIES=n` sets how many are tried, and `SEED=n` the seed of the first. Each body depends on its own seed alone,
//! so `SEED=n BODIES=1` repeats a failure, and leaves its source in `tmp/random_bodies/0/coroutine_0.rs`, in Cargo's
//! build folder (`target` by default).

#[path = "../compiler/mod.rs"]
mod compiler;
#[path = "../differential/mod.rs"]
mod differential;
mod generate;

use std::collections::HashSet;
use std::env;
use std::path::Path;

use differential::{Case, Suite};

#[test]
fn random_bodies_behave_as_plain_rust() {
    let (first, count) = (setting("SEED", 0), setting("BODIES", 100));
    let case = |seed| Case { name: format!("SEED={seed}"), source: generate::case(seed) };
    let cases: Vec<Case> = (first..first + count).map(case).collect();
    let suite = Suite { prelude: include_str!("props.rs"), agree: agree_but_for_early_release, cases_in_a_program: 50 };
    differential::assert_agree(&suite, &cases, &Path::new(env!("CARGO_TARGET_TMPDIR")).join("random_bodies"));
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
