//! Lowers `if`, `&&`, `||` and labelled blocks that yield on some paths only.

use syn::visit::Visit;
use syn::{BinOp, Expr, Lifetime, Pat, parse_quote};

use super::ir::{Scope, Step};
use super::jumps::Target;
use super::{Dest, Lowerer, jump_step, unlinted_parens};
use crate::body::{LocalId, Yields};
use crate::util::markers::Markers;
use crate::util::syntax;

/// Whether an `if` may skip one of its yields.
pub(super) fn yields_conditionally(branch: &syn::ExprIf) -> bool {
    branch.then_branch.yields()
        || branch.else_branch.as_ref().is_some_and(|(_, otherwise)| otherwise.yields())
        || is_let_chain(&branch.cond) && branch.cond.yields()
        || may_skip_a_yield(&branch.cond)
}

/// Whether `cond` is a chain of `&&` with a `let` among its links.
fn is_let_chain(cond: &Expr) -> bool {
    let Expr::Binary(syn::ExprBinary { op: BinOp::And(_), left, right, .. }) = cond else { return false };
    matches!(**left, Expr::Let(_)) || matches!(**right, Expr::Let(_)) || is_let_chain(left)
}

/// Whether `cond` is made of `&&`, `||` and `!`, around a yield that an earlier operand can skip.
fn may_skip_a_yield(cond: &Expr) -> bool {
    match syntax::bare(cond) {
        Expr::Binary(lazy) if syntax::is_lazy(&lazy.op) => lazy.right.yields() || may_skip_a_yield(&lazy.left),
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Not(_), expr, .. }) => may_skip_a_yield(expr),
        _ => false,
    }
}

impl Lowerer {
    pub(super) fn labelled_block(&mut self, block: syn::ExprBlock, dest: Dest) -> syn::Result<()> {
        let Some(label) = block.label else {
            let scope = self.block(block.block, dest)?;
            self.steps.push(Step::Scope(scope));
            return Ok(());
        };
        let exit = self.label("exit");
        self.targets.push(Target { user_label: Some(label.name), exit: exit.clone(), next: None, dest });
        let scope = self.block(block.block, dest)?;
        self.targets.pop();
        self.steps.push(Step::Labelled(exit, scope));
        Ok(())
    }

    pub(super) fn short_circuit(&mut self, lazy: syn::ExprBinary, dest: Dest) -> syn::Result<()> {
        let is_and = matches!(lazy.op, BinOp::And(_));
        let cond = self.prepare(unlinted_parens(*lazy.left))?;
        let right = self.scope(|this| this.lower_into(*lazy.right, dest))?;
        let settled = !is_and;
        let skipped = self.scope(|this| this.lower_into(parse_quote!(#settled), dest))?;
        let (then, otherwise) = if is_and { (right, skipped) } else { (skipped, right) };
        self.steps.push(Step::If { cond, then, otherwise });
        Ok(())
    }

    pub(super) fn if_expr(&mut self, branch: syn::ExprIf, dest: Dest) -> syn::Result<()> {
        let end = branch.then_branch.brace_token.span.close();
        let follows_then = branch.else_branch.as_ref().is_some_and(|(_, otherwise)| {
            let shares_a_type = matches!(dest, Dest::Assign(_)) || self.infers_from(&branch.then_branch, &[otherwise]);
            branch.then_branch.yields() && shares_a_type && self.may_emit_branches_outside(&branch.cond)
        });
        self.conditional(
            *branch.cond,
            follows_then,
            |this| this.block(branch.then_branch, dest),
            |this| match branch.else_branch {
                Some((_, otherwise)) => this.lower_into(*otherwise, dest),
                None => {
                    this.push_unit(dest, end);
                    Ok(())
                }
            },
        )
    }

    /// Lowers `if cond { then } else { otherwise }`. With `in_order`, `otherwise` is emitted after all of `then`.
    pub(super) fn conditional(
        &mut self,
        cond: Expr,
        in_order: bool,
        then: impl FnOnce(&mut Self) -> syn::Result<Scope>,
        otherwise: impl FnOnce(&mut Self) -> syn::Result<()>,
    ) -> syn::Result<()> {
        if !in_order && !is_let_chain(&cond) && !may_skip_a_yield(&cond) {
            let mut cond = self.prepare_condition(cond)?;
            let then = self.with_condition(&cond, then)?;
            let then = self.bind_condition(&mut cond, then);
            let otherwise = self.scope(otherwise)?;
            self.steps.push(Step::If { cond, then, otherwise });
            return Ok(());
        }
        // 'done: { if a { if b { then; break 'done } } otherwise }
        self.skippable(|this, done| {
            this.chain(syntax::conjuncts(cond).into_iter(), then, done)?;
            otherwise(this)
        })
    }

    /// Runs `then` and leaves by `done` if every link holds, and otherwise goes on.
    pub(super) fn chain(
        &mut self,
        mut links: std::vec::IntoIter<Expr>,
        then: impl FnOnce(&mut Self) -> syn::Result<Scope>,
        done: &Lifetime,
    ) -> syn::Result<()> {
        let Some(link) = links.next() else {
            let scope = then(self)?;
            self.steps.push(Step::Scope(scope));
            self.jump_to(done);
            return Ok(());
        };
        if may_skip_a_yield(&link) {
            return self.skippable(|this, skip| {
                this.jump_unless(link, skip)?;
                this.chain(links, then, done)
            });
        }
        let mut cond = self.prepare_condition(unlinted_parens(link))?;
        let rest = self.with_condition(&cond, |this| this.scope(|this| this.chain(links, then, done)))?;
        let then = self.bind_condition(&mut cond, rest);
        if matches!(cond, Expr::Let(_)) {
            // An irrefutable pattern warns unless it is in the middle of a chain, so pad it with `true` on both sides.
            // Not in front of an assignment, though: rustc would then think that the assignment can be skipped.
            let padded = if assigns(&cond) { cond } else { and(parse_quote!(true), cond) };
            cond = and(padded, parse_quote!(true));
        }
        self.steps.push(Step::If { cond, then, otherwise: Scope::default() });
        Ok(())
    }

    /// Tests by jumps and not through a `bool`, so that rustc still sees what each outcome has initialised or moved.
    fn jump_unless(&mut self, mut cond: Expr, target: &Lifetime) -> syn::Result<()> {
        let is_compound = may_skip_a_yield(&cond);
        match syntax::take(syntax::bare_mut(&mut cond)) {
            Expr::Binary(both @ syn::ExprBinary { op: BinOp::And(_), .. }) if is_compound => {
                self.jump_unless(*both.left, target)?;
                self.jump_unless(*both.right, target)
            }
            Expr::Binary(either) if is_compound => self.skippable(|this, holds| {
                this.jump_if(*either.left, holds)?;
                this.jump_unless(*either.right, target)
            }),
            Expr::Unary(not) if is_compound => self.jump_if(*not.expr, target),
            cond => {
                let cond = self.prepare(cond)?;
                self.steps.push(Step::If {
                    cond,
                    then: Scope::default(),
                    otherwise: Scope::of(vec![jump_step(target)]),
                });
                Ok(())
            }
        }
    }

    fn jump_if(&mut self, cond: Expr, target: &Lifetime) -> syn::Result<()> {
        self.skippable(|this, fails| {
            this.jump_unless(cond, fails)?;
            this.jump_to(target);
            Ok(())
        })
    }

    /// Adds a block, and hands `fill` the label that leaves it.
    pub(super) fn skippable(&mut self, fill: impl FnOnce(&mut Self, &Lifetime) -> syn::Result<()>) -> syn::Result<()> {
        let end = self.label("skip");
        let scope = self.scope(|this| fill(this, &end))?;
        self.steps.push(Step::Labelled(end, scope));
        Ok(())
    }

    /// Prepares a condition that may be a `let`, before the branch that uses its bindings is lowered.
    fn prepare_condition(&mut self, cond: Expr) -> syn::Result<Expr> {
        let mut cond = self.prepare(cond)?;
        if let Expr::Let(test) = &mut cond {
            self.remake_let(&mut test.expr, &test.pat);
        }
        Ok(cond)
    }

    /// Puts the bindings of `cond` in scope for `then`.
    fn bind_condition(&mut self, cond: &mut Expr, then: Scope) -> Scope {
        let mut bound = Vec::new();
        self.collect_let_bindings(cond, then.yields(), &mut bound);
        Scope { bound, ..then }
    }

    /// Adds what each `let` in `cond` binds to `bound`, and records what the scrutinees show.
    pub(super) fn collect_let_bindings(&mut self, cond: &mut Expr, outlives_a_yield: bool, bound: &mut Vec<LocalId>) {
        match cond {
            Expr::Binary(syn::ExprBinary { op: BinOp::And(_), left, right, .. }) => {
                self.collect_let_bindings(left, outlives_a_yield, bound);
                self.collect_let_bindings(right, outlives_a_yield, bound);
            }
            Expr::Let(test) => {
                bound.extend(self.table.bound_by(&test.pat));
                self.mark_world_borrows(&test.expr, &test.pat);
                if outlives_a_yield {
                    let is_new_value = self.makes_new_value(&test.expr);
                    self.wrap_temporaries(&mut test.expr, !self.binds_whole(&test.pat));
                    if is_new_value {
                        self.wrap_skipped_parts(&mut test.expr, &test.pat, false);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether `pat` moves the whole of the matched value into one binding.
    pub(super) fn binds_whole(&self, pat: &Pat) -> bool {
        match pat {
            Pat::Guard(guarded) => self.binds_whole(&guarded.pat),
            Pat::Ident(binding) => binding.by_ref.is_none() && self.table.mention_id(&binding.ident).is_some(),
            _ => false,
        }
    }

    /// Under `match &world.place`, a pattern without `&` or `mut` binds references.
    pub(super) fn mark_world_borrows(&mut self, scrutinee: &Expr, pat: &Pat) {
        self.record_world_origin(scrutinee, &self.table.bound_by(pat));
        let markers = Markers::of_pattern(pat);
        if self.borrows_world(scrutinee) && markers.references == 0 && !markers.has_mut {
            for local in self.table.bound_by(pat) {
                self.facts[local].borrows_world = true;
            }
        }
    }
}

fn assigns(expr: &Expr) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_expr_assign(&mut self, _: &syn::ExprAssign) {
            self.0 = true;
        }
    }
    let mut search = Search(false);
    search.visit_expr(expr);
    search.0
}

fn and(left: Expr, right: Expr) -> Expr {
    Expr::Binary(syn::ExprBinary { attrs: Vec::new(), left: left.into(), op: parse_quote!(&&), right: right.into() })
}
