//! Writes the probe that warns if a value that is dropped at a yield has a destructor, or holds something that has.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::Emitter;
use crate::flow::Leftover;

/// How many types inside a value are looked at. Each costs a method lookup.
const SEARCH_STEPS: usize = 12;
/// The runtime looks into tuples up to this long.
const TUPLE_FIELDS: u32 = 12;

impl Emitter<'_> {
    pub(super) fn warn_of_destructor(
        &self,
        place: &TokenStream,
        leftover: &Leftover,
        is_temporary: bool,
        location: Span,
        lints: &[syn::Attribute],
    ) -> TokenStream {
        // rustc reports a deprecation only at a token of the user's.
        let span = location.resolved_at(self.signature.name.span());
        let check = Ident::new(if is_temporary { "temporary_dropped_early" } else { "dropped_early" }, span);
        self.witness(place, |witness| {
            let search = self.search(witness, leftover);
            quote!(#(#lints)* { #search.#check(); };)
        })
    }

    /// The first step finds the value's own destructor, and the others those of its parts.
    fn search(&self, witness: &Ident, leftover: &Leftover) -> TokenStream {
        let first = quote!(#witness.search().__co_next());
        let Leftover::AllBut(gone) = leftover else { return first };
        let parts = gone.range(..TUPLE_FIELDS).fold(first, |search, &field| {
            let position = (0..field).fold(quote!(()), |later, _| quote!((#later,)));
            quote!(__co::without_field(#search, #position))
        });
        let steps = std::iter::repeat_n(quote!(.__co_next()), SEARCH_STEPS);
        quote!(#parts #(#steps)*)
    }
}
