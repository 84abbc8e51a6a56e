//! Lowers both ends of a loan: a `#[lent]` parameter, and a `lend!` among the arguments of a call.
//!
//! ```text
//! say(lend!(&lines[next()]))      say({ index = next(); Lent })      and at each resume      &lines[index]
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Expr, Stmt, Token, Type, UnOp, parse_quote_spanned};

use super::ir::{Let, Step};
use super::lending::{Operand, PartLender};
use super::{Lowerer, Remake, first_span};
use crate::body::{LocalId, MacroKind, Origin, Purpose};
use crate::input::loans::Loan;
use crate::input::signature::Param;
use crate::util::tokens::{generated_at, support_at};
use crate::util::{build, syntax};

/// What a loan does with one of the expressions that it is made of.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It is the whole loan, and so a reference.
    Whole,
    /// `&` is applied to it.
    Borrowed {
        is_mut: bool,
    },
    /// A field, an element or the referent of it is borrowed.
    Projected {
        is_mut: bool,
    },
    Receiver,
}

/// The statements that evaluate, once, what one loan is made from.
struct Setup<'a> {
    stmts: Vec<Stmt>,
    operand: &'a mut Operand,
}

impl Lowerer {
    /// Brings a `#[lent]` parameter into scope as a borrow that is made again. Gives the local for its argument.
    pub(super) fn lent_param(&mut self, param: Param, Loan { ty, from_last }: Loan) -> LocalId {
        let (named, span) = (self.table.bound_by(&param.pat).pop(), generated_at(param.pat.span()));
        let argument = self.table.hidden(Purpose::Loan, span);
        self.table[argument].is_mut = ty.mutability.is_some();
        self.steps.push(Step::Param(argument));
        let Some(local) = named else { return argument };
        self.table[argument].ident = self.table[local].ident.clone();

        let (mutability, source) = (ty.mutability, self.table.use_of(argument));
        let get = support_at(if mutability.is_some() { "LoanMut::get_mut" } else { "Loan::get" }, span);
        let (referent, later) = (syntax::bare_type(&ty.elem), vec![syn::Index::from(1); from_last]);
        let expr: Expr = parse_quote_spanned! {span=>
            &#mutability *::core::convert::identity::<#ty>(match &#mutability __co_loans #(.#later)*.0 {
                ::core::option::Option::Some(__co_loan) => &#mutability **__co_loan,
                ::core::option::Option::None => ::core::convert::identity::<&#mutability (#referent)>(
                    #get(&#mutability #source)
                ),
            })
        };
        let (ty, init) = (Some(Type::Reference(ty)), Some(expr.clone()));
        self.facts[local].ty.clone_from(&ty);
        self.facts[local].remake = Some(Remake::Borrow { expr, from: vec![argument], fields: Vec::new() });
        self.steps.push(Step::Let(Box::new(Let { attrs: param.attrs, pat: param.pat, ty, init, otherwise: None })));
        argument
    }

    /// If `expr` is a call with a `lend!` among its arguments, takes those out and gives its lender.
    pub(super) fn call_with_loans(
        &mut self,
        expr: &mut Expr,
        world: &TokenStream,
        operand: &mut Operand,
    ) -> PartLender {
        let span = generated_at(first_span(expr));
        let (args, turbofish) = match syntax::bare_mut(expr) {
            Expr::MethodCall(call) => match call.method == "boxed" && call.args.is_empty() {
                true => return self.call_with_loans(&mut call.receiver, world, operand),
                false => (&mut call.args, call.turbofish.as_mut()),
            },
            Expr::Call(call) if self.table.macro_in(&call.func).is_none() => {
                (&mut call.args, turbofish(&mut call.func))
            }
            _ => return Ok(None),
        };
        let (mut list, first) = (None, operand.borrows.len());
        for arg in args {
            let none = || quote_spanned!(span=> ::core::default::Default::default());
            list = match self.loan(arg, operand)? {
                Some(loan) => {
                    let (earlier, span) = (list.unwrap_or_else(none), generated_at(first_span(&loan)));
                    operand.borrows.push(loan.clone());
                    Some(quote_spanned!(span=> (::core::option::Option::Some(#loan), #earlier)))
                }
                None => list.map(|earlier| (earlier, none())).map(|(earlier, none)| quote!((#none, #earlier))),
            };
        }
        let Some(list) = list else { return Ok(None) };
        operand.has_loans = true;
        // Each `#[lent]` parameter has added a type parameter.
        if let Some(turbofish) = turbofish {
            turbofish
                .args
                .extend((first..operand.borrows.len()).map(|_| -> syn::GenericArgument { syn::parse_quote!(_) }));
        }
        Ok(Some(match self.world_in(&list) {
            Some(local) => {
                let (name, ty) = (self.table.binding_of(local), &self.facts[local].ty);
                quote_spanned!(span=> { let #name: #ty = &mut *__co_world; __co_turn.lend_from_world(#list) })
            }
            None => quote_spanned!(span=> __co_turn.lend(&mut *#world, #list)),
        }))
    }

    /// If `arg` is a `lend!`, leaves the marker in its place, and gives the borrow to make at each resume.
    fn loan(&mut self, arg: &mut Expr, operand: &mut Operand) -> syn::Result<Option<Expr>> {
        let Expr::Call(call) = syntax::bare_mut(arg) else { return Ok(None) };
        let Some(mac) = self.table.macro_in_mut(&call.func).filter(|mac| mac.kind == MacroKind::Lend) else {
            return Ok(None);
        };
        mac.kind = MacroKind::Lent;
        let span = generated_at(mac.mac.path.span());
        let (mut loan, mut setup) = (syntax::take(&mut call.args[0]), Setup { stmts: Vec::new(), operand });
        self.make_repeatable(&mut loan, Use::Whole, &mut setup)?;
        let marker = support_at("Lent", span);
        setup.stmts.push(Stmt::Expr(parse_quote_spanned!(span=> #marker), None));
        *arg = build::block(setup.stmts, span);
        Ok(Some(loan))
    }

    /// Moves out of `expr` all that has to be evaluated only once.
    fn make_repeatable(&mut self, expr: &mut Expr, usage: Use, setup: &mut Setup<'_>) -> syn::Result<()> {
        let expr = syntax::bare_unlinted(expr);
        let is_mut = !matches!(usage, Use::Borrowed { is_mut: false } | Use::Projected { is_mut: false });
        let is_accessor = self.is_accessor(expr, usage);
        match expr {
            Expr::Reference(borrow) => {
                let usage = Use::Borrowed { is_mut: borrow.mutability.is_some() };
                return self.make_repeatable(&mut borrow.expr, usage, setup);
            }
            Expr::Field(syn::ExprField { base, .. })
            | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: base, .. }) => {
                return self.make_repeatable(base, Use::Projected { is_mut }, setup);
            }
            Expr::Index(index) => {
                self.make_repeatable(&mut index.expr, Use::Projected { is_mut }, setup)?;
                return self.copy_at_each_resume(&mut index.index, setup);
            }
            Expr::MethodCall(call) if is_accessor => {
                self.make_repeatable(&mut call.receiver, Use::Receiver, setup)?;
                self.copy_each(&mut call.args, setup)?;
            }
            Expr::Call(call) if is_accessor => self.copy_each(&mut call.args, setup)?,
            Expr::Try(question) if is_accessor => {
                let message = "an accessor in `lend!` is called at each resume, where `?` cannot return: check it \
                               before the yield, and use `expect` here";
                return Err(Error::new(question.question_token.span, message));
            }
            Expr::Path(_) if self.table.macro_in(expr).is_none() => return Ok(()),
            _ if self.is_constant(expr) && (!is_mut || matches!(expr, Expr::Lit(_)) && usage == Use::Whole) => {
                return Ok(());
            }
            _ => {
                setup.stmts.push(self.keep_for_the_yield(expr, Purpose::Temporary, is_mut, setup.operand));
                return Ok(());
            }
        }
        // A new value at each resume would silently lose what the child wrote to it. A `RefCell`'s guard loses nothing.
        let is_cell = syntax::called_name(expr).is_some_and(|name| name == "borrow" || name == "borrow_mut");
        if matches!(usage, Use::Projected { .. }) && !is_cell {
            let span = generated_at(syntax::called_name(expr).map_or(Span::call_site(), syn::Ident::span));
            let result = self.support_call("Accessed", [syntax::take(expr)], span);
            *expr = parse_quote_spanned!(span=> #result.reference());
        }
        Ok(())
    }

    /// Whether `expr` is a call that borrows from its receiver or an argument, and does not make a new value.
    fn is_accessor(&self, expr: &Expr, usage: Use) -> bool {
        const OWNING: &[&str] = &["clone", "cloned", "collect", "concat", "join", "pop", "remove", "repeat", "replace"];
        let is_borrow = |arg: &Expr| {
            matches!(syntax::bare(arg), Expr::Reference(_)) && !self.locals_in(arg).is_empty()
                || self.table.local_in(arg).is_some_and(|local| self.is_reborrowed(local, &[]))
        };
        match syntax::bare(expr) {
            _ if matches!(usage, Use::Borrowed { .. }) => false,
            Expr::Try(question) => self.is_accessor(&question.expr, usage),
            Expr::Call(call) if self.table.macro_in(&call.func).is_some() => false,
            Expr::Call(_) | Expr::MethodCall(_) if usage == Use::Whole => true,
            Expr::Call(call) => call.args.iter().any(is_borrow),
            Expr::MethodCall(call) => {
                let name = call.method.to_string();
                let is_unwrap = name.starts_with("unwrap") || name == "expect";
                let is_owning = OWNING.contains(&name.as_str()) || name.starts_with("to_") || name.starts_with("into");
                if is_unwrap { self.is_accessor(&call.receiver, Use::Receiver) } else { !is_owning }
            }
            _ => false,
        }
    }

    fn copy_each(&mut self, args: &mut Punctuated<Expr, Token![,]>, setup: &mut Setup<'_>) -> syn::Result<()> {
        args.iter_mut().try_for_each(|arg| self.copy_at_each_resume(arg, setup))
    }

    /// Makes an index, a bound or an accessor's argument give a copy of its first value each time.
    fn copy_at_each_resume(&mut self, value: &mut Expr, setup: &mut Setup<'_>) -> syn::Result<()> {
        let value = syntax::bare_unlinted(value);
        let local = self.table.local_in(value);
        match value {
            Expr::Range(range) => {
                let mut bounds = range.start.iter_mut().chain(&mut range.end);
                return bounds.try_for_each(|bound| self.copy_at_each_resume(bound, setup));
            }
            Expr::Reference(_) => return self.make_repeatable(value, Use::Whole, setup),
            Expr::Closure(_) => return Ok(()),
            _ if self.is_constant(value) || local.is_some_and(|local| self.is_reborrowed(local, &[])) => return Ok(()),
            _ if local.is_some_and(|local| !self.table[local].is_mut && self.table[local].origin == Origin::Named) => {}
            _ => setup.stmts.push(self.keep_for_the_yield(value, Purpose::Operand, false, setup.operand)),
        }
        let span = generated_at(first_span(value));
        *value = parse_quote_spanned!(span=> ::core::clone::Clone::clone(&#value));
        Ok(())
    }
}

fn turbofish(function: &mut Expr) -> Option<&mut syn::AngleBracketedGenericArguments> {
    let Expr::Path(function) = function else { return None };
    match &mut function.path.segments.last_mut()?.arguments {
        syn::PathArguments::AngleBracketed(arguments) => Some(arguments),
        _ => None,
    }
}
