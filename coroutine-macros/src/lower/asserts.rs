//! Spells out the assertions that evaluate a yielding argument only sometimes.
//!
//! A message is evaluated only on failure, and nothing of a `debug_assert!` in a release build.

use quote::quote;
use syn::{Expr, parse_quote, parse_quote_spanned};

use super::ir::{Scope, Step};
use super::{Dest, Lowerer};
use crate::body::{MacroCall, MacroKind};
use crate::util::syntax::{self, Yields};
use crate::util::tokens::generated_at;

impl Lowerer {
    pub(super) fn is_conditional_assert(&self, call: &syn::ExprCall) -> bool {
        let Some(opened) = self.table.macro_in(&call.func) else { return false };
        let message = opened.kind.format_position().unwrap_or_default();
        matches!(opened.kind, MacroKind::Assert | MacroKind::AssertPair)
            && (opened.name().starts_with("debug_") || call.args.iter().skip(message).any(Yields::yields))
    }

    pub(super) fn assert(&mut self, call: syn::ExprCall, dest: Dest) -> syn::Result<()> {
        let Some(opened) = self.table.macro_in(&call.func) else { return Ok(()) };
        let (name, kind, span) = (opened.name(), opened.kind, generated_at(opened.mac.bang_token.span));
        let (template, captures) = (opened.mac.clone(), opened.captures.clone());
        let open = |this: &mut Self, name: &str, kind, captures, args: Vec<Expr>| {
            let name = syn::Ident::new(name, span);
            let mac = syn::Macro { path: parse_quote_spanned!(span=> ::core::#name), ..template.clone() };
            let func = Box::new(this.table.add_macro(MacroCall { mac, kind, captures, mentions: Vec::new() }));
            Expr::Call(syn::ExprCall { func, args: args.into_iter().collect(), ..parse_quote!(f()) })
        };
        let mut args: Vec<Expr> = call.args.into_iter().collect();
        let (cond, then) = if let Some(always) = name.strip_prefix("debug_") {
            let enabled = Expr::Verbatim(quote!(::core::cfg!(debug_assertions)));
            let assertion = open(self, always, kind, captures, args);
            (enabled, self.scope(|this| this.deliver(assertion, Dest::Discard))?)
        } else {
            let (fails, mut failure) = if kind == MacroKind::Assert {
                let holds = self.ready(args.remove(0))?;
                (parse_quote_spanned!(span=> !(#holds)), open(self, "panic", MacroKind::Panic, captures, args))
            } else {
                // Both sides are evaluated once, and the real macro then fails with its own message.
                for side in &mut args[..2] {
                    *side = self.ready(syntax::take(side))?;
                    self.fix_place(side, "operand");
                }
                let (left, right) = (&args[0], &args[1]);
                let differs = if name == "assert_eq" { quote!(!=) } else { quote!(==) };
                (parse_quote_spanned!(span=> (#left) #differs (#right)), open(self, &name, kind, captures, args))
            };
            let then = self.scope(|this| {
                this.lift_operands(&mut failure)?;
                this.finish(failure, Dest::Discard);
                Ok(())
            })?;
            (fails, then)
        };
        self.steps.push(Step::If { cond, then, otherwise: Scope::default() });
        self.deliver_unit(dest, span);
        Ok(())
    }
}
