//! Runs the stages for one function, and falls back to a stub at the first error.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Error, ItemFn};

use crate::body::Body;
use crate::emit::{self, Function};
use crate::options::Options;
use crate::plan::Plan;
use crate::signature::Signature;
use crate::tokens::{find_ident, first_token, is_punct, is_word};
use crate::{cfg, fragments, limits, lower, recursion};

pub fn expand(args: TokenStream, item: TokenStream) -> TokenStream {
    let item = fragments::spell_out(item);
    let (options, options_read) = Options::parse(args.clone());
    let (header, body) = match split_off_body(&item) {
        Ok(parts) => parts,
        Err(error) => return with_error(item, error),
    };
    if let Some((path, _)) = options.owner.as_ref().and_then(|owner| owner.trait_.as_ref()) {
        let message = "a trait's method cannot be a coroutine, since its type cannot be named: make the coroutine an \
                       inherent method, and return `call.erased()` from this one";
        return with_error(TokenStream::new(), Error::new_spanned(path, message));
    }
    let (signature, signature_read) = Signature::read(&header.sig, &options.support());
    let within_limits = limits::check(&body.stream());
    let has_receiver = header.sig.receiver().is_some();
    let is_method = options.owner.is_some() || has_receiver || within_limits.is_ok() && names_self(&header, &body);
    let code = if within_limits.is_ok() { body.stream() } else { TokenStream::new() };
    let (attrs, vis, safety) = (&header.attrs, &header.vis, &header.sig.safety);
    let function = Function {
        attrs,
        vis,
        safety,
        signature: &signature,
        options: &options,
        is_method,
        code: &code,
        braces: body.span(),
    };
    if options.save
        && let Err(error) = function.check_saveable()
    {
        let options = Options { save: false, ..Options::parse(args).0 };
        return with_error(Function { options: &options, ..function }.stub(), error);
    }

    let run = || {
        options_read.and(within_limits)?;
        let source: ItemFn = syn::parse2(item)?;
        if let Some(copies) = cfg::split(&source, &options.runtime, &args) {
            return Ok(copies);
        }
        signature_read?;
        // Inner attributes were parsed along with the body.
        let attrs: Vec<_> = source.attrs.into_iter().map(as_outer).collect();
        let body = Body::check(&signature, *source.block)?;
        recursion::check(&body, &signature.name, is_method)?;
        let mut lowered = lower::lower(body, &options)?;
        let plan = Plan::make(&mut lowered, signature.may_hold_mutable_borrows())?;
        Ok(emit::emit(&Function { attrs: &attrs, ..function }, &lowered, &plan))
    };
    run().unwrap_or_else(|error| with_error(function.stub(), error))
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

fn as_outer(attr: syn::Attribute) -> syn::Attribute {
    syn::Attribute { style: syn::AttrStyle::Outer, ..attr }
}

fn with_error(mut output: TokenStream, error: Error) -> TokenStream {
    output.extend(error.into_compile_error());
    output
}

/// The function with an empty body, which parses even when its real body does not, and that body.
fn split_off_body(item: &TokenStream) -> syn::Result<(ItemFn, Group)> {
    let mut tokens: Vec<TokenTree> = item.clone().into_iter().collect();
    // `macro_rules!` wraps an `$item` or a `$block` in an invisible group.
    while let Some(TokenTree::Group(group)) =
        tokens.pop_if(|last| matches!(last, TokenTree::Group(g) if g.delimiter() == Delimiter::None))
    {
        tokens.extend(group.stream());
    }
    let is_function = tokens.iter().any(|token| is_word(Some(token), "fn"));
    match tokens.pop() {
        Some(TokenTree::Group(body)) if is_function && body.delimiter() == Delimiter::Brace => {
            let header = quote!(#(#tokens)*);
            limits::check(&header)?;
            Ok((syn::parse2(quote!(#header {}))?, body))
        }
        _ => {
            let span = first_token(item).map_or(Span::call_site(), |token| token.span());
            let message = "`#[coroutine]` goes on a function with a body; on a `mod` or an `impl`, use `#[coroutines]`";
            Err(Error::new(span, message))
        }
    }
}
