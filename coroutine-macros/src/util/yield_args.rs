//! The arguments of `yield_!(operand, label = "name", was = 2)`, all of which are optional.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Error, Expr, Lit, LitStr, Token};

use super::tokens::is_punct;

mod keyword {
    syn::custom_keyword!(label);
    syn::custom_keyword!(was);
}

fn at_label(input: ParseStream<'_>) -> bool {
    input.peek(keyword::label) && input.peek2(Token![=])
}

fn at_was(input: ParseStream<'_>) -> bool {
    input.peek(keyword::was) && input.peek2(Token![=])
}

/// A label, and each number or label that older saves know its yield by.
pub type Label = (LitStr, Vec<Lit>);

fn parse_was(input: ParseStream<'_>) -> syn::Result<Lit> {
    input.parse::<keyword::was>()?;
    input.parse::<Token![=]>()?;
    let location = input.span();
    let is_valid = |was: &Lit| match was {
        Lit::Int(number) => number.suffix().is_empty() && number.base10_parse::<u16>().is_ok_and(|number| number > 0),
        other => matches!(other, Lit::Str(_)),
    };
    let message = "`was` takes the number that this yield had, counting from 1, or the label that it had";
    let was = input.parse().ok().filter(is_valid).ok_or_else(|| Error::new(location, message))?;
    input.parse::<Option<Token![,]>>()?;
    Ok(was)
}

/// Parses the operand and the label.
pub fn parse(input: ParseStream<'_>) -> syn::Result<(Option<Expr>, Option<Label>)> {
    let has_operand = !(input.is_empty() || at_label(input) || at_was(input));
    let operand: Option<Expr> = has_operand.then(|| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    let mut label = None;
    if at_label(input) {
        input.parse::<keyword::label>()?;
        input.parse::<Token![=]>()?;
        let name = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        let was = std::iter::from_fn(|| at_was(input).then(|| parse_was(input)));
        label = Some((name, was.collect::<syn::Result<_>>()?));
    } else if at_was(input) {
        return Err(input.error("`was` goes after a label, as in `label = \"camp\", was = 2`"));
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
            if starts_argument && (at_label(input) || at_was(input)) {
                break;
            }
            operand.push(input.parse()?);
        }
        input.parse::<TokenStream>()?;
        Ok(operand.into_iter().collect())
    };
    parser.parse2(arguments.clone()).unwrap_or(arguments)
}
