//! Makes the grouping of fragments explicit, in a function that `macro_rules!` has emitted.
//!
//! A `$e:expr` or `$s:stmt` arrives inside an invisible group, and rustc ignores such a group once a macro has handled
//! it. `$e * 3` would silently become `1 + 1 * 3`, and `$s $t` would run two statements together.

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree};
use syn::{Expr, Stmt};

use super::limits;
use crate::util::tokens::{generated_at, is_punct, is_word, regroup};

/// Adds the parentheses and semicolons that the invisible groups stand for. Input too deep for that is refused later.
pub fn make_explicit(item: TokenStream) -> TokenStream {
    if has_fragments(&item) && limits::check_depth(&item).is_ok() { rewrite(item, false) } else { item }
}

/// Looks without recursion, since it comes before the check of depth.
fn has_fragments(tokens: &TokenStream) -> bool {
    let mut streams = vec![tokens.clone()];
    while let Some(stream) = streams.pop() {
        for token in stream {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => return true,
                TokenTree::Group(group) => streams.push(group.stream()),
                _ => {}
            }
        }
    }
    false
}

fn rewrite(tokens: TokenStream, holds_statements: bool) -> TokenStream {
    let mut out: Vec<TokenTree> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let TokenTree::Group(group) = &token else {
            out.push(token);
            continue;
        };
        let is_block = group.delimiter() == Delimiter::Brace && !is_punct(out.last(), '!');
        let inner = rewrite(group.stream(), is_block);
        let (before, after) = (out.last(), tokens.peek());
        if group.delimiter() != Delimiter::None {
            out.push(regroup(group, inner));
        } else if holds_statements && before.is_none_or(ends_statement) && lacks_semicolon(&inner, after) {
            out.extend(inner);
            out.extend((!is_punct(after, ';')).then(|| semicolon(group)));
        } else if !(is_separator(before) && is_separator(after)) && may_come_apart(&inner, after) {
            let mut parenthesised = Group::new(Delimiter::Parenthesis, inner);
            parenthesised.set_span(generated_at(group.span()));
            out.push(parenthesised.into());
        } else {
            out.push(regroup(group, inner));
        }
    }
    out.into_iter().collect()
}

fn semicolon(fragment: &Group) -> TokenTree {
    let mut semicolon = Punct::new(';', Spacing::Alone);
    semicolon.set_span(generated_at(fragment.span()));
    semicolon.into()
}

fn is_separator(token: Option<&TokenTree>) -> bool {
    token.is_none() || is_punct(token, ',') || is_punct(token, ';')
}

fn ends_statement(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            group.stream().into_iter().last().as_ref().is_some_and(ends_statement)
        }
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => is_punct(Some(token), ';'),
    }
}

/// Whether a fragment that begins a statement is the whole of it.
fn lacks_semicolon(fragment: &TokenStream, after: Option<&TokenTree>) -> bool {
    let is_block_like = |expr: &Expr| {
        matches!(
            expr,
            Expr::Block(_) | Expr::If(_) | Expr::Match(_) | Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_)
        )
    };
    match (syn::parse2(quote::quote!(#fragment;)), after) {
        (Ok(Stmt::Local(_)), _) => true,
        (Ok(Stmt::Item(_)) | Err(_), _) | (_, None) => false,
        // `$pattern if` begins a match arm.
        (Ok(Stmt::Expr(expr, _)), _) if is_word(after, "if") => is_block_like(&expr),
        (_, Some(TokenTree::Ident(word))) => word != "as",
        (_, Some(TokenTree::Group(next))) => next.delimiter() == Delimiter::None,
        (_, Some(TokenTree::Literal(_))) => true,
        (_, Some(TokenTree::Punct(punct))) => matches!(punct.as_char(), '\'' | '#'),
    }
}

/// Whether an operator beside the fragment could bind to a part of it. A type or a pattern that looks like such an
/// expression may have parentheses too.
fn may_come_apart(fragment: &TokenStream, after: Option<&TokenTree>) -> bool {
    match syn::parse2(fragment.clone()) {
        // A negative number may bound a range pattern, where parentheses are not allowed.
        Ok(Expr::Unary(signed)) if matches!((signed.op, &*signed.expr), (syn::UnOp::Neg(_), Expr::Lit(_))) => {
            matches!(after, Some(TokenTree::Punct(dot)) if dot.as_char() == '.' && dot.spacing() == Spacing::Alone)
        }
        Ok(Expr::Lit(_) | Expr::Path(_) | Expr::Call(_) | Expr::Macro(_) | Expr::Block(_) | Expr::Infer(_)) => false,
        Ok(Expr::Paren(_) | Expr::Tuple(_) | Expr::Array(_) | Expr::Repeat(_)) | Err(_) => false,
        Ok(_) => true,
    }
}
