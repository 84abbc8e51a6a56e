//! A timer wheel. It knows only integer deadlines, and its buckets are bags of the caller's.

use core::ops::Range;

use super::bags::Bags;
use super::sleepers::Sleeper;

const LEVELS: u32 = 3;
const LEVEL_BITS: u32 = 9;
const BUCKETS: u32 = 1 << LEVEL_BITS;

/// How many bags one wheel takes.
pub const BAGS: u32 = LEVELS * BUCKETS;

/// Rings of buckets, each level coarser than the last. A timer lies on the finest level that reaches it, and is
/// filed again when the clock enters its bucket. One beyond the last level goes round that ring.
#[derive(Clone, Copy)]
pub struct Wheel {
    first_bag: u32,
    /// A tick is 2 to the power of this many units of the clock.
    tick_bits: u32,
    /// The tick that the rings are relative to.
    cursor: i64,
    /// Before this reading no timer is due and no coarse bucket is entered.
    quiet_until: i64,
}

impl Wheel {
    pub fn new(first_bag: u32, tick_bits: u32) -> Self {
        Self { first_bag, tick_bits, cursor: 0, quiet_until: i64::MAX }
    }

    /// The bags that are its buckets.
    #[inline]
    pub fn bags(&self) -> Range<u32> {
        self.first_bag..self.first_bag + BAGS
    }

    /// Whether [`expire`](Self::expire) has anything to do.
    #[inline]
    pub fn needs_turning(&self, now: i64) -> bool {
        now >= self.quiet_until
    }

    /// Files a timer, and returns its position. Removing it from its bag cancels it.
    #[inline(always)]
    pub fn insert(&mut self, bags: &mut Bags, timer: u32, deadline: i64, now: i64) -> u32 {
        bags.open(self.bags().end);
        if now < self.quiet_until {
            self.cursor = now >> self.tick_bits;
        }
        self.place(bags, timer, deadline)
    }

    #[inline(always)]
    fn place(&mut self, bags: &mut Bags, timer: u32, deadline: i64) -> u32 {
        self.quiet_until = self.quiet_until.min(deadline);
        let tick = (deadline >> self.tick_bits).max(self.cursor);
        let bucket = if tick - self.cursor < BUCKETS.into() { self.bucket(0, tick) } else { self.coarse_bucket(tick) };
        bags.push(bucket, timer)
    }

    #[inline(never)]
    fn coarse_bucket(&mut self, tick: i64) -> u32 {
        self.quiet_until = self.quiet_until.min(self.start_of(self.next_lap()));
        let level = if coarsen(tick, 1) - coarsen(self.cursor, 1) < BUCKETS.into() { 1 } else { 2 };
        self.bucket(level, coarsen(tick, level))
    }

    /// Takes out every timer whose deadline has come, and hands it to `due`.
    pub fn expire<T: Sleeper>(
        &mut self,
        bags: &mut Bags,
        timers: &mut [T],
        now: i64,
        due: &mut impl FnMut(u32, &mut T),
    ) {
        let from = core::mem::replace(&mut self.cursor, now >> self.tick_bits);
        self.quiet_until = i64::MAX;
        for level in 0..LEVELS {
            // The finest bucket that the clock stood in may hold timers that were not yet due.
            let (first, last) = (coarsen(from, level), coarsen(self.cursor, level));
            if level > 0 && first == last {
                break;
            }
            let first = first + i64::from(level > 0);
            for passed in 0..(last - first).min((BUCKETS - 1).into()) + 1 {
                let mut bucket = bags.take(self.bucket(level, first + passed));
                prefetch(timers, bags.peek(&bucket));
                while let Some(block) = bags.next_block(&mut bucket) {
                    for &number in block.as_slice() {
                        let timer = &mut timers[number as usize];
                        match timer.deadline() {
                            deadline if deadline <= now => due(number, timer),
                            deadline => timer.set_position(self.place(bags, number, deadline)),
                        }
                    }
                }
            }
        }
        let lap = self.next_lap();
        let occupied = (self.cursor.saturating_add(1)..lap).find(|&tick| !bags.is_empty(self.bucket(0, tick)));
        self.quiet_until = self.quiet_until.min(self.start_of(occupied.unwrap_or(lap)));
    }

    /// The tick at which the clock next enters a coarse bucket.
    #[inline]
    fn next_lap(&self) -> i64 {
        (self.cursor | i64::from(BUCKETS - 1)).saturating_add(1)
    }

    #[inline]
    fn start_of(&self, tick: i64) -> i64 {
        tick.saturating_mul(1 << self.tick_bits)
    }

    #[inline]
    fn bucket(&self, level: u32, tick: i64) -> u32 {
        self.first_bag + level * BUCKETS + tick as u32 % BUCKETS
    }
}

#[inline]
fn coarsen(tick: i64, level: u32) -> i64 {
    tick >> (level * LEVEL_BITS)
}

/// Reads some timers in a loop with no branch on what it reads, so that their cache misses overlap.
#[inline(always)]
fn prefetch<'a, T: Sleeper>(timers: &[T], blocks: impl Iterator<Item = &'a [u32]>) {
    core::hint::black_box(blocks.flatten().fold(0, |bits, &number| bits | timers[number as usize].deadline()));
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::scheduler::table::sleepers::Timer;

    #[test]
    fn expires_exactly_what_a_scan_would_at_every_scale() {
        for seed in 0..400 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut wheel = Wheel::new(3, [0, 24][seed as usize % 2]);
            let widest = wheel.tick_bits + rng.u32(1..32);
            let span = |rng: &mut fastrand::Rng| 1 << rng.u32(..=widest);
            let (mut bags, mut timers, mut waiting, mut now) = (Bags::new(), Vec::new(), Vec::new(), 0);
            for _ in 0..400 {
                for _ in 0..rng.u32(..[3, 30][seed as usize / 2 % 2]) {
                    let (number, reach) = (timers.len() as u32, span(&mut rng));
                    let deadline = now + rng.i64(-2..reach);
                    timers.push(Timer { deadline, position: Some(wheel.insert(&mut bags, number, deadline, now)) });
                    waiting.push(number);
                }
                if !waiting.is_empty() && rng.u32(..4) == 0 {
                    let position = timers[waiting.remove(rng.usize(..waiting.len())) as usize].position;
                    if let Some(moved) = bags.swap_remove(position.unwrap()) {
                        timers[moved as usize].position = position;
                    }
                }
                let reach = span(&mut rng);
                now += rng.i64(0..reach) / 8;
                let mut expired = Vec::new();
                if wheel.needs_turning(now) {
                    wheel.expire(&mut bags, &mut timers, now, &mut |number, _| expired.push(number));
                }
                expired.sort_unstable();
                let is_due = |number: &mut u32| timers[*number as usize].deadline <= now;
                assert_eq!(expired, Vec::from_iter(waiting.extract_if(.., is_due)), "seed {seed}");
            }
        }
    }
}
