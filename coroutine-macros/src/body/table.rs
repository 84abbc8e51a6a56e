//! What the placeholders in a checked body stand for.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Attribute, Expr, Ident, Pat, Type};

use crate::input::signature::Lent;
use crate::util::place::Projection;
use crate::util::tokens::generated_at;
use crate::util::{build, syntax};

const MENTION: &str = "__co_m";
const MACRO: &str = "__co_x";
const WATCH: &str = "__co_w";
/// The purpose of a hidden local that holds what a `_` skips.
pub const SKIPPED: &str = "skipped";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MentionId(usize);

#[derive(Clone)]
pub struct Local {
    pub ident: Ident,
    pub origin: Origin,
    pub is_mut: bool,
    /// Marked `#[keep]`, or hidden and needed until its scope ends.
    pub keep: bool,
    /// Warns if it has a destructor and is released early.
    pub is_watched: bool,
    pub is_read_in_guard: bool,
    pub ty: Option<Type>,
    /// Its `let` leaves its type to be inferred from later uses.
    pub has_open_type: bool,
    /// The lint levels on its `let`, arm or parameter.
    pub lints: Vec<Attribute>,
    pub size: Size,
    pub remake: Option<Remake>,
    /// Its syntax alone shows that it borrows from the world.
    pub borrows_world: bool,
    /// It is what a call on the world returned, and so may borrow from it.
    pub comes_from_world: bool,
    /// The field of the world that this iterator runs over.
    pub iterates_world: Option<Expr>,
    /// It is the cursor of a loop over these fields of that local.
    pub walks: Option<(LocalId, Vec<Projection>)>,
    /// The mention by which that loop borrows its collection, if it does so mutably.
    pub mutable_head: Option<MentionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A name that the user bound.
    Named,
    Lent(Lent),
    /// The view that a match guard has of a binding.
    InGuard,
    /// An operand, iterator or other value that plain Rust leaves unnamed.
    Hidden,
}

/// What syntax tells of a local's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Small,
    Unknown,
    Array,
    /// Not bound by a plain `let name = value` or parameter, so it is always moved.
    Irrelevant,
}

/// How a borrow of another local is made again after a resume.
#[derive(Clone)]
pub enum Remake {
    /// By evaluating `expr`, which borrows `fields` of the last of `from`.
    Borrow { expr: Expr, from: Vec<LocalId>, fields: Vec<Projection> },
    /// By matching `pat` against the current item of a `for` loop over `source`.
    Item { cursor: LocalId, root: LocalId, source: Expr, pat: Box<Pat>, is_mut: bool },
}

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

pub struct Mention {
    pub local: LocalId,
    /// The token as the user wrote it.
    pub ident: Ident,
    pub role: Role,
    /// Written as the `x` of `Point { x }`.
    pub is_shorthand: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Binding,
    /// A match guard's use of a binding of its own arm, which is not yet bound for good.
    InGuard,
    Use,
}

pub struct MacroCall {
    /// For an unknown macro, with placeholders in its tokens.
    pub mac: syn::Macro,
    pub kind: MacroKind,
    /// Locals named in its format string.
    pub captures: Vec<MentionId>,
    /// Locals named in the tokens of an unknown macro, or in its definition nearby.
    pub mentions: Vec<MentionId>,
}

/// A known macro is written as a call, so that its arguments are ordinary expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroKind {
    Format,
    Panic,
    Write,
    /// `assert!` or `debug_assert!`.
    Assert {
        is_debug: bool,
    },
    /// `assert_eq!`, `assert_ne!` or their `debug_` forms.
    AssertPair {
        is_debug: bool,
        is_eq: bool,
    },
    Vec,
    VecRepeat,
    Unknown,
}

impl MacroKind {
    /// Which argument is the format string.
    pub fn format_position(self) -> Option<usize> {
        match self {
            Self::Format | Self::Panic => Some(0),
            Self::Write | Self::Assert { .. } => Some(1),
            Self::AssertPair { .. } => Some(2),
            Self::Vec | Self::VecRepeat | Self::Unknown => None,
        }
    }

    /// Whether it takes the argument at `position` by reference.
    pub fn borrows(self, position: usize) -> bool {
        matches!(self, Self::AssertPair { .. }) || self.format_position().is_some_and(|format| position >= format)
    }

    pub fn is_assertion(self) -> bool {
        matches!(self, Self::Assert { .. } | Self::AssertPair { .. })
    }
}

/// A value that plain Rust holds across a yield and we cannot, and that so warns if it has a destructor.
pub enum Temporary {
    Whole(Span),
    /// The parts that these names bind, in a pattern for the value.
    Parts(Box<Pat>, Vec<Ident>),
}

#[derive(Default)]
pub struct Table {
    pub locals: Vec<Local>,
    mentions: Vec<Mention>,
    macros: Vec<MacroCall>,
    pub temporaries: Vec<Temporary>,
    /// Names in the body that mean no local. A declaration moved upwards must not capture them.
    pub free_names: BTreeSet<String>,
    /// Locals that a format string in a `macro_rules!` definition names, and that so cannot be renamed.
    pub spelled_out: BTreeSet<LocalId>,
}

impl Local {
    pub fn new(ident: Ident, origin: Origin) -> Self {
        Self {
            ident,
            origin,
            is_mut: false,
            keep: false,
            is_watched: origin == Origin::Named,
            is_read_in_guard: false,
            ty: None,
            has_open_type: false,
            lints: Vec::new(),
            size: Size::Irrelevant,
            remake: None,
            borrows_world: false,
            comes_from_world: false,
            iterates_world: None,
            walks: None,
            mutable_head: None,
        }
    }

    pub fn name(&self) -> String {
        self.ident.unraw().to_string()
    }

    /// Whether it stands for a `_` in a pattern.
    fn is_skipped(&self) -> bool {
        self.origin == Origin::Hidden && self.ident == SKIPPED
    }

    /// Whether its name or a `#[keep]` makes it a guard.
    pub fn is_marked_as_guard(&self) -> bool {
        self.keep || self.origin == Origin::Named && self.name().starts_with('_')
    }
}

impl Table {
    pub fn declare(&mut self, local: Local) -> LocalId {
        self.locals.push(local);
        LocalId(self.locals.len() - 1)
    }

    /// A local for a value that the user did not name. `purpose` is what errors will call it.
    pub fn hidden(&mut self, purpose: &str, location: Span) -> LocalId {
        self.declare(Local::new(Ident::new(purpose, generated_at(location)), Origin::Hidden))
    }

    /// Records a mention, and gives its placeholder.
    pub fn mention(&mut self, mention: Mention) -> (MentionId, Ident) {
        let placeholder = format_ident!("{MENTION}{}", self.mentions.len(), span = mention.ident.span());
        self.mentions.push(mention);
        (MentionId(self.mentions.len() - 1), placeholder)
    }

    fn generated_mention(&mut self, local: LocalId, role: Role) -> Ident {
        let ident = self[local].ident.clone();
        self.mention(Mention { local, ident, role, is_shorthand: false }).1
    }

    pub fn use_of(&mut self, local: LocalId) -> Expr {
        build::name(self.generated_mention(local, Role::Use))
    }

    pub fn binding_of(&mut self, local: LocalId) -> Pat {
        let mutability = self[local].is_mut.then(Default::default);
        build::binding(self.generated_mention(local, Role::Binding), mutability)
    }

    /// Records a macro call, and gives its placeholder.
    pub fn add_macro(&mut self, call: MacroCall) -> Expr {
        let span = call.mac.bang_token.span;
        let span = call.mac.path.segments.first().map_or(span, |segment| segment.ident.span());
        self.macros.push(call);
        build::name(format_ident!("{MACRO}{}", self.macros.len() - 1, span = span))
    }

    /// Records a temporary to be watched, and gives the placeholder function that wraps it.
    pub fn watch(&mut self, temporary: Temporary) -> TokenStream {
        self.temporaries.push(temporary);
        quote::ToTokens::into_token_stream(format_ident!("{WATCH}{}", self.temporaries.len() - 1))
    }

    pub fn temporary_named(&self, ident: &Ident) -> Option<usize> {
        index_after(ident, WATCH).filter(|index| *index < self.temporaries.len())
    }

    pub fn is_used(&self, local: LocalId) -> bool {
        self.mentions.iter().any(|mention| mention.local == local && mention.role == Role::Use)
    }

    /// Whether the source names the local of `mention` nowhere after it.
    pub fn is_last(&self, mention: MentionId) -> bool {
        self.mentions[mention.0 + 1..].iter().all(|later| later.local != self[mention].local)
    }

    pub fn mention_id(&self, ident: &Ident) -> Option<MentionId> {
        index_after(ident, MENTION).filter(|index| *index < self.mentions.len()).map(MentionId)
    }

    /// The mention that `expr` is, if it is a bare local.
    pub fn mention_in(&self, expr: &Expr) -> Option<MentionId> {
        self.mention_id(syntax::as_name(expr)?)
    }

    pub fn local_in(&self, expr: &Expr) -> Option<LocalId> {
        self.mention_in(expr).map(|mention| self[mention].local)
    }

    pub fn macro_named(&self, ident: &Ident) -> Option<&MacroCall> {
        self.macros.get(index_after(ident, MACRO)?)
    }

    pub fn macro_in(&self, expr: &Expr) -> Option<&MacroCall> {
        self.macro_named(syntax::as_name(expr)?)
    }

    pub fn macro_in_mut(&mut self, expr: &Expr) -> Option<&mut MacroCall> {
        self.macros.get_mut(index_after(syntax::as_name(expr)?, MACRO)?)
    }

    /// Every mention in `tokens`, those behind macro placeholders too.
    pub fn mentions_within(&self, tokens: TokenStream) -> Vec<MentionId> {
        let mut found = Vec::new();
        crate::util::tokens::find_ident(tokens, &mut |ident| {
            found.extend(self.mention_id(ident));
            if let Some(call) = self.macro_named(ident) {
                found.extend(call.captures.iter().chain(&call.mentions));
            }
            false
        });
        found
    }

    /// The locals that `pat` binds, in the order that rustc declares them.
    pub fn bound_by(&self, pat: &Pat) -> Vec<LocalId> {
        let mut bound = Vec::new();
        for mention in self.mentions_within(syntax::in_binding_order(pat)) {
            if self[mention].role == Role::Binding && !bound.contains(&self[mention].local) {
                bound.push(self[mention].local);
            }
        }
        // What a `_` skips stays in the matched value, which drops after the bindings and from the left.
        let (skipped, named): (Vec<_>, Vec<_>) = bound.into_iter().partition(|local| self[*local].is_skipped());
        skipped.into_iter().rev().chain(named).collect()
    }
}

fn index_after(ident: &Ident, prefix: &str) -> Option<usize> {
    ident.to_string().strip_prefix(prefix)?.parse().ok()
}

macro_rules! index_by {
    ($id:ty => $field:ident: $item:ty) => {
        impl Index<$id> for Table {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0]
            }
        }

        impl IndexMut<$id> for Table {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0]
            }
        }
    };
}

index_by!(LocalId => locals: Local);
index_by!(MentionId => mentions: Mention);
