//! Writes the closure that runs each yield whose operand borrows, with the locals where they lie in the state.
//!
//! It is apart from the body for two reasons. A cleanup needs it too. And rustc infers from top to bottom, so it knows
//! the types in the state only after the body.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::Emitter;
use super::resume::collect_yields;
use super::state::ResumePoint;
use crate::body::LocalId;
use crate::lower::Remake;
use crate::lower::ir::{Lender, RepeatedItems};
use crate::plan::Storage;
use crate::util::tokens::{generated_at, support_at};

impl Emitter<'_> {
    /// The builder call that adds the lender, if any yield has one.
    pub(super) fn lender_call(&self) -> Option<TokenStream> {
        let mut points = Vec::new();
        collect_yields(&self.lowered.scope, &mut points);
        let arms = points.iter().filter_map(|point| Some(self.lender_arm(point.index, point.lender.as_ref()?)));
        let arms: Vec<TokenStream> = arms.collect();
        // The body has a copy of the user's tokens, which draws any warning that is due.
        (!arms.is_empty()).then(|| {
            quote! {
                .lending_by(
                    #[inline]
                    #[allow(warnings, unused_assignments, unused_mut, unused_variables, clippy::all, clippy::pedantic)]
                    move |__co_state: &mut _, locals_kept_in_place, __co_world, __co_loans, __co_cx, __co_is_cleanup| {
                        match (__co_state, __co_is_cleanup) { #(#arms)* _ => false }
                    }
                )
            }
        })
    }

    fn lender_arm(&self, index: usize, lender: &Lender) -> TokenStream {
        let (point, sources) = (ResumePoint::Yield(index), &self.plan.yields[index].lent_from);
        let span = generated_at(self.lowered.yields[index].span);
        let fields = self.fields(point).into_iter().map(|local| match sources.contains(&local) {
            true => quote::ToTokens::into_token_stream(self.derived_name(local, "kept")),
            false => quote!(_),
        });
        let suspended = self.variant(point, &quote!(#(#fields,)* __co_child));
        let halted = self.halted_pattern(index);

        self.lender_at.set(Some(index));
        let (reach, code) = (sources.iter().map(|field| self.reach(*field, sources)), &lender.code);
        let RepeatedItems { scopes, macros } = &lender.items;
        let declarations = sources.iter().filter_map(|field| self.declare_by_choice(*field));
        let unsafety = lender.is_in_unsafe_block.then(|| syn::Token![unsafe](span));
        let code = quote!(#unsafety { #(#declarations)* #(#reach)* #(#[allow(unused_macros)] #macros)* #code });
        let may_be_unused = quote!(#[allow(dead_code, unused_imports, unused_macros)]);
        let code = scopes.iter().rev().fold(code, |code, items| quote!({ #(#may_be_unused #items)* #code }));
        let clocks = self.lend_all_but_the_world();
        let code = self.filled(&code);
        self.lender_at.set(None);
        quote_spanned! {span=>
            (#suspended, false) | (#halted, true) => {
                #clocks
                __co_child.take_turn(__co_cx, __co_is_cleanup, #[inline(always)] |__co_turn| { #code })
            }
        }
    }

    /// Whether a mention of `local` stands in a lender, where its name is a `&mut` of it.
    pub(super) fn is_reached_by_lender(&self, local: LocalId) -> bool {
        let fields = self.lender_at.get().map_or(&[][..], |index| &self.plan.yields[index].lent_from);
        fields.iter().any(|field| self.plan.stand_ins.real(*field) == local)
    }

    /// The variables of a local that is in the state or is made again, as a choice has it.
    fn declare_by_choice(&self, field: LocalId) -> Option<TokenStream> {
        let local = self.plan.stand_ins.real(field);
        let (name, remade, witness) = (self.name(local), self.derived_name(local, "remade"), stand_in_type(local));
        match self.plan.part(local) {
            Some(_) if self.plan.guards.contains(local) => None,
            Some(_) => Some(quote!(let mut #remade; let #name: &mut _;)),
            // If the state holds nothing of it, its type has to come from the body.
            None if field != local => {
                let observe = self.never_run(&quote!(#witness.observe(&*#name);));
                Some(quote!(let #name: &mut _; #observe))
            }
            None => None,
        }
    }

    /// The variables by which the body tells the lender the type of each local that has a stand-in there.
    pub(super) fn declare_stand_in_types(&self) -> TokenStream {
        let locals = (0..self.table.locals.len()).map(LocalId).filter(|local| self.has_stand_in_type(*local));
        locals.map(stand_in_type).map(|name| quote!(let #name = __co::TypeOf::NEW;)).collect()
    }

    /// The body's part in that.
    pub(super) fn observe_stand_in_types(&self, index: usize) -> Option<TokenStream> {
        let locals = self.plan.yields[index].lent_from.iter().map(|field| self.plan.stand_ins.real(*field));
        let observe = locals.filter(|local| self.has_stand_in_type(*local)).map(|local| {
            let (witness, name) = (stand_in_type(local), self.name(local));
            quote!(#witness.observe(&#name);)
        });
        Some(observe.collect()).filter(|code: &TokenStream| !code.is_empty()).map(|code| self.never_run(&code))
    }

    fn has_stand_in_type(&self, local: LocalId) -> bool {
        let is_lent = |field| self.plan.yields.iter().any(|site| site.lent_from.contains(&field));
        self.facts[local].stand_in.is_some_and(is_lent) && self.plan.part(local).is_none()
    }

    /// Binds the name of `local`, one of `all`, to a `&mut` of it. The body has checked that only a `mut` one changes.
    fn reach(&self, local: LocalId, all: &[LocalId]) -> TokenStream {
        let (name, field) = (self.name(local), self.derived_name(local, "kept"));
        let get = support_at("get_mut", Span::call_site());
        match (self.plan.storage(local), self.plan.remake(local)) {
            (Storage::StandIn, _) | (Storage::Remade, Some(Remake::Part { .. })) => self.reach_by_choice(local, all),
            (Storage::Remade, Some(Remake::Borrow { expr, .. })) => {
                let ty = self.facts[local].ty.iter();
                quote!(let mut #field #(: #ty)* = #expr; let #name = &mut #field;)
            }
            (Storage::Slot { index, .. }, _) => {
                let slot = Self::slot(index);
                quote!(let #name = #get(&mut #slot);)
            }
            (Storage::Optional, _) => quote!(let #name = #get(#field);),
            _ => quote!(let #name = #field;),
        }
    }

    /// A copy of the lender that never runs. Through it rustc checks each loan, and infers from it, as in plain Rust.
    pub(super) fn check_loans(&self, lender: &Lender) -> Option<TokenStream> {
        lender.has_loans.then(|| {
            let (world, code) = (self.world_param(Span::call_site()), self.filled(&lender.code));
            quote! {
                #[allow(clippy::used_underscore_binding, clippy::needless_borrow)]
                if false {
                    let __co_world = &mut *#world;
                    __co_child.take_turn(__co_cx, false, |__co_turn| #code);
                }
            }
        })
    }
}

fn stand_in_type(local: LocalId) -> proc_macro2::Ident {
    quote::format_ident!("__co_type{}", local.0)
}
