//! The state of a scheduler's ids, in a save.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use crate::save::{Error, wire};
use crate::scheduler::id::{Key, LIMIT};
use crate::scheduler::image::{KeysImage, MAX_FIRST_GENERATION};

/// The ids that come next, and what a shrink has left, if there has been one.
pub(super) fn to_wire(keys: &KeysImage) -> (Vec<wire::Id>, Option<wire::Shrunk>) {
    let ids = |keys: &[Key]| keys.iter().map(|key| key.0).collect();
    let shrunk = wire::Shrunk {
        moved: keys.moved.iter().map(|(id, home)| (id.0, home.0)).collect(),
        first_generation: keys.first_generation,
        worn: ids(&keys.worn),
    };
    (ids(&keys.next), Some(shrunk).filter(|shrunk| *shrunk != wire::Shrunk::default()))
}

pub(super) fn from_wire(next: Vec<wire::Id>, shrunk: Option<wire::Shrunk>) -> KeysImage {
    let wire::Shrunk { moved, first_generation, worn } = shrunk.unwrap_or_default();
    KeysImage {
        next: next.into_iter().map(Key).collect(),
        moved: moved.into_iter().map(|(id, home)| (Key(id), Key(home))).collect(),
        first_generation,
        worn: worn.into_iter().map(Key).collect(),
    }
}

/// The homes of the ids in `used`, and the next ids, must name slots `0..n` once each. So a table is never larger than
/// the save that describes it. No id in use may be handed out again.
pub(super) fn check(what: &str, tag: u16, used: impl Iterator<Item = Key>, keys: &KeysImage) -> Result<(), Error> {
    let corrupt = |key: Key| Err(Error::corrupt(format_args!("the {what} id {key:?} is repeated or out of range")));
    let (used, homes) = (Vec::from_iter(used), BTreeMap::from_iter(keys.moved.iter().copied()));
    let mut generations = vec![None; (used.len() + keys.next.len()).min(LIMIT as usize)];
    let in_use = used.iter().map(|id| (*homes.get(id).unwrap_or(id), true));
    for (key, in_use) in in_use.chain(keys.next.iter().map(|&key| (key, false))) {
        match generations.get_mut(key.slot() as usize) {
            Some(seen @ None) if key.tag() == tag && !(in_use && key.generation() == LIMIT) => {
                *seen = Some(key.generation());
            }
            _ => return corrupt(key),
        }
    }

    let mut worn = BTreeMap::new();
    for &key in &keys.worn {
        if (key.slot() as usize) < generations.len() || worn.insert(key.slot(), key.generation()).is_some() {
            return corrupt(key);
        }
    }
    let mut used = BTreeSet::from_iter(used);
    for &(id, _) in &keys.moved {
        let in_table = generations.get(id.slot() as usize).copied().flatten();
        let next = in_table.or(worn.get(&id.slot()).copied()).unwrap_or(keys.first_generation);
        if !used.remove(&id) || id.tag() != tag || id.slot() == LIMIT || id.generation() >= next {
            return corrupt(id);
        }
    }
    if keys.first_generation > MAX_FIRST_GENERATION {
        return Err(Error::corrupt(format_args!("the `first_generation` of its {what} ids is absurd")));
    }
    Ok(())
}
