//! The arguments of `yield_!(operand, label = "name")`, both of which are optional.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Error, Expr, LitStr, Token};

use super::tokens::is_punct;

mod keyword {
    syn::custom_keyword!(label);
}

fn at_label(input: ParseStream<'_>) -> bool {
    input.peek(keyword::label) && input.peek2(Token![=])
}

/// Parses the operand and the label.
pub fn parse(input: ParseStream<'_>) -> syn::Result<(Option<Expr>, Option<LitStr>)> {
    let operand: Option<Expr> = (!input.is_empty() && !at_label(input)).then(|| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    let mut label = None;
    if at_label(input) {
        input.parse::<keyword::label>()?;
        input.parse::<Token![=]>()?;
        label = Some(input.parse()?);
        input.parse::<Option<Token![,]>>()?;
    }
    if input.is_empty() {
        return Ok((operand, label));
    }
    let rest: TokenStream = input.parse()?;
    let message = "`yield_!` takes one wait or call, and an optional `label = \"name\"`: to wait for several, yield \
                   `co::all((a, b))` or `co::race((a, b))`";
    Err(Error::new(rest.span(), message))
}

/// The tokens before the label. Unlike [`parse`], this accepts an operand that is only half typed.
pub fn without_label(arguments: TokenStream) -> TokenStream {
    let parser = |input: ParseStream<'_>| {
        let mut operand: Vec<TokenTree> = Vec::new();
        while !input.is_empty() {
            let starts_argument = operand.is_empty() || is_punct(operand.last(), ',');
            if starts_argument && at_label(input) {
                break;
            }
            operand.push(input.parse()?);
        }
        input.parse::<TokenStream>()?;
        Ok(operand.into_iter().collect())
    };
    parser.parse2(arguments.clone()).unwrap_or(arguments)
}
