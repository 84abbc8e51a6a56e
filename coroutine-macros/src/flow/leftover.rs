//! Finds what may have been taken out of each local, so that the warning of an early release is not about that.

use std::collections::{BTreeMap, BTreeSet};

use syn::Member;

use super::{Graph, Usage};
use crate::body::LocalId;
use crate::util::place::Projection;

/// What a value still holds when it is dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Leftover {
    /// All but these numbered fields.
    AllBut(BTreeSet<u32>),
    /// Perhaps nothing, as after `unwrap()` or a pattern.
    Unknown,
}

impl Leftover {
    pub const ALL: Self = Self::AllBut(BTreeSet::new());
}

impl Graph {
    /// A local that is not listed is whole.
    pub fn leftovers(&self) -> BTreeMap<LocalId, Leftover> {
        let may_move = self.uses().filter(|(_, used)| match used.usage {
            Usage::Unclear | Usage::Macro => true,
            Usage::Capture => !used.fields.is_empty(),
            _ => false,
        });
        let moved = may_move.map(|(_, used)| (used.local, &used.fields));
        let mut leftovers = BTreeMap::new();
        for (local, fields) in moved.chain(self.emptied.iter().map(|(local, fields)| (*local, fields))) {
            match (leftovers.entry(local).or_insert(Leftover::ALL), fields.first()) {
                (Leftover::AllBut(gone), Some(Projection::Field(Member::Unnamed(field)))) => {
                    _ = gone.insert(field.index)
                }
                (leftover, _) => *leftover = Leftover::Unknown,
            }
        }
        leftovers
    }
}
