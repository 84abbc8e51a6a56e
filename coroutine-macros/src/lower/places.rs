//! Makes a place such as `party[next()].items` one that can be reached again after a resume, with no effect.
//!
//! Each index is evaluated once, and kept in a hidden local.

use proc_macro2::Span;
use quote::quote_spanned;
use syn::{Expr, Member, UnOp, parse_quote_spanned};

use super::{Lowerer, Temporary, first_span};
use crate::body::{LocalId, Purpose};
use crate::util::place::{self, Projection};
use crate::util::tokens::generated_at;
use crate::util::{build, syntax};

/// A place that can be reached any number of times.
pub struct Place {
    /// `None` for a constant.
    pub root: Option<LocalId>,
    pub expr: Expr,
    /// Each place on the way to it, from the root to itself. Slices by a range are left out.
    pub route: Vec<Expr>,
    /// The part before its first index, which a borrow of it holds whole.
    pub owner: Expr,
    /// The fields from the root to that.
    pub fields: Vec<Projection>,
    /// The root, and the locals that its indices are made from.
    pub sources: Vec<LocalId>,
}

impl Place {
    pub fn starts_with_tuple_field(&self) -> bool {
        matches!(self.fields.first(), Some(Projection::Field(Member::Unnamed(_))))
    }

    /// How many places on its route it lies inside of.
    pub fn steps_before_it(&self) -> usize {
        self.route.len() - usize::from(!is_slice(&self.expr))
    }
}

fn is_slice(place: &Expr) -> bool {
    matches!(syntax::bare(place), Expr::Index(index) if matches!(syntax::bare(&index.index), Expr::Range(_)))
}

/// Calls `visit` on each index of `place`, in the order of evaluation.
pub(super) fn for_each_index(place: &mut Expr, visit: &mut impl FnMut(&mut Expr)) {
    match syntax::bare_mut(place) {
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) => for_each_index(inner, visit),
        Expr::Index(index) => {
            for_each_index(&mut index.expr, visit);
            match syntax::bare_mut(&mut index.index) {
                Expr::Range(range) => range.start.iter_mut().chain(&mut range.end).for_each(|bound| visit(bound)),
                _ => visit(&mut index.index),
            }
        }
        _ => {}
    }
}

impl Lowerer {
    /// The local that `place` is a part of, unless that is lent or borrows the world.
    pub(super) fn root_local(&self, place: &Expr) -> Option<LocalId> {
        self.local_place(place::root(place)).map(|(root, _)| root)
    }

    /// Lets each index of `place` leave a copy in a hidden local, if it turns out that a yield needs one.
    pub(super) fn record_indices(&mut self, place: &mut Expr) {
        for_each_index(place, &mut |index| {
            if self.value_again(index, &mut Vec::new()).is_none() {
                let local = self.table.hidden(Purpose::Operand, first_span(index));
                self.declare(local, None);
                let (name, is_key) = (self.table.use_of(local), key_in(index).is_some());
                self.temporaries.wrap(index, Temporary::Index { local, is_key });
                // This shows `flow` where the local gets its value.
                if let Expr::Call(call) = index {
                    call.args.insert(0, syn::parse_quote!((#name = ())));
                }
            }
        });
    }

    /// Evaluates an index or an argument now, unless it can be evaluated again as it is.
    pub(super) fn evaluate_once(&mut self, value: &mut Expr) {
        if self.value_again(value, &mut Vec::new()).is_some() {
            return;
        }
        let span = generated_at(first_span(value));
        let local = self.table.hidden(Purpose::Operand, span);
        let (name, is_key) = (self.table.use_of(local), key_in(value).is_some());
        let mut init = std::mem::replace(value, if is_key { parse_quote_spanned!(span=> &#name) } else { name });
        self.wrap_temporaries(&mut init, false);
        self.declare(local, Some(if is_key { cloned(init, span) } else { init }));
    }

    /// An expression that gives what the index or argument `value` gave. Adds what that mentions to `sources`.
    pub(super) fn value_again(&mut self, value: &Expr, sources: &mut Vec<LocalId>) -> Option<Expr> {
        let span = generated_at(first_span(value));
        let (local, name, is_key) = if self.is_constant(value) && !self.may_read_static_mut(value) {
            return Some(value.clone());
        } else if let Some(&Temporary::Index { local, is_key }) = self.temporaries.around(value) {
            (local, self.table.use_of(local), is_key)
        } else if let Some(key) = key_in(value) {
            let (local, fields) = self.local_place(key)?;
            let is_shared = self.facts[local].remake.as_ref().is_some_and(|remake| !remake.is_mut());
            (fields.is_empty() || is_shared).then_some((local, key.clone(), true))?
        } else {
            let local = self.table.local_in(value)?;
            let is_borrow = self.facts[local].remake.as_ref().is_some_and(|remake| !remake.is_mut());
            (is_borrow || self.table[local].is_hidden()).then(|| (local, value.clone(), false))?
        };
        (!self.table[local].is_mut).then(|| {
            sources.push(local);
            let borrow = parse_quote_spanned!(span=> &#name);
            if is_key { borrow } else { cloned(borrow, span) }
        })
    }

    /// `place` in a form that can be reached again, if each of its indices has been evaluated once.
    pub(super) fn place_again(&mut self, place: &Expr) -> Option<Place> {
        let (mut expr, root) = (place.clone(), self.root_local(place));
        let (mut sources, mut is_possible) = (Vec::from_iter(root), true);
        for_each_index(&mut expr, &mut |index| match self.value_again(index, &mut sources) {
            Some(again) => *index = again,
            None => is_possible = false,
        });
        let mut route = vec![&expr];
        while let Some(inner) = route.last().and_then(|step| inside(step)) {
            route.push(inner);
        }
        let owner = (*route.iter().find(|step| !place::has_index(step))?).clone();
        let route = route.into_iter().rev().filter(|step| !is_slice(step)).cloned().collect();
        let fields = place::fields_before_an_index(&expr);
        is_possible.then_some(Place { root, expr, route, owner, fields, sources })
    }
}

/// What `place` is a field, an element or the referent of.
fn inside(place: &Expr) -> Option<&Expr> {
    match syntax::bare(place) {
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) => Some(inner),
        _ => None,
    }
}

/// The `key` of `map[&key]`, if that is sure to have a size.
fn key_in(index: &Expr) -> Option<&Expr> {
    let Expr::Reference(borrow) = syntax::bare(index) else { return None };
    let is_sized = !matches!(syntax::bare(&borrow.expr), Expr::Unary(_)) && !is_slice(&borrow.expr);
    (borrow.mutability.is_none() && is_sized).then_some(&borrow.expr)
}

fn cloned(borrow: Expr, span: Span) -> Expr {
    build::call(quote_spanned!(span=> ::core::clone::Clone::clone), [borrow], span)
}
