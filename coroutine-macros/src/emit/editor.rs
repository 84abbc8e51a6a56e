//! What rust-analyzer is shown in place of the machine: the body as it was written.
//!
//! The machine repeats a local's name in many places, and hover would list them all. This view is also the same whether
//! or not the body is whole, which completion needs, since it compares two expansions of half-typed code.

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::body::is_patch_attribute;
use crate::input::Function;
use crate::input::loans::Loan;
use crate::input::signature::Param;
use crate::util::tokens::{is_punct, is_word, regroup};
use crate::util::yield_args::without_label;

/// Statements that give each of the user's tokens its type. They take the arguments from `__co_args`.
pub(super) fn editor_view(function: &Function) -> TokenStream {
    let (signature, support, body) = (&function.signature, function.options.support(), &function.code);
    let (needs, output) = (&signature.needs, signature.inferred_output());
    let passed =
        signature.passed().map(|Param { pat, loan, .. }| if loan.is_some() { quote!(_) } else { quote!(#pat) });
    let lent = signature.params.iter().filter_map(|Param { pat, ty, lent, loan, .. }| match loan {
        Some(Loan { ty, .. }) => Some(quote!(#pat: #ty)),
        None => lent.map(|_| quote!(#pat: #ty)),
    });
    let code = as_closure_code(quote! {
        |#(#lent),*| -> #output {
            let (#(#passed,)*) = __co_args.unwrap();
            { #body }
        }
    });
    quote! {
        macro_rules! yield_ {
            () => { () };
            ($($operand:tt)+) => { #support::stub_yield::<#needs, _>($($operand)+) };
        }
        macro_rules! lend {
            ($($loan:tt)*) => { { let _ = $($loan)*; #support::Lent } };
        }
        let _ = #code;
    }
}

/// Renames `self`, which a closure cannot bind, and drops the attributes that only the macro knows and the label of
/// each yield.
fn as_closure_code(tokens: TokenStream) -> TokenStream {
    let mut out: Vec<TokenTree> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(attr) if is_punct(out.last(), '#') && is_ours(attr.stream()) => _ = out.pop(),
            TokenTree::Group(group) => {
                let is_yield = is_punct(out.last(), '!') && is_word(out.iter().nth_back(1), "yield_");
                let inner = if is_yield { without_label(group.stream()) } else { group.stream() };
                out.push(regroup(&group, as_closure_code(inner)));
            }
            TokenTree::Ident(ident) if ident == "self" && !begins_path(tokens.peek()) => {
                out.push(format_ident!("self_", span = ident.span()).into());
            }
            _ => out.push(token),
        }
    }
    out.into_iter().collect()
}

fn begins_path(next: Option<&TokenTree>) -> bool {
    matches!(next, Some(TokenTree::Punct(colon)) if colon.as_char() == ':' && colon.spacing() == Spacing::Joint)
}

fn is_ours(attribute: TokenStream) -> bool {
    matches!(attribute.into_iter().next(), Some(TokenTree::Ident(name)) if name == "keep" || is_patch_attribute(&name))
}
