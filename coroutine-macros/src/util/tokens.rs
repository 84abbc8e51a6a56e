//! Small tools for spans and raw tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::Attribute;

/// A span that lints treat as generated code, and that errors show at `location`.
pub fn generated_at(location: Span) -> Span {
    Span::call_site().located_at(location)
}

/// A group like `old`, around other tokens.
pub fn regroup(old: &Group, stream: TokenStream) -> TokenTree {
    let mut group = Group::new(old.delimiter(), stream);
    group.set_span(old.span());
    group.into()
}

/// `{ code }`, with the braces at `span`.
pub fn braced_at(code: TokenStream, span: Span) -> Group {
    let mut block = Group::new(Delimiter::Brace, code);
    block.set_span(span);
    block
}

/// The first identifier, at any depth, that `wanted` accepts.
pub fn find_ident(tokens: TokenStream, wanted: &mut impl FnMut(&Ident) -> bool) -> Option<Ident> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Ident(ident) => wanted(&ident).then_some(ident),
        TokenTree::Group(group) => find_ident(group.stream(), wanted),
        _ => None,
    })
}

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

pub fn is_word(token: Option<&TokenTree>, wanted: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == wanted)
}

/// The `7` of a placeholder that is `prefix` followed by `7`.
pub fn number_after(ident: &Ident, prefix: &str) -> Option<usize> {
    ident.to_string().strip_prefix(prefix)?.parse().ok()
}

/// The lint levels among `attrs`, fit to be repeated: an `expect` would be unfulfilled in all places but one.
pub fn lint_levels(attrs: &[Attribute]) -> Vec<Attribute> {
    let mut names_level = |name: &Ident| ["allow", "expect", "warn", "deny"].iter().any(|level| name == level);
    let is_level = |attr: &&Attribute| match &attr.meta {
        syn::Meta::List(list) if list.path.is_ident("cfg_attr") => {
            find_ident(list.tokens.clone(), &mut names_level).is_some()
        }
        meta => meta.path().get_ident().is_some_and(&mut names_level),
    };
    let mut levels: Vec<Attribute> = attrs.iter().filter(is_level).cloned().collect();
    for attr in &mut levels {
        if let syn::Meta::List(list) = &mut attr.meta
            && list.path.is_ident("expect")
        {
            list.path = Ident::new("allow", Span::call_site()).into();
        }
    }
    levels
}

/// The path of `item` in the runtime's `__private`, as generated code that errors show at `location`.
///
/// A machine's code imports that module as `__co`, since one token is much quicker to write than a path.
pub fn support_at(item: &str, location: Span) -> TokenStream {
    let span = generated_at(location);
    let item = item.split("::").map(|segment| Ident::new(segment, span));
    quote::quote_spanned!(span=> __co #(::#item)*)
}

/// Whether two streams have the same tokens, apart from spans, spacing and invisible groups.
pub fn same_tokens(a: &TokenStream, b: &TokenStream) -> bool {
    fn visible(tokens: TokenStream) -> Vec<TokenTree> {
        let open = |token| match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => visible(group.stream()),
            token => vec![token],
        };
        tokens.into_iter().flat_map(open).collect()
    }
    let is_same = |pair: (&TokenTree, &TokenTree)| match pair {
        (TokenTree::Group(a), TokenTree::Group(b)) => {
            a.delimiter() == b.delimiter() && same_tokens(&a.stream(), &b.stream())
        }
        (TokenTree::Ident(a), TokenTree::Ident(b)) => a == b,
        (TokenTree::Punct(a), TokenTree::Punct(b)) => a.as_char() == b.as_char(),
        // A literal has no other way to be compared.
        (TokenTree::Literal(a), TokenTree::Literal(b)) => a.to_string() == b.to_string(),
        _ => false,
    };
    let (a, b) = (visible(a.clone()), visible(b.clone()));
    a.len() == b.len() && a.iter().zip(&b).all(is_same)
}

/// The first token of `node`, to point an error at.
pub fn first_token(node: &impl quote::ToTokens) -> Option<TokenTree> {
    node.to_token_stream().into_iter().next()
}
