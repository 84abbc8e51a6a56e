//! What the lowering finds out about each local, from the syntax of its declaration and its uses.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use syn::{Expr, Pat, Type};

use crate::body::{LocalId, MentionId};
use crate::util::place::Projection;
use crate::util::syntax;

/// The facts of every local, indexed by its id.
#[derive(Default)]
pub struct Facts {
    recorded: BTreeMap<LocalId, LocalFacts>,
    /// Stands in for each local of which nothing is recorded.
    none: LocalFacts,
}

#[derive(Default)]
pub struct LocalFacts {
    /// Its type, as far as the user wrote it.
    pub ty: Option<Type>,
    /// Its `let` leaves its type to be inferred from later uses.
    pub has_open_type: bool,
    pub size: Size,
    /// It is hidden, but warns as a named local does if it has a destructor and is dropped early.
    pub warns_of_early_drop: bool,
    pub is_read_in_match_guard: bool,
    /// Set if it is a borrow that could be made again after a resume. The plan decides whether it is.
    pub remake: Option<Remake>,
    /// Its syntax alone shows that it borrows from the world.
    pub borrows_world: bool,
    /// It is what a call on the world returned, and so may borrow from it.
    pub comes_from_world: bool,
    /// The field of the world that this iterator runs over.
    pub iterates_world: Option<Expr>,
    /// Set if it is the cursor of a loop over another local.
    pub walks: Option<Collection>,
}

/// What syntax tells of a local's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    Small,
    Unknown,
    Array,
    /// Not bound by a plain `let name = value` or parameter, so it is always moved.
    #[default]
    Irrelevant,
}

/// What a cursor walks: `fields` of `root`.
pub struct Collection {
    pub root: LocalId,
    pub fields: Vec<Projection>,
    /// The mention of `root` in the loop's head, if that borrows it mutably.
    pub mutable_borrow: Option<MentionId>,
}

/// How a borrow of another local is made again after a resume.
pub enum Remake {
    /// By evaluating `expr`, which borrows `fields` of the last of `from`.
    Borrow { expr: Expr, from: Vec<LocalId>, fields: Vec<Projection> },
    /// By matching `pat` against the current item of a `for` loop over `source`.
    Item { cursor: LocalId, root: LocalId, source: Expr, pat: Box<Pat>, is_mut: bool },
}

/// Borrows that are made again, each with the way to make it.
pub type Remakes<'a> = BTreeMap<LocalId, &'a Remake>;

impl Remake {
    pub fn is_mut(&self) -> bool {
        match self {
            Self::Borrow { expr, .. } => matches!(syntax::bare(expr), Expr::Reference(e) if e.mutability.is_some()),
            Self::Item { is_mut, .. } => *is_mut,
        }
    }

    /// The locals that must be kept for it.
    pub fn sources(&self) -> Vec<LocalId> {
        match self {
            Self::Borrow { from, .. } => from.clone(),
            Self::Item { cursor, root, .. } => vec![*cursor, *root],
        }
    }
}

impl Facts {
    /// Every borrow that could be made again.
    pub fn remakes(&self) -> Remakes<'_> {
        self.recorded.iter().filter_map(|(local, facts)| Some((*local, facts.remake.as_ref()?))).collect()
    }
}

impl Index<LocalId> for Facts {
    type Output = LocalFacts;

    fn index(&self, local: LocalId) -> &LocalFacts {
        self.recorded.get(&local).unwrap_or(&self.none)
    }
}

impl IndexMut<LocalId> for Facts {
    fn index_mut(&mut self, local: LocalId) -> &mut LocalFacts {
        self.recorded.entry(local).or_default()
    }
}
