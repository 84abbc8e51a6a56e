//! A coroutine function with its body left unparsed, which is all that a stub needs.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{AttrStyle, Attribute, Error, Generics, ItemFn, Visibility};

use super::limits;
use super::options::Options;
use super::owner::Owner;
use super::signature::Signature;
use crate::util::markers::Markers;
use crate::util::tokens::{find_ident, first_token, is_punct, is_word};

/// A coroutine function, with its body as raw tokens.
pub struct Function {
    pub attrs: Vec<Attribute>,
    /// The `#![..]` attributes at the top of the body, rewritten as outer ones. Empty until the body has parsed.
    pub inner_attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub signature: Signature,
    pub options: Options,
    /// Whether it is in an `impl` or a `trait`, where a sibling builds its machine: a nested `fn` cannot name `Self`.
    pub is_method: bool,
    /// Whether it is a trait's method with no body.
    pub is_required: bool,
    /// The body as it was written, or nothing if that is too large to walk.
    pub code: TokenStream,
    pub braces: Span,
}

impl Function {
    pub(super) fn new(
        header: ItemFn,
        body: &Group,
        is_within_limits: bool,
        signature: Signature,
        options: Options,
    ) -> Self {
        let has_receiver = header.sig.receiver().is_some();
        let is_method = options.owner.is_some() || has_receiver || is_within_limits && names_self(&header, body);
        Self {
            attrs: header.attrs,
            inner_attrs: Vec::new(),
            vis: header.vis,
            signature,
            options,
            is_method,
            is_required: false,
            code: if is_within_limits { body.stream() } else { TokenStream::new() },
            braces: body.span(),
        }
    }

    pub(super) fn required(header: ItemFn, signature: Signature, options: Options) -> Self {
        let body = Group::new(Delimiter::Brace, TokenStream::new());
        Self { is_required: true, ..Self::new(header, &body, true, signature, options) }
    }

    /// Whether no lifetime or type parameter is in scope, apart from those that stand for a loan.
    pub fn has_only_static_types(&self) -> bool {
        let has_lifetime = |ty: &syn::Type| Markers::of_type(ty).lifetimes + Markers::of_type(ty).references > 0;
        let is_plain = match &self.options.owner {
            Some(Owner::Impl(header)) => header.trait_.is_none() && !has_lifetime(&header.self_ty),
            Some(_) => false,
            None => !self.is_method,
        };
        let loans = self.signature.params.iter().filter(|param| param.loan.is_some()).count();
        is_plain && self.all_generics().params.len() == loans
    }

    /// The generics of the `impl` or `trait` around the function, followed by its own.
    pub fn all_generics(&self) -> Generics {
        let mut generics = self.options.owner.as_ref().map(|owner| owner.generics().clone()).unwrap_or_default();
        let own = self.signature.generics.clone();
        generics.params.extend(own.params);
        let predicates = own.where_clause.into_iter().flat_map(|bounds| bounds.predicates);
        generics.make_where_clause().predicates.extend(predicates);
        generics
    }
}

/// The function with an empty body, which parses even when its real body does not, and that body. Only a trait's
/// method may have none.
pub(super) fn split_off_body(item: &TokenStream, options: &Options) -> syn::Result<(ItemFn, Option<Group>)> {
    let mut tokens: Vec<TokenTree> = item.clone().into_iter().collect();
    // `macro_rules!` wraps an `$item` or a `$block` in an invisible group.
    while let Some(TokenTree::Group(group)) =
        tokens.pop_if(|last| matches!(last, TokenTree::Group(g) if g.delimiter() == Delimiter::None))
    {
        tokens.extend(group.stream());
    }
    let is_function = tokens.iter().any(|token| is_word(Some(token), "fn"));
    let last = tokens.pop();
    let is_declaration = is_function && is_punct(last.as_ref(), ';');
    let body = match last {
        Some(TokenTree::Group(body)) if is_function && body.delimiter() == Delimiter::Brace => Some(body),
        _ if is_declaration && matches!(options.owner, Some(Owner::Trait(_))) => None,
        _ => {
            let message = if is_declaration {
                "a coroutine with no body has to be in a trait: put `#[coroutines]` on the trait, and a bare \
                 `#[coroutine]` on this method"
            } else {
                "`#[coroutine]` goes on a function; on a `mod`, an `impl` or a `trait`, use `#[coroutines]`"
            };
            return Err(Error::new(first_token(item).map_or(Span::call_site(), |token| token.span()), message));
        }
    };
    let header = quote!(#(#tokens)*);
    limits::check(&header)?;
    Ok((syn::parse2(quote!(#header {}))?, body))
}

/// Whether the function names `Self`, apart from the `Self` of an item declared inside it.
fn names_self(header: &ItemFn, body: &Group) -> bool {
    fn outside_items(tokens: TokenStream) -> bool {
        let mut in_item = false;
        tokens.into_iter().any(|token| {
            let was_in_item = in_item;
            in_item |= ["impl", "trait", "struct", "enum"].iter().any(|keyword| is_word(Some(&token), keyword));
            in_item &= !is_punct(Some(&token), ';');
            match &token {
                TokenTree::Group(group) => {
                    in_item &= group.delimiter() != Delimiter::Brace;
                    !was_in_item && outside_items(group.stream())
                }
                _ => !was_in_item && is_word(Some(&token), "Self"),
            }
        })
    }
    find_ident(header.sig.to_token_stream(), &mut |ident| ident == "Self").is_some() || outside_items(body.stream())
}

pub(super) fn inner_as_outer(attr: Attribute) -> Option<Attribute> {
    matches!(attr.style, AttrStyle::Inner(_)).then_some(Attribute { style: AttrStyle::Outer, ..attr })
}
