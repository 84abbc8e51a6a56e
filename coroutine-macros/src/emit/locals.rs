//! Declares, initialises and names one local, in whichever way it is stored.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Emitter;
use crate::body::{LocalId, Origin};
use crate::flow::Leftover;
use crate::input::signature::{Lent, Param};
use crate::plan::Storage;
use crate::util::syntax;
use crate::util::tokens::{generated_at, support_at};

// rustc names these two parameters of the closure when a borrow of the world tries to outlive a yield.
const STATE: &str = "locals_kept_across_a_yield";
const WORLD: &str = "the_world_lent_until_the_next_yield";

impl Emitter<'_> {
    pub(super) fn state_param(&self, location: Span) -> Ident {
        Ident::new(STATE, Span::mixed_site().located_at(location))
    }

    pub(super) fn world_param(&self, location: Span) -> Ident {
        Ident::new(WORLD, Span::mixed_site().located_at(location))
    }

    pub(super) fn world_location(&self) -> Span {
        let world = self.lent().find(|(param, _)| param.lent == Some(Lent::World)).and_then(|(_, local)| local);
        world.map_or(Span::call_site(), |local| self.table[local].ident.span())
    }

    /// The variable that holds `local` by value.
    pub(super) fn name(&self, local: LocalId) -> Ident {
        self.plan.renamed.get(&local).unwrap_or(&self.table[local].ident).clone()
    }

    /// The name of a generated variable that belongs to `local`.
    pub(super) fn derived_name(&self, local: LocalId, suffix: &str) -> Ident {
        let info = &self.table[local];
        format_ident!("{}_{suffix}{}", info.name(), local.0, span = Span::mixed_site().located_at(info.ident.span()))
    }

    /// The variable that empties the slot of `local`. It has the user's span, or rustc's errors would not name it.
    pub(super) fn slot_guard(&self, local: LocalId) -> Ident {
        let info = &self.table[local];
        format_ident!("{}__slot{}", info.name(), local.0, span = info.ident.span())
    }

    /// The reference through which a local in a slot is used.
    pub(super) fn reference(&self, local: LocalId) -> Ident {
        match self.plan.storage(local) {
            Storage::Slot { leaves_after: Some(_), .. } => self.derived_name(local, "ref"),
            _ => self.name(local),
        }
    }

    pub(super) fn slot(index: usize) -> TokenStream {
        Self::slot_at(index, Span::call_site())
    }

    pub(super) fn slot_at(index: usize, span: Span) -> TokenStream {
        let index = syn::Index { span, ..index.into() };
        quote_spanned!(span=> locals_kept_in_place.#index)
    }

    pub(super) fn declare(&self, local: LocalId) -> TokenStream {
        let (info, name) = (&self.table[local], self.name(local));
        let (lints, span) = (&info.lints, generated_at(info.ident.span()));
        let allow = quote!(#[allow(clippy::similar_names, clippy::needless_late_init)]);
        let unused = self.unused_warning(local, self.plan.unread.contains(local));
        // One warning is enough.
        let once = unused.as_ref().map(|_| quote!(#[allow(unused_variables, unused_assignments)]));
        let allow = quote!(#(#lints)* #allow #once);
        let ty = self.facts[local].ty.as_ref().map(|ty| quote!(: #ty));
        // As the user's own `mut`, so that rustc can still call it needless.
        let mutability = info.is_mut.then(|| syn::Token![mut](info.ident.span()));
        let declaration = match self.plan.storage(local) {
            Storage::Optional => {
                let ty = self.facts[local].ty.as_ref().map(|ty| quote!(: ::core::option::Option<#ty>));
                quote_spanned!(span=> #allow let mut #name #ty = ::core::option::Option::None;)
            }
            Storage::Slot { leaves_after, .. } => {
                let (guard, reference) = (self.slot_guard(local), self.reference(local));
                let value =
                    leaves_after.map(|_| quote_spanned!(span=> #allow #[allow(unused_mut)] let #mutability #name #ty;));
                let keyword = syn::Token![mut](guard.span());
                let guard = quote_spanned!(span=> #[allow(non_snake_case, unused_mut)] let #keyword #guard;);
                quote_spanned!(span=> #guard #allow let #reference; #value)
            }
            _ if self.plan.reassigned.contains(local) || info.origin != Origin::Named => {
                let mutability = (info.is_mut || self.plan.reassigned.contains(local)).then(|| quote!(mut));
                quote_spanned!(span=> #allow let #mutability #name #ty;)
            }
            _ => {
                let is_guard = self.plan.guards.contains(local).then(|| quote!(#[allow(unused_assignments)]));
                // With a yield in between, an assignment looks like the first.
                let is_assigned = self.plan.assigned.contains(local).then(|| quote!(#[allow(unused_mut)]));
                quote_spanned!(span=> #(#lints)* #once #is_guard #is_assigned let #mutability #name #ty;)
            }
        };
        quote!(#declaration #unused)
    }

    /// Keeping a local counts as a use, so an unused copy of its declaration draws rustc's warning.
    fn unused_warning(&self, local: LocalId, is_unread: bool) -> Option<TokenStream> {
        let info = &self.table[local];
        let (ident, lints) = (&info.ident, &info.lints);
        let is_named = matches!(info.origin, Origin::Named | Origin::Lent(_)) && ident != "self";
        let should_warn = is_named && is_unread && !info.keep && !info.name().starts_with('_');
        should_warn.then(|| quote!({ #(#lints)* let #ident = 0_u8; };))
    }

    /// Gives a hoisted local its first value.
    pub(super) fn initialise(&self, local: LocalId, value: &TokenStream) -> TokenStream {
        let (info, name) = (&self.table[local], self.name(local));
        let span = generated_at(info.ident.span());
        match self.plan.storage(local) {
            Storage::Optional => assign(&name, &quote_spanned!(span=> ::core::option::Option::Some(#value))),
            Storage::Slot { index, .. } => {
                let (ty, slot, borrow) =
                    (self.facts[local].ty.iter(), Self::slot(index), self.borrow_slot(local, index));
                quote_spanned! {span=>
                    let __co_value #(: #ty)* = #value;
                    #slot = ::core::option::Option::Some(__co_value);
                    #borrow
                }
            }
            Storage::Moved | Storage::Remade | Storage::StandIn => assign(&name, value),
        }
    }

    /// Makes the reference to a full slot, and the guard that empties it when the local's scope ends.
    pub(super) fn borrow_slot(&self, local: LocalId, index: usize) -> TokenStream {
        let (info, guard, reference) = (&self.table[local], self.slot_guard(local), self.reference(local));
        let (span, slot) = (generated_at(info.ident.span()), Self::slot(index));
        let is_shared = !info.is_mut && !self.signature.may_hold_mutable_borrows;
        let (held, get) = (support_at("SlotGuard::new", span), if is_shared { "get" } else { "get_mut" });
        let get = support_at(get, span);
        let set_guard = assign(&guard, &quote_spanned!(span=> #held(&mut #slot)));
        let set_reference = assign(&reference, &quote_spanned!(span=> #get(#guard.slot)));
        self.unlinted(quote!(#set_guard #set_reference))
    }

    pub(super) fn leave_slot(&self, local: LocalId) -> TokenStream {
        self.unlinted(assign(&self.name(local), &self.taken(local)))
    }

    /// Moves the value out of a slot or an `Option`.
    pub(super) fn taken(&self, local: LocalId) -> TokenStream {
        let span = generated_at(self.table[local].ident.span());
        let (take, name, guard) = (support_at("take", span), self.name(local), self.slot_guard(local));
        match self.plan.storage(local) {
            Storage::Optional => quote_spanned!(span=> #take(&mut #name)),
            _ => quote_spanned!(span=> #take(#guard.slot)),
        }
    }

    /// Moves what a pattern has just bound into the hoisted locals.
    pub(super) fn move_into_hoisted(&self, bound: &[LocalId]) -> TokenStream {
        let move_one = |&local: &LocalId| {
            let binding = self.derived_name(local, "bound");
            let is_hoisted = self.plan.hoisted.contains(local);
            let assignment = is_hoisted.then(|| self.unlinted(self.initialise(local, &quote!(#binding))));
            let checks = self.type_checks(local);
            quote!(#assignment #checks)
        };
        bound.iter().map(move_one).collect()
    }

    /// Arranges the checks on the type of `local`: for a destructor that runs early, and for a borrow that is kept.
    pub(super) fn type_checks(&self, local: LocalId) -> TokenStream {
        let (info, facts) = (&self.table[local], &self.facts[local]);
        let (lints, location) = (&info.lints, info.ident.span());
        let place = match self.plan.storage(local) {
            Storage::Slot { .. } | Storage::Optional => self.in_place(local, location),
            _ => self.name(local).into_token_stream(),
        };
        let mut code = self.decide(local).or_else(|| self.require_order(local)).unwrap_or_default();
        let is_borrow = self.plan.remake(local).is_some() && self.plan.part(local).is_none_or(|part| !part.may_own);
        let is_plain = is_borrow || facts.is_number || facts.ty.as_ref().is_some_and(syntax::is_primitive);
        if (info.origin == Origin::Named || facts.warns_of_early_drop) && !is_plain {
            let is_dropped = self.plan.dropped_early.contains(local);
            let dropped = if is_dropped { Some(place.clone()) } else { self.unless_needed(local, &place) };
            let leftover = self.plan.leftovers.get(&local).cloned().unwrap_or(Leftover::ALL);
            code.extend(
                dropped.map(|place| self.warn_of_destructor(&place, &leftover, info.is_hidden(), location, lints)),
            );
        }
        code.extend(self.borrow_checks(local, &place));
        code
    }

    /// Ties a witness to the type of `place`. It is checked at the very end, once rustc has inferred that type.
    pub(super) fn witness(&self, place: &TokenStream, check: impl FnOnce(&Ident) -> TokenStream) -> TokenStream {
        let mut witnesses = self.witnesses.borrow_mut();
        let witness = format_ident!("__co_witness{}", witnesses.len());
        witnesses.push((witness.clone(), check(&witness)));
        self.never_run(&quote!(#witness.observe(&#place);))
    }

    /// The place of a local in a slot or an `Option`.
    pub(super) fn in_place(&self, local: LocalId, location: Span) -> TokenStream {
        let span = generated_at(location);
        let mut reference = self.reference(local);
        reference.set_span(reference.span().located_at(location));
        match (self.plan.storage(local), self.table[local].is_mut) {
            (Storage::Optional, true) => {
                let get = support_at("get_mut", span);
                quote_spanned!(span=> (*#get(&mut #reference)))
            }
            (Storage::Optional, false) => {
                let get = support_at("get", span);
                quote_spanned!(span=> (*#get(&#reference)))
            }
            _ => quote_spanned!(span=> (*#reference)),
        }
    }

    /// The lent parameters, each with its local unless it is `_`.
    fn lent(&self) -> impl Iterator<Item = (&Param, Option<LocalId>)> {
        self.lowered.lent.iter().map(|param| (param, self.table.bound_by(&param.pat).first().copied()))
    }

    pub(super) fn declare_lent(&self) -> TokenStream {
        let declare = |(param, local): (&Param, Option<LocalId>)| {
            let local = local?;
            let (name, ty) = (self.name(local), &param.ty);
            // A parent needs the world in order to pass it on.
            let is_passed_on = param.lent == Some(Lent::World) && self.lowered.yields.iter().any(|site| site.has_child);
            let unused = self.unused_warning(local, !is_passed_on && !self.table.is_used(local));
            Some(quote!(#unused let #name: #ty;))
        };
        self.lent().filter_map(declare).collect()
    }

    /// Lends the marked parameters, as every resume does once its child is done.
    pub(super) fn lend(&self) -> TokenStream {
        self.lent().filter_map(|(param, local)| Some(self.lend_one(param, local?))).collect()
    }

    /// Declares the clocks and the scheduler for a lender, which binds the world only where it needs that.
    pub(super) fn lend_all_but_the_world(&self) -> TokenStream {
        let others = self.lent().filter(|(param, _)| param.lent != Some(Lent::World));
        others.filter_map(|(param, local)| Some(self.lend_one(param, local?))).map(|set| quote!(let #set)).collect()
    }

    fn lend_one(&self, param: &Param, local: LocalId) -> TokenStream {
        let (name, span) = (self.name(local), generated_at(syn::spanned::Spanned::span(&param.ty)));
        let (world, lent_world) = (&self.signature.world.scheduler_arguments, self.world_param(span));
        let value = match param.lent {
            Some(Lent::Time) => quote_spanned!(span=> __co_cx.time()),
            Some(Lent::Scheduler) => quote_spanned!(span=> __co_cx.scheduler::<#world>()),
            _ => quote_spanned!(span=> &mut *#lent_world),
        };
        quote_spanned!(span=> #name = #value; let _ = #name;)
    }
}

/// An assignment that the user did not write. The `let` counts as a read, so that no lint calls it needless.
pub(super) fn assign(name: &Ident, value: &dyn ToTokens) -> TokenStream {
    quote_spanned!(generated_at(name.span())=> #name = #value; let _ = #name;)
}
