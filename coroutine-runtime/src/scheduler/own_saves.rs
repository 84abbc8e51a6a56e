//! Recognising a save that this scheduler wrote, so that a quick-load leaves claims as good as a restore does.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::claim::Epoch;
use super::{Recipient, Scheduler};
use crate::protocol::WorldKind;

/// `Scheduler::resolve` states this number.
const REMEMBERED: usize = 64;

/// The latest saves, the newest first.
#[derive(Default)]
pub(super) struct OwnSaves(VecDeque<OwnSave>);

struct OwnSave {
    checksum: u64,
    epoch: Epoch,
    births: Vec<(Recipient, Epoch)>,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Notes that the present moment has been written, to a save with this checksum.
    pub(crate) fn remember_save(&self, checksum: u64) {
        let (epoch, OwnSaves(saves)) = (self.epoch(), &mut *self.core.holders.saves.borrow_mut());
        saves.retain(|save| save.checksum != checksum);
        saves.truncate(REMEMBERED - 1);
        saves.push_front(OwnSave { checksum, epoch, births: self.table().births(epoch) });
    }

    /// Whether a save with this checksum is one of those.
    pub(crate) fn wrote_save(&self, checksum: u64) -> bool {
        self.core.holders.saves.borrow().0.iter().any(|save| save.checksum == checksum)
    }

    /// Gives what has just been loaded the births that it had, if this scheduler wrote the save. Tells whether it did.
    pub(crate) fn recognise_save(&self, checksum: u64) -> bool {
        let saves = self.core.holders.saves.borrow();
        let own = saves.0.iter().find(|save| save.checksum == checksum);
        own.inspect(|save| self.table_mut().set_births(save.epoch, &save.births)).is_some()
    }
}
