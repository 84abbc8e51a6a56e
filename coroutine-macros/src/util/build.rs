//! Builds small syntax nodes directly. `parse_quote!` would print and parse their parts again, at every level.

use proc_macro2::{Span, TokenStream};
use syn::{Expr, Ident, Pat, Stmt, Token};

pub fn name(ident: Ident) -> Expr {
    Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: ident.into() })
}

pub fn binding(ident: Ident, mutability: Option<Token![mut]>) -> Pat {
    Pat::Ident(syn::PatIdent { attrs: Vec::new(), by_ref: None, mutability, ident, subpat: None })
}

pub fn block(stmts: Vec<Stmt>, span: Span) -> Expr {
    let block = syn::Block { brace_token: syn::token::Brace(span), stmts };
    Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block })
}

pub fn call(function: TokenStream, args: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    call_of(Expr::Verbatim(function), args, span)
}

pub fn call_of(function: Expr, args: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    let (func, args) = (Box::new(function), args.into_iter().collect());
    Expr::Call(syn::ExprCall { attrs: Vec::new(), func, paren_token: syn::token::Paren(span), args })
}
