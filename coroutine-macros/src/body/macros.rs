//! Parses the macro calls in a body, and rejects every yield that could not suspend it.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Ident, Macro, Stmt, Token, parse_quote};

use super::macro_call::{known_kind, std_name};
use super::{MacroCall, MacroKind, Table};
use crate::util::tokens::find_ident;
use crate::util::yield_args;

/// Rewrites `yield_!(x, label = "l")` as `#[label = "l"] yield x`, and other macros as placeholders. Returns the
/// labels.
pub fn parse_macros(block: &mut syn::Block, table: &mut Table) -> syn::Result<Vec<String>> {
    let mut defined = DefinedMacros::default();
    defined.visit_block(block);
    let mut parser = MacroParser { table, defined: defined.0, barrier: None, labels: Vec::new(), error: None };
    parser.visit_block_mut(block);
    parser.error.map_or(Ok(parser.labels), Err)
}

#[derive(Default)]
struct DefinedMacros(Vec<Ident>);

impl Visit<'_> for DefinedMacros {
    fn visit_item(&mut self, item: &syn::Item) {
        if let syn::Item::Macro(definition) = item {
            self.0.extend(definition.ident.clone());
        }
    }
}

struct MacroParser<'a> {
    table: &'a mut Table,
    defined: Vec<Ident>,
    /// If the code here is inside a closure or the like, where no yield can be: the end of the error message.
    barrier: Option<&'static str>,
    labels: Vec<String>,
    error: Option<Error>,
}

impl MacroParser<'_> {
    fn fail(&mut self, error: Error) {
        match &mut self.error {
            Some(first) => first.combine(error),
            None => self.error = Some(error),
        }
    }

    fn reject_yield_in(&mut self, node: &impl ToTokens, place: &str) {
        if let Some(found) = find_ident(node.to_token_stream(), &mut |ident| ident == "yield_") {
            self.fail(Error::new(found.span(), format!("`yield_!` cannot suspend the coroutine from inside {place}")));
        }
    }

    fn parse_call(&mut self, attrs: Vec<syn::Attribute>, mac: Macro) -> Expr {
        let name = mac.path.segments.last().map(|segment| segment.ident.clone());
        if let Some(name) = name.filter(|name| name == "yield_") {
            return self.parse_yield(attrs, &mac, name.span());
        }
        let is_redefined = self.defined.iter().any(|name| mac.path.is_ident(name));
        let known = known_kind(&mac).filter(|_| !is_redefined);
        let parsed = known.and_then(|kind| mac.parse_body_with(|input: ParseStream| arguments(input, kind)).ok());
        if known == Some(MacroKind::Lend) && parsed.as_ref().is_none_or(|(_, args)| args.len() != 1) {
            self.fail(Error::new_spanned(&mac.path, "`lend!` takes one borrow, as in `lend!(&mut ammo)`"));
        }
        let Some((kind, mut args)) = parsed else {
            let name = mac.path.to_token_stream().to_string().replace(' ', "");
            let place = format!(
                "the macro `{name}!`, which could repeat it or move it: yield first, as `let value = yield_!(..);`, \
                 and pass `value`"
            );
            self.reject_yield_in(&mac.tokens, &place);
            let call = MacroCall { mac, kind: MacroKind::Unknown, captures: Vec::new(), mentions: Vec::new() };
            let mut placeholder = self.table.add_macro(call);
            if let Expr::Path(path) = &mut placeholder {
                path.attrs = attrs;
            }
            return placeholder;
        };
        // The format string is left whole: it may be a `concat!`, which has to stay as it is.
        for (position, arg) in args.iter_mut().enumerate() {
            if kind.format_position() != Some(position) || !matches!(arg, Expr::Macro(_)) {
                self.visit_expr_mut(arg);
            }
        }
        let paren_token = syn::token::Paren(*mac.delimiter.span());
        let func = self.table.add_macro(MacroCall { mac, kind, captures: Vec::new(), mentions: Vec::new() });
        Expr::Call(syn::ExprCall { attrs, func: Box::new(func), paren_token, args: args.into_iter().collect() })
    }

    fn parse_yield(&mut self, mut attrs: Vec<syn::Attribute>, mac: &Macro, span: Span) -> Expr {
        if let Some(place) = self.barrier {
            self.reject_yield_in(&mac.path, place);
        }
        let (mut operand, label) = mac.parse_body_with(yield_args::parse).unwrap_or_else(|error| {
            self.fail(error);
            (None, None)
        });
        if let Some(operand) = &mut operand {
            self.visit_expr_mut(operand);
        }
        if let Some((label, was)) = label {
            if self.labels.contains(&label.value()) {
                self.fail(Error::new_spanned(&label, "another yield in this coroutine has this label: rename one"));
            }
            if let Err(error) = was.into_iter().try_for_each(|was| self.table.patches.add_yield(label.clone(), was)) {
                self.fail(error);
            }
            self.labels.push(label.value());
            attrs.push(parse_quote!(#[label = #label]));
        }
        Expr::Yield(syn::ExprYield { attrs, yield_token: Token![yield](span), expr: operand.map(Box::new) })
    }
}

impl VisitMut for MacroParser<'_> {
    fn visit_stmt_mut(&mut self, stmt: &mut Stmt) {
        match stmt {
            // `thread_local!` declares items, and items have to be visible on both sides of a yield.
            Stmt::Macro(call) if std_name(&call.mac).is_some_and(|name| name == "thread_local") => {
                let syn::StmtMacro { attrs, mac, semi_token } = call.clone();
                *stmt = Stmt::Item(syn::Item::Macro(syn::ItemMacro { attrs, ident: None, mac, semi_token }));
            }
            Stmt::Macro(call) => {
                *stmt = Stmt::Expr(self.parse_call(call.attrs.clone(), call.mac.clone()), call.semi_token)
            }
            _ => visit_mut::visit_stmt_mut(self, stmt),
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let outer = self.barrier;
        match expr {
            Expr::Macro(call) => return *expr = self.parse_call(call.attrs.clone(), call.mac.clone()),
            Expr::Yield(keyword) => {
                let message = "`yield` is a reserved word: a coroutine suspends with `yield_!(..)`";
                return self.fail(Error::new(keyword.yield_token.span, message));
            }
            Expr::Await(awaited) if outer.is_none() => {
                let message = "a coroutine cannot `.await`: wait for a future with `yield_!(co::wait_future(..))`";
                self.fail(Error::new(awaited.await_token.span, message));
            }
            Expr::Verbatim(tokens) => self.reject_yield_in(&tokens.clone(), "this unstable syntax"),
            Expr::Repeat(repeat) => {
                self.reject_yield_in(&repeat.len, "an array's length, which is a constant: use `vec![x; n]`");
            }
            Expr::Closure(_) => {
                self.barrier = Some(
                    "a closure, which is a function of its own: use a `for` loop or an `if let`, or make the closure \
                     a coroutine and yield a call to it",
                );
            }
            Expr::Async(_) => self.barrier = Some("an `async` block: use `.await` there, or yield outside it"),
            Expr::Const(_) | Expr::TryBlock(_) => self.barrier = Some("a `const` or `try` block: yield outside it"),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
        self.barrier = outer;
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        let is_coroutine = |ident: &Ident| ident == "coroutine" || ident == "coroutines";
        if matches!(item, syn::Item::Macro(_)) {
            self.reject_yield_in(item, "a macro's definition: make it a child coroutine, and yield a call to that");
        } else if find_ident(item.to_token_stream(), &mut |ident| is_coroutine(ident)).is_none()
            && !matches!(item, syn::Item::Use(_))
        {
            self.reject_yield_in(item, "a nested item: make that function a coroutine too, and yield a call to it");
        }
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        self.reject_yield_in(ty, "a type");
    }

    fn visit_generic_argument_mut(&mut self, argument: &mut syn::GenericArgument) {
        self.reject_yield_in(argument, "a generic argument");
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    /// Every other macro call has been replaced by now, so this one is in a pattern.
    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        self.reject_yield_in(mac, "a pattern");
    }
}

/// A named format argument comes back as an assignment to a verbatim name.
fn arguments(input: ParseStream<'_>, mut kind: MacroKind) -> syn::Result<(MacroKind, Vec<Expr>)> {
    let mut args = Vec::new();
    while !input.is_empty() {
        let may_be_named = kind.format_position().is_some_and(|format| args.len() > format);
        if may_be_named && input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]) {
            let name = input.call(Ident::parse_any)?;
            let (left, eq_token, right) = (Box::new(Expr::Verbatim(quote!(#name))), input.parse()?, input.parse()?);
            args.push(Expr::Assign(syn::ExprAssign { attrs: Vec::new(), left, eq_token, right }));
        } else {
            args.push(input.parse()?);
        }
        if kind == MacroKind::Vec && args.len() == 1 && input.parse::<Option<Token![;]>>()?.is_some() {
            kind = MacroKind::VecRepeat;
        } else if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok((kind, args))
}
