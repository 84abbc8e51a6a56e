//! Lowers every loop that yields to one form.
//!
//! ```text
//! 'exit: { loop { 'next: { BODY } } }      `break` is `break 'exit`, `continue` is `break 'next`
//! ```

use proc_macro2::Span;
use quote::{quote, quote_spanned};
use syn::{Expr, Lifetime, Pat, Stmt, parse_quote, parse_quote_spanned};

use super::ir::{Arm, Scope, Step};
use super::jumps::Target;
use super::{Collection, Dest, Lowerer, Remake, first_span};
use crate::body::{LocalId, MacroKind, Purpose};
use crate::save_format::loop_items;
use crate::util::place::Projection;
use crate::util::tokens::generated_at;
use crate::util::{build, place, syntax};

/// A `for` head that borrows a local, and so is walked by position.
struct Borrowed {
    /// The collection, which is `fields` of `root`.
    place: Expr,
    root: LocalId,
    fields: Vec<Projection>,
    /// Makes the iterator afresh.
    source: Expr,
    adaptors: Vec<syn::ExprMethodCall>,
    is_mut: bool,
    is_text: bool,
}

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
            let needs_cursor = |head: &Borrowed| {
                !this.reassigns(&each.body, head) && !this.is_behind_a_reference_argument(&head.place)
            };
            let (next, hold) = match this.as_borrowed(&head).filter(needs_cursor) {
                Some(borrowed) => this.walk_by_position(iterator, borrowed, &pat, span),
                None => (this.walk_by_iterator(iterator, head, &mut pat, &mut each.body, span), None),
            };
            this.push_loop(each.label, Dest::Discard, |this, exit| {
                let iteration = this.scope(|this| this.iteration(each.body, hold, span))?;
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

    /// Makes a local of the array or `vec![..]` in a head like `[a, b].iter().rev()`, to walk it by position.
    fn name_literal_collection(&mut self, head: &mut Expr) {
        let Expr::MethodCall(call) = syntax::bare_mut(head) else { return };
        if is_adaptor(call) {
            return self.name_literal_collection(&mut call.receiver);
        }
        let is_mut = call.method == "iter_mut";
        let is_literal = match syntax::bare(&call.receiver) {
            // Only a shared borrow can be promoted to a constant.
            array @ (Expr::Array(_) | Expr::Repeat(_)) => is_mut || !self.may_be_promoted(array),
            Expr::Call(inner) => self
                .table
                .macro_in(&inner.func)
                .is_some_and(|mac| matches!(mac.kind, MacroKind::Vec | MacroKind::VecRepeat)),
            _ => false,
        };
        if is_literal && (is_mut || call.method == "iter") {
            self.name_temporary(&mut call.receiver, is_mut, true);
        }
    }

    /// One iteration of a `for`. While `hold` lives, the collection cannot be changed, as in plain Rust.
    fn iteration(&mut self, body: syn::Block, hold: Option<Remake>, span: Span) -> syn::Result<()> {
        let Some(Remake::Borrow { expr, .. }) = &hold else {
            let body = self.block(body, Dest::Discard)?;
            self.steps.push(Step::Scope(body));
            return Ok(());
        };
        let held = self.table.hidden(Purpose::LoopBorrow, span);
        self.declare(held, Some(expr.clone()));
        self.facts[held].remake = hold;
        let next = self.label("iteration");
        if let Some(target) = self.targets.last_mut() {
            target.next = Some(next.clone());
        }
        let body = self.block(body, Dest::Discard)?;
        self.steps.push(Step::Labelled(next, body));
        let last_use = build::call(self.support("use_borrow", span), [self.table.use_of(held)], span);
        self.steps.push(Step::Plain(super::allowing_unreachable(vec![Stmt::Expr(last_use, None)], span)));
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
    fn make_base_saveable(&self, head: &mut Expr, span: Span) {
        match head {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.make_base_saveable(expr, span);
            }
            Expr::MethodCall(call) if is_adaptor(call) => self.make_base_saveable(&mut call.receiver, span),
            base => {
                let (probe, value) = (self.support("probe_base", span), syntax::take(base));
                *base = parse_quote_spanned! {span=>
                    (match #value { __co_base => (&#probe(&__co_base)).__co_cursor().start(__co_base) })
                };
            }
        }
    }

    /// Declares a cursor, and gives the expression that advances it and the borrow to hold during an iteration.
    fn walk_by_position(&mut self, cursor: LocalId, head: Borrowed, pat: &Pat, span: Span) -> (Expr, Option<Remake>) {
        let Borrowed { place, root, fields, source, adaptors, is_mut, is_text } = head;
        let probe = self.support(if is_text { "probe_text" } else { "probe_sequence" }, span);
        let mut start: Expr = parse_quote_spanned!(span=> (&#probe(&#place)).__co_walk().start(#source));
        let counted = adaptors.last().is_some_and(|last| last.method == "enumerate");
        for mut adaptor in adaptors {
            *adaptor.receiver = start;
            start = Expr::MethodCall(adaptor);
        }
        self.table[cursor].keep = true;
        let mutable_borrow = self.table.mention_in(place::split_fields(&place).0).filter(|_| is_mut);
        self.facts[cursor].walks = Some(Collection { root, fields: fields.clone(), mutable_borrow });
        self.declare(cursor, Some(start));
        if !is_text {
            let item = match pat {
                Pat::Tuple(pair) if counted && pair.elems.len() == 2 => &pair.elems[1],
                whole => whole,
            };
            for local in self.references_bound_by(item) {
                let remake = Remake::Item { cursor, root, source: source.clone(), pat: Box::new(pat.clone()), is_mut };
                self.facts[local].remake = Some(remake);
            }
        }
        let cursor_use = self.table.use_of(cursor);
        let hold = parse_quote_spanned!(span=> #cursor_use.hold(&#place));
        let hold = (!is_mut).then(|| Remake::Borrow { expr: hold, from: vec![cursor, root], fields });
        (parse_quote_spanned!(span=> #cursor_use.next(|| #source)), hold)
    }

    /// The bindings that borrow from the item: those not copied out by a `&` pattern, and not `mut`.
    fn references_bound_by(&self, pat: &Pat) -> Vec<LocalId> {
        struct Copied(Vec<Pat>);
        impl syn::visit::Visit<'_> for Copied {
            fn visit_pat_reference(&mut self, reference: &syn::PatReference) {
                if loop_items::stores_bindings_of(reference) {
                    self.0.push((*reference.pat).clone());
                }
            }
        }
        let mut copied = Copied(Vec::new());
        syn::visit::Visit::visit_pat(&mut copied, pat);
        let copied: Vec<LocalId> = copied.0.iter().flat_map(|pat| self.table.bound_by(pat)).collect();
        let mut bound = self.table.bound_by(pat);
        bound.retain(|local| !copied.contains(local) && !self.table[*local].is_mut);
        bound
    }

    /// Whether `body` assigns to the collection. Rust allows that if it is a reference, and the loop then has to go on
    /// over the old collection, which a cursor cannot do.
    fn reassigns(&self, body: &syn::Block, head: &Borrowed) -> bool {
        let targets = syntax::assignment_targets(|finder| finder.visit_block(body));
        let mut places = targets.into_iter().filter_map(|target| self.local_place(target));
        places.any(|(root, fields)| root == head.root && head.fields.starts_with(&fields))
    }

    fn as_borrowed(&self, head: &Expr) -> Option<Borrowed> {
        let (place, source, is_mut, is_text) = match syntax::bare(head) {
            Expr::Reference(borrow) => {
                let span = generated_at(borrow.and_token.span);
                let source = parse_quote_spanned!(span=> ::core::iter::IntoIterator::into_iter(#borrow));
                (&*borrow.expr, source, borrow.mutability.is_some(), false)
            }
            Expr::MethodCall(call) => match (call.method.to_string().as_str(), call.args.len()) {
                (name @ ("iter" | "iter_mut" | "chars"), 0) => {
                    (&*call.receiver, head.clone(), name == "iter_mut", name == "chars")
                }
                _ if is_adaptor(call) => {
                    let mut inner = self
                        .as_borrowed(&call.receiver)
                        .filter(|_| matches!(syntax::bare(&call.receiver), Expr::MethodCall(_)))?;
                    inner.adaptors.push(call.clone());
                    return Some(inner);
                }
                _ => return None,
            },
            // A borrow that is itself made again, as `row` is in `for row in &grid { for cell in row { .. } }`.
            name => {
                let is_mut = self.facts[self.table.local_in(name)?].remake.as_ref()?.is_mut();
                let (span, reborrow) = (generated_at(first_span(name)), is_mut.then(|| quote!(&mut *)));
                let source = parse_quote_spanned!(span=> ::core::iter::IntoIterator::into_iter(#reborrow #name));
                (name, source, is_mut, false)
            }
        };
        let (root, fields) = self.local_place(place)?;
        Some(Borrowed { place: place.clone(), root, fields, source, adaptors: Vec::new(), is_mut, is_text })
    }
}

/// Whether our cursors have this method of `Iterator`.
fn is_adaptor(call: &syn::ExprMethodCall) -> bool {
    matches!((call.method.to_string().as_str(), call.args.len()), ("enumerate" | "rev", 0) | ("step_by", 1))
}

/// Whether `head` is a range, whose items have no destructor.
fn is_over_numbers(head: &Expr) -> bool {
    match syntax::bare(head) {
        Expr::MethodCall(call) => (call.method == "rev" || call.method == "step_by") && is_over_numbers(&call.receiver),
        other => matches!(other, Expr::Range(_)),
    }
}

fn some(pat: Pat, span: Span) -> Pat {
    let path = parse_quote_spanned!(span=> ::core::option::Option::Some);
    let (paren_token, elems) = (syn::token::Paren(span), std::iter::once(pat).collect());
    Pat::TupleStruct(syn::PatTupleStruct { attrs: Vec::new(), qself: None, path, paren_token, elems })
}
