//! Finds the names that look constant, but may be a `static mut` that changes while a script waits.
//!
//! In an `unsafe` block, such a name is read before the yield, and the value is kept. Elsewhere in an `unsafe fn` it is
//! not, since that would move a plain static and change what a save holds. rustc is made to ask for a block there.

use quote::quote;
use syn::{Expr, Path, Stmt};

use super::Lowerer;
use super::ir::Step;
use crate::util::syntax;

impl Lowerer {
    /// Whether `expr` has to be evaluated where it stands, though it looks constant.
    pub(super) fn may_read_static_mut(&self, expr: &Expr) -> bool {
        let names = self.names_in_capitals(expr);
        if let Some(parameters) = self.unsafe_fn_parameters.as_ref().filter(|_| !self.is_unsafe) {
            let is_parameter = |path: &Path| parameters.iter().any(|name| path.is_ident(name));
            let statics = names.iter().filter(|path| can_name_a_static(path) && !is_parameter(path));
            self.assumed_constant.borrow_mut().extend(statics.map(|&path| path.clone()));
        }
        self.is_unsafe && !names.is_empty()
    }

    /// An item, and so safe code, that names all that has been taken for constant. For a `static mut` that is an error.
    pub(super) fn check_assumed_constants(&self) -> Option<Step> {
        let paths = self.assumed_constant.take();
        let check = (!paths.is_empty()).then(|| quote!({ const _: fn() = || { #(let _ = #paths;)* }; }))?;
        Some(Step::Plain(Stmt::Expr(Expr::Verbatim(check), Some(Default::default()))))
    }

    fn names_in_capitals<'e>(&self, expr: &'e Expr) -> Vec<&'e Path> {
        let parts: Vec<&Expr> = match syntax::bare(expr) {
            Expr::Path(syn::ExprPath { path, qself, .. }) if qself.is_none() || self.is_unsafe => {
                let name = path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
                return Vec::from_iter((self.is_constant(expr) && !name.contains(char::is_lowercase)).then_some(path));
            }
            Expr::Array(e) => e.elems.iter().collect(),
            Expr::Tuple(e) => e.elems.iter().collect(),
            Expr::Range(e) => e.start.iter().chain(&e.end).map(Box::as_ref).collect(),
            Expr::Repeat(syn::ExprRepeat { expr: part, .. }) | Expr::Field(syn::ExprField { base: part, .. }) => {
                vec![part]
            }
            _ => Vec::new(),
        };
        parts.into_iter().flat_map(|part| self.names_in_capitals(part)).collect()
    }
}

/// A static lies in a module, never in a type. One letter is taken for a parameter of an `impl` that we cannot see.
fn can_name_a_static(path: &Path) -> bool {
    let mut names = path.segments.iter().rev().map(|segment| (segment.ident.to_string(), segment.arguments.is_none()));
    names.next().is_some_and(|(name, is_bare)| is_bare && name.len() > 1)
        && names.all(|(module, is_bare)| is_bare && !module.contains(char::is_uppercase))
}
