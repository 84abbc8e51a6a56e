//! Lists the blocks around each yield, which the hashes of a fingerprint do not show.
//!
//! ```text
//! while a { if b { yield_!() } else { yield_!() } } yield_!();        ["loop if", "loop else", ""]
//! ```
//!
//! Braces that decide nothing, such as those that rustfmt puts around a match arm, do not count.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::util::tokens::{is_punct, is_word};

/// For each yield, in the order of the fingerprint, the kinds of the blocks around it, outermost first.
pub fn nesting(body: TokenStream) -> Vec<String> {
    let mut found = Vec::new();
    walk(body, &mut Vec::new(), &mut found);
    found
}

fn walk(tokens: TokenStream, around: &mut Vec<&'static str>, found: &mut Vec<String>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    // The kinds of the blocks that are yet to open. There are two after `if match x`.
    let mut heads = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let (before, next) = (|back: usize| tokens[..index].iter().nth_back(back), tokens.get(index + 1));
        match token {
            TokenTree::Group(group) => {
                let is_pattern = is_punct(next, '=') || is_word(next, "in");
                let kind = heads.pop_if(|_| group.delimiter() == Delimiter::Brace && !is_pattern);
                around.extend(kind);
                walk(group.stream(), around, found);
                around.pop_if(|_| kind.is_some());
                if is_punct(before(0), '!') && is_word(before(1), "yield_") {
                    found.push(around.join(" "));
                }
            }
            TokenTree::Ident(word) if word == "if" => heads.push("if"),
            TokenTree::Ident(word) if word == "else" && !is_word(next, "if") => heads.push("else"),
            TokenTree::Ident(word) if word == "match" => heads.push("match"),
            TokenTree::Ident(word) if word == "for" || word == "while" || word == "loop" => heads.push("loop"),
            _ if is_punct(Some(token), ':') && is_punct(before(1), '\'') && is_braces(next) => heads.push("block"),
            // What came before was a match guard or a `for<'a>`.
            _ if is_punct(Some(token), ';') || is_punct(Some(token), '>') && is_punct(before(0), '=') => heads.clear(),
            _ => {}
        }
    }
}

fn is_braces(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace)
}

#[cfg(test)]
mod tests {
    fn of(body: &str) -> Vec<String> {
        super::nesting(body.parse().unwrap())
    }

    #[test]
    fn each_block_that_decides_something_is_listed() {
        let body = "while a { if b { yield_!() } else if c { yield_!() } else { f(yield_!()) } } { yield_!() }";
        assert_eq!(of(body), ["loop if", "loop if", "loop else", ""]);
        assert_eq!(of("'a: { for P { x } in y { if let P { x } = z { yield_!() } } }"), ["block loop if"]);
        assert_eq!(of("yield_!(if a { yield_!() } else { b })"), ["if", ""]);
    }

    #[test]
    fn the_braces_of_a_match_arm_change_nothing() {
        assert_eq!(of("match a { A if b => yield_!(), B if c => { yield_!() } }"), ["match", "match"]);
    }
}
