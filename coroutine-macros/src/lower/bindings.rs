//! Lowers parameters and the `let`s that stand before a yield.

use syn::spanned::Spanned;
use syn::{Expr, Pat, Stmt, Type};

use super::ir::{Let, Step};
use super::{Dest, Lowerer, Remake, first_span};
use crate::body::{LocalId, Origin, Purpose, Yields};
use crate::input::signature::Param;
use crate::util::place::Projection;
use crate::util::{place, syntax};

impl Lowerer {
    /// Brings one argument into scope, and gives the local that receives it.
    pub(super) fn param(&mut self, param: Param) -> LocalId {
        let Param { attrs, mut pat, ty, .. } = param;
        let size = self.size_of(Some(&ty), None);
        let named = self.simple_local(&pat);
        let local = named.unwrap_or_else(|| self.table.hidden(Purpose::Argument, pat.span()));
        self.facts[local].size = size;
        // rustc infers its type from the state. The later stages only need to know whether it is a reference.
        if let Type::Reference(reference) = syntax::bare_type(&ty) {
            let mutability = reference.mutability;
            self.facts[local].ty = Some(syn::parse_quote!(&#mutability _));
        }
        self.steps.push(Step::Param(local));
        if matches!(pat, Pat::Wild(_)) {
            self.table[local].keep = true;
        } else if named.is_none() {
            let parts = self.keep_wildcards(&mut pat, Some(&ty), &attrs);
            for stmt in self.match_whole(local, pat, &attrs).into_iter().chain(parts) {
                if let Stmt::Local(syn::Local { attrs, pat, init, .. }) = stmt {
                    let init = init.map(|init| *init.expr);
                    self.steps.push(Step::Let(Box::new(Let { attrs, pat, ty: None, init, otherwise: None })));
                }
            }
        }
        local
    }

    /// Adds `let local = init;` for a hidden local.
    pub(super) fn declare(&mut self, local: LocalId, init: Option<Expr>) {
        let (pat, ty) = (self.table.binding_of(local), self.facts[local].ty.clone());
        self.steps.push(Step::Let(Box::new(Let { attrs: Vec::new(), pat, ty, init, otherwise: None })));
    }

    pub(super) fn local(&mut self, local: syn::Local) -> syn::Result<()> {
        let (pat, ty) = match local.pat {
            Pat::Type(typed) => (*typed.pat, Some(*typed.ty)),
            pat => (pat, None),
        };
        let (init, diverge) = local.init.map_or((None, None), |init| (Some(*init.expr), init.diverge));
        let mut init = init.map(|init| self.initialiser(init, ty.as_ref(), &pat)).transpose()?;
        let otherwise =
            diverge.map(|(_, block)| self.scope(|this| this.lower_into(*block, Dest::Diverge))).transpose()?;
        init.iter().for_each(|init| self.record_world_origin(init, &self.table.bound_by(&pat)));
        if let Some(local) = self.simple_local(&pat) {
            self.facts[local].ty.clone_from(&ty);
            self.facts[local].has_open_type =
                ty.is_none() && init.as_ref().is_none_or(|init| self.leaves_type_open(init));
            if let Some(init) = &init {
                self.facts[local].size = self.size_of(ty.as_ref(), Some(init));
                self.facts[local].remake = self.remake(init);
                // If what it is made from borrows the world, that is where the error belongs.
                self.facts[local].comes_from_world &= self.facts[local].remake.is_none();
                self.facts[local].borrows_world = self.borrows_world(init);
            }
        }
        // A type on a pattern may coerce the value before it is matched.
        let is_open = self.simple_local(&pat).map_or(ty.is_none(), |local| self.facts[local].remake.is_none());
        if let Some(init) = init.as_mut().filter(|_| is_open) {
            self.remake_let(init, &pat);
        }
        self.steps.push(Step::Let(Box::new(Let { attrs: local.attrs, pat, ty, init, otherwise })));
        Ok(())
    }

    fn initialiser(&mut self, mut init: Expr, ty: Option<&Type>, pat: &Pat) -> syn::Result<Expr> {
        self.coerce_branches(&mut init, ty.cloned())?;
        let mut init = self.prepare(init)?;
        let is_guard = self.table.bound_by(pat).into_iter().any(|local| self.table[local].is_marked_as_guard());
        self.name_extended_temporary(&mut init, is_guard);
        Ok(init)
    }

    /// Lifts `value` if it has branches that yield, so that each sees the type that it is to be coerced to.
    pub(super) fn coerce_branches(&mut self, value: &mut Expr, ty: Option<Type>) -> syn::Result<()> {
        let has_branches = matches!(syntax::bare(value), Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Loop(_));
        if ty.is_some() && has_branches && value.yields() {
            *value = self.evaluate_into_local(syntax::take(value), ty)?;
        }
        Ok(())
    }

    /// Turns the `&make()` of `let r = &make();` into a borrow of a hidden local, which lives as long.
    pub(super) fn name_extended_temporary(&mut self, init: &mut Expr, keep: bool) {
        match syntax::bare_mut(init) {
            Expr::Reference(borrow) => {
                let is_place = matches!(syntax::bare(&borrow.expr), Expr::Field(_) | Expr::Index(_) | Expr::Unary(_))
                    || self.table.local_in(&borrow.expr).is_some();
                // `&Lock(1)` looks like a constant, but a guard probably has a destructor, which prevents promotion.
                let is_promoted = self.is_constant(&borrow.expr) || !keep && self.may_be_promoted(&borrow.expr);
                let is_static = borrow.mutability.is_none() && is_promoted;
                if !is_place && !is_static {
                    self.name_temporary(&mut borrow.expr, borrow.mutability.is_some(), keep);
                }
            }
            Expr::Cast(cast) => self.name_extended_temporary(&mut cast.expr, keep),
            _ => {}
        }
    }

    pub(super) fn name_temporary(&mut self, temporary: &mut Expr, is_mut: bool, keep: bool) {
        let owner = self.table.hidden(Purpose::Temporary, first_span(temporary));
        (self.table[owner].is_mut, self.table[owner].keep) = (is_mut, keep);
        self.facts[owner].warns_of_early_drop = true;
        let value = std::mem::replace(temporary, self.table.use_of(owner));
        self.declare(owner, Some(value));
    }

    fn remake(&self, init: &Expr) -> Option<Remake> {
        let Expr::Reference(borrow) = syntax::bare(init) else { return None };
        let (root, fields) = self.local_place(&borrow.expr)?;
        let is_kept_as_it_is = !fields.is_empty() && self.is_behind_a_reference_argument(&borrow.expr);
        (!is_kept_as_it_is).then(|| Remake::Borrow { expr: init.clone(), from: vec![root], fields })
    }

    /// Whether `place` is reached through a reference that came in as an argument, and a borrow of it can simply be
    /// kept. Then it lasts as long as the argument, and so may be lent to a child or returned.
    pub(super) fn is_behind_a_reference_argument(&self, place: &Expr) -> bool {
        let Some(mention) = self.table.mention_in(place::root(place)) else { return false };
        let root = self.table[mention].local;
        let Some(Type::Reference(reference)) = &self.facts[root].ty else { return false };
        // The state cannot hold both a `&mut` and a borrow through it, so this has to be the last use of the `&mut`.
        let is_last_use = || {
            let is_in_loop = self.targets.iter().any(|target| target.next.is_some());
            let keeps_root =
                |remake: &&Remake| remake.sources().contains(&root) && self.facts.is_in_first_format(remake);
            let is_borrowed_again = self.facts.remakes().values().any(keeps_root);
            self.table.is_last(mention) && !is_in_loop && !is_borrowed_again && !self.table[root].is_marked_as_guard()
        };
        !self.saves && self.args.contains(&root) && (reference.mutability.is_none() || is_last_use())
    }

    /// `place` as a local that is not lent, and a path of fields.
    pub(super) fn local_place(&self, place: &Expr) -> Option<(LocalId, Vec<Projection>)> {
        let (root, fields) = place::split_fields(place);
        let root = self.table.local_in(root)?;
        let is_lent = matches!(self.table[root].origin, Origin::Lent(_));
        (!is_lent && !self.facts[root].borrows_world).then_some((root, fields))
    }

    fn simple_local(&self, pat: &Pat) -> Option<LocalId> {
        let mention = self.table.mention_id(syntax::as_simple_binding(pat)?)?;
        Some(self.table[mention].local)
    }
}
