//! Keeps the lint `unreachable_code` away from generated code, without an `allow` that the user's crate could forbid.
//!
//! A generated jump may follow code of the user's that never ends, such as a `panic!`. The type checker lints it unless
//! that code is one branch of an `if` whose other branch seems to end. The borrow checker sees that it does not.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, ExprAssign, ExprBreak, Stmt};

use super::Emitter;
use super::layout::{Piece, Split};
use crate::lower::ir::Step;
use crate::util::syntax;

/// `statements`, after which the type checker takes code for reachable.
pub(super) fn may_diverge(statements: &TokenStream) -> TokenStream {
    quote!(if true { #statements } else { __co::dead_code(0); };)
}

/// The same for code that a resume may jump into.
pub(super) fn let_diverge(split: &mut Split) {
    if split.tail.is_empty() {
        split.head = may_diverge(&split.head);
    } else {
        split.tail.push(Piece::MayDiverge);
    }
}

/// The same for an expression. The other branch needs a value of its type, and gets that out of a `None`.
pub(super) fn value_may_diverge(value: &TokenStream) -> TokenStream {
    quote! {
        if let ::core::option::Option::Some(__co_value) = ::core::option::Option::None {
            __co::dead_code(0);
            __co_value
        } else {
            #value
        }
    }
}

/// Whether `step` has no code of the user's, and so must not be called unreachable.
pub(super) fn has_nothing_of_the_user(step: &Step) -> bool {
    match step {
        Step::Generated(Stmt::Expr(Expr::Break(jump), _)) => jump.expr.is_none(),
        Step::Generated(stmt) => matches!(stmt, Stmt::Expr(Expr::If(_), _)),
        _ => matches!(step, Step::Unit(..) | Step::Unreachable),
    }
}

impl Emitter<'_> {
    /// Code for the type checker alone. The borrow checker and the liveness lints skip it.
    pub(super) fn never_run(&self, code: &TokenStream) -> TokenStream {
        self.unlinted(quote!(if false { __co::dead_code(0); #code };))
    }

    /// A generated statement, which may assign or return a value of the user's that never arrives.
    pub(super) fn generated(&self, stmt: &Stmt) -> TokenStream {
        let value = |value: &Expr| match self.filled(value) {
            tokens if self.surely_ends(value) => tokens,
            tokens => value_may_diverge(&tokens),
        };
        self.unlinted(match &self.rewritten(stmt) {
            Stmt::Expr(Expr::Assign(ExprAssign { left, eq_token, right, .. }), end) => {
                let (left, right) = (self.filled(left), value(right));
                quote!(#left #eq_token #right #end)
            }
            Stmt::Expr(Expr::Break(ExprBreak { break_token, label, expr: Some(result), .. }), end) => {
                let result = value(result);
                quote!(#break_token #label #result #end)
            }
            other => self.filled(other),
        })
    }

    /// Whether syntax shows that `expr` gives a value, as a literal and a sum of the user's locals do.
    fn surely_ends(&self, expr: &Expr) -> bool {
        match syntax::bare(expr) {
            Expr::Lit(_) => true,
            Expr::Binary(both) => self.surely_ends(&both.left) && self.surely_ends(&both.right),
            Expr::Block(inner) => matches!(&inner.block.stmts[..], [Stmt::Expr(tail, None)] if self.surely_ends(tail)),
            other => self.table.local_in(other).is_some_and(|local| !self.table[local].is_hidden()),
        }
    }
}
