//! Timer wheels. They know only integer deadlines, and their buckets are lists of the caller's nodes.

use core::ops::Range;

use super::lists::Lists;
use crate::time::{Alarm, Time};

const LEVELS: u32 = 3;
const LEVEL_BITS: u32 = 9;
const BUCKETS: u32 = 1 << LEVEL_BITS;
/// A bucket of the finest level is this many lists, so that they can be walked side by side.
const LANES: u32 = 4;
const LISTS_PER_WHEEL: u32 = (LANES + LEVELS - 1) * BUCKETS;

/// A tick of 2^24 ns is about one frame, so the first level spans 8.6 s and most timers are never moved.
const NANOS_PER_TICK_BITS: u32 = 24;

/// A node that can lie in a wheel. Unlinking it cancels it.
pub trait Timer: Copy {
    fn deadline(&self) -> i64;
}

/// One wheel for each clock.
#[derive(Clone, Copy)]
pub struct Wheels {
    scaled: Wheel,
    real: Wheel,
    frames: Wheel,
}

impl Wheels {
    /// The buckets will be the lists from `first_list` on.
    pub fn new(first_list: u32) -> Self {
        let wheel = |nth, tick_bits| Wheel::new(first_list + nth * LISTS_PER_WHEEL, tick_bits);
        Self { scaled: wheel(0, NANOS_PER_TICK_BITS), real: wheel(1, NANOS_PER_TICK_BITS), frames: wheel(2, 0) }
    }

    /// Opens every bucket now, so that no timer allocates later.
    pub fn reserve<T: Timer>(&self, lists: &mut Lists<T>) {
        lists.open(self.frames.first_list + LISTS_PER_WHEEL);
    }

    /// Files `node` on the clock that `alarm` counts on, if any.
    #[inline]
    pub fn insert<T: Timer>(&mut self, lists: &mut Lists<T>, node: u32, alarm: Alarm, now: &Time) {
        let (wheel, now) = match alarm {
            Alarm::Scaled(_) | Alarm::Interval(_) => (&mut self.scaled, now.scaled),
            Alarm::Real(_) => (&mut self.real, now.real),
            Alarm::Frame(_) => (&mut self.frames, now.frame),
            Alarm::Always | Alarm::Never | Alarm::Fixed | Alarm::EndOfFrame => return,
        };
        wheel.insert(lists, node, now);
    }

    /// Whether [`expire`](Self::expire) has anything to do.
    #[inline]
    pub fn need_turning(&self, now: &Time) -> bool {
        (now.scaled >= self.scaled.quiet_until)
            | (now.real >= self.real.quiet_until)
            | (now.frame >= self.frames.quiet_until)
    }

    /// Unlinks every node whose deadline has come, and hands it to `due`.
    pub fn expire<T: Timer>(&mut self, lists: &mut Lists<T>, now: &Time, mut due: impl FnMut(u32)) {
        let clocks = [(&mut self.scaled, now.scaled), (&mut self.real, now.real), (&mut self.frames, now.frame)];
        for (wheel, now) in clocks {
            if now >= wheel.quiet_until {
                wheel.expire(lists, now, &mut due);
            }
        }
    }
}

/// Rings of buckets, each level coarser than the last. A timer lies on the finest level that reaches it, and is
/// filed again when the clock enters its bucket. One beyond the last level goes round that ring.
#[derive(Clone, Copy)]
struct Wheel {
    first_list: u32,
    tick_bits: u32,
    /// The tick that the rings are relative to.
    cursor: i64,
    /// Before this reading no timer is due and no coarse bucket is entered.
    quiet_until: i64,
}

impl Wheel {
    fn new(first_list: u32, tick_bits: u32) -> Self {
        Self { first_list, tick_bits, cursor: 0, quiet_until: i64::MAX }
    }

    #[inline]
    fn insert<T: Timer>(&mut self, lists: &mut Lists<T>, node: u32, now: i64) {
        lists.open(self.first_list + LISTS_PER_WHEEL);
        if now < self.quiet_until {
            self.cursor = now >> self.tick_bits;
        }
        self.quiet_until = self.quiet_until.min(self.start_of(self.next_lap()));
        self.place(lists, node);
    }

    #[inline]
    fn place<T: Timer>(&mut self, lists: &mut Lists<T>, node: u32) {
        let deadline = lists[node].deadline();
        self.quiet_until = self.quiet_until.min(deadline);
        let tick = (deadline >> self.tick_bits).max(self.cursor);
        let reaches = |level: &u32| coarsen(tick, *level) - coarsen(self.cursor, *level) < BUCKETS.into();
        let level = (0..LEVELS - 1).find(reaches).unwrap_or(LEVELS - 1);
        let lane = if level == 0 { node % LANES } else { 0 };
        lists.push(self.bucket(level, coarsen(tick, level)).start + lane, node);
    }

    fn expire<T: Timer>(&mut self, lists: &mut Lists<T>, now: i64, due: &mut impl FnMut(u32)) {
        let from = core::mem::replace(&mut self.cursor, now >> self.tick_bits);
        self.quiet_until = i64::MAX;
        lists.open(self.first_list + LISTS_PER_WHEEL);
        for level in 0..LEVELS {
            // The finest bucket that the clock stood in may hold timers that were not yet due.
            let first = coarsen(from, level) + i64::from(level > 0);
            for tick in (first..=coarsen(self.cursor, level)).take(BUCKETS as usize) {
                let bucket = self.bucket(level, tick);
                if level == 0 {
                    lists.prefetch::<{ LANES as usize }>(bucket.start);
                }
                for list in bucket {
                    lists.drain(
                        list,
                        |lists, node| {
                            if lists[node].deadline() <= now { due(node) } else { self.place(lists, node) }
                        },
                    );
                }
            }
        }
        let lap = self.next_lap();
        let is_occupied = |&tick: &i64| self.bucket(0, tick).any(|list| lists.first(list).is_some());
        let occupied = (self.cursor.saturating_add(1)..lap).find(is_occupied);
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

    /// The lists of one bucket.
    #[inline]
    fn bucket(&self, level: u32, tick: i64) -> Range<u32> {
        let (offset, lanes) = if level == 0 { (0, LANES) } else { ((LANES + level - 1) * BUCKETS, 1) };
        let first = self.first_list + offset + (tick as u32 % BUCKETS) * lanes;
        first..first + lanes
    }
}

#[inline]
fn coarsen(tick: i64, level: u32) -> i64 {
    tick >> (level * LEVEL_BITS)
}

impl Timer for i64 {
    fn deadline(&self) -> i64 {
        *self
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn expires_exactly_what_a_scan_would_at_every_scale() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut wheel = Wheel::new(3, [0, NANOS_PER_TICK_BITS][seed as usize % 2]);
            let widest = wheel.tick_bits + rng.u32(1..32);
            let span = |rng: &mut fastrand::Rng| 1 << rng.u32(..=widest);
            let (mut lists, mut waiting, mut now) = (Lists::default(), Vec::new(), 0);
            for _ in 0..400 {
                for _ in 0..rng.u32(..3) {
                    let reach = span(&mut rng);
                    let node = lists.add(now + rng.i64(-2..reach));
                    wheel.insert(&mut lists, node, now);
                    waiting.push(node);
                }
                if !waiting.is_empty() && rng.u32(..8) == 0 {
                    lists.unlink(waiting.remove(rng.usize(..waiting.len())));
                }
                let reach = span(&mut rng);
                now += rng.i64(0..reach) / 8;
                let mut expired = Vec::new();
                if now >= wheel.quiet_until {
                    wheel.expire(&mut lists, now, &mut |node| expired.push(node));
                }
                expired.sort_unstable();
                let expected: Vec<_> = waiting.extract_if(.., |node| lists[*node] <= now).collect();
                assert_eq!(expired, expected, "seed {seed}");
            }
        }
    }
}
