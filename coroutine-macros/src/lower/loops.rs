//! Lowers every loop that yields to one form.
//!
//! ```text
//! 'exit: { loop { 'next: { BODY } } }      `break` is `break 'exit`, `continue` is `break 'next`
//! ```

use proc_macro2::Span;
use quote::quote_spanned;
use syn::{Expr, Lifetime, Pat, Stmt, parse_quote, parse_quote_spanned};

use super::head_syntax::{is_over_numbers, only_counts, under_mut};
use super::ir::{Arm, Scope, Step};
use super::jumps::Target;
use super::patterns::some;
use super::walks::Stepping;
use super::{ChoiceId, Dest, Lowerer, first_span};
use crate::body::{LocalId, Purpose};
use crate::util::tokens::{generated_at, support_at};
use crate::util::{build, syntax};

impl Lowerer {
    fn push_loop(
        &mut self,
        label: Option<syn::Label>,
        dest: Dest,
        body: impl FnOnce(&mut Self, &Lifetime) -> syn::Result<()>,
    ) -> syn::Result<()> {
        let (exit, next, index) = (self.label("exit"), self.label("next"), self.loops);
        self.loops += 1;
        let user_label = label.map(|label| label.name);
        self.targets.push(Target { user_label, exit: exit.clone(), next: Some(next.clone()), dest });
        let iteration = self.scope(|this| body(this, &exit))?;
        self.targets.pop();
        let repeat = Step::Loop(index, Scope::of(vec![Step::Labelled(next, iteration)]));
        self.steps.push(Step::Labelled(exit, Scope::of(vec![repeat])));
        Ok(())
    }

    pub(super) fn plain_loop(&mut self, repeat: syn::ExprLoop, dest: Dest) -> syn::Result<()> {
        self.push_loop(repeat.label, dest, |this, _| {
            let body = this.block(repeat.body, Dest::Discard)?;
            this.steps.push(Step::Scope(body));
            Ok(())
        })
    }

    pub(super) fn while_loop(&mut self, repeat: syn::ExprWhile, dest: Dest) -> syn::Result<()> {
        self.push_loop(repeat.label, Dest::Discard, |this, exit| {
            let leave = |this: &mut Self| {
                this.jump_to(exit);
                Ok(())
            };
            this.conditional(*repeat.cond, false, |this| this.block(repeat.body, Dest::Discard), leave)
        })?;
        self.push_unit(dest, repeat.while_token.span);
        Ok(())
    }

    pub(super) fn for_loop(&mut self, mut each: syn::ExprForLoop, dest: Dest) -> syn::Result<()> {
        let keyword = each.for_token.span;
        let scope = self.scope(|this| {
            let mut head = this.prepare(*each.expr)?;
            let mut pat = *each.pat;
            let span = generated_at(first_span(&head));
            let iterator = this.table.hidden(Purpose::Iterator, span);
            this.table[iterator].is_mut = true;
            this.name_extended_temporary(&mut head, false);
            this.name_literal_collection(&mut head);
            let Stepping { next, holds } = if this.can_be_walked(&head, &each.body) {
                this.walk(iterator, head, &mut pat, &mut each.body, span)
            } else {
                Stepping {
                    next: this.walk_by_iterator(iterator, head, &mut pat, &mut each.body, span),
                    holds: Vec::new(),
                }
            };
            this.push_loop(each.label, Dest::Discard, |this, exit| {
                let iteration = this.scope(|this| this.iteration(each.body, &holds, span))?;
                let done = Scope::of(vec![super::jump_step(exit)]);
                let iteration = Scope { bound: this.table.bound_by(&pat), ..iteration };
                let arm = |pat, body| Arm { attrs: Vec::new(), pat, guard: None, body, is_match_guard: false };
                let some = some(pat, span);
                let arms = vec![arm(some, iteration), arm(parse_quote!(::core::option::Option::None), done)];
                this.steps.push(Step::Match { scrutinee: next, arms });
                Ok(())
            })
        })?;
        self.steps.push(Step::Scope(scope));
        self.push_unit(dest, keyword);
        Ok(())
    }

    /// One iteration of a `for`. It borrows each place in `holds`, so that the body cannot change it, as in plain Rust.
    fn iteration(&mut self, body: syn::Block, holds: &[(ChoiceId, Expr, LocalId)], span: Span) -> syn::Result<()> {
        if holds.is_empty() {
            let body = self.block(body, Dest::Discard)?;
            self.steps.push(Step::Scope(body));
            return Ok(());
        }
        let held: Vec<_> =
            holds.iter().map(|(choice, place, root)| (*choice, self.hold(*choice, place, *root, span))).collect();
        let next = self.label("iteration");
        if let Some(target) = self.targets.last_mut() {
            target.next = Some(next.clone());
        }
        let body = self.block(body, Dest::Discard)?;
        self.steps.push(Step::Labelled(next, body));
        for (choice, held) in held {
            let last_use = build::call(support_at("use_borrow", span), [self.table.use_of(held)], span);
            self.push_when(choice, Stmt::Expr(last_use, Some(syn::Token![;](span))), span);
        }
        Ok(())
    }

    /// Declares the iterator, and gives the expression that advances it.
    fn walk_by_iterator(
        &mut self,
        iterator: LocalId,
        mut head: Expr,
        pat: &mut Pat,
        body: &mut syn::Block,
        span: Span,
    ) -> Expr {
        let is_borrow = self.borrowed_place(&head).is_some();
        // A borrow has nothing to drop, so a loop that yields and then breaks need not keep it.
        self.table[iterator].keep = !is_borrow;
        self.record_world_origin(&head, &[iterator]);
        self.facts[iterator].iterates_world =
            self.borrowed_place(&head).filter(|place| self.is_world_field(place)).cloned();
        self.facts[iterator].borrows_world = self.borrows_world(&head);
        let owns_items = !is_borrow && !is_over_numbers(&head);
        if is_over_numbers(&head) {
            self.table.bound_by(pat).into_iter().for_each(|item| self.facts[item].is_number = true);
        }
        if owns_items {
            body.stmts.splice(..0, self.keep_wildcards(pat, None, &[]));
        }
        if self.saves {
            self.make_base_saveable(&mut head, span);
        }
        self.wrap_temporaries(&mut head, false);
        let into_iter = quote_spanned!(span=> ::core::iter::IntoIterator::into_iter);
        self.declare(iterator, Some(build::call(into_iter, [head], span)));
        let iterator = self.table.use_of(iterator);
        let mut next = parse_quote_spanned!(span=> ::core::iter::Iterator::next(&mut #iterator));
        if owns_items {
            self.wrap_skipped_parts(&mut next, &some(pat.clone(), span), false);
        }
        next
    }

    /// Wraps the iterator under the adaptors of `head` in a probe, which replaces it with a cursor that can be saved.
    pub(super) fn make_base_saveable(&self, head: &mut Expr, span: Span) {
        let base = under_mut(head, only_counts);
        let (probe, value) = (support_at("probe_base", span), syntax::take(base));
        *base = parse_quote_spanned! {span=>
            (match #value { __co_base => (&#probe(&__co_base)).__co_cursor().start(__co_base) })
        };
    }
}
