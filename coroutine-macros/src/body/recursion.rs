//! Rejects a coroutine that yields itself inline. rustc would notice only when it came to lay out the state.

use syn::visit::{self, Visit};
use syn::{Error, Expr, Ident};

use super::Body;
use crate::input::Function;
use crate::util::syntax;

impl Body {
    /// Fails if a yield's operand is a plain call of `function` itself.
    pub fn reject_recursion(&self, function: &Function) -> syn::Result<()> {
        // There, the same name may mean an inherent method, or that of another instance of the trait.
        if function.options.owner.as_ref().is_some_and(|owner| owner.implemented_trait().is_some()) {
            return Ok(());
        }
        let name = &function.signature.name;
        let mut finder = Finder { body: self, name, is_method: function.is_method, found: None };
        finder.visit_block(&self.block);
        finder.found.map_or(Ok(()), |call| {
            let message = format!(
                "`{name}` yields itself, so its state would have no finite size: put the child on the heap with \
                 `yield_!({name}(..).boxed())`"
            );
            Err(Error::new(call.span(), message))
        })
    }
}

struct Finder<'a> {
    body: &'a Body,
    name: &'a Ident,
    is_method: bool,
    found: Option<&'a Ident>,
}

impl<'a> Finder<'a> {
    /// The name of the function that `operand` calls, if that is a sibling of this one.
    fn callee(&self, operand: &'a Expr) -> Option<&'a Ident> {
        match syntax::bare(operand) {
            Expr::MethodCall(call) => {
                let receiver = self.body.table.local_in(&call.receiver)?;
                (self.body.table[receiver].ident == "self").then_some(&call.method)
            }
            Expr::Call(call) => {
                let Expr::Path(function) = syntax::bare(&call.func) else { return None };
                match function.path.segments.iter().collect::<Vec<_>>()[..] {
                    [only] if !self.is_method && function.qself.is_none() => Some(&only.ident),
                    [owner, method] if owner.ident == "Self" => Some(&method.ident),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

impl<'a> Visit<'a> for Finder<'a> {
    fn visit_expr_yield(&mut self, point: &'a syn::ExprYield) {
        let callee = point.expr.as_ref().and_then(|operand| self.callee(operand));
        self.found = self.found.or(callee.filter(|callee| *callee == self.name));
        visit::visit_expr_yield(self, point);
    }
}
