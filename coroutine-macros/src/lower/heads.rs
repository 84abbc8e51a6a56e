//! Takes apart a `for` head that borrows a local or a temporary, so that each step can make it again.
//!
//! What has an effect or a state is evaluated once, into a hidden local. What is left is written three ways: to start
//! the loop, to take a step, and to borrow the current item after a resume.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprMethodCall};

use super::head_syntax::{Adaptor, View, as_adaptor, as_view, is_over_numbers};
use super::places::{Place, for_each_index};
use super::{ChoiceId, Logic, Lowerer, first_span};
use crate::body::{LocalId, Purpose};
use crate::util::tokens::generated_at;
use crate::util::{place, syntax};

/// What an item is made of.
#[derive(Clone, PartialEq)]
pub enum Shape {
    Borrow {
        is_mut: bool,
    },
    /// The number that `enumerate` gives.
    Number,
    /// A value that cannot be made again.
    Value {
        may_have_destructor: bool,
    },
    Pair(Box<Shape>, Box<Shape>),
}

impl Shape {
    /// Whether `test` holds for any of its parts.
    pub fn has(&self, test: fn(&Self) -> bool) -> bool {
        match self {
            Self::Pair(first, second) => first.has(test) || second.has(test),
            single => test(single),
        }
    }
}

/// A head, or the part of one under an adaptor.
pub struct Chain {
    /// A walk at its start.
    pub start: TokenStream,
    /// The same with no effects, for a step to take the source from.
    pub step: TokenStream,
    /// The source from which the current item is borrowed.
    pub current: TokenStream,
    pub shape: Shape,
}

/// One of the collections or strings that a head borrows.
pub struct Base {
    pub place: Place,
    pub is_mut: bool,
    /// The place and its view, for the probe.
    pub sample: TokenStream,
}

/// What taking a head apart has found.
pub struct Head {
    pub choice: ChoiceId,
    pub bases: Vec<Base>,
    /// The hidden locals that hold its other iterators, and the state of its closures.
    pub helpers: Vec<LocalId>,
    /// The locals other than roots that each step reads.
    pub inputs: Vec<LocalId>,
    /// Whether a later view needs something evaluated ahead of the head, so that all before it must be too.
    pub evaluates_ahead: bool,
    pub span: Span,
}

impl Lowerer {
    /// The place that `head` borrows, if it is a view, and what its items are.
    fn as_base<'e>(&self, head: &'e Expr) -> Option<(&'e Expr, View)> {
        let (place, view) = match syntax::bare(head) {
            Expr::Reference(borrow) => (&*borrow.expr, View::Items { is_mut: borrow.mutability.is_some() }),
            Expr::MethodCall(call) => (&*call.receiver, as_view(call)?),
            // A borrow that is itself made again, as `row` is in `for row in &grid { for cell in row { .. } }`.
            name => (name, View::Items { is_mut: self.facts[self.table.local_in(name)?].remake.as_ref()?.is_mut() }),
        };
        let root = place::root(place);
        let is_usable = match self.table.local_in(root) {
            Some(_) => self.root_local(root).is_some(),
            // A macro may stand for a place, which cannot be moved.
            None => self.table.macro_in(root).is_none() && !self.may_read_static_mut(root),
        };
        is_usable.then_some((place, view))
    }

    /// The places that the views in `head` borrow, in order. `None` if one of its closures borrows a local.
    pub(super) fn viewed_places<'e>(&self, head: &'e Expr) -> Option<Vec<&'e Expr>> {
        if let Some((place, _)) = self.as_base(head) {
            return Some(vec![place]);
        }
        let Expr::MethodCall(call) = syntax::bare(head) else { return Some(Vec::new()) };
        let Some(adaptor) = as_adaptor(call) else { return Some(Vec::new()) };
        let mut places = self.viewed_places(&call.receiver)?;
        match (adaptor, call.args.last().map(syntax::bare)) {
            (Adaptor::Zip | Adaptor::Chain, Some(other)) => places.extend(self.viewed_places(other)?),
            (_, Some(Expr::Closure(closure))) if !places.is_empty() && !self.can_be_made_again(closure) => return None,
            _ => {}
        }
        Some(places)
    }

    /// Whether a borrow of `place` may be of a local or a temporary, which the state cannot hold.
    pub(super) fn may_be_short_lived(&self, place: &Expr, is_mut: bool) -> bool {
        match self.root_local(place) {
            Some(_) => !self.is_behind_a_reference_argument(place),
            None => self.is_temporary(place::root(place), is_mut),
        }
    }

    fn is_temporary(&self, root: &Expr, is_mut: bool) -> bool {
        // Only a shared borrow can be promoted to a constant.
        let is_promoted = !is_mut && self.may_be_promoted(root) && !self.makes_new_value(root);
        !matches!(root, Expr::Path(_) | Expr::Lit(_)) && !is_promoted
    }

    /// Whether a view in `head` has something to evaluate ahead of the loop. With `is_first`, the first one is ignored.
    pub(super) fn needs_evaluation(&self, head: &Expr, is_first: bool) -> bool {
        let call = if let Expr::MethodCall(call) = syntax::bare(head) { Some(call) } else { None };
        if let Some((place, _)) = self.as_base(head) {
            let has_constant_args = call.iter().flat_map(|call| &call.args).all(|arg| self.is_constant(arg));
            return !is_first && (self.local_place(place).is_none() || !has_constant_args);
        }
        call.is_some_and(|call| match as_adaptor(call) {
            Some(Adaptor::Zip | Adaptor::Chain) if self.needs_evaluation(&call.args[0], false) => true,
            adaptor => adaptor.is_some() && self.needs_evaluation(&call.receiver, is_first),
        })
    }

    /// Takes `expr` apart. What is left in it is the same head, for the case that its iterator is kept.
    pub(super) fn take_apart(&mut self, expr: &mut Expr, head: &mut Head) -> Chain {
        if let Some((_, view)) = self.as_base(expr) {
            if let Some(chain) = self.view(expr, view, head) {
                return chain;
            }
        } else if self.viewed_places(expr).is_some_and(|places| !places.is_empty())
            && let Expr::MethodCall(call) = syntax::bare_mut(expr)
            && let Some(adaptor) = as_adaptor(call)
        {
            let inner = self.take_apart(&mut call.receiver, head);
            return self.adaptor(inner, call, adaptor, head);
        }
        self.other_iterator(expr, head)
    }

    fn view(&mut self, expr: &mut Expr, view: View, head: &mut Head) -> Option<Chain> {
        let (choice, span, is_mut) = (head.choice, head.span, view == View::Items { is_mut: true });
        let (place, args) = match syntax::bare_mut(expr) {
            Expr::Reference(borrow) => (&mut *borrow.expr, Vec::new()),
            Expr::MethodCall(call) => (&mut *call.receiver, call.args.iter_mut().collect()),
            name => (name, Vec::new()),
        };
        let root = place::root_mut(place);
        if self.is_temporary(root, is_mut) {
            self.wrap_temporaries(root, false);
            self.name_temporary(root, true, true);
            self.facts.choices[choice.0].helpers.extend(self.table.local_in(root));
        }
        for_each_index(place, &mut |index| self.evaluate_once(index));
        let place = self.place_again(place)?;
        let args = args.into_iter().map(|arg| {
            // Unlike an index, this stays borrowed for the whole loop, and so cannot change.
            if let Expr::Reference(borrow) = syntax::bare(arg)
                && let Some((root, _)) = self.local_place(&borrow.expr)
            {
                head.inputs.push(root);
                return Some(arg.clone());
            }
            self.evaluate_once(arg);
            self.value_again(arg, &mut head.inputs)
        });
        let (args, viewed): (Vec<Expr>, _) = (args.collect::<Option<_>>()?, &place.expr);

        let into_iter = quote_spanned!(span=> ::core::iter::IntoIterator::into_iter);
        let made = match syntax::bare(expr) {
            Expr::Reference(syn::ExprReference { and_token, mutability, .. }) => {
                quote_spanned!(span=> #into_iter(#and_token #mutability #viewed))
            }
            Expr::MethodCall(call) => {
                let (receiver, args) = (Box::new(viewed.clone()), args.iter().cloned().collect());
                ExprMethodCall { receiver, args, ..call.clone() }.into_token_stream()
            }
            _ if is_mut => quote_spanned!(span=> #into_iter(&mut *#viewed)),
            _ => quote_spanned!(span=> #into_iter(#viewed)),
        };
        let (borrow, logic) = (quote_spanned!(span=> &#viewed), Logic { span });
        let (sample, step) = match view {
            View::Items { .. } | View::Bytes => (quote!((#borrow, #made)), quote_spanned!(span=> #choice.items(#made))),
            View::Characters | View::Pieces => {
                (quote!((#borrow, #made, ())), quote_spanned!(span=> #choice.text(#borrow, #made, (#(#args,)*))))
            }
        };
        let (current, shape) = match view {
            View::Items { is_mut } => (logic.call("fresh", &[&made]), Shape::Borrow { is_mut }),
            View::Bytes => (logic.call("fresh", &[&made]), Shape::Value { may_have_destructor: false }),
            View::Characters => (quote!(()), Shape::Value { may_have_destructor: false }),
            View::Pieces => (logic.call("text_source", &[&borrow]), Shape::Borrow { is_mut: false }),
        };
        head.bases.push(Base { place, is_mut, sample });
        Some(Chain { start: step.clone(), step, current, shape })
    }

    /// A side of `zip` or `chain` that has no view in it.
    fn other_iterator(&mut self, expr: &mut Expr, head: &mut Head) -> Chain {
        let (choice, span) = (head.choice, head.span);
        let shape = Shape::Value { may_have_destructor: !is_over_numbers(expr) };
        *expr = super::unlinted_parens(syntax::take(expr));
        let needs_dropping = !is_over_numbers(expr) && self.borrowed_place(expr).is_none();
        let mut value = expr.clone();
        if self.saves {
            self.make_base_saveable(&mut value, span);
        }
        if head.evaluates_ahead {
            *expr = value;
            self.evaluate_ahead(expr);
            value = expr.clone();
        }
        let (side, name) = self.helper(first_span(expr), true, head);
        self.table[side].keep = needs_dropping;
        self.record_world_origin(expr, &[side]);
        let step = quote_spanned!(span=> #choice.beside(&mut #name));
        let start = quote_spanned!(span=> ({ #name = #choice.own(#value); #step }));
        Chain { start, step, current: quote!(()), shape }
    }

    fn adaptor(&mut self, inner: Chain, call: &mut ExprMethodCall, adaptor: Adaptor, head: &mut Head) -> Chain {
        let (Chain { mut start, mut step, current, shape }, choice, span) = (inner, head.choice, head.span);
        let (mut start_args, mut step_args, mut other) = (Vec::new(), Vec::new(), None);
        let last = call.args.len().saturating_sub(1);
        for (position, arg) in call.args.iter_mut().enumerate() {
            let (first, later) = match adaptor {
                Adaptor::Zip | Adaptor::Chain => {
                    let side = self.take_apart(arg, head);
                    other = Some((side.current, side.shape));
                    (side.start, side.step)
                }
                Adaptor::Count => {
                    if head.evaluates_ahead {
                        self.evaluate_ahead(arg);
                    }
                    (arg.to_token_stream(), quote_spanned!(span=> #choice.count()))
                }
                _ => self.function_or_state(arg, position == last, head),
            };
            start_args.push(first);
            step_args.push(later);
        }
        let is_borrow = matches!(shape, Shape::Borrow { .. });
        if adaptor == Adaptor::Flatten && !is_borrow {
            [start, step] = [start, step].map(|walk| quote_spanned!(span=> #choice.owning(#walk)));
        }
        let value = Shape::Value { may_have_destructor: call.method != "copied" };
        let (current, shape) = match (adaptor, other) {
            (Adaptor::Zip, Some((second, with))) => {
                (quote!((#current, #second)), Shape::Pair(shape.into(), with.into()))
            }
            (_, Some((second, with))) => (quote!((#current, #second)), if shape == with { shape } else { value }),
            (Adaptor::Rev | Adaptor::Count, _) => (current, shape),
            (Adaptor::Enumerate, _) => (current, Shape::Pair(Shape::Number.into(), shape.into())),
            (Adaptor::Test | Adaptor::Cycle, _) => (quote!((#current, ())), shape),
            (Adaptor::Flatten, _) if is_borrow => (quote!((#current, ())), shape),
            _ => (quote!(()), value),
        };
        let method = &call.method;
        let (start, step) = (quote!(#start.#method(#(#start_args),*)), quote!(#step.#method(#(#step_args),*)));
        Chain { start, step, current, shape }
    }

    /// The argument of an adaptor that calls a function, as the start and as a step pass it.
    fn function_or_state(&mut self, arg: &mut Expr, is_function: bool, head: &mut Head) -> (TokenStream, TokenStream) {
        let (choice, span) = (head.choice, head.span);
        match syntax::bare(arg) {
            Expr::Closure(closure) if is_function => self.closure_again(closure, head),
            path if is_function && self.is_constant(path) => (path.to_token_stream(), path.to_token_stream()),
            _ => {
                if head.evaluates_ahead {
                    self.evaluate_ahead(arg);
                }
                let (_, name) = self.helper(first_span(arg), true, head);
                let lend = quote_spanned!(span=> #choice.lend(&mut #name));
                (quote_spanned!(span=> { #name = #arg; #lend }), lend)
            }
        }
    }

    /// A hidden local that gets its value as the walk starts, and its name.
    pub(super) fn helper(&mut self, location: Span, is_mut: bool, head: &mut Head) -> (LocalId, Expr) {
        let local = self.table.hidden(Purpose::Temporary, generated_at(location));
        (self.table[local].is_mut, self.table[local].keep) = (is_mut, true);
        head.helpers.push(local);
        (local, self.table.use_of(local))
    }

    fn evaluate_ahead(&mut self, value: &mut Expr) {
        if !self.is_constant(value) {
            self.spill(value);
        }
    }
}
