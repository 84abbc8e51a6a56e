//! Sends each `return`, and each `break` or `continue` of a construct that yields, to a generated label.

use proc_macro2::Span;
use quote::quote_spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Lifetime, Stmt, Token};

use super::{Dest, Lowerer};
use crate::util::build;
use crate::util::hygiene::{Enclosing, jump_target};
use crate::util::tokens::generated_at;

/// A loop or labelled block that yields.
#[derive(Clone)]
pub(super) struct Target {
    pub user_label: Option<Lifetime>,
    pub exit: Lifetime,
    /// Where `continue` goes, if this is a loop.
    pub next: Option<Lifetime>,
    pub dest: Dest,
}

/// Breaking to this label ends the coroutine with a value.
pub fn return_label() -> Lifetime {
    Lifetime::new("'__co_return", Span::call_site())
}

pub(super) fn jump(mut label: Lifetime, value: Option<Box<Expr>>, span: Span) -> Expr {
    label.set_span(generated_at(span));
    let expr = value.map(|value| match &*value {
        // rustc does not parse `break 'label _ = ..`.
        Expr::Assign(assign) if matches!(*assign.left, Expr::Infer(_)) => {
            let paren_token = syn::token::Paren(generated_at(span));
            Box::new(Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token, expr: value }))
        }
        _ => value,
    });
    Expr::Break(syn::ExprBreak { attrs: Vec::new(), break_token: Token![break](span), label: Some(label), expr })
}

/// The jump that replaces the user's `keyword`.
fn users_jump(label: Lifetime, value: Option<Box<Expr>>, keyword: Span) -> Expr {
    jump(label, Some(value.unwrap_or_else(|| Box::new(reached(keyword)))), generated_at(keyword))
}

/// A `()` that line coverage counts at `keyword`.
fn reached(keyword: Span) -> Expr {
    build::call(quote_spanned!(keyword=> __co::reached), [], keyword)
}

impl Lowerer {
    pub(super) fn redirect_jumps(&mut self, expr: &mut Expr) {
        Redirect { lowerer: self, inner: Vec::new() }.visit_expr_mut(expr);
    }

    pub(super) fn redirect_jumps_in_stmt(&mut self, stmt: &mut Stmt) {
        Redirect { lowerer: self, inner: Vec::new() }.visit_stmt_mut(stmt);
    }
}

struct Redirect<'a> {
    lowerer: &'a mut Lowerer,
    /// The enclosing constructs that keep their own shape: their labels, and whether they are loops.
    inner: Vec<(Option<Lifetime>, bool)>,
}

impl Redirect<'_> {
    fn target(&self, label: Option<&Lifetime>) -> Option<Target> {
        let yielding = &self.lowerer.targets;
        let outer =
            yielding.iter().map(|each| Enclosing { label: each.user_label.as_ref(), is_loop: each.next.is_some() });
        let inner = self.inner.iter().map(|(label, is_loop)| Enclosing { label: label.as_ref(), is_loop: *is_loop });
        yielding.get(jump_target(label, outer.chain(inner))?).cloned()
    }

    fn lower_break(&mut self, target: Target, value: Option<Box<Expr>>, keyword: Span) -> Expr {
        let (exit, span) = (users_jump(target.exit, None, keyword), generated_at(keyword));
        let value = match value {
            Some(value) => *value,
            None if target.dest == Dest::Discard => return exit,
            None => reached(keyword),
        };
        let mut stmts = vec![self.lowerer.statement_for(value, target.dest)];
        if target.dest != Dest::Return {
            stmts.push(Stmt::Expr(exit, Some(Token![;](span))));
        }
        build::block(stmts, span)
    }
}

impl VisitMut for Redirect<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let name = |label: &Option<syn::Label>| label.as_ref().map(|label| label.name.clone());
        let depth = self.inner.len();
        match expr {
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => return,
            Expr::Loop(e) => self.inner.push((name(&e.label), true)),
            Expr::While(e) => self.inner.push((name(&e.label), true)),
            Expr::Block(e) => self.inner.push((name(&e.label), false)),
            Expr::ForLoop(e) => {
                self.visit_expr_mut(&mut e.expr);
                self.inner.push((name(&e.label), true));
                self.visit_block_mut(&mut e.body);
                return self.inner.truncate(depth);
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
        self.inner.truncate(depth);
        match expr {
            Expr::Return(e) => *expr = users_jump(return_label(), e.expr.take(), e.return_token.span),
            Expr::Break(e) => {
                if let Some(target) = self.target(e.label.as_ref()) {
                    *expr = self.lower_break(target, e.expr.take(), e.break_token.span);
                }
            }
            Expr::Continue(e) => {
                if let Some(next) = self.target(e.label.as_ref()).and_then(|target| target.next) {
                    *expr = users_jump(next, None, e.continue_token.span);
                }
            }
            _ => {}
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
