//! Tells where a branch has to be emitted after the whole of an earlier one, for rustc to infer its types.
//!
//! ```text
//! let mut target = None;
//! if far { yield_!(); target = Some(pos) } else { target.unwrap().x }
//! ```
//!
//! What follows a yield is emitted after its `if` or `match`, and so after the later branches. Moving those out too
//! keeps the order of the source, but would end the temporaries of any scrutinee around them.

use quote::ToTokens;
use syn::{Expr, UnOp};

use super::Lowerer;
use crate::body::MacroKind;
use crate::util::syntax;

impl Lowerer {
    /// Whether the type of a local that starts as `init` is left to its later uses.
    pub(super) fn leaves_type_open(&self, init: &Expr) -> bool {
        match syntax::bare(init) {
            Expr::Path(path) => path.path.is_ident("None"),
            Expr::Call(call) => match (self.table.macro_in(&call.func), &*call.func) {
                (Some(mac), _) => mac.kind == MacroKind::Vec && call.args.is_empty(),
                (None, Expr::Path(function)) => function.path.segments.last().is_some_and(|last| {
                    last.ident == "with_capacity"
                        || call.args.is_empty() && (last.ident == "new" || last.ident == "default")
                }),
                _ => false,
            },
            Expr::Repeat(repeat) => self.leaves_type_open(&repeat.expr),
            _ => false,
        }
    }

    /// Whether one of `later` may need a type that only `earlier` determines.
    pub(super) fn infers_from(&self, earlier: &impl ToTokens, later: &[impl ToTokens]) -> bool {
        let mut open = self.locals_in(earlier);
        open.retain(|local| self.facts[*local].has_open_type);
        !open.is_empty() && later.iter().flat_map(|later| self.locals_in(later)).any(|local| open.contains(&local))
    }

    /// Whether the branches that test `head` can be emitted outside it without ending a temporary too soon.
    pub(super) fn may_emit_branches_outside(&self, head: &Expr) -> bool {
        !self.holds_temporaries && !matches!(head, Expr::Let(test) if !self.is_plain_place(&test.expr))
    }

    /// Whether `expr` makes no temporary, and can be evaluated again with no effect.
    pub(super) fn is_plain_place(&self, expr: &Expr) -> bool {
        match syntax::bare(expr) {
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) => self.is_plain_place(inner),
            root => self.table.local_in(root).is_some(),
        }
    }

    /// Lowers what runs while `scrutinee` is alive.
    pub(super) fn with_scrutinee<T>(&mut self, scrutinee: &Expr, lower: impl FnOnce(&mut Self) -> T) -> T {
        let holds = self.holds_temporaries || !self.is_plain_place(scrutinee);
        let outer = std::mem::replace(&mut self.holds_temporaries, holds);
        let lowered = lower(self);
        self.holds_temporaries = outer;
        lowered
    }

    /// Lowers the branch of a condition. Only a `let` keeps its temporaries alive in there.
    pub(super) fn with_condition<T>(&mut self, cond: &Expr, lower: impl FnOnce(&mut Self) -> T) -> T {
        match cond {
            Expr::Let(test) => self.with_scrutinee(&test.expr, lower),
            _ => lower(self),
        }
    }
}
