//! The ids of an engine's objects in a save, which a load into another world has to replace.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::record::Reader;
use super::value::Value;
use super::wire::{self, root, script};
use super::{Error, Save};
use crate::scheduler::Group;

impl Save {
    /// A copy in which `map` has replaced each id of an engine's object.
    ///
    /// Those are the [owners](crate::Scheduler::new_owned_group) of groups, and the values of each type that was given
    /// to [`mark_references`](super::mark_references), in arguments, locals, waits, events and mail. Load the copy as
    /// it is: serde does not keep that it has been mapped.
    ///
    /// ```
    /// use coroutine_runtime::save::{ErrorKind, Registry};
    /// use coroutine_runtime::{Scheduler, Wait};
    ///
    /// let (ours, theirs): (Scheduler, Scheduler) = Default::default();
    /// let (orc, registry) = (ours.new_owned_group(7), Registry::new().with(|| Wait::NextFrame));
    /// ours.spawn_in(orc, Wait::Secs(1.0));
    /// let save = ours.save(&registry)?;
    /// assert_eq!(theirs.load(&save, &registry).unwrap_err().kind(), ErrorKind::Unmapped);
    /// theirs.load(&save.map_references(|id| id + 100), &registry)?;
    /// assert_eq!(theirs.owned_groups(), [(orc, 107)]);
    /// # Ok::<(), coroutine_runtime::save::Error>(())
    /// ```
    #[must_use]
    pub fn map_references(&self, mut map: impl FnMut(u64) -> u64) -> Self {
        let mut root = self.root.clone();
        root.iter_mut().for_each(|root| map_in(root, &mut map));
        Self { root, mapped_from: Some(self.checksum()) }
    }

    /// The [owners](crate::Scheduler::new_owned_group) that have coroutines in it.
    ///
    /// # Errors
    ///
    /// If it is corrupt, newer, or not the save of a scheduler.
    pub fn owners(&self) -> Result<Vec<u64>, Error> {
        self.read(root::SCHEDULER, |record| {
            let mut owners = BTreeMap::new();
            // A parent is listed before its children.
            for group in record.field::<wire::Scheduler>(root::SCHEDULER)?.groups {
                let owner =
                    group.parent.map_or(group.owner.map(|owner| owner.0), |parent| owners.get(&parent).copied());
                owners.extend(owner.map(|owner| (group.id, owner)));
            }
            let mut in_use = BTreeSet::new();
            for coroutine in record.list(root::COROUTINES)? {
                let group: Option<Group> = Reader::new(record.save, coroutine)?.optional(script::GROUP)?;
                in_use.extend(group.and_then(|group| owners.get(&group.0.0).copied()));
            }
            while let Some(name) = record.leftover() {
                record.take_optional(name);
            }
            Ok(in_use.into_iter().collect())
        })
    }
}

fn map_in(value: &mut Value, map: &mut dyn FnMut(u64) -> u64) {
    match value {
        Value::Reference(id) => *id = map(*id),
        Value::List(items) => items.iter_mut().for_each(|item| map_in(item, map)),
        Value::Map(pairs) => pairs.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|item| map_in(item, map)),
        _ => {}
    }
}
