//! The table's part of a checksum. It reads what an image holds, and none of the queues that are derived from that.

use alloc::vec;

use super::entry::Flags;
use super::{Run, Table};
use crate::scheduler::checksum::Checksum;
use crate::time::{Clock, Shift, Time, Wakeup};

impl Table {
    /// `add_script` adds what the table does not know of the coroutine in a slot, which may have a run.
    #[inline]
    pub fn checksum(&self, add_script: impl Fn(Checksum, u32, Option<Run>) -> Checksum) -> Checksum {
        // Sums do not depend on which slot holds what, and the processor can work on several terms at once.
        let (mut coroutines, mut by_rank) = (0_u64, vec![0_u64; self.order.ranked()]);
        for slot in self.used_slots() {
            let run = self.run_of(slot);
            let term = add_script(self.checksum_of(slot, run), slot, run).finish();
            let rank = run.and_then(|run| self.order.rank_of(run.pool));
            let sum = rank.map_or(&mut coroutines, |rank| &mut by_rank[rank]);
            *sum = sum.wrapping_add(term);
        }
        let groups = self.all_groups().fold(0_u64, |sum, group| sum.wrapping_add(self.checksum_of_group(group)));

        let Clock { time: Time { frame, scaled, real, .. }, scale, carry, fixed_step, unstepped, .. } = self.clock;
        let times = [frame, scaled, real, fixed_step, unstepped, self.updated_frame].map(i64::cast_unsigned);
        let rest = [scale.to_bits().into(), carry.to_bits(), self.cleanups.len() as u64, coroutines, groups];
        // A load gives no rank to a type that has no run and is not in the registry.
        let ranks = by_rank.into_iter().filter(|&sum| sum != 0);
        times.into_iter().chain(rest).chain(ranks).fold(Checksum::NEW, Checksum::add)
    }

    #[inline(always)]
    fn checksum_of(&self, slot: u32, run: Option<Run>) -> Checksum {
        let entry = &self.entries[slot as usize];
        let status = entry.status().map_or(0, |status| status as u64);
        let flags = u64::from(entry.has(Flags::OWN_PAUSE)) << 1 | u64::from(entry.has(Flags::REGISTERED));
        let mut sum = Checksum::NEW.add(self.id(slot).0.0).add(entry.start().serial() << 8 | status << 2 | flags);
        if let Some(group) = self.group_of(slot) {
            sum = sum.add(group.0.0);
        }
        let Some(run) = run else { return sum };
        if run.has_own_clock && self.lead_of(slot) != Shift::default() {
            let Shift { frames, scaled, real } = self.lead_of(slot);
            sum = [frames, scaled, real].map(i64::cast_unsigned).into_iter().fold(sum, Checksum::add);
        }
        match self.wakeup(slot) {
            Wakeup::One(alarm) => sum.add(alarm.to_bits()),
            Wakeup::Any(alarms) => alarms.iter().fold(sum, |sum, alarm| sum.add(alarm.to_bits())),
        }
    }

    fn checksum_of_group(&self, group: u32) -> u64 {
        let record = &self.groups.records[group as usize];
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
