//! Lowers the head of a `for` loop that may borrow a local, so that the state keeps a position in place of the borrow.
//!
//! ```text
//! decide(choice, PROBES);
//! let cursor = choice.start(if choice { Ok(WALK) } else { Err(HEAD) });
//! loop { match choice.next(&mut cursor, if choice { Some(WALK) } else { None }) { .. } }
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Stmt, parse_quote_spanned};

use super::facts::{Collection, Part, Walk};
use super::head_syntax::{only_counts, under, under_mut};
use super::heads::{Head, Shape};
use super::ir::Step;
use super::{ChoiceId, Logic, Lowerer, patterns};
use crate::body::{LocalId, MacroKind};
use crate::save_format::loop_items::{self, is_first_adaptor};
use crate::util::tokens::support_at;
use crate::util::{build, place, syntax};

/// How a loop gets its items.
pub struct Stepping {
    /// Gives the next one, as an `Option`.
    pub next: Expr,
    /// The places that the body must not change, each with its root, if the answer of the choice is yes.
    pub holds: Vec<(ChoiceId, Expr, LocalId)>,
}

impl Lowerer {
    /// Whether `head` may borrow a local or a temporary, and could be made again in each step of `body`.
    pub(super) fn can_be_walked(&self, head: &Expr, body: &syn::Block) -> bool {
        let Some(places) = self.viewed_places(head) else { return false };
        let is_mut = matches!(under(head, only_counts), Expr::MethodCall(call) if call.method == "iter_mut");
        places.iter().any(|place| self.may_be_short_lived(place, is_mut))
            && !places.iter().any(|place| self.reassigns(body, place))
    }

    /// Whether `body` assigns to the collection. Rust allows that if it is a reference, and the loop then has to go on
    /// over the old collection, which a cursor cannot do.
    fn reassigns(&self, body: &syn::Block, collection: &Expr) -> bool {
        let Some(root) = self.root_local(collection) else { return false };
        let walked = place::fields_before_an_index(collection);
        syntax::assignment_targets(|finder| finder.visit_block(body)).into_iter().any(|target| {
            self.root_local(target) == Some(root)
                && !place::has_index(target)
                && walked.starts_with(&place::fields_before_an_index(target))
        })
    }

    /// Makes a local of the array or `vec![..]` in a head like `[a, b].iter().rev()`, as format 1 has it.
    pub(super) fn name_literal_collection(&mut self, head: &mut Expr) {
        let Expr::MethodCall(call) = under_mut(head, is_first_adaptor) else { return };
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

    /// Whether `head` is one that format 1 has a cursor for. Its saves hold the cursor and the root, whatever the types.
    fn is_in_first_format(&self, head: &Expr) -> bool {
        let base = under(head, is_first_adaptor);
        let is_bare = std::ptr::eq(base, syntax::bare(head));
        match base {
            Expr::MethodCall(call) => loop_items::is_first_view(call) && self.local_place(&call.receiver).is_some(),
            Expr::Reference(borrow) => is_bare && self.local_place(&borrow.expr).is_some(),
            name => {
                let remake = self.table.local_in(name).and_then(|local| self.facts[local].remake.as_ref());
                is_bare && remake.is_some_and(|remake| self.facts.is_in_first_format(remake))
            }
        }
    }

    /// Declares a cursor, and gives the way to step it.
    pub(super) fn walk(
        &mut self,
        cursor: LocalId,
        mut expr: Expr,
        pat: &mut Pat,
        body: &mut syn::Block,
        span: Span,
    ) -> Stepping {
        let (choice, is_first_format) = (self.new_choice(), self.is_in_first_format(&expr));
        let is_borrow = self.borrowed_place(&expr).is_some();
        // Under `save`, `chars()` is the only iterator through a reference that can be kept as it is. A reference that
        // is a temporary may borrow the world, which a loop that yields only to leave does not have to keep.
        let is_chars = matches!(under(&expr, only_counts), Expr::MethodCall(call) if call.method == "chars");
        let places = self.viewed_places(&expr).unwrap_or_default();
        let has_no_local = places.iter().all(|place| self.root_local(place).is_none());
        let may_keep_borrow = !self.saves || !is_first_format && (is_chars || has_no_local);
        if !is_first_format {
            self.record_world_origin(&expr, &[cursor]);
        }
        let evaluates_ahead = self.needs_evaluation(&expr, true);
        let (bases, helpers, inputs) = (Vec::new(), Vec::new(), Vec::new());
        let mut head = Head { choice, bases, helpers, inputs, evaluates_ahead, span };
        let chain = self.take_apart(&mut expr, &mut head);
        let is_hashed = self.decide(&head, is_first_format, may_keep_borrow);
        self.record_sources(&head, is_first_format);
        let collections = head.bases.iter().filter_map(|base| {
            Some(Collection { root: base.place.root?, fields: base.place.fields.clone(), is_mut: base.is_mut })
        });
        self.facts[cursor].walks =
            Some(Walk { choice, collections: collections.collect(), is_first_format, is_hashed });

        // An iterator drops its first part first.
        head.helpers.iter().rev().for_each(|helper| self.declare(*helper, None));
        let has_destructor = chain.shape.has(|part| matches!(part, Shape::Value { may_have_destructor: true }));
        // A borrow has nothing to drop, so a loop that yields and then breaks need not keep it.
        self.table[cursor].keep = is_first_format || !is_borrow;
        let owns_items = !is_first_format && (!is_borrow || has_destructor);
        if owns_items {
            body.stmts.splice(..0, self.keep_wildcards(pat, None, &[]));
        }
        let remade = if is_first_format {
            self.remade_in_first_format(&expr, pat, &chain.shape)
        } else {
            self.remade_parts(pat, &chain.shape)
        };
        let start = self.start(choice, &chain.start, expr, is_first_format, span);
        self.declare(cursor, Some(start));

        let (name, current) = (self.table.use_of(cursor), &chain.current);
        let source = quote_spanned!(span=> #name.__co_current(#current));
        let from = [&[cursor], &self.facts.choices[choice.0].all_sources()[..]].concat();
        let (cursor, may_own) = (Some(cursor), !is_first_format);
        self.record_parts(Part { choice, source, pat: pat.clone(), from, cursor, place: None, may_own }, remade);

        // Hidden from `flow`, since it is used only if the answer is yes.
        let step = Expr::Verbatim(Logic { span }.only_if(&choice, &chain.step));
        let args = [parse_quote_spanned!(span=> &mut #name), step];
        let mut next = build::call(quote_spanned!(span=> #choice.next), args, span);
        if owns_items {
            self.wrap_skipped_parts(&mut next, &patterns::some(pat.clone(), span), false);
        }
        let shared = head.bases.into_iter().filter(|base| !base.is_mut);
        Stepping { next, holds: shared.filter_map(|base| Some((choice, base.place.owner, base.place.root?))).collect() }
    }

    fn record_sources(&mut self, head: &Head, is_first_format: bool) {
        let choice = head.choice;
        for base in &head.bases {
            if is_first_format {
                self.facts.choices[choice.0].fixed_sources.extend(base.place.root);
            } else {
                self.add_sources(choice, &base.place);
            }
        }
        head.inputs.iter().chain(&head.helpers).for_each(|local| self.add_source(choice, *local));
        self.facts.choices[choice.0].helpers.extend(&head.helpers);
    }

    /// Adds the probes. A loop is walked by position if all its views are std's, unless the state can hold them all.
    ///
    /// Under `save`, gives the choice that tells whether one of them is of a hash container.
    fn decide(&mut self, head: &Head, is_first_format: bool, may_keep_borrow: bool) -> Option<ChoiceId> {
        let hashing = self.saves.then(|| self.new_choice());
        let (logic, choice, span) = (Logic { span: head.span }, head.choice, head.span);
        let views: Vec<_> = (0..head.bases.len()).map(|index| format_ident!("__co_view{index}")).collect();
        let probes = head.bases.iter().map(|base| logic.probe(&base.sample, "__co_view"));
        let can_be_kept = head.bases.iter().zip(&views).map(|(base, view)| {
            let outlives = self.outlives_locals(choice, &base.place, base.place.route.len(), span);
            // Such a loop keeps its root, so a `&mut` cannot be used up.
            logic.all(is_first_format.then(|| quote!(#view.is_slow)).into_iter().chain([outlives]))
        });
        let must_be_made = may_keep_borrow.then(|| logic.not(&logic.all(can_be_kept)));
        let answer = logic.all(views.iter().map(|view| quote!(#view.is_known)).chain(must_be_made));
        let decide = logic.call("decide", &[&choice, &answer]);
        let is_hashed = logic.any(views.iter().map(|view| quote_spanned!(span=> #view.is_hashed)));
        let decide_hashing = hashing.map(|hashing| logic.call("decide", &[&hashing, &is_hashed])).into_iter();
        let code = quote_spanned!(span=> { #(let #views = #probes;)* #decide; #(#decide_hashing;)* });
        self.steps.push(Step::Plain(Stmt::Expr(Expr::Verbatim(code), Some(syn::Token![;](span)))));
        hashing
    }

    /// The first value of the cursor: the position at the start of `walk`, or else the iterator of `head`.
    fn start(&mut self, choice: ChoiceId, walk: &TokenStream, mut head: Expr, is_first: bool, span: Span) -> Expr {
        if self.saves && is_first {
            let base = under_mut(&mut head, is_first_adaptor);
            *base = build::call(support_at("owned", span), [syntax::take(base)], span);
        } else if self.saves {
            self.make_base_saveable(&mut head, span);
        }
        if !is_first {
            self.wrap_temporaries(&mut head, false);
            Unname(self, choice).visit_expr_mut(&mut head);
        }
        let by_position = quote_spanned!(span=> ::core::result::Result::Ok(#walk));
        let kept = quote_spanned!(span=> ::core::result::Result::Err(::core::iter::IntoIterator::into_iter(#head)));
        let logic = Logic { span };
        let either = logic.branch(&choice, &by_position, &kept);
        let either = syn::parse2(either.clone()).unwrap_or(Expr::Verbatim(either));
        build::call(quote_spanned!(span=> #choice.start), [either], span)
    }

    /// The bindings of `pat` that borrow from an item of this shape, and whether each may be a `&mut`.
    fn remade_parts(&self, pat: &Pat, shape: &Shape) -> Vec<(LocalId, bool)> {
        match (pat, shape) {
            (Pat::Paren(inner), _) => self.remade_parts(&inner.pat, shape),
            (Pat::Tuple(pair), Shape::Pair(first, second))
                if pair.elems.len() == 2 && !pair.elems.iter().any(|part| matches!(part, Pat::Rest(_))) =>
            {
                [self.remade_parts(&pair.elems[0], first), self.remade_parts(&pair.elems[1], second)].concat()
            }
            (_, Shape::Number) => Vec::new(),
            _ if shape.has(|part| matches!(part, Shape::Value { .. })) => Vec::new(),
            _ => {
                let is_mut = shape.has(|part| *part == Shape::Borrow { is_mut: true });
                let bindings = patterns::bindings(pat, &self.table).unwrap_or_default().into_iter();
                let borrows = bindings.filter(|bound| bound.by_ref.is_some() || !bound.is_copied);
                let remade: Vec<_> =
                    borrows.map(|bound| bound.local).filter(|l| self.may_be_remade(*l, true)).collect();
                let is_certain = patterns::has_one_way_to(pat, &remade, &self.table);
                remade.into_iter().filter(|_| is_certain).map(|local| (local, is_mut)).collect()
            }
        }
    }

    /// The same, by the rule that decided what the saves of format 1 hold.
    fn remade_in_first_format(&self, head: &Expr, pat: &Pat, shape: &Shape) -> Vec<(LocalId, bool)> {
        let stored: Vec<LocalId> =
            loop_items::stored_parts(head, pat).into_iter().flat_map(|part| self.table.bound_by(part)).collect();
        let is_text = shape.has(|part| matches!(part, Shape::Value { .. }));
        let is_mut = shape.has(|part| *part == Shape::Borrow { is_mut: true });
        let bound = self.table.bound_by(pat).into_iter();
        let remade = bound.filter(|local| !is_text && !stored.contains(local) && !self.table[*local].is_mut);
        remade.map(|local| (local, is_mut)).collect()
    }
}

/// Makes each temporary of a head one again, so that it is gone before the first yield if the iterator is kept.
struct Unname<'a>(&'a mut Lowerer, ChoiceId);

impl VisitMut for Unname<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match self.0.table.local_in(expr).filter(|local| self.0.facts.choices[self.1.0].helpers.contains(local)) {
            Some(temporary) => *expr = self.0.moved(temporary),
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
