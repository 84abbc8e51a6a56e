//! Which variables of a `for` loop over a local are stored in a save. A load takes the others from the item again.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

use crate::util::tokens::is_punct;

/// Whether what the `&` pattern `reference` binds is stored, as a value that is copied out of the item should be.
///
/// A `ref` binding is a borrow, so it is not stored. Format 1 treats any name that ends in `ref` as it does that
/// keyword, unless it ends the pattern or comes before one of `(),]`. So its saves hold no `href` for `&Link { href }`.
pub fn stores_bindings_of(reference: &syn::PatReference) -> bool {
    !has_word_ending_in_ref(reference.pat.to_token_stream(), Delimiter::None)
}

fn has_word_ending_in_ref(tokens: TokenStream, within: Delimiter) -> bool {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(index, token)| match (token, tokens.get(index + 1)) {
        (TokenTree::Group(group), _) => has_word_ending_in_ref(group.stream(), group.delimiter()),
        (_, Some(TokenTree::Group(next))) if next.delimiter() == Delimiter::Parenthesis => false,
        (_, None) if within != Delimiter::Brace => false,
        (TokenTree::Ident(word), next) => word.to_string().ends_with("ref") && !is_punct(next, ','),
        _ => false,
    })
}
