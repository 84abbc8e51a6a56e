//! Lowers a `match` whose arms yield.

use quote::ToTokens;
use syn::{Expr, Lifetime};

use super::branches::binds_whole;
use super::ir::{Arm, Scope, Step};
use super::{Dest, Lowerer};
use crate::body::Role;
use crate::body::shape::{self, Yields};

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

    pub(super) fn arm(
        &mut self,
        scrutinee: &Expr,
        arm: syn::Arm,
        dest: Dest,
        then: Option<&Lifetime>,
    ) -> syn::Result<Arm> {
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
}
