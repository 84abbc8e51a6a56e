//! Writes the closures that treat the state as data: for the inspector, and for the `clone` and `debug` options.
//!
//! They are closures and not impls, so a missing trait is an error at the user's local, and a parent's traits
//! never depend on a chain of bounds through its descendants.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::Emitter;
use super::state::ResumePoint;
use crate::body::{LocalId, Origin, Purpose};
use crate::plan::Storage;
use crate::util::tokens::{generated_at, support_at};

impl Emitter<'_> {
    /// The builder calls for the options that are on.
    pub(super) fn option_calls(&self) -> TokenStream {
        let clone = self.options.clone.then(|| self.clone_closure()).map(|cloner| quote!(.cloned_by(#cloner)));
        let debug = self.options.debug.then(|| quote!(.showing_locals()));
        let save = self.options.save.then(|| self.save_closure());
        quote!(#clone #debug #save)
    }

    pub(super) fn inspect_closure(&self) -> TokenStream {
        let arms = self.points().map(|point| {
            let locals = self.kept(point).iter().filter(|_| self.options.debug).filter_map(|local| self.show(*local));
            let locals: TokenStream = locals.collect();
            let ResumePoint::Yield(index) = point else {
                let pattern = (!locals.is_empty()).then(|| self.pattern(point)).into_iter();
                return quote!(#(#pattern => { __co_report.at(::core::option::Option::None); #locals })*);
            };
            let (number, span) = (Literal::usize_unsuffixed(index), generated_at(self.lowered.yields[index].span));
            let plainly = quote_spanned!(span=> __co_report.at_child(#number, __co_child));
            // A halted state is shown for a cleanup that fails.
            let halted = self.halted(index, &quote!(.., __co_child)).into_iter();
            if !self.options.debug {
                let suspended = self.variant(point, &quote!(.., __co_child));
                return quote!(#suspended #(| #halted)* => #plainly,);
            }
            let (pattern, child) = (self.pattern(point), quote_spanned!(span=> __co_report.debug_child(__co_child);));
            quote! {
                #pattern => { __co_report.at(::core::option::Option::Some(#number)); #locals #child }
                #(#halted => #plainly,)*
            }
        });
        quote! {
            |__co_state: &_, locals_kept_in_place, __co_report| match __co_state {
                #(#arms)*
                _ => __co_report.at(::core::option::Option::None),
            }
        }
    }

    fn show(&self, local: LocalId) -> Option<TokenStream> {
        let real = self.plan.stand_ins.real(local);
        let info = &self.table[real];
        let (name, field, span) = (info.name(), self.derived_name(local, "kept"), generated_at(info.ident.span()));
        match self.plan.storage(local) {
            _ if info.is_hidden() => None,
            _ if self.plan.remake(real).is_some_and(|remake| self.facts.is_in_first_format(remake)) => None,
            Storage::Remade | Storage::StandIn => Some(quote_spanned!(span=> __co_report.kept_if(#name, #field);)),
            Storage::Moved => Some(quote_spanned!(span=> __co_report.local(#name, #field);)),
            Storage::Optional => Some(quote_spanned!(span=> __co_report.optional(#name, #field);)),
            Storage::Slot { index, .. } => {
                let slot = Self::slot_at(index, span);
                Some(quote_spanned!(span=> __co_report.optional(#name, &#slot);))
            }
        }
    }

    fn clone_closure(&self) -> TokenStream {
        let copy = |local: LocalId, value: TokenStream| {
            let span = generated_at(self.table[local].ident.span());
            let clone = match self.plan.storage(local) {
                _ if self.table[local].origin == Origin::Hidden(Purpose::Loan) => "LoanArgument::duplicate",
                Storage::Moved => "clone_local",
                Storage::Optional | Storage::Slot { .. } => "clone_optional",
                Storage::Remade | Storage::StandIn => "clone_kept_if",
            };
            let clone = support_at(clone, span);
            quote_spanned!(span=> #clone(#value))
        };
        let copy_field =
            |local: LocalId| copy(local, quote::ToTokens::into_token_stream(self.derived_name(local, "kept")));
        let arms = self.points().map(|point| {
            let pattern = self.pattern(point);
            let fields = self.fields(point).into_iter().map(copy_field);
            let ResumePoint::Yield(index) = point else {
                let copy = self.variant(point, &quote!(#(#fields),*));
                return quote!(#pattern => #copy,);
            };
            let span = generated_at(self.lowered.yields[index].span);
            let clone = support_at("clone_child", span);
            let child = quote_spanned!(span=> #clone(__co_child));
            let copy = self.variant(point, &quote!(#(#fields,)* #child));
            let lent = self.halted_fields(index).map(copy_field);
            let halted = self.halted_pattern(index).zip(self.halted(index, &quote!(#(#lent,)* #child)));
            let halted = halted.map(|(pattern, copy)| quote!(#pattern => #copy,));
            quote!(#pattern => #copy, #halted)
        });
        let slots = self.plan.slots.iter().enumerate().map(|(index, local)| {
            let span = generated_at(self.table[*local].ident.span());
            let slot = Self::slot_at(index, span);
            copy(*local, quote_spanned!(span=> &#slot))
        });
        quote! {
            #[inline]
            |__co_state: &_, locals_kept_in_place| (match __co_state { #(#arms)* _ => __CoState::Done }, (#(#slots,)*))
        }
    }
}
