//! Finds the temporaries that plain Rust would hold across a yield, and that a coroutine drops before it.
//!
//! Each is wrapped in a call of a placeholder, which `emit` turns into a warning if the value has a destructor.

use proc_macro2::Span;
use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Pat, UnOp};

use super::suspects::Suspect;
use super::{Lowerer, first_span};
use crate::body::LocalId;
use crate::util::tokens::{generated_at, number_after};
use crate::util::{build, emptying, syntax};

const PLACEHOLDER: &str = "__co_w";

/// What to check, for a destructor or for a borrow.
pub enum Temporary {
    /// The value that begins at `location`. If a pattern or a method may empty it, only its own destructor counts.
    Whole { location: Span, may_be_emptied: bool },
    /// The parts that these names bind, in a pattern for the value.
    Parts(Box<Pat>, Vec<Ident>),
    /// A yielded call whose arguments may borrow. The likeliest comes with the question of whether the call keeps it.
    Call(Span, Option<(Suspect, &'static str)>),
    /// Nothing: this is an index. If a yield needs it, `local` gets a copy of it or, for `&key`, of the key.
    Index { local: LocalId, is_key: bool },
}

#[derive(Default)]
pub struct Temporaries(Vec<Temporary>);

impl Temporaries {
    /// Records `temporary`, and wraps `value` in its placeholder.
    pub(super) fn wrap(&mut self, value: &mut Expr, temporary: Temporary) {
        let (placeholder, span) = (format_ident!("{PLACEHOLDER}{}", self.0.len()), generated_at(first_span(value)));
        self.0.push(temporary);
        *value = build::call(placeholder.into_token_stream(), [syntax::take(value)], span);
    }

    /// What `value` is wrapped in, if anything.
    pub(super) fn around(&self, value: &Expr) -> Option<&Temporary> {
        let Expr::Call(call) = value else { return None };
        let Expr::Verbatim(placeholder) = &*call.func else { return None };
        self.named(&syn::parse2(placeholder.clone()).ok()?)
    }

    /// What `ident` stands for, if it is one of these placeholders.
    pub fn named(&self, ident: &Ident) -> Option<&Temporary> {
        self.0.get(number_after(ident, PLACEHOLDER)?)
    }
}

impl Lowerer {
    /// Wraps the temporaries that evaluating `expr` leaves and, if `is_temporary`, its own value too.
    pub(super) fn wrap_temporaries(&mut self, expr: &mut Expr, is_temporary: bool) {
        let mut wrapper = TemporaryWrapper(self);
        wrapper.visit_expr_mut(expr);
        if is_temporary {
            wrapper.wrap(expr, true);
        }
    }
}

struct TemporaryWrapper<'a>(&'a mut Lowerer);

impl TemporaryWrapper<'_> {
    fn wrap(&mut self, expr: &mut Expr, may_be_emptied: bool) {
        if self.0.makes_new_value(expr) {
            self.0.temporaries.wrap(expr, Temporary::Whole { location: first_span(expr), may_be_emptied });
        }
    }
}

impl VisitMut for TemporaryWrapper<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        // These end the temporaries inside them.
        if matches!(expr, Expr::Block(_) | Expr::Closure(_) | Expr::If(_) | Expr::Match(_) | Expr::Async(_))
            || matches!(expr, Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) | Expr::Const(_) | Expr::Unsafe(_))
            || matches!(expr, Expr::Binary(lazy) if syntax::is_lazy(&lazy.op))
            || matches!(expr, Expr::Call(call) if self.0.table.macro_in(&call.func).is_some())
        {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Field(e) => self.wrap(&mut e.base, true),
            Expr::Index(e) => self.wrap(&mut e.expr, false),
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => self.wrap(expr, true),
            Expr::Reference(e) if !self.0.may_be_promoted(&e.expr) => self.wrap(&mut e.expr, false),
            Expr::MethodCall(e) if !e.method.to_string().starts_with("into") => {
                self.wrap(&mut e.receiver, emptying::empties_receiver(&e.method))
            }
            _ => {}
        }
    }
}
