//! Lifts each yield out of its expression, in Rust's order of evaluation.
//!
//! ```text
//! let hit = roll() + yield_!(aim());      let a = roll();
//!                                         let b = yield aim();
//!                                         let hit = {a} + {b};
//! ```
//!
//! Code without a yield keeps its own shape, except that its jumps go to generated labels.

mod arms;
mod asserts;
mod bindings;
mod branches;
mod choices;
mod closures;
mod conditions;
mod facts;
mod head_closures;
mod head_syntax;
mod heads;
mod inference;
pub mod ir;
mod items;
mod jumps;
mod lender_items;
mod lending;
mod loans;
mod loops;
mod match_guards;
mod matched;
mod operands;
mod patterns;
mod places;
mod statics;
pub mod suspects;
mod syntax_facts;
mod temporaries;
mod walks;
mod wildcards;

use std::cell::RefCell;

use proc_macro2::Span;
use quote::quote;
use syn::spanned::Spanned;
use syn::{Expr, Item, Lifetime, Stmt};

use crate::body::{Body, LocalId, Purpose, Table, Yields};
use crate::input::options::Options;
use crate::input::owner::Owner;
use crate::input::signature::{Param, Signature};
use crate::util::tokens::{generated_at, lint_levels, support_at};
use crate::util::{build, syntax};
pub use choices::{Choice, ChoiceId, Logic};
pub use facts::{Collection, Facts, Part, Remake, Remakes, Size};
use ir::{Scope, Step, YieldSite};
pub use jumps::return_label;
pub use patterns::path_to;
use suspects::Suspects;
pub use temporaries::{Temporaries, Temporary};

pub struct Lowered {
    pub scope: Scope,
    /// The local that receives each argument.
    pub args: Vec<LocalId>,
    pub lent: Vec<Param>,
    /// The items that have left the body, so that a lender or an `#[if_missing]` sees them too.
    pub shared_items: Vec<Item>,
    pub yields: Vec<YieldSite>,
    /// The body's table, with the locals, mentions and macro calls that the lowering added.
    pub table: Table,
    pub facts: Facts,
    pub temporaries: Temporaries,
    pub suspects: Suspects,
}

pub fn lower(body: &Body, options: &Options, signature: &Signature) -> syn::Result<Lowered> {
    items::check(&body.block, &body.table)?;
    let generics = options.owner.iter().map(Owner::generics).chain([&signature.generics]);
    let const_parameters = generics.flat_map(|each| each.const_params().map(|param| param.ident.clone()));
    let mut lowerer = Lowerer {
        table: body.table.clone(),
        facts: Facts::default(),
        temporaries: Temporaries::default(),
        suspects: Suspects::find(body),
        args: Vec::new(),
        steps: Vec::new(),
        targets: Vec::new(),
        yields: Vec::new(),
        items: Vec::new(),
        loops: 0,
        serial: 0,
        saves: options.save,
        stores_closures: !options.save && !signature.world.borrows,
        is_unsafe: false,
        unsafe_fn_parameters: matches!(signature.safety, syn::Safety::Unsafe(_)).then(|| const_parameters.collect()),
        assumed_constant: RefCell::default(),
        holds_temporaries: false,
    };
    let (lent, passed): (Vec<Param>, Vec<Param>) = body.params.iter().cloned().partition(|param| param.lent.is_some());
    for param in &lent {
        lowerer
            .table
            .bound_by(&param.pat)
            .into_iter()
            .for_each(|local| lowerer.facts[local].ty = Some(param.ty.clone()));
    }
    let mut scope = lowerer.scope(|this| {
        let bring_in = |mut param: Param| match param.loan.take() {
            Some(loan) => this.lent_param(param, loan),
            None => this.param(param),
        };
        this.args = passed.into_iter().map(bring_in).collect();
        Ok(())
    })?;
    let dest = if signature.never_returns { Dest::Diverge } else { Dest::Return };
    let mut block = lowerer.block(body.block.clone(), dest)?;
    scope.steps.append(&mut block.steps);
    lowerer.reject_stray_loans()?;
    let has_lender = lowerer.yields.iter().any(|site| site.lends_from.is_some());
    let shares_items = has_lender || lowerer.table.patches.has_fallbacks();
    let shared_items;
    (shared_items, scope.items) =
        block.items.into_iter().partition(|item| shares_items && lowerer.is_free_of_locals(item));
    let Lowerer { args, yields, table, facts, temporaries, suspects, .. } = lowerer;
    Ok(Lowered { scope, args, lent, shared_items, yields, table, facts, temporaries, suspects })
}

/// Where the value of an expression goes.
#[derive(Clone, Copy, PartialEq)]
enum Dest {
    Discard,
    Assign(LocalId),
    Return,
    /// Nowhere: this is the `else` of a `let`, or the body of a function that returns `!`.
    Diverge,
}

struct Lowerer {
    table: Table,
    facts: Facts,
    temporaries: Temporaries,
    suspects: Suspects,
    args: Vec<LocalId>,
    /// The steps of the innermost open scope.
    steps: Vec<Step>,
    targets: Vec<jumps::Target>,
    yields: Vec<YieldSite>,
    /// The items of each block around this point that yields, outermost first.
    items: Vec<Vec<Item>>,
    /// How many loops that yield have been lowered.
    loops: usize,
    /// Numbers the generated labels and units.
    serial: usize,
    /// The `save` option is on.
    saves: bool,
    /// A closure that borrows nothing can be kept in the state: it is not saved, and the world has one type.
    stores_closures: bool,
    /// Inside an `unsafe` block, where a name may be a `static mut`.
    is_unsafe: bool,
    /// Set in an `unsafe fn`, to its const parameters.
    unsafe_fn_parameters: Option<Vec<syn::Ident>>,
    /// The names in the innermost open scope that have to be checked for being no `static mut`.
    assumed_constant: RefCell<Vec<syn::Path>>,
    /// Inside a branch whose scrutinee may have left temporaries.
    holds_temporaries: bool,
}

impl Lowerer {
    fn scope(&mut self, fill: impl FnOnce(&mut Self) -> syn::Result<()>) -> syn::Result<Scope> {
        let outer = std::mem::take(&mut self.steps);
        let outer_constants = self.assumed_constant.take();
        fill(self)?;
        self.steps.splice(..0, self.check_assumed_constants());
        self.assumed_constant.replace(outer_constants);
        Ok(Scope::of(std::mem::replace(&mut self.steps, outer)))
    }

    fn label(&mut self, purpose: &str) -> Lifetime {
        self.serial += 1;
        Lifetime::new(&format!("'__co_{purpose}{}", self.serial), Span::call_site())
    }

    fn block(&mut self, block: syn::Block, dest: Dest) -> syn::Result<Scope> {
        let end = block.brace_token.span.close();
        if !block.yields() {
            let whole = Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block });
            return self.scope(|this| this.lower_into(whole, dest));
        }
        let (items, mut stmts) = items::separate(block.stmts);
        let rest = stmts.split_off(stmts.iter().rposition(Yields::yields).map_or(0, |last| last + 1));
        let tail = stmts.pop_if(|last| rest.is_empty() && matches!(last, Stmt::Expr(_, None)));
        self.items.push(items);
        let scope = self.scope(|this| {
            stmts.into_iter().try_for_each(|stmt| this.stmt(stmt))?;
            match tail {
                Some(Stmt::Expr(tail, _)) => this.lower_into(tail, dest),
                _ if rest.is_empty() => {
                    this.push_unit(dest, end);
                    Ok(())
                }
                _ => this.lower_into(build::block(rest, generated_at(end)), dest),
            }
        })?;
        Ok(Scope { items: self.items.pop().unwrap_or_default(), ..scope })
    }

    fn stmt(&mut self, mut stmt: Stmt) -> syn::Result<()> {
        match stmt {
            Stmt::Local(local) => self.local(local),
            Stmt::Expr(expr, _) if expr.yields() => self.lower_into(expr, Dest::Discard),
            _ => {
                self.redirect_jumps_in_stmt(&mut stmt);
                self.steps.push(Step::Plain(stmt));
                Ok(())
            }
        }
    }

    /// Adds the steps that evaluate `expr` and send its value to `dest`.
    fn lower_into(&mut self, mut expr: Expr, dest: Dest) -> syn::Result<()> {
        if !expr.yields() {
            self.push_value(expr, dest);
            return Ok(());
        }
        let lints = syntax::attrs_mut(&mut expr).map_or(Vec::new(), |attrs| {
            let lints = lint_levels(attrs);
            attrs.retain(|attr| attr.path().is_ident("label"));
            lints
        });
        if !lints.is_empty() {
            let scope = self.scope(|this| this.lower_into(expr, dest))?;
            self.steps.push(Step::Scope(Scope { lints, ..scope }));
            return Ok(());
        }
        match expr {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.lower_into(*expr, dest)
            }
            Expr::Yield(point) if dest == Dest::Discard => self.push_yield(point, None),
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) => self.lower_into(*value, Dest::Return),
            expr if self.is_yielding_control_flow(&expr) => self.control_flow(expr, dest),
            mut expr => {
                self.lift(&mut expr)?;
                self.push_value(expr, dest);
                Ok(())
            }
        }
    }

    /// Whether `expr`, which yields, may skip or repeat a yield, or has one in a scope of its own.
    ///
    /// Any other expression runs each of its yields exactly once, so they can be lifted out in front of it.
    fn is_yielding_control_flow(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Block(_) | Expr::Unsafe(_) | Expr::Loop(_) | Expr::While(_) => true,
            Expr::ForLoop(each) => each.body.yields(),
            Expr::If(branch) => branches::yields_conditionally(branch),
            Expr::Match(each) => each.arms.iter().any(Yields::yields),
            Expr::Binary(lazy) => syntax::is_lazy(&lazy.op) && lazy.right.yields(),
            Expr::Call(call) => self.is_conditional_assert(call),
            _ => false,
        }
    }

    /// Lowers an expression that [`Self::is_yielding_control_flow`] accepts.
    fn control_flow(&mut self, expr: Expr, dest: Dest) -> syn::Result<()> {
        match expr {
            Expr::Block(block) => self.labelled_block(block, dest),
            Expr::Unsafe(block) => self.unsafe_block(block, dest),
            Expr::Loop(repeat) => self.plain_loop(repeat, dest),
            Expr::While(repeat) => self.while_loop(repeat, dest),
            Expr::ForLoop(each) => self.for_loop(each, dest),
            Expr::If(branch) => self.if_expr(branch, dest),
            Expr::Match(each) => self.match_expr(each, dest),
            Expr::Binary(lazy) => self.short_circuit(lazy, dest),
            Expr::Call(call) => self.assert(call, dest),
            other => Err(syn::Error::new_spanned(
                other,
                "this expression cannot be lowered, which is a bug in coroutine-macros",
            )),
        }
    }

    fn unsafe_block(&mut self, block: syn::ExprUnsafe, dest: Dest) -> syn::Result<()> {
        let was_unsafe = std::mem::replace(&mut self.is_unsafe, true);
        let scope = self.block(block.block, dest)?;
        self.is_unsafe = was_unsafe;
        self.steps.push(Step::Scope(Scope { unsafety: Some(block.unsafe_token), ..scope }));
        Ok(())
    }

    /// Adds the steps that run the yields in `expr`, and leaves in it what remains to be evaluated.
    fn lift(&mut self, expr: &mut Expr) -> syn::Result<()> {
        if !expr.yields() {
            return Ok(());
        }
        match syntax::take(expr) {
            Expr::Yield(point) => {
                let result = self.table.hidden(Purpose::Result, point.yield_token.span);
                self.push_yield(point, Some(result))?;
                *expr = self.moved(result);
            }
            other if self.is_yielding_control_flow(&other) => *expr = self.evaluate_into_local(other, None)?,
            mut other => {
                self.lift_operands(&mut other)?;
                *expr = unlinted_parens(other);
            }
        }
        Ok(())
    }

    /// Evaluates control flow into a hidden local, and gives that.
    fn evaluate_into_local(&mut self, expr: Expr, ty: Option<syn::Type>) -> syn::Result<Expr> {
        let value = self.table.hidden(Purpose::Value, first_span(&expr));
        self.facts[value].ty = ty;
        self.declare(value, None);
        self.lower_into(expr, Dest::Assign(value))?;
        Ok(self.moved(value))
    }

    fn push_yield(&mut self, mut point: syn::ExprYield, result: Option<LocalId>) -> syn::Result<()> {
        let condition = point.expr.as_deref().and_then(conditions::source_of);
        let (lender, held) = point.expr.as_mut().map(|operand| self.lender(operand)).transpose()?.unwrap_or_default();
        let operand = point.expr.map(|operand| self.prepare(*operand)).transpose()?;
        let label = point.attrs.iter().find_map(|attr| match &attr.meta.require_name_value().ok()?.value {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(label), .. }) if attr.path().is_ident("label") => {
                Some(label.clone())
            }
            _ => None,
        });
        let has_child = operand.as_ref().is_some_and(|operand| !syntax_facts::is_plain_wait(operand));
        let lends_from = lender.as_ref().map(|lender| self.locals_in(&lender.code));
        self.yields.push(YieldSite { span: point.yield_token.span, label, condition, has_child, lends_from });
        self.steps.push(Step::Yield(ir::Yield { index: self.yields.len() - 1, operand, result, lender }));
        for local in held.into_iter().rev() {
            let (value, span) = (self.table.use_of(local), self.table[local].ident.span());
            self.push_value(self.support_call("use_borrow", [value], span), Dest::Discard);
        }
        Ok(())
    }

    /// `expr` with its yields lifted out and its jumps redirected, so that a step can hold it.
    fn prepare(&mut self, mut expr: Expr) -> syn::Result<Expr> {
        self.lift(&mut expr)?;
        self.redirect_jumps(&mut expr);
        Ok(expr)
    }

    /// `({local})`. The braces move the local, so that it drops when the temporary that it replaces would have.
    fn moved(&mut self, local: LocalId) -> Expr {
        let span = self.table[local].ident.span();
        let expr = Box::new(build::block(vec![Stmt::Expr(self.table.use_of(local), None)], span));
        Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token: syn::token::Paren(span), expr })
    }

    /// Sends an expression that has no yield to `dest`.
    fn push_value(&mut self, mut expr: Expr, dest: Dest) {
        self.redirect_jumps(&mut expr);
        let stmt = self.statement_for(expr, dest);
        self.steps.push(if dest == Dest::Discard { Step::Plain(stmt) } else { Step::Generated(stmt) });
        if dest == Dest::Diverge {
            self.steps.push(Step::Unreachable);
        }
    }

    fn push_unit(&mut self, dest: Dest, location: Span) {
        if dest != Dest::Discard {
            let unit = syn::parse_quote_spanned!(generated_at(location)=> ());
            let stmt = self.statement_for(unit, dest);
            self.serial += 1;
            self.steps.push(Step::Unit(self.serial, stmt));
        }
    }

    /// The statement that sends `expr` to `dest`.
    fn statement_for(&mut self, expr: Expr, dest: Dest) -> Stmt {
        let span = generated_at(first_span(&expr));
        let (semi, attrs, value) =
            (Some(syn::Token![;](span)), Vec::new(), Box::new(unlinted_braces(unlinted_parens(expr))));
        let stmt = match dest {
            Dest::Discard => return Stmt::Expr(*value, semi),
            Dest::Assign(local) => {
                let left = Box::new(self.table.use_of(local));
                Expr::Assign(syn::ExprAssign { attrs, left, eq_token: syn::Token![=](span), right: value })
            }
            Dest::Return => jumps::jump(return_label(), Some(value), span),
            Dest::Diverge => {
                let never = support_at("Never", span);
                let allow = quote!(#[allow(clippy::diverging_sub_expression)]);
                let mut check: Stmt = syn::parse_quote_spanned!(span=> #allow let __co_never: #never = (););
                if let Stmt::Local(syn::Local { init: Some(init), .. }) = &mut check {
                    init.expr = value;
                }
                build::block(vec![check], span)
            }
        };
        Stmt::Expr(stmt, semi)
    }

    fn jump_to(&mut self, label: &Lifetime) {
        self.steps.push(jump_step(label));
    }
}

fn jump_step(label: &Lifetime) -> Step {
    let span = Span::call_site();
    Step::Generated(Stmt::Expr(jumps::jump(label.clone(), None, span), Some(syn::Token![;](span))))
}

/// Hides the user's braces from `unused_braces`, which would object once the block has become an operand.
fn unlinted_braces(mut expr: Expr) -> Expr {
    if let Expr::Block(block) = &mut expr {
        block.block.brace_token = syn::token::Brace(generated_at(block.block.brace_token.span.join()));
    }
    expr
}

/// Hides the user's parentheses from `unused_parens`, which may object once their value has moved or lost a yield.
fn unlinted_parens(mut expr: Expr) -> Expr {
    if let Expr::Paren(inner) = &mut expr {
        inner.paren_token = syn::token::Paren(generated_at(inner.paren_token.span.join()));
    }
    expr
}

/// Where an expression begins, without printing the whole of a large one.
fn first_span(expr: &Expr) -> Span {
    match expr {
        Expr::Block(e) => e.block.brace_token.span.open(),
        Expr::If(e) => e.if_token.span,
        Expr::Match(e) => e.match_token.span,
        Expr::Loop(e) => e.loop_token.span,
        _ => quote!(#expr).span(),
    }
}
