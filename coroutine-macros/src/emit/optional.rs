//! Rewrites the assignments and captures of guards that are stored as an `Option`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt};

use super::Emitter;
use crate::body::{LocalId, MentionId};
use crate::plan::Access;
use crate::util::{build, syntax};

impl Emitter<'_> {
    /// `expr` as it is finally written.
    pub(super) fn expr(&self, expr: &Expr) -> TokenStream {
        let mut expr = expr.clone();
        Rewriter(self).visit_expr_mut(&mut expr);
        self.filled(&expr)
    }

    /// The same for a statement.
    pub(super) fn stmt(&self, stmt: &Stmt) -> TokenStream {
        self.filled(&self.rewritten(stmt))
    }

    /// `stmt` with its placeholders still in it.
    pub(super) fn rewritten(&self, stmt: &Stmt) -> Stmt {
        let mut stmt = stmt.clone();
        Rewriter(self).visit_stmt_mut(&mut stmt);
        stmt
    }
}

struct Rewriter<'a>(&'a Emitter<'a>);

impl Rewriter<'_> {
    fn has_access(&self, mention: MentionId, access: Access) -> bool {
        self.0.plan.accesses.get(&mention) == Some(&access)
    }
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let table = self.0.table;
        match expr {
            Expr::Closure(_) | Expr::Async(_) if !self.0.plan.accesses.is_empty() => {
                let mentions = table.mentions_within(expr.to_token_stream()).into_iter();
                let captured = mentions.filter(|mention| self.has_access(*mention, Access::Captured));
                let mut locals: Vec<LocalId> = captured.map(|mention| table[mention].local).collect();
                locals.sort();
                locals.dedup();
                if !locals.is_empty() {
                    let names = locals.iter().map(|local| self.0.name(*local));
                    let values = locals.iter().map(|local| self.0.taken(*local));
                    *expr = Expr::Verbatim(quote!(({ #(#[allow(unused_mut)] let mut #names = #values;)* #expr })));
                }
            }
            Expr::Assign(assign) => {
                visit_mut::visit_expr_assign_mut(self, assign);
                if table.mention_in(&assign.left).is_some_and(|mention| self.has_access(mention, Access::Assigned)) {
                    let some = quote!(::core::option::Option::Some);
                    *assign.right =
                        build::call(some, [syntax::take(&mut assign.right)], proc_macro2::Span::call_site());
                }
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
