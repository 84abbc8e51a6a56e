//! Writes what depends on a choice: the bindings that may be made again, and the locals that they are made from.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::Emitter;
use super::locals::assign;
use crate::body::LocalId;
use crate::lower::{ChoiceId, Logic, Part, path_to};
use crate::util::tokens::generated_at;

impl Emitter<'_> {
    pub(super) fn logic(&self, local: LocalId) -> Logic {
        Logic { span: generated_at(self.table[local].ident.span()) }
    }

    /// The variable of each choice. One that no yield depends on is never probed.
    pub(super) fn declare_choices(&self) -> TokenStream {
        let logic = Logic { span: Span::call_site() };
        let declare = |(index, choice): (usize, &crate::lower::Choice)| {
            let id = ChoiceId(index);
            let is_probed = choice.answer.is_none() || self.plan.keeps_a_part_of(id);
            let value = if is_probed { logic.call("undecided", &[]) } else { logic.constant(false) };
            let (name, owns) = (id.owns_sources(), logic.constant(!self.plan.stand_ins.share_sources.contains(&id)));
            quote!(let (#id, #name) = (#value, #owns);)
        };
        self.facts.choices.iter().enumerate().map(declare).collect()
    }

    /// Answers the choice of the pattern that has just bound `local`, if a yield depends on that.
    pub(super) fn decide(&self, local: LocalId) -> Option<TokenStream> {
        let part = self.plan.part(local).filter(|_| self.plan.is_kept(local))?;
        let answer = self.facts.choices[part.choice.0].answer.as_ref()?;
        let decide = self.logic(local).call("decide", &[&part.choice, &self.filled(answer)]);
        Some(self.unlinted(quote!(#decide;)))
    }

    /// Refuses to save `cursor` if it walks a hash container.
    pub(super) fn require_order(&self, cursor: LocalId) -> Option<TokenStream> {
        let is_hashed = self.facts[cursor].walks.as_ref()?.is_hashed.filter(|_| self.plan.is_kept(cursor))?;
        let (logic, is_hashed) = (self.logic(cursor), self.filled(&is_hashed));
        let check = logic.call("require_order", &[&quote_spanned!(logic.span=> { #is_hashed })]);
        Some(self.unlinted(quote!(#check;)))
    }

    /// Whether the state holds anything of what `field` stands in for, if it is a stand-in.
    fn is_needed(&self, field: LocalId) -> Option<TokenStream> {
        let choices = &self.plan.stand_ins.fields.get(&field)?.choices;
        Some(self.logic(field).any(choices.iter().map(ToTokens::to_token_stream)))
    }

    /// Whether `field`, a binding or a stand-in, holds a value.
    fn is_filled(&self, field: LocalId) -> TokenStream {
        let logic = self.logic(field);
        let is_stored = self.plan.part(self.plan.stand_ins.real(field)).map(|part| logic.not(&part.choice));
        logic.all(self.is_needed(field).into_iter().chain(is_stored))
    }

    /// Ends the borrow that `field` is made again as, and moves into its `kept` variable whatever is stored instead.
    pub(super) fn store_by_choice(&self, field: LocalId) -> TokenStream {
        let (local, logic) = (self.plan.stand_ins.real(field), self.logic(field));
        let name = self.name(local);
        // The old borrow lasts up to the yield, so rustc rejects what it would have in plain Rust.
        let end_borrow = self.plan.part(local).filter(|_| !self.plan.guards.contains(local)).map(|part| {
            let is_remade = logic.all(self.is_needed(field).into_iter().chain([part.choice.into_token_stream()]));
            let last_use = logic.call("use_borrow", &[&name]);
            logic.when(&is_remade, &quote!(#last_use;))
        });
        let store = self.plan.has_field(field).then(|| {
            let (is_filled, kept) = (self.is_filled(field), self.derived_name(field, "kept"));
            let value = logic.call("keep_if", &[&is_filled, &logic.only_if(&is_filled, &name)]);
            quote_spanned!(logic.span=> let #kept = #value;)
        });
        quote!(#end_borrow #store)
    }

    /// Gives back the value of `field`, which is among `all`. `stored` is what [`Self::store_by_choice`] made.
    pub(super) fn restore_by_choice(
        &self,
        field: LocalId,
        all: &[LocalId],
        stored: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let (local, logic) = (self.plan.stand_ins.real(field), self.logic(field));
        let unpack = self.plan.has_field(field).then(|| {
            let (is_filled, name) = (self.is_filled(field), self.name(local));
            let value = logic.call("kept_value", &[&is_filled, &stored()]);
            logic.when(&is_filled, &assign(&name, &value))
        });
        let remake = self.remake_with_others(local, all, |binding, value| assign(&self.name(binding), &value));
        quote!(#unpack #remake)
    }

    /// The same for a lender, which leaves the value in the state, and gives its name a `&mut` of it.
    pub(super) fn reach_by_choice(&self, field: LocalId, all: &[LocalId]) -> TokenStream {
        let (local, logic) = (self.plan.stand_ins.real(field), self.logic(field));
        let borrow = self.plan.has_field(field).then(|| {
            let (is_filled, name) = (self.is_filled(field), self.name(local));
            let value = logic.call("kept_mut", &[&is_filled, &self.derived_name(field, "kept")]);
            logic.when(&is_filled, &quote!(#name = #value;))
        });
        let remake = self.remake_with_others(local, all, |binding, value| {
            let (name, remade) = (self.name(binding), self.derived_name(binding, "remade"));
            quote!(#remade = #value; #name = &mut #remade;)
        });
        quote!(#borrow #remake)
    }

    /// If `local` is the first of its pattern among `all`, matches that again. `set` takes each binding's value.
    ///
    /// The bindings of one pattern are made together, since they may share one `&mut`. A guard is never used.
    fn remake_with_others(
        &self,
        local: LocalId,
        all: &[LocalId],
        set: impl Fn(LocalId, Ident) -> TokenStream,
    ) -> Option<TokenStream> {
        let part = self.plan.part(local)?;
        let mut bindings: Vec<LocalId> = all.iter().map(|other| self.plan.stand_ins.real(*other)).collect();
        bindings.retain(|other| self.plan.are_made_together(local, *other) && !self.plan.guards.contains(*other));
        let sets = bindings.iter().map(|binding| set(*binding, self.derived_name(*binding, "bound"))).collect();
        (bindings.first() == Some(&local))
            .then(|| self.logic(local).when(&part.choice, &self.match_again(part, &bindings, &sets)))
    }

    fn match_again(&self, part: &Part, bindings: &[LocalId], sets: &TokenStream) -> TokenStream {
        let (source, pat) = (self.filled(&part.source), self.filled(&path_to(part.pat.clone(), bindings, self.table)));
        let gone = self.logic(bindings[0]).call("borrow_is_gone", &[]);
        quote! {
            #[allow(unused_parens)]
            match #source { #pat => { #sets } _ => #gone };
        }
    }

    /// For the checks on types: `place` if the stand-in of `local` is left empty, and `()` if it holds `local`.
    pub(super) fn unless_needed(&self, local: LocalId, place: &TokenStream) -> Option<TokenStream> {
        let (is_needed, logic) = (self.is_needed(self.facts[local].stand_in?)?, self.logic(local));
        let kept = logic.call("keep_if", &[&logic.not(&is_needed), &quote!(::core::option::Option::Some(#place))]);
        Some(quote_spanned!(logic.span=> #kept.0))
    }
}
