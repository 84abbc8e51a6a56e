//! The table's part of a checksum. It reads what an image holds, and none of the queues that are derived from that.

use alloc::vec;

use super::Table;
use super::entry::{Entry, Flags, Life};
use crate::scheduler::checksum::Checksum;
use crate::time::{Clock, Shift, Time, Wakeup};

impl Table {
    /// `position` covers what the table does not know of a coroutine, given its pool and the cell of its run.
    #[inline]
    pub fn checksum(&self, pools: usize, position: impl Fn(u16, Option<u32>) -> Checksum) -> Checksum {
        // Sums do not depend on which slot holds what, and the processor can work on several terms at once.
        let (mut by_pool, mut others) = (vec![0_u64; pools], 0_u64);
        for (slot, entry) in (0..).zip(self.entries.iter()) {
            let pool = entry.start().pool();
            match entry.life() {
                Life::Free => {}
                Life::Live => {
                    let term = self.add_wait(self.checksum_of(slot, entry), slot, entry);
                    let sum = &mut by_pool[usize::from(pool)];
                    *sum = sum.wrapping_add(term.join(position(pool, Some(entry.cell()))).finish());
                }
                _ => others = others.wrapping_add(self.checksum_of(slot, entry).join(position(pool, None)).finish()),
            }
        }
        let groups = self.all_groups().map(|group| self.checksum_of_group(group));
        let mail = self.mail.lens().map(|(slot, len)| Checksum::NEW.add(self.id(slot).0.0).add(len.into()).finish());
        let all = by_pool.iter().copied().chain(groups).chain(mail).fold(others, u64::wrapping_add);

        let Clock { time: Time { frame, scaled, real, .. }, scale, carry, fixed_step, unstepped, .. } = self.clock;
        let times = [frame, scaled, real, fixed_step, unstepped, self.updated_frame].map(i64::cast_unsigned);
        let rest = [scale.to_bits().into(), carry.to_bits(), self.cleanups.len() as u64, all];
        // A load gives no rank to a type that has no run and is not in the registry.
        let ranks = self.order.ranked_pools().into_iter().filter_map(|pool| by_pool.get(usize::from(pool)).copied());
        times.into_iter().chain(rest).chain(ranks.filter(|&sum| sum != 0)).fold(Checksum::NEW, Checksum::add)
    }

    #[inline(always)]
    fn checksum_of(&self, slot: u32, entry: &Entry) -> Checksum {
        let status = entry.status().map_or(0, |status| status as u64);
        let flags = u64::from(entry.has(Flags::OWN_PAUSE)) << 1 | u64::from(entry.has(Flags::REGISTERED));
        let sum = Checksum::NEW.add(self.id(slot).0.0).add(entry.start().serial() << 8 | status << 2 | flags);
        self.group_of(slot).map_or(sum, |group| sum.add(group.0.0))
    }

    #[inline(always)]
    fn add_wait(&self, mut sum: Checksum, slot: u32, entry: &Entry) -> Checksum {
        if entry.has_own_clock() && self.lead_of(slot) != Shift::default() {
            let Shift { frames, scaled, real } = self.lead_of(slot);
            sum = [frames, scaled, real].map(i64::cast_unsigned).into_iter().fold(sum, Checksum::add);
        }
        match self.wakeup(slot) {
            Wakeup::One(alarm) => sum.add(alarm.to_bits()),
            Wakeup::Any(alarms) => alarms.iter().fold(sum, |sum, alarm| sum.add(alarm.to_bits())),
        }
    }

    fn checksum_of_group(&self, group: u32) -> u64 {
        let record = &self.groups.records[group];
        let words = [
            self.group_id(group).0.0,
            self.parent_of(group).map_or(u64::MAX, |parent| parent.0.0),
            u64::from(record.holds) << 32 | u64::from(record.scale.to_bits()),
            self.now_in(group).scaled.cast_unsigned() << 1 | u64::from(record.paused),
        ];
        let sum = words.into_iter().fold(Checksum::NEW, Checksum::add);
        #[cfg(feature = "fsm")]
        let sum = self.result(group).map_or(sum, |result| sum.add_text(&result.target().unwrap_or_default()));
        sum.finish()
    }
}
