//! A set of locals, one bit each.

use crate::body::LocalId;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LocalSet(Vec<u64>);

impl LocalSet {
    pub fn contains(&self, LocalId(index): LocalId) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    pub fn insert(&mut self, LocalId(index): LocalId) {
        self.0.resize(self.0.len().max(index / 64 + 1), 0);
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn remove(&mut self, LocalId(index): LocalId) {
        if let Some(word) = self.0.get_mut(index / 64) {
            *word &= !(1 << (index % 64));
        }
    }

    /// Adds all of `other`, and tells whether that added anything.
    pub fn union_with(&mut self, other: &Self) -> bool {
        if self.0.is_empty() {
            self.0.clone_from(&other.0);
            return self.0.iter().any(|word| *word != 0);
        }
        self.0.resize(self.0.len().max(other.0.len()), 0);
        let mut grew = false;
        for (word, added) in self.0.iter_mut().zip(&other.0) {
            grew |= added & !*word != 0;
            *word |= added;
        }
        grew
    }

    pub fn iter(&self) -> impl Iterator<Item = LocalId> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let without_lowest = |rest: &u64| Some(rest & rest.wrapping_sub(1));
            let rests = std::iter::successors(Some(word), without_lowest).take_while(|rest| *rest != 0);
            rests.map(move |rest| LocalId(index * 64 + rest.trailing_zeros() as usize))
        })
    }
}

impl FromIterator<LocalId> for LocalSet {
    fn from_iter<I: IntoIterator<Item = LocalId>>(locals: I) -> Self {
        let mut set = Self::default();
        locals.into_iter().for_each(|local| set.insert(local));
        set
    }
}
