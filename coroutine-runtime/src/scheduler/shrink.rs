//! Giving back the memory of a past peak, by moving what is alive into new tables and pools.

use alloc::vec::Vec;

use super::Scheduler;
use super::mailboxes::Mailboxes;
use super::table::image::{Importer, Location};
use crate::protocol::{WaitOp, WorldKind};
use crate::time::Shift;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Gives back the memory that a past peak took, and any that was [reserved](Self::reserve). A snapshot, a restore
    /// and a save then cost only what is alive.
    ///
    /// It runs no script. Coroutines and groups keep their ids, and old ids stay dead. It does change the ids that
    /// come next, so the peers of a network game have to call it in the same frame.
    ///
    /// ```
    /// use coroutine_runtime::{Scheduler, Status, Wait};
    ///
    /// let sched: Scheduler = Scheduler::new();
    /// let sparks: Vec<_> = (0..10_000).map(|_| sched.spawn(Wait::NextFrame)).collect();
    /// let torch = sched.spawn(Wait::Secs(60.0));
    /// (0..2).for_each(|_| sched.tick(0.1, &mut ()));
    /// sched.shrink_to_fit();
    /// assert_eq!((sched.status(sparks[0]), sched.status(torch)), (None, Some(Status::Running)));
    /// ```
    ///
    /// # Panics
    ///
    /// If it is called from inside a coroutine.
    #[track_caller]
    pub fn shrink_to_fit(&self) {
        assert!(!self.is_busy(), "a scheduler cannot shrink from inside a coroutine: call this between ticks");
        let (old, old_pools, shared) = (self.table(), self.pools(), &self.core.shared);
        let (pools, mailboxes) = (old_pools.empty_copy(), Mailboxes::default());
        let slots = old.in_start_order();

        let mut header = old.export_header();
        header.ids = header.ids.shrunk(slots.iter().map(|&slot| old.id(slot).0));
        header.group_ids = header.group_ids.shrunk(header.groups.iter().map(|group| group.id.0));
        let mut importer = Importer::new(&header, slots.len());
        old.export_pool_order().into_iter().for_each(|pool| importer.add_pool(pool));

        let mut runs = Vec::new();
        for slot in slots {
            let (image, Location { pool, call, cell }) = old.export_coroutine(slot);
            let call = call.map(|call| old_pools.move_call(pool, call, &pools));
            let cell = cell.map(|cell| old_pools.move_run(pool, cell, &pools));
            importer.add_coroutine(&image, &Location { pool, call, cell });
            runs.extend(cell.map(|cell| (pool, cell)));
            if old.mailbox_len(slot) > 0 {
                shared.mailboxes.move_to(slot, &mailboxes, importer.slot_of(image.id), importer.slots());
            }
        }
        let tickets = importer.copy_signals(&old);
        for (pool, cell) in runs {
            pools.get(pool).with_pending(cell, &mut |pending| {
                pending.visit_waits(WaitOp::ListJoins(&|ticket| *ticket = tickets[*ticket as usize]));
                // A long list of branches then forgets what it has noted of the old subscriptions.
                pending.visit_waits(WaitOp::Shift(&Shift::default()));
            });
        }
        importer.copy_cleanups(&old, |pool, cell| old_pools.move_run(pool, cell, &pools));

        drop((old, old_pools));
        *self.table_mut() = importer.finish();
        self.core.pools.replace(pools);
        shared.mailboxes.replace(mailboxes);
        shared.channels.shrink_to_fit();
        self.core.scratch_lists.take();
    }
}
