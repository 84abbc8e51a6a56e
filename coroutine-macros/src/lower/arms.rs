//! Lowers a `match` whose arms yield.

use quote::ToTokens;
use syn::{Expr, Lifetime, Pat, parse_quote};

use super::ir::{Arm, Scope, Step};
use super::patterns::without_bindings;
use super::{Dest, Lowerer};
use crate::body::{Purpose, Role, Yields};
use crate::util::syntax;

impl Lowerer {
    pub(super) fn match_expr(&mut self, source: syn::ExprMatch, dest: Dest) -> syn::Result<()> {
        let mut scrutinee = self.prepare(*source.expr)?;
        let has_yielding_guard = source.arms.iter().any(|arm| arm.pat.yields());
        if has_yielding_guard || (0..source.arms.len()).any(|at| self.splits_after(&scrutinee, &source.arms[at..])) {
            return self.skippable(|this, done| {
                if has_yielding_guard {
                    this.make_rereadable(&mut scrutinee, Purpose::Scrutinee);
                }
                this.split_match(&scrutinee, &source.arms, dest, done)
            });
        }
        self.record_matched_indices(&mut scrutinee);
        let leaves_a_temporary = source.arms.iter().any(|arm| arm.yields() && !self.binds_whole(&arm.pat));
        let is_new_value = self.makes_new_value(&scrutinee);
        let yielding_patterns: Vec<Pat> =
            source.arms.iter().filter(|arm| is_new_value && arm.yields()).map(|arm| arm.pat.clone()).collect();
        let arms = source.arms.into_iter().map(|arm| self.arm(&scrutinee, arm, dest, None));
        let arms = arms.collect::<syn::Result<_>>()?;
        self.wrap_temporaries(&mut scrutinee, leaves_a_temporary);
        yielding_patterns.iter().for_each(|pat| _ = self.wrap_skipped_parts(&mut scrutinee, pat, false));
        self.steps.push(Step::Match { scrutinee, arms });
        Ok(())
    }

    /// Whether the rest of `arms` must be emitted after all of the first one, for rustc to infer their types.
    fn splits_after(&self, scrutinee: &Expr, arms: &[syn::Arm]) -> bool {
        let [arm, later @ ..] = arms else { return false };
        let may_split = self.may_emit_branches_outside(scrutinee) && self.is_plain_place(scrutinee);
        may_split && arm.body.yields() && self.infers_from(&arm.body, later)
    }

    /// Begins a new `match` after each guard that yields, and each arm that later ones infer from.
    ///
    /// ```text
    /// 'done: { match s { A => { ..; break 'done } _ => {} }; match s { A => unreachable, B => .. } }
    /// ```
    fn split_match(&mut self, scrutinee: &Expr, arms: &[syn::Arm], dest: Dest, done: &Lifetime) -> syn::Result<()> {
        let (mut part, mut covered) = (Vec::new(), Vec::new());
        for (at, arm) in arms.iter().enumerate() {
            if !arm.pat.yields() && !self.splits_after(scrutinee, &arms[at..]) {
                part.push(self.arm(scrutinee, arm.clone(), dest, Some(done))?);
                continue;
            }
            let scope = self.scope(|this| {
                part.push(match arm.pat.yields() {
                    true => this.guarded_arm(scrutinee, arm.clone(), dest, done)?,
                    false => this.arm(scrutinee, arm.clone(), dest, Some(done))?,
                });
                covered.extend(
                    part.iter().filter(|arm| arm.guard.is_none() && !arm.is_match_guard).map(|arm| arm.pat.clone()),
                );
                part.push(Arm { body: Scope::default(), ..impossible(parse_quote!(_)) });
                this.steps.push(Step::Match { scrutinee: scrutinee.clone(), arms: std::mem::take(&mut part) });
                Ok(())
            })?;
            self.steps.push(Step::Scope(scope));
        }
        // With the earlier patterns, rustc still checks that the arms are exhaustive.
        let covered = covered.into_iter().map(|pat| impossible(without_bindings(pat, &self.table)));
        let arms = covered.chain(part).collect();
        self.steps.push(Step::Match { scrutinee: scrutinee.clone(), arms });
        Ok(())
    }

    pub(super) fn arm(
        &mut self,
        scrutinee: &Expr,
        arm: syn::Arm,
        dest: Dest,
        then: Option<&Lifetime>,
    ) -> syn::Result<Arm> {
        let (pat, mut guard) = syntax::split_guard(arm.pat);
        self.mark_world_borrows(scrutinee, &pat);
        if arm.body.yields() {
            self.remake_bindings(scrutinee, &pat);
        }
        let mut bound = self.table.bound_by(&pat);
        if let Some(guard) = &mut guard {
            self.redirect_jumps(guard);
            self.collect_let_bindings(guard, false, &mut bound);
            for mention in self.table.mentions_within(guard.to_token_stream()) {
                if bound.contains(&self.table[mention].local) && self.table[mention].role == Role::Use {
                    self.table[mention].role = Role::InMatchGuard;
                    let local = self.table[mention].local;
                    self.facts[local].is_read_in_match_guard = true;
                }
            }
        }
        let body = self.scope(|this| {
            this.with_scrutinee(scrutinee, |this| this.lower_into(*arm.body, dest))?;
            then.into_iter().for_each(|label| this.jump_to(label));
            Ok(())
        })?;
        Ok(Arm { attrs: arm.attrs, pat, guard, body: Scope { bound, ..body }, is_match_guard: false })
    }
}

/// An arm for `pat`, which cannot match.
pub(super) fn impossible(pat: Pat) -> Arm {
    Arm { attrs: Vec::new(), pat, guard: None, body: Scope::of(vec![Step::Unreachable]), is_match_guard: false }
}
