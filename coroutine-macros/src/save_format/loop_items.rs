//! Which variables of a `for` loop over a local are stored in a save. A load takes the others from the item again.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Expr, ExprMethodCall, Pat};

use crate::util::syntax;
use crate::util::tokens::is_punct;

/// Whether format 1 has a cursor for this view of a local.
pub fn is_first_view(call: &ExprMethodCall) -> bool {
    call.args.is_empty() && ["iter", "iter_mut", "chars"].iter().any(|name| call.method == name)
}

/// Whether it has one for this adaptor.
pub fn is_first_adaptor(call: &ExprMethodCall) -> bool {
    matches!((call.method.to_string().as_str(), call.args.len()), ("enumerate" | "rev", 0) | ("step_by", 1))
}

/// The parts of `pat` whose bindings format 1 stores: what a last `enumerate` gives, and what a `&` copies out.
pub fn stored_parts<'p>(head: &Expr, pat: &'p Pat) -> Vec<&'p Pat> {
    struct Copied<'p>(Vec<&'p Pat>);
    impl<'p> Visit<'p> for Copied<'p> {
        fn visit_pat_reference(&mut self, reference: &'p syn::PatReference) {
            self.0.extend(stores_bindings_of(reference).then_some(&*reference.pat));
        }
    }
    let mut stored = Copied(Vec::new());
    stored.visit_pat(pat);
    if let (Expr::MethodCall(last), Pat::Tuple(pair)) = (syntax::bare(head), pat)
        && last.method == "enumerate"
        && pair.elems.len() == 2
    {
        stored.0.push(&pair.elems[0]);
    }
    stored.0
}

/// Whether what the `&` pattern `reference` binds is stored, as a value that is copied out of the item should be.
///
/// A `ref` binding is a borrow, so it is not stored. Format 1 treats any name that ends in `ref` as it does that
/// keyword, unless it ends the pattern or comes before one of `(),]`. So its saves hold no `href` for `&Link { href }`.
fn stores_bindings_of(reference: &syn::PatReference) -> bool {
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
