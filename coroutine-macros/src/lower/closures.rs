//! Lowers the closures of `wait_until`, `wait_while`, `tween`, `ease` and `map_world`, so that they are made again.
//!
//! The function is still called, since it may be the user's own. The runtime's `lending::closures` then takes the
//! closure out of its result, and the lender has a copy.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Stmt, parse_quote_spanned};

use super::lending::{self, Operand, PartLender};
use super::{Lowerer, first_span};
use crate::body::{LocalId, MentionId, Origin, Purpose, Role, Yields};
use crate::input::signature::Lent;
use crate::util::tokens::{generated_at, support_at};
use crate::util::{build, syntax};

impl Lowerer {
    /// If `expr` is a condition or a tween whose closure is to be made again, gives its lender.
    pub(super) fn wait_with_closures(
        &mut self,
        expr: &mut Expr,
        world: &TokenStream,
        operand: &mut Operand,
    ) -> PartLender {
        let span = generated_at(first_span(expr));
        let name = syntax::called_name(expr).map(ToString::to_string).unwrap_or_default();
        let ("wait_until" | "wait_while", Expr::Call(call)) = (name.as_str(), &mut *expr) else {
            return self.tween(expr, world, operand, span);
        };
        if call.args.len() != 1 || !self.needs_remaking(&call.args[0], 1) {
            return Ok(None);
        }
        let (condition, is_until) = (self.copy_closure(&mut call.args[0], 0, operand), name == "wait_until");
        self.take_closures_out(expr, 1, &quote!(__co_condition::<#is_until>), None);
        let named = self.world_in(&condition).map(|local| self.table.binding_of(local)).into_iter();
        Ok(Some(quote_spanned! {span=>
            ({ #(let #named = &*__co_world;)* __co_turn.condition(&*#world, #condition) }).resume(&mut *#world)
        }))
    }

    fn tween(&mut self, expr: &mut Expr, world: &TokenStream, operand: &mut Operand, span: Span) -> PartLender {
        let Some(TweenArguments { duration, apply, easing }) = TweenArguments::of(expr) else { return Ok(None) };
        let easing = easing.filter(|easing| self.can_remake(easing, 1) && self.world_in(easing).is_none());
        let is_needed = self.needs_remaking(apply, 2) || easing.as_ref().is_some_and(|it| self.needs_remaking(it, 1));
        // The world is lent to the closure, which cannot capture it as well.
        if !is_needed || !self.can_remake(apply, 2) || self.world_in(apply).is_some() {
            return Ok(None);
        }
        let before = self.evaluate_first_if_it_yields(duration);
        let closures = std::iter::once(apply).chain(easing).enumerate();
        let closures: Vec<Expr> = closures.map(|(index, closure)| self.copy_closure(closure, index, operand)).collect();
        let (take_out, run) = match closures.len() {
            1 => (quote!(__co_tween), quote_spanned!(span=> tween)),
            _ => (quote!(__co_eased_tween), quote_spanned!(span=> eased_tween)),
        };
        self.take_closures_out(expr, closures.len(), &take_out, before);
        Ok(Some(quote_spanned!(span=> __co_turn.#run(&mut *#world, #(#closures),*))))
    }

    /// The lender of `script.map_world(lens)`, if the script or the lens borrows.
    pub(super) fn mapped(&mut self, expr: &mut Expr, world: &TokenStream, operand: &mut Operand) -> PartLender {
        let Expr::MethodCall(call) = expr else { return Ok(None) };
        let (span, part) = (generated_at(call.method.span()), quote!(__co_part));
        let inner = self.part(&mut call.receiver, &part, operand)?;
        if !self.needs_remaking(&call.args[0], 1) || self.world_in(&call.args[0]).is_some() {
            return Ok(inner.map(|inner| lending::focused(world, &inner, span)));
        }
        let before = self.evaluate_first_if_it_yields(&mut call.receiver);
        let lens = self.copy_closure(&mut call.args[0], 0, operand);
        self.take_closures_out(expr, 1, &quote!(__co_lens), before);
        let inner = inner.unwrap_or_else(|| lending::plain(&part, span));
        Ok(Some(quote_spanned!(span=> __co_turn.lens(&mut *#world, #lens, |__co_part, __co_turn| #inner))))
    }

    /// Whether `arg` is a closure with this many parameters, or the name of a function.
    fn can_remake(&self, arg: &Expr, parameters: usize) -> bool {
        match syntax::bare(arg) {
            Expr::Closure(closure) => closure.inputs.len() == parameters && closure.asyncness.is_none(),
            Expr::Path(function) => {
                let is_function =
                    function.path.segments.last().is_some_and(|last| !syntax::is_capitalised(&last.ident));
                is_function && self.is_constant(arg)
            }
            _ => false,
        }
    }

    /// Whether `arg` can be made again, and cannot simply be stored.
    fn needs_remaking(&self, arg: &Expr, parameters: usize) -> bool {
        let is_move = matches!(syntax::bare(arg), Expr::Closure(closure) if closure.capture.is_some());
        let is_borrowed = |mention: MentionId| !is_move || self.facts[self.table[mention].local].remake.is_some();
        self.can_remake(arg, parameters) && (!self.stores_closures || self.captures(arg).into_iter().any(is_borrowed))
    }

    /// Where `closure` names the locals around it.
    fn captures(&self, closure: &Expr) -> Vec<MentionId> {
        let mut mentions = self.table.mentions_within(closure.to_token_stream());
        let bindings = mentions.iter().map(|mention| &self.table[*mention]).filter(|found| found.role == Role::Binding);
        let own: Vec<LocalId> = bindings.map(|binding| binding.local).collect();
        mentions.retain(|mention| !own.contains(&self.table[*mention].local));
        mentions
    }

    /// Gives the lender's copy of `closure`, and ties the type of the original to entry `index` of `__co_closures`.
    fn copy_closure(&mut self, closure: &mut Expr, index: usize, operand: &mut Operand) -> Expr {
        let mut stmts = self.move_captures(closure, operand);
        let (copy, span) = (closure.clone(), generated_at(first_span(closure)));
        operand.borrows.push(copy.clone());
        let (label, index) = (syn::Lifetime::new("'__co_closure", Span::call_site()), syn::Index::from(index));
        // As the argument of a function of ours, the closure would not see the signature that is expected of it.
        stmts.push(parse_quote_spanned!(span=> if false { break #label __co_closures.#index.example(); }));
        stmts.push(Stmt::Expr(syntax::take(closure), None));
        *closure = build::block(stmts, span);
        if let Expr::Block(block) = closure {
            block.label = Some(syn::Label { name: label, colon_token: Default::default() });
        }
        copy
    }

    /// Turns a `move` closure into one that borrows hidden locals, and gives the statements that fill those.
    fn move_captures(&mut self, closure: &mut Expr, operand: &mut Operand) -> Vec<Stmt> {
        let mentions = self.captures(closure);
        let Expr::Closure(syn::ExprClosure { capture: capture @ Some(_), .. }) = syntax::bare_mut(closure) else {
            return Vec::new();
        };
        *capture = None;
        let mut stmts = Vec::new();
        for &first in &mentions {
            let local = self.table[first].local;
            let is_lent = matches!(self.table[local].origin, Origin::Lent(Lent::World | Lent::Scheduler));
            if is_lent || self.facts[local].remake.is_some() || operand.held.contains(&local) {
                continue;
            }
            let mut value = self.table.use_of(local);
            if self.table[local].is_mut {
                // The closure now changes the hidden local, and rustc would call this one's `mut` needless.
                stmts.push(parse_quote_spanned!(generated_at(first_span(&value))=> _ = &mut #value;));
                value = self.table.use_of(local);
            }
            stmts.push(self.keep_for_the_yield(&mut value, Purpose::Capture, self.table[local].is_mut, operand));
            let Some(captured) = self.table.local_in(&value) else { continue };
            for &mention in &mentions {
                if self.table[mention].local == local {
                    self.table[mention].local = captured;
                }
            }
        }
        stmts
    }

    /// The `match` that [`Self::take_closures_out`] makes cannot hold a yield, so this moves one ahead of that.
    fn evaluate_first_if_it_yields(&mut self, value: &mut Expr) -> Option<Stmt> {
        let (local, assignment) = value.yields().then(|| self.assign_in_place(value, Purpose::Operand))?;
        *value = self.moved(local);
        Some(assignment)
    }

    /// Wraps `call`, which was given `count` closures, in the `method` that takes those out of its result.
    fn take_closures_out(&self, call: &mut Expr, count: usize, method: &TokenStream, before: Option<Stmt>) {
        let span = generated_at(first_span(call));
        let (made, types) = (support_at("Made", span), vec![support_at("ClosureType::NEW", span); count]);
        *call = parse_quote_spanned! {span=>
            ({ #before match (#(#types,)*) { __co_closures => #made(#call, __co_closures).#method() } })
        };
    }
}

/// The arguments of `tween(duration, apply).ease(easing)`.
struct TweenArguments<'a> {
    duration: &'a mut Expr,
    apply: &'a mut Expr,
    easing: Option<&'a mut Expr>,
}

impl<'a> TweenArguments<'a> {
    fn of(expr: &'a mut Expr) -> Option<Self> {
        let name = syntax::called_name(expr)?.to_string();
        match (syntax::bare_mut(expr), name.as_str()) {
            (Expr::Call(call), "tween") if call.args.len() == 2 => {
                let mut args = call.args.iter_mut();
                Some(Self { duration: args.next()?, apply: args.next()?, easing: None })
            }
            (Expr::MethodCall(call), _) => match (name.as_str(), call.args.len()) {
                ("real_time" | "carry_over", 0) => Self::of(&mut call.receiver),
                ("ease", 1) if !call.args[0].yields() => {
                    Some(Self { easing: call.args.first_mut(), ..Self::of(&mut call.receiver)? })
                }
                _ => None,
            },
            _ => None,
        }
    }
}
