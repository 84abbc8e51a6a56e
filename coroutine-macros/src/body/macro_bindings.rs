//! Finds the names that the tokens of an unknown macro plainly bind for themselves, and which so mean no local.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Token};

use crate::util::tokens::{is_punct, is_word};

/// Names, and the range of tokens in which they are bound.
pub struct Bound {
    pub names: Vec<Ident>,
    pub tokens: std::ops::Range<usize>,
}

/// The parameters of each closure that stands as a whole argument among `tokens`.
pub fn of_closures(tokens: &[TokenTree]) -> Vec<Bound> {
    let opens_closure = |at: &usize| {
        let before = tokens[..*at].last();
        is_punct(tokens.get(*at), '|') && (before.is_none() || is_punct(before, ',') || is_word(before, "move"))
    };
    let closure = |start: usize| {
        let parser = |input: ParseStream<'_>| {
            let closure: syn::ExprClosure = input.parse()?;
            let end = tokens.len().saturating_sub(count(input.parse()?));
            Ok(Bound { names: closure.inputs.iter().flat_map(names_in).collect(), tokens: start..end })
        };
        parser.parse2(tokens[start..].iter().cloned().collect()).ok()
    };
    (0..tokens.len()).filter(opens_closure).filter_map(closure).collect()
}

/// The bindings of the pattern in `matches!(value, pattern if guard)`.
pub fn of_matches(tokens: &TokenStream) -> Option<Bound> {
    let parser = |input: ParseStream<'_>| {
        input.parse::<Expr>()?;
        input.parse::<Token![,]>()?;
        let (rest, end): (TokenStream, _) = (input.parse()?, count(tokens.clone()));
        let pattern = |input: ParseStream<'_>| {
            let pat = Pat::parse_multi_with_leading_vert(input)?;
            input.parse::<TokenStream>().map(|_guard| pat)
        };
        Ok(Bound { names: names_in(&pattern.parse2(rest.clone())?), tokens: end.saturating_sub(count(rest))..end })
    };
    parser.parse2(tokens.clone()).ok()
}

fn count(tokens: TokenStream) -> usize {
    tokens.into_iter().count()
}

fn names_in(pat: &Pat) -> Vec<Ident> {
    struct Names(Vec<Ident>);
    impl Visit<'_> for Names {
        fn visit_pat_ident(&mut self, pat: &syn::PatIdent) {
            self.0.push(pat.ident.clone());
            visit::visit_pat_ident(self, pat);
        }
    }
    let mut names = Names(Vec::new());
    names.visit_pat(pat);
    names.0
}
