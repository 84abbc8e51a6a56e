//! What keeps the ids of coroutines, or of groups, right once their table has shrunk.
//!
//! An id is normally the key of its slot. A shrink moves those who lie beyond the new end, and they keep their ids: the
//! key of the slot that holds one is then its *home*. The slots that were cut off leave only the generation that they
//! begin at if the table grows again.

use alloc::vec::Vec;

use super::{clone_in_place, sort_pairs};
use crate::scheduler::id::{Key, LIMIT};

/// The highest [`KeysImage::first_generation`], so that a new slot always has half of its generations left.
pub(crate) const MAX_FIRST_GENERATION: u32 = LIMIT / 2;

/// This many of the most used slots are remembered one by one, so that a few busy ones do not age all the others.
const WORN_SLOTS: usize = 16;

/// Empty until the first shrink.
#[derive(Default)]
pub(super) struct Keys {
    first_generation: u32,
    /// Each of these is sorted, and maps the first number of a pair to the second.
    generations: Vec<(u64, u64)>,
    homes: Vec<(u64, u64)>,
    ids: Vec<(u64, u64)>,
}

clone_in_place!(Keys { first_generation, generations, homes, ids });

/// All that decides which ids a table hands out next, and where those in use lie.
#[derive(Default)]
pub(crate) struct KeysImage {
    /// The key of every slot that is not in use, in the order that they will be handed out.
    pub(crate) next: Vec<Key>,
    /// The id and the home of each that has moved.
    pub(crate) moved: Vec<(Key, Key)>,
    /// The generation of a slot that is added to the table, unless `worn` has its key.
    pub(crate) first_generation: u32,
    pub(crate) worn: Vec<Key>,
}

#[inline(always)]
fn look_up(pairs: &[(u64, u64)], key: u64) -> Option<u64> {
    if pairs.is_empty() { None } else { search(pairs, key) }
}

#[cold]
fn search(pairs: &[(u64, u64)], key: u64) -> Option<u64> {
    pairs.binary_search_by_key(&key, |pair| pair.0).ok().map(|index| pairs[index].1)
}

fn sorted(pairs: impl Iterator<Item = (u64, u64)>) -> Vec<(u64, u64)> {
    let mut pairs = Vec::from_iter(pairs);
    sort_pairs(&mut pairs);
    pairs
}

impl Keys {
    pub fn new(image: &KeysImage) -> Self {
        Self {
            first_generation: image.first_generation,
            generations: sorted(image.worn.iter().map(|key| (key.slot().into(), key.generation().into()))),
            homes: sorted(image.moved.iter().map(|(id, home)| (id.0, home.0))),
            ids: sorted(image.moved.iter().map(|(id, home)| (home.0, id.0))),
        }
    }

    #[inline(always)]
    pub fn home(&self, id: Key) -> Key {
        look_up(&self.homes, id.0).map_or(id, Key)
    }

    #[inline(always)]
    pub fn id(&self, home: Key) -> Key {
        look_up(&self.ids, home.0).map_or(home, Key)
    }

    /// The generation that a slot has when it is added to the table.
    pub fn first_generation(&self, slot: u32) -> u32 {
        look_up(&self.generations, slot.into()).map_or(self.first_generation, |generation| generation as u32)
    }

    /// For a table with this `tag`, whose slots have these `generations` and whose unused ones are `next`.
    pub fn export(&self, tag: u16, generations: &[u32], next: impl Iterator<Item = u32>) -> KeysImage {
        let key = |slot: u32| Key::new(tag, generations[slot as usize], slot);
        let retired = (0..generations.len() as u32).filter(|&slot| key(slot).generation() == LIMIT);
        let moved = self.homes.iter().map(|&(id, home)| (Key(id), Key(home)));
        let worn = self.generations.iter().map(|&(slot, generation)| Key::new(tag, generation as u32, slot as u32));
        KeysImage {
            next: next.chain(retired).map(key).collect(),
            moved: moved.filter(|&(_, home)| key(home.slot()) == home).collect(),
            first_generation: self.first_generation,
            worn: worn.filter(|key| key.slot() as usize >= generations.len()).collect(),
        }
    }
}

impl KeysImage {
    /// The keys of the shortest table that holds the ids in `used`.
    pub(crate) fn shrunk(&self, used: impl Iterator<Item = Key>) -> Self {
        let keys = Keys::new(self);
        // By slot, its key and the id of what it holds.
        let mut slots = Vec::from_iter(used.map(|id| (keys.home(id), Some(id))));
        let mut unplaced = slots.len();
        slots.extend(self.next.iter().map(|&key| (key, None)));
        slots.sort_unstable_by_key(|(key, _)| key.slot());

        let is_usable = |key: Key| key.generation() < LIMIT;
        let kept = slots.iter().take_while(|(key, _)| {
            let is_needed = unplaced > 0;
            unplaced -= usize::from(is_needed && is_usable(*key));
            is_needed
        });
        let (kept, cut) = slots.split_at(kept.count());

        let (mut image, mut homeless) = (Self::default(), cut.iter().filter_map(|&(_, id)| id));
        for &(key, id) in kept {
            match id.or_else(|| is_usable(key).then(|| homeless.next()).flatten()) {
                Some(id) => image.moved.extend((id != key).then_some((id, key))),
                None => image.next.push(key),
            }
        }

        let unissued = |&(key, id): &(Key, Option<Key>)| {
            Key::new(key.tag(), key.generation() + u32::from(id.is_some()), key.slot())
        };
        image.worn = cut.iter().map(unissued).chain(self.worn.iter().copied()).collect();
        // The generation lies above the slot in a key.
        image.worn.sort_unstable();
        let common = image.worn.iter().nth_back(WORN_SLOTS).map_or(0, |key| key.generation());
        image.first_generation = common.clamp(self.first_generation, MAX_FIRST_GENERATION);
        image.worn.retain(|key| key.generation() > image.first_generation);
        image
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shrink_moves_nobody_into_a_retired_slot_and_a_worn_one_ages_no_other() {
        let key = |generation, slot| Key::new(0, generation, slot);
        let worn = [key(LIMIT, 0), key(3, 1), key(LIMIT - 1, 2)];
        let image = KeysImage { next: (3..99).map(|slot| key(5, slot)).chain(worn).collect(), ..KeysImage::default() };
        let shrunk = image.shrunk([key(4, 99)].into_iter());
        assert_eq!((&shrunk.next[..], &shrunk.moved[..]), (&[key(LIMIT, 0)][..], &[(key(4, 99), key(3, 1))][..]));
        assert_eq!([2, 3, 99].map(|slot| Keys::new(&shrunk).first_generation(slot)), [LIMIT - 1, 5, 5]);
    }
}
