//! Lowers a `match` whose arms or guards yield.

use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Lifetime, Pat, parse_quote};

use super::branches::binds_whole;
use super::ir::{Arm, Scope, Step};
use super::{Dest, Lowerer, first_span};
use crate::body::shape::{self, Yields};
use crate::body::{Local, LocalId, Origin, Role};

impl Lowerer {
    pub(super) fn choice(&mut self, choice: syn::ExprMatch, dest: Dest) -> syn::Result<()> {
        let mut scrutinee = self.ready(*choice.expr)?;
        if choice.arms.iter().any(|arm| arm.pat.yields()) {
            return self.choice_with_yielding_guards(scrutinee, choice.arms, dest);
        }
        let is_left_behind = choice.arms.iter().any(|arm| arm.yields() && !binds_whole(&arm.pat));
        let arms = choice.arms.into_iter().map(|arm| self.arm(&scrutinee, arm, dest, None));
        let arms = arms.collect::<syn::Result<_>>()?;
        self.watch_temporaries(&mut scrutinee, is_left_behind);
        self.steps.push(Step::Match { scrutinee, arms });
        Ok(())
    }

    fn arm(&mut self, scrutinee: &Expr, arm: syn::Arm, dest: Dest, then: Option<&Lifetime>) -> syn::Result<Arm> {
        let (pat, mut guard) = shape::split_guard(arm.pat);
        self.mark_world_borrows(scrutinee, &pat);
        let mut bound = self.table.bound_by(&pat);
        if let Some(guard) = &mut guard {
            self.redirect_jumps(guard);
            self.scrutinise(guard, false, &mut bound);
            for mention in self.table.mentions_within(guard.to_token_stream()) {
                if bound.contains(&self.table[mention].local) && self.table[mention].role == Role::Use {
                    self.table[mention].role = Role::InGuard;
                    let local = self.table[mention].local;
                    self.table[local].is_read_in_guard = true;
                }
            }
        }
        let body = self.scope(|this| {
            this.deliver(*arm.body, dest)?;
            then.into_iter().for_each(|label| this.jump_to(label));
            Ok(())
        })?;
        Ok(Arm { attrs: arm.attrs, pat, guard, body: Scope { bound, ..body }, is_guard: false })
    }

    /// Splits the `match` at each guard that yields, and matches again once the guard has passed.
    ///
    /// ```text
    /// 'done: {
    ///     match s { earlier arms, PAT if { passed = GUARD } => {}, _ => passed = false }
    ///     if passed { match s { PAT => { BODY; break 'done } } }
    ///     match s { later arms }
    /// }
    /// ```
    fn choice_with_yielding_guards(&mut self, mut scrutinee: Expr, arms: Vec<syn::Arm>, dest: Dest) -> syn::Result<()> {
        self.skippable(|this, done| {
            this.fix_place(&mut scrutinee, "scrutinee");
            let (mut pending, mut covered) = (Vec::new(), Vec::new());
            for mut arm in arms {
                if !arm.pat.yields() {
                    pending.push(this.arm(&scrutinee, arm, dest, Some(done))?);
                    continue;
                }
                let (pat, guard) = shape::split_guard(arm.pat);
                covered.extend(pending.iter().filter(|arm: &&Arm| arm.guard.is_none()).map(|arm| arm.pat.clone()));
                let passed = this.yielding_guard(&scrutinee, std::mem::take(&mut pending), &pat, guard)?;
                arm.pat = pat;
                arm.attrs.push(parse_quote!(#[allow(unused_variables)]));
                let then = this.scope(|this| {
                    let arms = vec![this.arm(&scrutinee, arm, dest, Some(done))?, impossible(parse_quote!(_))];
                    this.steps.push(Step::Match { scrutinee: scrutinee.clone(), arms });
                    Ok(())
                })?;
                let cond = this.table.use_of(passed);
                this.steps.push(Step::If { cond, then, otherwise: Scope::default() });
            }
            // With the earlier patterns, rustc still checks that the arms are exhaustive.
            let covered = covered.into_iter().map(|mut pat| {
                WithoutBindings(&this.table).visit_pat_mut(&mut pat);
                impossible(pat)
            });
            let arms = covered.chain(pending).collect();
            this.steps.push(Step::Match { scrutinee, arms });
            Ok(())
        })
    }

    /// Tries the `earlier` arms and then the guard, and gives the local that says whether the guard passed.
    fn yielding_guard(
        &mut self,
        scrutinee: &Expr,
        mut earlier: Vec<Arm>,
        pat: &Pat,
        guard: Option<Expr>,
    ) -> syn::Result<LocalId> {
        let guard = guard.unwrap_or_else(|| parse_quote!(true));
        let outer = self.table.bound_by(pat);
        if super::patterns::may_match_twice(pat) {
            let message = "a guard that yields cannot be retried for each alternative of this pattern: write one arm \
                           for each";
            return Err(Error::new_spanned(crate::tokens::first_token(pat), message));
        }
        let passed = self.table.hidden("passed", first_span(&guard));
        self.declare(passed, None);
        let (pat, bound) = self.rebind_for_guard(pat, &guard, &outer);
        let body = self.scope(|this| this.deliver(guard, Dest::Assign(passed)))?;
        let attrs = vec![parse_quote!(#[allow(unused_variables, unused_mut, unreachable_code)])];
        earlier.push(Arm { attrs, pat, guard: None, body: Scope { bound, ..body }, is_guard: true });
        let body = self.scope(|this| this.deliver(parse_quote!(false), Dest::Assign(passed)))?;
        earlier.push(Arm { body, ..impossible(parse_quote!(_)) });
        self.steps.push(Step::Match { scrutinee: scrutinee.clone(), arms: earlier });
        Ok(passed)
    }

    /// A copy of `pat` with locals of its own, which the mentions in `guard` now mean.
    fn rebind_for_guard(&mut self, pat: &Pat, guard: &Expr, outer: &[LocalId]) -> (Pat, Vec<LocalId>) {
        struct Rebind<'a>(&'a mut crate::body::Table, &'a [(LocalId, LocalId)]);
        impl VisitMut for Rebind<'_> {
            fn visit_ident_mut(&mut self, ident: &mut syn::Ident) {
                let Some(old) = self.0.mention_id(ident).map(|mention| &self.0[mention]) else { return };
                if let Some(&(_, local)) = self.1.iter().find(|(outer, _)| *outer == old.local) {
                    let mention = crate::body::Mention { local, ident: old.ident.clone(), ..*old };
                    *ident = self.0.mention(mention).1;
                }
            }
        }
        let mut pairs = Vec::new();
        for &local in outer {
            pairs.push((local, self.table.declare(Local::new(self.table[local].ident.clone(), Origin::InGuard))));
        }
        for mention in self.table.mentions_within(guard.to_token_stream()) {
            if let Some(&(outer, inner)) = pairs.iter().find(|(outer, _)| *outer == self.table[mention].local) {
                self.table[mention].local = inner;
                self.table[outer].is_read_in_guard = true;
            }
        }
        let mut pat = pat.clone();
        Rebind(&mut self.table, &pairs).visit_pat_mut(&mut pat);
        (pat, pairs.into_iter().map(|(_, inner)| inner).collect())
    }
}

/// An arm for `pat`, which cannot match.
fn impossible(pat: Pat) -> Arm {
    let attrs = vec![parse_quote!(#[allow(unreachable_patterns)])];
    Arm { attrs, pat, guard: None, body: Scope::of(vec![Step::Unreachable]), is_guard: false }
}

struct WithoutBindings<'a>(&'a crate::body::Table);

impl VisitMut for WithoutBindings<'_> {
    fn visit_pat_mut(&mut self, pat: &mut Pat) {
        visit_mut::visit_pat_mut(self, pat);
        if let Pat::Ident(binding) = pat
            && self.0.mention_id(&binding.ident).is_some_and(|mention| self.0[mention].role == Role::Binding)
        {
            *pat = binding.subpat.take().map_or_else(|| parse_quote!(_), |(_, inner)| *inner);
        }
    }
}
