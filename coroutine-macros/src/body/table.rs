//! What the placeholders in a resolved body stand for.
//!
//! `syn` has no node for an id, so a placeholder is an identifier that ends in an index into the [`Table`].

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::{Expr, Ident, Pat};

use super::{Local, MacroCall, Origin, Patches, Purpose};
use crate::util::tokens::{find_ident, generated_at, number_after};
use crate::util::{build, syntax};

const MENTION: &str = "__co_m";
const MACRO: &str = "__co_x";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MentionId(usize);

/// One place where the body names a local.
#[derive(Clone)]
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
    InMatchGuard,
    Use,
}

#[derive(Clone, Default)]
pub struct Table {
    pub locals: Vec<Local>,
    mentions: Vec<Mention>,
    macros: Vec<MacroCall>,
    /// Names in the body that mean no local. A declaration moved upwards must not capture them.
    pub free_names: BTreeSet<String>,
    /// Locals that a format string in a `macro_rules!` definition names. They cannot be renamed.
    pub in_macro_format_strings: BTreeSet<LocalId>,
    pub patches: Patches,
}

impl Table {
    pub fn declare(&mut self, local: Local) -> LocalId {
        self.locals.push(local);
        LocalId(self.locals.len() - 1)
    }

    /// A local for a value that the user did not name.
    pub fn hidden(&mut self, purpose: Purpose, location: Span) -> LocalId {
        self.declare(Local::new(Ident::new(purpose.name(), generated_at(location)), Origin::Hidden(purpose)))
    }

    /// Records a mention, and gives its placeholder.
    pub fn mention(&mut self, mention: Mention) -> (MentionId, Ident) {
        let placeholder = format_ident!("{MENTION}{}", self.mentions.len(), span = mention.ident.span());
        self.mentions.push(mention);
        (MentionId(self.mentions.len() - 1), placeholder)
    }

    /// The placeholder of a mention that is already recorded.
    pub fn placeholder_of(&self, mention: MentionId) -> Expr {
        build::name(format_ident!("{MENTION}{}", mention.0, span = self[mention].ident.span()))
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

    pub fn is_used(&self, local: LocalId) -> bool {
        self.mentions.iter().any(|mention| mention.local == local && mention.role == Role::Use)
    }

    /// Whether the source names the local of `mention` nowhere after it.
    pub fn is_last(&self, mention: MentionId) -> bool {
        self.mentions[mention.0 + 1..].iter().all(|later| later.local != self[mention].local)
    }

    pub fn mention_id(&self, ident: &Ident) -> Option<MentionId> {
        number_after(ident, MENTION).filter(|index| *index < self.mentions.len()).map(MentionId)
    }

    /// The mention that `expr` is, if it is a bare local.
    pub fn mention_in(&self, expr: &Expr) -> Option<MentionId> {
        self.mention_id(syntax::as_name(expr)?)
    }

    pub fn local_in(&self, expr: &Expr) -> Option<LocalId> {
        self.mention_in(expr).map(|mention| self[mention].local)
    }

    pub fn macros(&self) -> &[MacroCall] {
        &self.macros
    }

    pub fn macro_named(&self, ident: &Ident) -> Option<&MacroCall> {
        self.macros.get(number_after(ident, MACRO)?)
    }

    pub fn macro_in(&self, expr: &Expr) -> Option<&MacroCall> {
        self.macro_named(syntax::as_name(expr)?)
    }

    pub fn macro_in_mut(&mut self, expr: &Expr) -> Option<&mut MacroCall> {
        self.macros.get_mut(number_after(syntax::as_name(expr)?, MACRO)?)
    }

    /// Every mention in `tokens`, those behind macro placeholders too.
    pub fn mentions_within(&self, tokens: TokenStream) -> Vec<MentionId> {
        let mut found = Vec::new();
        find_ident(tokens, &mut |ident| {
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
        // What a `_` skips stays in the matched value, which drops after the bindings, from left to right.
        let is_skipped = |local: &LocalId| self[*local].origin == Origin::Hidden(Purpose::Skipped);
        let (skipped, named): (Vec<_>, Vec<_>) = bound.into_iter().partition(is_skipped);
        skipped.into_iter().rev().chain(named).collect()
    }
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
