//! Each script twice: as one of our coroutines, and as an `async fn`.

use coroutine_runtime::{self as co, Wait};

use crate::DT;
use crate::peers::{Executor, add_to_total};

/// Far longer than any benchmark runs.
pub const AGES: f32 = 1e6;

/// One frame's work for a busy script. Each `KIND` is a type of its own, with code of its own.
#[inline]
pub fn work<const KIND: u64>(value: &mut u64) -> u64 {
    *value = value.wrapping_mul(2 * KIND + 3).wrapping_add(KIND + 1);
    *value
}

/// The next of a script's waits, from 0.5 to 5 s. It ends mid-frame, so that all executors round it alike.
#[inline]
pub fn random_wait(seed: &mut u64) -> f32 {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    (((*seed >> 33) % 270) as f32 + 30.5) * DT
}

#[co::coroutine]
pub fn busy<const KIND: u64>(#[world] total: &mut u64, mut value: u64) {
    loop {
        yield_!();
        *total = total.wrapping_add(work::<KIND>(&mut value));
    }
}

pub async fn busy_future<E: Executor, const KIND: u64>(mut value: u64) {
    loop {
        E::next_frame().await;
        add_to_total(work::<KIND>(&mut value));
    }
}

#[co::coroutine]
pub fn sleeper(#[world] total: &mut u64, secs: f32) {
    yield_!(Wait::Secs(secs));
    *total += 1;
}

#[co::coroutine]
pub fn sleeper_in_timeout(#[world] total: &mut u64, secs: f32) {
    let _ = yield_!(co::timeout(2.0 * secs, Wait::Secs(secs)));
    *total += 1;
}

#[co::coroutine]
pub fn listener(#[world] total: &mut u64) {
    *total += yield_!(co::next_event::<u64>());
}

#[co::coroutine]
pub fn receiver(#[world] total: &mut u64) {
    *total += yield_!(co::receive::<u64>());
}

pub async fn sleeper_future<E: Executor>(secs: f32) {
    E::sleep(secs).await;
    add_to_total(1);
}

#[co::coroutine]
pub fn looper(#[world] total: &mut u64, mut seed: u64) {
    loop {
        yield_!(Wait::Secs(random_wait(&mut seed)));
        *total += 1;
    }
}

pub async fn looper_future<E: Executor>(mut seed: u64) {
    loop {
        E::sleep(random_wait(&mut seed)).await;
        add_to_total(1);
    }
}

#[co::coroutine]
pub fn brief(#[world] total: &mut u64, value: u64) {
    yield_!();
    *total += value;
}

pub async fn brief_future<E: Executor>(value: u64) {
    E::next_frame().await;
    add_to_total(value);
}
