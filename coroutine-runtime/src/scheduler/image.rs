//! What `save` may ask of a scheduler. It reads the table as an [image](super::table::image).

use core::cell::Ref;

use super::channels::Channels;
use super::mailboxes::Mailboxes;
use super::table::Table;
pub(crate) use super::table::image::{CoroutineImage, GroupImage, Header, Importer, Location, MAX_STARTS};
pub(crate) use super::table::keys::{KeysImage, MAX_FIRST_GENERATION};
use super::{CoroutineId, Error, Scheduler};
use crate::protocol::WorldKind;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    pub(crate) fn channels(&self) -> &Channels {
        &self.core.shared.channels
    }

    pub(crate) fn mailboxes(&self) -> &Mailboxes {
        &self.core.shared.mailboxes
    }

    /// Must be released before any of the user's code runs.
    pub(crate) fn exported(&self) -> Ref<'_, Table> {
        self.table()
    }

    pub(crate) fn requires_clone(&self) -> bool {
        self.core.require_clone
    }

    pub(crate) fn has_hook(&self) -> bool {
        self.hook().is_some()
    }

    pub(crate) fn slot_of(&self, id: CoroutineId) -> u32 {
        self.table().find(id).expect("it has been exported")
    }

    /// The name that the inspector gives a coroutine.
    pub(crate) fn name_of(&self, id: CoroutineId) -> &'static str {
        self.report(self.slot_of(id)).name
    }

    /// Every coroutine, in start order. Holds no borrow between items, so the user's code may run meanwhile.
    pub(crate) fn export_coroutines(&self) -> impl Iterator<Item = (CoroutineImage, Location)> {
        let slots = self.table().in_start_order();
        slots.into_iter().map(|slot| self.table().export_coroutine(slot))
    }

    /// Replaces the whole scheduler by `header` and the `count` coroutines that `fill` adds.
    pub(crate) fn import(
        &self,
        mut header: Header,
        count: usize,
        fill: impl FnOnce(&mut Importer),
    ) -> Result<(), Error> {
        self.replace_contents(|| {
            header.groups.iter_mut().for_each(|group| group.birth = self.epoch());
            let mut importer = Importer::new(&header, count);
            fill(&mut importer);
            *self.table_mut() = importer.finish();
        })
    }
}
