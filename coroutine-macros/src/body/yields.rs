//! Tells whether a piece of a resolved body has a yield inside.

use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt};

#[derive(Default)]
struct YieldFinder(bool);

impl Visit<'_> for YieldFinder {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= matches!(expr, Expr::Yield(_));
        if !self.0 {
            visit::visit_expr(self, expr);
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

/// Syntax that may have a yield inside.
pub trait Yields {
    fn yields(&self) -> bool;
}

macro_rules! yields_by {
    ($($node:ty => $visit:ident),*) => {$(
        impl Yields for $node {
            fn yields(&self) -> bool {
                let mut finder = YieldFinder::default();
                finder.$visit(self);
                finder.0
            }
        }
    )*};
}

yields_by!(Expr => visit_expr, Stmt => visit_stmt, syn::Block => visit_block, syn::Arm => visit_arm, Pat => visit_pat);
