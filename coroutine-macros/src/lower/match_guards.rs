//! Lowers a match arm whose guard yields. It matches again once the guard has passed.
//!
//! ```text
//! PAT if { if GUARD { match s { PAT => BODY }; break 'done } false } => {}
//! ```
//!
//! The second match follows a yield, so it is emitted outside the first and may move from `s`.

use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, Lifetime, Pat, parse_quote};

use super::arms::impossible;
use super::ir::{Arm, Scope, Step};
use super::{Dest, Lowerer};
use crate::body::{Local, LocalId, Mention, Origin, Purpose, Table};
use crate::util::syntax;

impl Lowerer {
    /// An arm that runs the guard of `arm` and, if that passes, its body.
    pub(super) fn guarded_arm(
        &mut self,
        scrutinee: &Expr,
        arm: syn::Arm,
        dest: Dest,
        done: &Lifetime,
    ) -> syn::Result<Arm> {
        let (pat, guard) = syntax::split_guard(arm.pat);
        if super::patterns::may_match_twice(&pat) {
            let message = "a guard that yields cannot be retried for each alternative of this pattern: write one arm \
                           for each";
            return Err(Error::new_spanned(crate::util::tokens::first_token(&pat), message));
        }
        let guard = guard.unwrap_or_else(|| parse_quote!(true));
        let (view, bound) = self.view_for_guard(&pat, &guard);
        let links = syntax::conjuncts(guard);
        let guard_binds = links.iter().any(|link| matches!(link, Expr::Let(_)));
        if guard_binds {
            // What the guard binds drops first, so the arm's own bindings are declared outside it.
            self.table.bound_by(&pat).into_iter().for_each(|local| self.declare(local, None));
        }
        let mut arm = syn::Arm { pat, ..arm };
        arm.attrs.push(parse_quote!(#[allow(unused_variables)]));
        let passed = |this: &mut Self| {
            this.scope(|this| {
                if guard_binds {
                    this.assign_bindings(scrutinee, &arm.pat)?;
                    return this.lower_into(*arm.body, dest);
                }
                let arm = this.arm(scrutinee, arm, dest, None)?;
                this.match_again(scrutinee, arm);
                Ok(())
            })
        };
        let body = self.scope(|this| this.chain(links.into_iter(), passed, done))?;
        let attrs = vec![parse_quote!(#[allow(unused_variables, unused_mut)])];
        Ok(Arm { attrs, pat: view, guard: None, body: Scope { bound, ..body }, is_match_guard: true })
    }

    /// Initialises the locals of `pat`, which are already declared.
    fn assign_bindings(&mut self, scrutinee: &Expr, pat: &Pat) -> syn::Result<()> {
        self.mark_world_borrows(scrutinee, pat);
        let (pat, copies) = self.with_new_locals(pat, Origin::Hidden(Purpose::Binding));
        let body = self.scope(|this| {
            copies.iter().try_for_each(|&(local, copy)| {
                let value = this.table.use_of(copy);
                this.lower_into(value, Dest::Assign(local))
            })
        })?;
        let (attrs, bound) = (vec![parse_quote!(#[allow(unused_mut)])], self.table.bound_by(&pat));
        self.match_again(
            scrutinee,
            Arm { attrs, pat, guard: None, body: Scope { bound, ..body }, is_match_guard: false },
        );
        Ok(())
    }

    fn match_again(&mut self, scrutinee: &Expr, arm: Arm) {
        self.steps.push(Step::Match { scrutinee: scrutinee.clone(), arms: vec![arm, impossible(parse_quote!(_))] });
    }

    /// A copy of `pat` with locals of its own, which the mentions in `guard` now mean.
    fn view_for_guard(&mut self, pat: &Pat, guard: &Expr) -> (Pat, Vec<LocalId>) {
        let (view, copies) = self.with_new_locals(pat, Origin::InMatchGuard);
        for mention in self.table.mentions_within(guard.to_token_stream()) {
            if let Some(&(local, copy)) = copies.iter().find(|(local, _)| *local == self.table[mention].local) {
                self.table[mention].local = copy;
                self.facts[local].is_read_in_match_guard = true;
            }
        }
        (view, copies.into_iter().map(|(_, copy)| copy).collect())
    }

    /// A copy of `pat` that binds new locals, and each old local beside its new one.
    fn with_new_locals(&mut self, pat: &Pat, origin: Origin) -> (Pat, Vec<(LocalId, LocalId)>) {
        let mut copies = Vec::new();
        for local in self.table.bound_by(pat) {
            copies.push((local, self.table.declare(Local::new(self.table[local].ident.clone(), origin))));
        }
        let mut pat = pat.clone();
        Rebind(&mut self.table, &copies).visit_pat_mut(&mut pat);
        (pat, copies)
    }
}

struct Rebind<'a>(&'a mut Table, &'a [(LocalId, LocalId)]);

impl VisitMut for Rebind<'_> {
    fn visit_ident_mut(&mut self, ident: &mut syn::Ident) {
        let Some(old) = self.0.mention_id(ident).map(|mention| &self.0[mention]) else { return };
        if let Some(&(_, local)) = self.1.iter().find(|(local, _)| *local == old.local) {
            let mention = Mention { local, ident: old.ident.clone(), ..*old };
            *ident = self.0.mention(mention).1;
        }
    }
}
