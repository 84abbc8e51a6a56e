//! What the lowering finds out about each local, from the syntax of its declaration and its uses.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use proc_macro2::TokenStream;
use syn::{Expr, Pat, Type};

use super::{Choice, ChoiceId};
use crate::body::LocalId;
use crate::util::place::Projection;
use crate::util::syntax;

/// The facts of every local, indexed by its id.
#[derive(Default)]
pub struct Facts {
    recorded: BTreeMap<LocalId, LocalFacts>,
    /// Stands in for each local of which nothing is recorded.
    none: LocalFacts,
    /// By [`ChoiceId`].
    pub choices: Vec<Choice>,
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
    /// It is an item of a range, and so has no destructor.
    pub is_number: bool,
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
    pub walks: Option<Walk>,
    /// The hidden local that names its field, wherever it is needed only if the answer of a choice is yes.
    pub stand_in: Option<LocalId>,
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

/// A loop that is walked by position, if the answer of `choice` is yes.
pub struct Walk {
    pub choice: ChoiceId,
    pub collections: Vec<Collection>,
    /// Format 1 has a cursor for its head, which borrows just one collection.
    pub is_first_format: bool,
    /// Under `save`, tells whether a load could change the order of its items.
    pub is_hashed: Option<ChoiceId>,
}

/// What a cursor walks: `fields` of `root`, or an element of that.
pub struct Collection {
    pub root: LocalId,
    pub fields: Vec<Projection>,
    pub is_mut: bool,
}

/// How a borrow of another local is made again after a resume.
#[expect(clippy::large_enum_variant, reason = "there is at most one for each local")]
pub enum Remake {
    /// By evaluating `expr`, which borrows `fields` of the last of `from`.
    Borrow { expr: Expr, from: Vec<LocalId>, fields: Vec<Projection> },
    /// By matching a pattern again, which the other bindings of that pattern share.
    Part { part: Rc<Part>, is_mut: bool },
}

/// A pattern whose bindings are made again if the answer of `choice` is yes, and are otherwise kept as they are.
pub struct Part {
    pub choice: ChoiceId,
    /// The expression that `pat` is matched against. It has no effect, and moves no local.
    pub source: TokenStream,
    pub pat: Pat,
    /// The locals that `source` mentions.
    pub from: Vec<LocalId>,
    /// The cursor among those, if it is the pattern of a loop.
    pub cursor: Option<LocalId>,
    /// The local and the fields that `source` borrows, unless a loop protects them.
    pub place: Option<(LocalId, Vec<Projection>)>,
    /// Whether a binding that is kept as it is may own its value, and so be a guard.
    pub may_own: bool,
}

/// Borrows that are made again, each with the way to make it.
pub type Remakes<'a> = BTreeMap<LocalId, &'a Remake>;

impl Remake {
    pub fn is_mut(&self) -> bool {
        match self {
            Self::Borrow { expr, .. } => matches!(syntax::bare(expr), Expr::Reference(e) if e.mutability.is_some()),
            Self::Part { is_mut, .. } => *is_mut,
        }
    }

    /// The locals that must be kept for it.
    pub fn sources(&self) -> Vec<LocalId> {
        match self {
            Self::Borrow { from, .. } => from.clone(),
            Self::Part { part, .. } => part.from.clone(),
        }
    }
}

impl Facts {
    /// Every borrow that could be made again.
    pub fn remakes(&self) -> Remakes<'_> {
        self.recorded.iter().filter_map(|(local, facts)| Some((*local, facts.remake.as_ref()?))).collect()
    }

    /// For each cursor, the locals that a step of its loop needs.
    pub fn walked(&self) -> impl Iterator<Item = (LocalId, Vec<LocalId>)> {
        let sources = |facts: &LocalFacts| Some(self.choices[facts.walks.as_ref()?.choice.0].all_sources());
        self.recorded.iter().filter_map(move |(local, facts)| Some((*local, sources(facts)?)))
    }

    /// Whether format 1 made this borrow again too. Then its sources are kept whatever their types.
    pub fn is_in_first_format(&self, remake: &Remake) -> bool {
        let Remake::Part { part, .. } = remake else { return true };
        self.recorded
            .values()
            .flat_map(|facts| &facts.walks)
            .any(|walk| walk.choice == part.choice && walk.is_first_format)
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
