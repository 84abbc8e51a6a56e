//! `#[coroutines]`: turns each bare `#[coroutine]` inside into the path form, which rustc then expands.
//!
//! ```text
//! #[coroutines(clone)] impl Door { #[coroutine] fn open() {..} }
//! impl Door { #[::coroutine_runtime::coroutine(clone, __owner = impl Door {})] fn open() {..} }
//! ```
//!
//! It works on raw tokens, so an error in one body leaves the others alone.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{Error, Path};

use crate::input::fragments;
use crate::input::options::Options;
use crate::input::owner::Owner;
use crate::util::tokens::{is_punct, is_word, regroup};

pub fn expand(args: TokenStream, item: TokenStream) -> TokenStream {
    let item = fragments::make_explicit(item);
    let (options, parsed) = Options::parse(args.clone());
    let checked = parsed.and_then(|()| check(&options, &item));
    let shared = if checked.is_ok() { args } else { TokenStream::new() };
    let mut output = Rewriter { runtime: &options.runtime, shared }.items(item, None);
    output.extend(checked.err().map(Error::into_compile_error));
    output
}

fn check(options: &Options, item: &TokenStream) -> syn::Result<()> {
    if let Some(name) = &options.save_name {
        return Err(Error::new_spanned(name, "a save name belongs to one function: put it on that `#[coroutine]`"));
    }
    let tokens: Vec<TokenTree> = item.clone().into_iter().collect();
    let has_body = matches!(tokens.last(), Some(TokenTree::Group(body)) if body.delimiter() == Delimiter::Brace);
    if has_body && matches!(item_keyword(&tokens), Some((_, "mod" | "impl" | "trait"))) {
        return Ok(());
    }
    let message = "`#[coroutines]` goes on an inline `mod name { .. }`, an `impl` or a `trait`; for one function, \
                   use `#[coroutine_runtime::coroutine]`";
    Err(Error::new(Span::call_site(), message))
}

/// The first of `fn`, `mod`, `impl` and `trait` in an item's header, and where it stands.
fn item_keyword(header: &[TokenTree]) -> Option<(usize, &'static str)> {
    header.iter().enumerate().find_map(|(index, token)| {
        ["fn", "mod", "impl", "trait"].into_iter().find(|word| is_word(Some(token), word)).map(|word| (index, word))
    })
}

struct Rewriter<'a> {
    runtime: &'a Path,
    shared: TokenStream,
}

impl Rewriter<'_> {
    fn items(&self, tokens: TokenStream, owner: Option<&Owner>) -> TokenStream {
        let mut output: Vec<TokenTree> = Vec::new();
        let mut item_start = 0;
        for token in tokens {
            let mut ends_item = is_punct(Some(&token), ';');
            let token = match &token {
                TokenTree::Group(group) if is_punct(output.last(), '#') => self.attribute(group, owner),
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    regroup(group, self.items(group.stream(), owner))
                }
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    ends_item = !is_punct(output.last(), '<') && !is_punct(output.last(), ',');
                    self.body(&output[item_start..], group)
                }
                _ => token,
            };
            output.push(token);
            if ends_item {
                item_start = output.len();
            }
        }
        output.into_iter().collect()
    }

    fn body(&self, header: &[TokenTree], body: &Group) -> TokenTree {
        let has_own_attribute = header.iter().any(|token| {
            matches!(token, TokenTree::Group(attr) if attr.stream().into_iter().any(|t| is_word(Some(&t), "coroutines")))
        });
        match item_keyword(header) {
            Some((_, "mod")) if !has_own_attribute => regroup(body, self.items(body.stream(), None)),
            Some((start, "impl" | "trait")) if !has_own_attribute => {
                let header = &header[start..];
                let owner = syn::parse2(quote!(#(#header)* {})).ok();
                regroup(body, self.items(body.stream(), owner.as_ref()))
            }
            _ => body.clone().into(),
        }
    }

    fn attribute(&self, attribute: &Group, owner: Option<&Owner>) -> TokenTree {
        let tokens: Vec<TokenTree> = attribute.stream().into_iter().collect();
        let (name, own) = match tokens.as_slice() {
            [TokenTree::Ident(name)] if name == "coroutine" => (name, TokenStream::new()),
            [TokenTree::Ident(name), TokenTree::Group(args)] if name == "coroutine" => (name, args.stream()),
            _ => return attribute.clone().into(),
        };
        let owner = owner.map(|owner| quote!(__owner = #owner));
        let lists = [owner.unwrap_or_default(), self.shared.clone(), own].into_iter().filter(|list| !list.is_empty());
        let lists = lists.map(|list| {
            let comma = (!is_punct(list.clone().into_iter().last().as_ref(), ',')).then(|| quote!(,));
            quote!(#list #comma)
        });
        let args: TokenStream = lists.collect();
        let (own_options, _) = Options::parse(args.clone());
        let runtime = if args.is_empty() { self.runtime } else { &own_options.runtime };
        let runtime = quote!(#runtime).into_iter().map(|mut token| {
            token.set_span(token.span().located_at(name.span()));
            token
        });
        regroup(attribute, quote_spanned!(name.span()=> #(#runtime)*::#name(#args)))
    }
}
