//! Finds the bindings of a pattern that borrow from a local, so that a resume can match the same place again.
//!
//! ```text
//! match &orders[next()] { Go { to, speed: 1.. } => .. }      match &orders[index] { Go { to, speed: _ } => .. }
//! ```

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Pat, Stmt, Type};

use super::facts::Part;
use super::ir::Step;
use super::patterns::{self, Bound};
use super::{ChoiceId, Logic, Lowerer, Remake, first_span};
use crate::body::{LocalId, Purpose};
use crate::util::syntax;
use crate::util::tokens::generated_at;

impl Lowerer {
    /// Prepares `scrutinee` for [`Self::remake_bindings`].
    pub(super) fn record_matched_indices(&mut self, scrutinee: &mut Expr) {
        let place = match syntax::bare_mut(scrutinee) {
            Expr::Tuple(tuple) => return tuple.elems.iter_mut().for_each(|part| self.record_matched_indices(part)),
            Expr::Reference(borrow) => &mut *borrow.expr,
            place => place,
        };
        if self.root_local(place).is_some() && !self.is_behind_a_reference_argument(place) {
            self.record_indices(place);
        }
    }

    /// The same for a `let`, in a condition or not, and then the bindings of its pattern.
    pub(super) fn remake_let(&mut self, init: &mut Expr, pat: &Pat) {
        let is_borrow = matches!(syntax::bare(init), Expr::Reference(_));
        if is_borrow || syntax::as_simple_binding(pat).is_none() {
            self.record_matched_indices(init);
            self.remake_bindings(init, pat);
        }
    }

    /// Records how to make again each binding of `pat` that may borrow from a local.
    pub(super) fn remake_bindings(&mut self, scrutinee: &Expr, pat: &Pat) {
        match (syntax::bare(scrutinee), pat) {
            (_, Pat::Paren(inner)) => self.remake_bindings(scrutinee, &inner.pat),
            (Expr::Tuple(values), Pat::Tuple(pats)) if !pats.elems.iter().any(|pat| matches!(pat, Pat::Rest(_))) => {
                values.elems.iter().zip(&pats.elems).for_each(|(value, pat)| self.remake_bindings(value, pat));
            }
            (scrutinee, _) => _ = self.try_remake_bindings(scrutinee, pat),
        }
    }

    fn try_remake_bindings(&mut self, scrutinee: &Expr, pat: &Pat) -> Option<()> {
        let (borrow, matched) = match scrutinee {
            Expr::Reference(borrow) => (Some(borrow), &*borrow.expr),
            place => (None, place),
        };
        let root = self.root_local(matched).filter(|_| !self.is_behind_a_reference_argument(matched))?;
        let bindings = patterns::bindings(pat, &self.table)?;
        let is_whole = matches!(pat, Pat::Ident(_));
        // With no `&` or `ref` to show it, only the type tells whether the bindings are references.
        let may_own = borrow.is_none() && bindings.iter().all(|bound| bound.by_ref.is_none());
        let through = match borrow {
            Some(borrow) => Some(borrow.mutability.is_some()),
            None if may_own => Some(self.may_be_reference(matched).filter(|is_mut| !(is_whole && *is_mut))?),
            None => None,
        };
        let borrows = |bound: &Bound| {
            let is_mut = bound.by_ref.or(through.filter(|_| !bound.is_copied))?;
            self.may_be_remade(bound.local, may_own).then_some((bound.local, is_mut))
        };
        let remade: Vec<(LocalId, bool)> = bindings.iter().filter_map(borrows).collect();
        let locals: Vec<LocalId> = remade.iter().map(|(local, _)| *local).collect();
        if locals.is_empty() || !patterns::has_one_way_to(pat, &locals, &self.table) {
            return None;
        }

        let (place, span) = (self.place_again(matched)?, generated_at(first_span(scrutinee)));
        let choice = self.new_choice();
        self.add_sources(choice, &place);
        let steps = if is_whole && !may_own { place.steps_before_it() } else { place.route.len() };
        let (logic, expr) = (Logic { span }, &place.expr);
        let is_reference = may_own.then(|| logic.probe(&quote_spanned!(span=> &#expr), "__co_reference"));
        let is_short = logic.not(&self.outlives_locals(choice, &place, steps, span));
        let answer = logic.all(is_reference.map(|found| quote!(#found.1)).into_iter().chain([is_short]));
        self.facts.choices[choice.0].answer = Some(answer);

        // An inner pattern may reach through a `&`, and Rust would then let the body point that elsewhere.
        if through == Some(false) && !may_own && patterns::is_nested(pat) {
            let held = self.hold(choice, &place.owner, root, span);
            self.facts.choices[choice.0].fixed_sources.push(held);
        }
        let source = match borrow {
            Some(borrow) => Expr::Reference(syn::ExprReference { expr: Box::new(place.expr), ..borrow.clone() }),
            None => place.expr,
        };
        let (source, from) = (source.into_token_stream(), self.facts.choices[choice.0].all_sources());
        let place = Some((root, place.fields));
        self.record_parts(Part { choice, source, pat: pat.clone(), from, cursor: None, place, may_own }, remade);
        Some(())
    }

    /// If `name` is a local that may be a reference, whether that is a `&mut`.
    fn may_be_reference(&self, name: &Expr) -> Option<bool> {
        let facts = &self.facts[self.table.local_in(name)?];
        match (&facts.remake, facts.ty.as_ref().map(syntax::bare_type)) {
            (Some(remake), _) => Some(remake.is_mut()),
            (None, Some(Type::Reference(reference))) => Some(reference.mutability.is_some()),
            _ => None,
        }
    }

    /// A `mut` binding may be changed. One that may own its value cannot be both a guard and a borrow that is used.
    pub(super) fn may_be_remade(&self, local: LocalId, may_own: bool) -> bool {
        let info = &self.table[local];
        !(info.is_mut || may_own && info.is_marked_as_guard() && self.table.is_used(local))
    }

    /// Records that `part` makes each of `remade`, and whether that may be a `&mut`.
    pub(super) fn record_parts(&mut self, part: Part, remade: Vec<(LocalId, bool)>) {
        let part = Rc::new(part);
        for (local, is_mut) in remade {
            self.facts[local].remake = Some(Remake::Part { part: Rc::clone(&part), is_mut });
        }
    }

    /// Declares a borrow of `place`, so that rustc rejects a change to that for as long as the borrow is used.
    pub(super) fn hold(&mut self, choice: ChoiceId, place: &Expr, root: LocalId, span: Span) -> LocalId {
        let held = self.table.hidden(Purpose::Hold, span);
        self.declare(held, None);
        let (source, name) = (quote_spanned!(span=> &#place), self.table.use_of(held));
        let mut assign: Stmt = syn::parse_quote_spanned!(span=> #name = (););
        if let Stmt::Expr(Expr::Assign(assign), _) = &mut assign {
            // Hidden from `flow`, since the place is used only if the answer is yes.
            *assign.right = Expr::Verbatim(source.clone());
        }
        self.push_when(choice, assign, span);
        let (pat, from) = (self.table.binding_of(held), vec![root]);
        let part = Part { choice, source, pat, from, cursor: None, place: None, may_own: false };
        self.record_parts(part, vec![(held, false)]);
        held
    }

    /// Adds `stmt`, to be run only if the answer of `choice` is yes.
    pub(super) fn push_when(&mut self, choice: ChoiceId, stmt: Stmt, span: Span) {
        let nothing = TokenStream::new();
        let branch = Logic { span }.branch(&choice, &nothing, &nothing);
        let mut branch: syn::ExprIf = syn::parse_quote!(#branch);
        branch.then_branch.stmts.push(stmt);
        self.steps.push(Step::Generated(Stmt::Expr(Expr::If(branch), Some(syn::Token![;](span)))));
    }
}
