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
use crate::util::tokens::generated_at;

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
                    #[allow(warnings, unused, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
                    |__co_state: &mut _, locals_kept_in_place, __co_world, __co_loans, __co_cx, __co_is_cleanup| {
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

        let (reach, code) = (sources.iter().map(|local| self.reach(*local)), &lender.code);
        let RepeatedItems { scopes, macros } = &lender.items;
        let code = quote!(#(#reach)* #(#macros)* #code);
        let code = scopes.iter().rev().fold(code, |code, items| quote!({ #(#items)* #code }));
        let clocks = self.lend_all_but_the_world();
        self.lender_at.set(Some(index));
        let code = self.fill_placeholders(code);
        self.lender_at.set(None);
        quote_spanned! {span=>
            (#suspended, false) | (#halted, true) => {
                #clocks
                __co_child.take_turn(__co_cx, __co_is_cleanup, #[inline(always)] |__co_turn| { #code })
            }
        }
    }

    /// Binds the name of `local` to a `&mut` of it. The body has checked that it is changed only if it is `mut`.
    fn reach(&self, local: LocalId) -> TokenStream {
        let (name, field) = (self.name(local), self.derived_name(local, "kept"));
        let get = self.support_at("get_mut", Span::call_site());
        match (self.plan.storage(local), self.plan.remake(local)) {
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
        let (world, code) = (self.world_param(Span::call_site()), &lender.code);
        lender.has_loans.then(|| {
            quote! {
                #[allow(unused_variables, clippy::used_underscore_binding, clippy::needless_borrow)]
                if false {
                    let __co_world = &mut *#world;
                    __co_child.take_turn(__co_cx, false, |__co_turn| #code);
                }
            }
        })
    }
}
