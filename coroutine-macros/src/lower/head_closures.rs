//! Lets each step of a loop make the closures in its head again. What a `move` closure takes is kept in hidden locals.
//!
//! ```text
//! .filter(move |e| e.hp > rules.least)      let least = rules.least;   ..   .filter(|e| e.hp > least)
//! ```

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprClosure, Type};

use super::heads::Head;
use super::{Lowerer, first_span};
use crate::body::{LocalId, Mention, MentionId, Origin, Role, Table};
use crate::util::place::{self, Projection};
use crate::util::syntax;
use crate::util::tokens::regroup;

/// A local, or some fields of one, that a closure takes.
struct Capture {
    local: LocalId,
    fields: Vec<Projection>,
    place: Expr,
}

impl Lowerer {
    /// The locals from outside that `closure` names.
    fn captured_by(&self, closure: &ExprClosure) -> Vec<LocalId> {
        let mentions = self.table.mentions_within(closure.to_token_stream());
        let mentions = || mentions.iter().map(|mention| &self.table[*mention]);
        let is_own = |local: &LocalId| mentions().any(|found| found.local == *local && found.role == Role::Binding);
        mentions().map(|mention| mention.local).filter(|local| !is_own(local)).collect()
    }

    /// Whether `closure` borrows no local, and takes nothing that is lent.
    pub(super) fn can_be_made_again(&self, closure: &ExprClosure) -> bool {
        let is_taken =
            |local: LocalId| closure.capture.is_some() && !matches!(self.table[local].origin, Origin::Lent(_));
        self.captured_by(closure).into_iter().all(is_taken)
    }

    /// `closure` as the start of a walk passes it, with its captures moved into hidden locals, and as a step does.
    pub(super) fn closure_again(&mut self, closure: &ExprClosure, head: &mut Head) -> (TokenStream, TokenStream) {
        let mut captured = self.captured_by(closure);
        // A shared borrow that is made again needs no copy, and the state could not hold one.
        captured.retain(|&local| {
            let is_remade = self.facts[local].remake.as_ref().is_some_and(|remake| !remake.is_mut());
            head.inputs.extend(is_remade.then_some(local));
            !is_remade
        });
        let mut finder = Finder { lowerer: self, captured: &captured, found: Vec::new() };
        finder.visit_expr(&closure.body);
        let (mut moves, mut copies) = (TokenStream::new(), Vec::new());
        for capture in finder.found {
            let (copy, name) = self.helper(first_span(&capture.place), self.table[capture.local].is_mut, head);
            // Only the closure that never runs may be seen to change it.
            self.table[capture.local].lints.push(syn::parse_quote!(#[allow(unused_mut)]));
            let place = &capture.place;
            moves.extend(quote_spanned!(head.span=> #name = #place;));
            copies.push((capture, copy));
        }
        let mut closure = ExprClosure { capture: None, ..closure.clone() };
        Redirect { table: &mut self.table, copies: &copies }.visit_expr_mut(&mut closure.body);
        let start =
            if moves.is_empty() { closure.to_token_stream() } else { quote_spanned!(head.span=> { #moves #closure }) };
        (start, closure.into_token_stream())
    }
}

/// Finds the places that a closure takes, none of which lies inside another.
struct Finder<'a> {
    lowerer: &'a Lowerer,
    captured: &'a [LocalId],
    found: Vec<Capture>,
}

impl Finder<'_> {
    fn add(&mut self, local: LocalId, fields: Vec<Projection>, place: Expr) {
        let is_covered = self.found.iter().any(|other| other.local == local && fields.starts_with(&other.fields));
        if self.captured.contains(&local) && !is_covered {
            self.found.retain(|other| other.local != local || !other.fields.starts_with(&fields));
            self.found.push(Capture { local, fields, place });
        }
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let (table, (root, fields)) = (&self.lowerer.table, place::split_fields(expr));
        if let Some(local) = table.local_in(root) {
            // A `move` closure takes a reference whole, and not the fields behind it.
            return match self.lowerer.facts[local].ty.as_ref().map(syntax::bare_type) {
                Some(Type::Reference(_)) => self.add(local, Vec::new(), root.clone()),
                _ => self.add(local, fields, expr.clone()),
            };
        }
        for &mention in table.macro_in(expr).iter().flat_map(|call| call.captures.iter().chain(&call.mentions)) {
            self.add(table[mention].local, Vec::new(), table.placeholder_of(mention));
        }
        visit::visit_expr(self, expr);
    }
}

/// Points the mentions in a copy of a closure at the hidden locals.
struct Redirect<'a> {
    table: &'a mut Table,
    copies: &'a [(Capture, LocalId)],
}

impl Redirect<'_> {
    fn copy_of(&self, local: LocalId, fields: &[Projection]) -> Option<LocalId> {
        self.copies
            .iter()
            .find(|(capture, _)| capture.local == local && capture.fields == fields)
            .map(|(_, copy)| *copy)
    }

    fn mention(&mut self, old: MentionId) -> MentionId {
        let Some(local) = self.copy_of(self.table[old].local, &[]) else { return old };
        let mention = Mention { local, ..self.table[old].clone() };
        self.table.mention(mention).0
    }

    fn tokens(&mut self, tokens: TokenStream) -> TokenStream {
        let redirect = |token: TokenTree| match &token {
            TokenTree::Group(group) => regroup(group, self.tokens(group.stream())).into(),
            TokenTree::Ident(ident) => match self.table.mention_id(ident).map(|old| self.mention(old)) {
                Some(new) => self.table.placeholder_of(new).into_token_stream(),
                None => token.into(),
            },
            _ => TokenStream::from(token),
        };
        tokens.into_iter().map(redirect).collect()
    }
}

impl VisitMut for Redirect<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let (root, fields) = place::split_fields(expr);
        if let Some(copy) = self.table.local_in(root).and_then(|local| self.copy_of(local, &fields)) {
            *expr = self.table.use_of(copy);
        } else if let Some(mut call) = self.table.macro_in(expr).cloned() {
            call.captures.iter_mut().chain(&mut call.mentions).for_each(|mention| *mention = self.mention(*mention));
            if call.kind == crate::body::MacroKind::Unknown {
                call.mac.tokens = self.tokens(call.mac.tokens);
            }
            *expr = self.table.add_macro(call);
        } else {
            visit_mut::visit_expr_mut(self, expr);
        }
    }
}
