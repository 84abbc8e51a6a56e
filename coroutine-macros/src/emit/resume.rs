//! Writes both sides of a yield, and the way from the top of the closure back to it.
//!
//! A resume first jumps to a landing outside all loops, which runs the child and unpacks the enum. It then enters each
//! loop around the yield, and a landing inside each restores the locals that belong to that loop.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, Lifetime};

use super::Emitter;
use super::dead_code::may_diverge;
use super::layout::Split;
use super::locals::assign;
use super::state::ResumePoint;
use crate::body::LocalId;
use crate::lower::Remake;
use crate::lower::ir::{Scope, Step, Yield};
use crate::plan::Storage;
use crate::util::tokens::{generated_at, support_at};
use crate::util::{build, syntax};

pub(super) fn resume_label(index: usize) -> Lifetime {
    Lifetime::new(&format!("'__co_resume{index}"), Span::call_site())
}

impl Emitter<'_> {
    /// Jumps to the landing of the yield that the state is at, or else begins.
    pub(super) fn dispatch(&self) -> TokenStream {
        let state = self.state_param(Span::call_site());
        let arms = self.jumps_to_yields(|index| {
            let label = resume_label(index);
            quote!(break #label)
        });
        let (start, unpack) = (self.variant(ResumePoint::Start, &quote!(..)), self.unpack(ResumePoint::Start));
        let (restore, lend) = (self.restore(&self.lowered.args, true), self.lend());
        let begin = self.unlinted(quote!(#unpack #restore #lend));
        quote! {
            match *#state { #arms #start => __co::rarely(), _ => __co::resumed_after_end() }
            #begin
        }
    }

    pub(super) fn suspend_and_resume(&self, point: &Yield, out: &mut Split) {
        let span = generated_at(self.lowered.yields[point.index].span);
        // At the user's own span, so that line coverage counts a bare `yield_!()`.
        let next_frame = quote_spanned!(self.lowered.yields[point.index].span=> __co::next_frame());
        let operand = point.operand.as_ref().map_or(next_frame, |operand| self.expr(operand));
        let save = self.unlinted(self.store_state(point.index, span));
        let begin = Ident::new(if point.lender.is_some() { "begin_lending" } else { "begin" }, span);
        let check = point.lender.as_ref().and_then(|lender| self.check_loans(lender));
        let observe = self.observe_stand_in_types(point.index);
        let mutability = check.as_ref().map(|_| quote!(mut));
        out.push(quote_spanned! {span=>
            let (#mutability __co_child, __co_next) = __co_types.#begin(#operand, __co_cx);
            #check
            #observe
            #save
        });
        out.end_label(resume_label(point.index));
        let depth = self.plan.yields[point.index].loops.len();
        out.push(self.run_child(point, depth));
        out.push(self.unlinted(self.landing(point, depth)));
        let Some(result) = point.result else { return };
        let name = self.result_name(result);
        if !self.lowered.yields[point.index].has_child {
            out.push(quote!(let #name = ();));
        } else if depth > 0 {
            let carrier = self.carrier("__co_result", point.index);
            let option = quote!(::core::option::Option);
            out.push(quote!(let #option::Some(#name) = #option::take(&mut #carrier) else { __co::unreachable() };));
        }
        if self.plan.hoisted.contains(result) {
            out.push(self.initialise(result, &quote!(#name)));
        }
    }

    /// The variable that a pattern binds the child's result to. Only a pattern can move a `!` and not be linted.
    fn result_name(&self, result: LocalId) -> Ident {
        if self.plan.hoisted.contains(result) { self.derived_name(result, "bound") } else { self.name(result) }
    }

    /// Resumes the child, and returns unless that has ended. That happens before a resume has entered any loop, at a
    /// `depth` of zero. A plain wait is over by the time anything resumes it.
    pub(super) fn run_child(&self, point: &Yield, depth: usize) -> TokenStream {
        let site = &self.lowered.yields[point.index];
        if depth > 0 || !site.has_child {
            return TokenStream::new();
        }
        let (span, some) = (generated_at(site.span), quote!(::core::option::Option::Some));
        let (state, world) = (self.state_param(span), self.world_param(span));
        let variant = self.variant(ResumePoint::Yield(point.index), &quote!(.., __co_child));
        let resume = quote_spanned!(span=> __co_types.resume(__co_child, #world, __co_cx));
        let suspend = quote_spanned!(span=> return __co_types.suspend());
        let run = match point.result {
            None => {
                let arms = quote!(#some(__co_result) => __co_result, _ => #suspend);
                // As a statement of the user's, so that ignoring a `Result` warns there.
                let result = quote_spanned!(site.span=> match #resume { #arms });
                may_diverge(&quote!(#result;))
            }
            Some(result) if self.plan.yields[point.index].loops.is_empty() => {
                let name = self.result_name(result);
                quote_spanned!(span=> let #some(#name) = #resume else { #suspend };)
            }
            Some(_) => {
                let carrier = self.carrier("__co_result", point.index);
                quote_spanned!(span=> #carrier = #resume; let #some(_) = #carrier else { #suspend };)
            }
        };
        quote_spanned!(span=> let #variant = #state else { __co::unreachable() }; #run)
    }

    /// Moves the child and the kept locals into the state, and returns.
    fn store_state(&self, index: usize, span: Span) -> TokenStream {
        let kept = &self.plan.yields[index].kept;
        let prepare = kept.iter().rev().map(|&local| {
            let (name, field) = (self.name(local), self.derived_name(local, "kept"));
            let span = generated_at(self.table[local].ident.span());
            match (self.plan.storage(local), self.plan.remake(local)) {
                (Storage::Slot { .. }, _) => {
                    let guard = self.slot_guard(local);
                    quote_spanned!(span=> #guard.is_kept = true;)
                }
                (Storage::Optional, _) => quote_spanned!(span=> let #field = #name.take();),
                (Storage::StandIn, _) | (Storage::Remade, Some(Remake::Part { .. })) => self.store_by_choice(local),
                // The old borrow lasts up to the yield, so rustc rejects what it would have in plain Rust.
                (Storage::Remade, _) => {
                    let use_borrow = support_at("use_borrow", span);
                    quote_spanned!(span=> #use_borrow(#name);)
                }
                (Storage::Moved, _) => TokenStream::new(),
            }
        });
        let fields = self.fields(ResumePoint::Yield(index)).into_iter().map(|local| match self.plan.storage(local) {
            Storage::Moved => self.name(local),
            _ => self.derived_name(local, "kept"),
        });
        // If a borrow of the world is among the fields, rustc blames this call. Point it at the one likely local.
        let mut candidates = kept.iter().filter(|local| self.facts[**local].comes_from_world);
        let span = match (candidates.next(), candidates.next()) {
            (Some(only), None) => generated_at(self.table[*only].ident.span()),
            _ => span,
        };
        let state = self.state_param(span);
        let variant = self.variant(ResumePoint::Yield(index), &quote!(#(#fields,)* __co_child));
        quote_spanned! {span=>
            #(#prepare)*
            return __co_types.suspend_in(#state, #variant, __co_next);
        }
    }

    /// Takes the fields of the state into variables, and leaves it ended in case the code panics.
    fn unpack(&self, point: ResumePoint) -> TokenStream {
        let state = self.state_param(Span::call_site());
        let child = (point != ResumePoint::Start).then(|| quote!(_));
        let fields = self.fields(point).into_iter().map(|local| self.derived_name(local, "kept"));
        let variant = self.variant(point, &quote!(#(#fields,)* #child));
        quote! {
            let #variant = ::core::mem::replace(#state, __CoState::Done) else {
                __co::unreachable()
            };
        }
    }

    /// What a resume of `point` does once its child has ended, and it is inside `depth` loops.
    pub(super) fn landing(&self, point: &Yield, depth: usize) -> TokenStream {
        let site = &self.plan.yields[point.index];
        let lands_at = |local: &LocalId| self.plan.landing_depth(site, *local);
        let here: Vec<LocalId> = site.kept.iter().copied().filter(|local| lands_at(local) == depth).collect();
        let restore = self.restore(&here, depth == 0);
        if depth > 0 {
            let arrive = (depth == site.loops.len()).then(|| quote!(__co_at = ::core::primitive::u32::MAX;));
            return quote!(#restore #arrive);
        }

        let (unpack, lend) = (self.unpack(ResumePoint::Yield(point.index)), self.lend());
        let deeper = self.fields(ResumePoint::Yield(point.index)).into_iter().filter(|local| lands_at(local) > 0);
        let send_inward = deeper.map(|local| self.send("__co_kept", local.0, &self.derived_name(local, "kept")));
        let send_inward: TokenStream = send_inward.collect();
        let index = Literal::usize_unsuffixed(point.index);
        let set_target = (!site.loops.is_empty()).then(|| quote!(__co_at = #index;));
        quote!(#unpack #send_inward #restore #lend #set_target)
    }

    /// Gives `locals`, which are in order of declaration, their values back.
    fn restore(&self, locals: &[LocalId], is_outermost: bool) -> TokenStream {
        self.restore_from(locals, |local| {
            let unpacked = self.derived_name(local, "kept");
            if is_outermost { quote!(#unpacked) } else { self.receive("__co_kept", local.0) }
        })
    }

    /// Restores `locals`, given the expression that `field` returns for the stored value of each.
    pub(super) fn restore_from(&self, locals: &[LocalId], field: impl Fn(LocalId) -> TokenStream) -> TokenStream {
        let restore = |&local: &LocalId| {
            let name = self.name(local);
            match (self.plan.storage(local), self.plan.remake(local)) {
                (Storage::Slot { index, .. }, _) => self.borrow_slot(local, index),
                (Storage::Remade, Some(Remake::Borrow { expr, .. })) => {
                    let tied = self.plan.tied.contains(local).then(|| self.tied(expr)).flatten();
                    assign(&name, &self.filled(tied.as_ref().unwrap_or(expr)))
                }
                (Storage::StandIn, _) | (Storage::Remade, Some(Remake::Part { .. })) => {
                    self.restore_by_choice(local, locals, || field(local))
                }
                _ => assign(&name, &field(local)),
            }
        };
        locals.iter().map(restore).collect()
    }

    /// `&x.a.b` as a borrow that also holds `x.a`, so that changing that is a compile error.
    fn tied(&self, borrow: &Expr) -> Option<Expr> {
        let Expr::Reference(reference) = syntax::bare(borrow) else { return None };
        let Expr::Field(field) = syntax::bare(&reference.expr) else { return None };
        let span = generated_at(reference.and_token.span);
        let owner = Expr::Reference(syn::ExprReference { expr: field.base.clone(), ..reference.clone() });
        Some(build::call(support_at("tied", span), [owner, borrow.clone()], span))
    }

    /// An `Option` on the stack, which hands a value across a jump into a loop.
    fn carrier(&self, purpose: &str, number: usize) -> Ident {
        let name = format!("{purpose}_carrier{number}");
        let ident = Ident::new(&name, Span::call_site());
        self.carriers.borrow_mut().insert(name);
        ident
    }

    pub(super) fn send(&self, purpose: &str, number: usize, value: &Ident) -> TokenStream {
        let carrier = self.carrier(purpose, number);
        quote!(#carrier = ::core::option::Option::Some(#value);)
    }

    /// What [`Self::send`] sent.
    pub(super) fn receive(&self, purpose: &str, number: usize) -> TokenStream {
        let carrier = self.carrier(purpose, number);
        quote!(__co::take(&mut #carrier))
    }
}

pub(super) fn collect_yields<'a>(scope: &'a Scope, found: &mut Vec<&'a Yield>) {
    for step in &scope.steps {
        match step {
            Step::Yield(point) => found.push(point),
            _ => step.scopes().into_iter().for_each(|inner| collect_yields(inner, found)),
        }
    }
}
