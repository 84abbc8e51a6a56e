//! Spells out the assertions that evaluate a yielding argument only sometimes.
//!
//! A message is evaluated only on failure, and nothing of a `debug_assert!` in a release build.

use quote::quote;
use syn::{Expr, parse_quote, parse_quote_spanned};

use super::ir::{Scope, Step};
use super::{Dest, Lowerer};
use crate::body::{MacroCall, MacroKind, Purpose, Yields};
use crate::util::syntax;
use crate::util::tokens::generated_at;

impl Lowerer {
    pub(super) fn is_conditional_assert(&self, call: &syn::ExprCall) -> bool {
        let Some(known) = self.table.macro_in(&call.func) else { return false };
        let message = known.kind.format_position().unwrap_or_default();
        match known.kind {
            MacroKind::Assert { is_debug } | MacroKind::AssertPair { is_debug, .. } => {
                is_debug || call.args.iter().skip(message).any(Yields::yields)
            }
            _ => false,
        }
    }

    pub(super) fn assert(&mut self, call: syn::ExprCall, dest: Dest) -> syn::Result<()> {
        let Some(known) = self.table.macro_in(&call.func) else { return Ok(()) };
        let (kind, span) = (known.kind, generated_at(known.mac.bang_token.span));
        let (template, captures) = (known.mac.clone(), known.captures.clone());
        let macro_call = |this: &mut Self, kind, captures, args: Vec<Expr>| {
            let name = syn::Ident::new(core_macro_name(kind), span);
            let mac = syn::Macro { path: parse_quote_spanned!(span=> ::core::#name), ..template.clone() };
            let func = Box::new(this.table.add_macro(MacroCall { mac, kind, captures, mentions: Vec::new() }));
            Expr::Call(syn::ExprCall { func, args: args.into_iter().collect(), ..parse_quote!(f()) })
        };
        let mut args: Vec<Expr> = call.args.into_iter().collect();
        let (cond, then) = if let Some(always) = without_debug(kind) {
            let enabled = Expr::Verbatim(quote!(::core::cfg!(debug_assertions)));
            let assertion = macro_call(self, always, captures, args);
            (enabled, self.scope(|this| this.lower_into(assertion, Dest::Discard))?)
        } else {
            let (fails, mut failure) = if let MacroKind::AssertPair { is_eq, .. } = kind {
                // Both sides are evaluated once, and the real macro then fails with its own message.
                for side in &mut args[..2] {
                    *side = self.prepare(syntax::take(side))?;
                    self.make_rereadable(side, Purpose::Operand);
                }
                let (left, right) = (&args[0], &args[1]);
                let differs = if is_eq { quote!(!=) } else { quote!(==) };
                (parse_quote_spanned!(span=> (#left) #differs (#right)), macro_call(self, kind, captures, args))
            } else {
                let holds = self.prepare(args.remove(0))?;
                (parse_quote_spanned!(span=> !(#holds)), macro_call(self, MacroKind::Panic, captures, args))
            };
            let then = self.scope(|this| {
                this.lift_operands(&mut failure)?;
                this.push_value(failure, Dest::Discard);
                Ok(())
            })?;
            (fails, then)
        };
        self.steps.push(Step::If { cond, then, otherwise: Scope::default() });
        self.push_unit(dest, span);
        Ok(())
    }
}

/// The assertion that `kind` stands for in a debug build, if it is a `debug_` one.
fn without_debug(kind: MacroKind) -> Option<MacroKind> {
    match kind {
        MacroKind::Assert { is_debug: true } => Some(MacroKind::Assert { is_debug: false }),
        MacroKind::AssertPair { is_debug: true, is_eq } => Some(MacroKind::AssertPair { is_debug: false, is_eq }),
        _ => None,
    }
}

/// The macro to call for one of the kinds that an assertion is lowered to.
fn core_macro_name(kind: MacroKind) -> &'static str {
    match kind {
        MacroKind::Assert { .. } => "assert",
        MacroKind::AssertPair { is_eq: true, .. } => "assert_eq",
        MacroKind::AssertPair { is_eq: false, .. } => "assert_ne",
        _ => "panic",
    }
}
