//! Writes the lowered steps, as close to the user's own code as they can be.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Item, Lifetime, Stmt, UseTree};

use super::Emitter;
use super::dead_code::{has_nothing_of_the_user, let_diverge, may_diverge, value_may_diverge};
use super::layout::{Piece, Split};
use crate::body::{LocalId, MacroKind};
use crate::lower::ir::{Arm, Let, Scope, Step, Yield};
use crate::plan::Storage;
use crate::util::syntax;
use crate::util::tokens::support_at;

impl Emitter<'_> {
    /// All of the user's code.
    pub(super) fn body(&self) -> TokenStream {
        let scope = &self.lowered.scope;
        let (mut split, declarations) = (self.steps(scope), self.declarations(scope, &scope.items));
        split.tail.push(Piece::EndScope(declarations));
        let code = split.assemble(self.dispatch());
        let ends_by_returning = match scope.steps.last() {
            Some(Step::Unit(id, stmt)) => self.plan.reachable_units.contains(id) && is_break(stmt),
            last => matches!(last, Some(Step::Generated(stmt)) if is_break(stmt)),
        };
        if ends_by_returning {
            code
        } else {
            let (code, end) = (may_diverge(&code), value_may_diverge(&quote!(__co::unreachable())));
            quote!(#code #end)
        }
    }

    pub(super) fn scope(&self, scope: &Scope) -> Split {
        let mut split = self.steps(scope);
        // A glob could capture any name if it moved up, so it is repeated instead.
        let (globs, items): (Vec<Item>, Vec<Item>) = scope.items.iter().cloned().partition(is_glob_import);
        let declarations = self.declarations(scope, &items);
        if split.tail.is_empty() {
            let head = &split.head;
            split.head = quote!(#declarations #head);
        }
        let (lints, unsafety) = (&scope.lints, scope.unsafety);
        if !lints.is_empty() || !globs.is_empty() || unsafety.is_some() {
            let unused = unsafety.map(|_| quote!(#[allow(unused_unsafe)]));
            split.wrap_each(|code| quote!(#(#lints)* #unused #unsafety { #(#[allow(unused_imports)] #globs)* #code };));
        }
        // Every block nests the code before it one level deeper, so a scope with nothing to drop gets none.
        let mut after_last_yield =
            scope.steps.iter().skip(scope.steps.iter().rposition(Step::yields).unwrap_or_default());
        let declares_late =
            after_last_yield.any(|step| matches!(step, Step::Let(_) | Step::Yield(Yield { result: Some(_), .. })));
        if !split.tail.is_empty() && (declares_late || !declarations.is_empty()) {
            split.tail.push(Piece::EndScope(declarations));
        }
        split
    }

    fn locals_of(&self, scope: &Scope) -> Vec<LocalId> {
        let declared = scope.steps.iter().flat_map(|step| match step {
            Step::Param(local) => vec![*local],
            Step::Let(binding) => self.table.bound_by(&binding.pat),
            Step::Yield(point) => point.result.into_iter().collect(),
            _ => Vec::new(),
        });
        scope.bound.iter().copied().chain(declared).collect()
    }

    /// The hoisted locals, then the items: a macro among those may name the locals.
    fn declarations(&self, scope: &Scope, items: &[Item]) -> TokenStream {
        let hoisted = self.locals_of(scope).into_iter().filter(|local| self.plan.hoisted.contains(*local));
        let locals = hoisted.map(|local| self.declare(local));
        let items = items
            .iter()
            .map(|item| self.filled(item))
            .map(|item| quote!(#[allow(clippy::items_after_statements)] #item));
        quote!(#(#locals)* #(#items)*)
    }

    fn steps(&self, scope: &Scope) -> Split {
        let mut out = Split::default();
        out.push(self.move_into_hoisted(&scope.bound));
        let leaving_slots: Vec<(LocalId, usize)> = (self.locals_of(scope).into_iter())
            .filter_map(|local| match self.plan.storage(local) {
                Storage::Slot { leaves_after, .. } => Some((local, leaves_after?)),
                _ => None,
            })
            .collect();
        for (number, step) in scope.steps.iter().enumerate() {
            let mut code = Split::default();
            self.emit_step(step, &mut code);
            let declares = matches!(step, Step::Param(_) | Step::Let(_) | Step::Yield(_));
            if !declares && scope.steps.get(number + 1).is_some_and(has_nothing_of_the_user) {
                let_diverge(&mut code);
            }
            out.extend(code);
            for (local, _) in leaving_slots.iter().filter(|(_, after)| *after == number) {
                out.push(self.leave_slot(*local));
            }
        }
        out
    }

    fn emit_step(&self, step: &Step, out: &mut Split) {
        match step {
            Step::Plain(stmt) => out.push(self.plain(stmt)),
            Step::Generated(stmt) => out.push(self.generated(stmt)),
            Step::Unit(id, stmt) if self.plan.reachable_units.contains(id) => out.push(self.stmt(stmt)),
            Step::Unit(..) | Step::Unreachable => out.push(quote!(__co::unreachable();)),
            Step::Param(local) => out.push(self.type_checks(*local)),
            Step::Let(binding) => self.binding(binding, out),
            Step::Yield(point) => self.suspend_and_resume(point, out),
            Step::Scope(scope) => out.append(self.scope(scope)),
            Step::Loop(index, body) => self.emit_loop(*index, body, out),
            Step::Labelled(label, scope) => {
                let inner = self.scope(scope);
                if inner.tail.is_empty() {
                    let head = inner.head;
                    return out.push(quote!(#label: { #head };));
                }
                out.append(inner);
                out.end_label(label.clone());
            }
            Step::If { cond, then, otherwise } => {
                let (then, otherwise) = (self.scope(then), self.scope(otherwise));
                let (cond, when_true, when_false) = (self.expr(cond), &then.head, &otherwise.head);
                let otherwise_head = (!when_false.is_empty()).then(|| quote!(else { #when_false }));
                let statement = quote!(if #cond { #when_true } #otherwise_head;);
                if otherwise_head.is_none() {
                    out.push(statement);
                    return self.join(vec![then.tail], true, out);
                }
                self.branch(statement, vec![then.tail, otherwise.tail], false, out);
            }
            Step::Match { scrutinee, arms } => {
                let (heads, tails): (Vec<_>, Vec<_>) = arms.iter().map(|arm| self.arm(arm)).unzip();
                let scrutinee = self.expr(scrutinee);
                let has_guard = arms.iter().any(|arm| arm.is_match_guard);
                self.branch(quote!(match #scrutinee { #(#heads)* };), tails, has_guard, out);
            }
        }
    }

    fn arm(&self, arm: &Arm) -> (TokenStream, Vec<Piece>) {
        let Arm { attrs, pat, guard, body, is_match_guard } = arm;
        let (pat, Split { head, tail }) = (self.filled(pat), self.scope(body));
        let guard = guard.as_ref().map(|guard| self.expr(guard)).map(|guard| quote!(if #guard));
        if *is_match_guard {
            let head = may_diverge(&head);
            (quote!(#(#attrs)* #pat if { #head false } => {}), tail)
        } else {
            (quote!(#(#attrs)* #pat #guard => { #head }), tail)
        }
    }

    /// Writes an `if` or a `match`, and the tails of its branches. `may_end` is set if it can, whatever those do.
    fn branch(&self, statement: TokenStream, tails: Vec<Vec<Piece>>, may_end: bool, out: &mut Split) {
        // A branch that has a tail leaves the statement by a jump.
        let may_end = may_end || tails.iter().any(Vec::is_empty);
        let is_followed_by_a_jump = may_end && tails.iter().any(|tail| !tail.is_empty());
        out.push(if is_followed_by_a_jump { may_diverge(&statement) } else { statement });
        self.join(tails, may_end, out);
    }

    /// Lays the tails of a statement's branches after it. Each jumps over the rest, and so does the statement if it
    /// `may_end`.
    fn join(&self, mut tails: Vec<Vec<Piece>>, may_end: bool, out: &mut Split) {
        tails.retain(|tail| !tail.is_empty());
        let Some(last) = tails.pop() else { return };
        let join = Lifetime::new(&format!("'__co_join{}", self.joins.replace(self.joins.get() + 1)), Span::call_site());
        if may_end {
            out.push(quote!(break #join;));
        }
        for tail in tails {
            out.tail.extend(tail.into_iter().chain([Piece::MayDiverge]));
            out.push(quote!(break #join;));
        }
        out.tail.extend(last);
        out.end_label(join);
    }

    fn binding(&self, binding: &Let, out: &mut Split) {
        let Let { attrs, pat, ty, init, otherwise } = binding;
        let (bound, init) = (self.table.bound_by(pat), init.as_ref().map(|init| self.expr(init)));
        let is_hoisted = |local: &LocalId| self.plan.hoisted.contains(*local);
        if let ([local], Some(_), None) = (bound.as_slice(), syntax::as_simple_binding(pat), otherwise)
            && is_hoisted(local)
        {
            if let Some(init) = init {
                // In braces even a literal is code of its own, which gives the line its count in a coverage report.
                let (lints, assignment) = (&self.table[*local].lints, self.initialise(*local, &quote!({ #init })));
                out.push(quote!(#(#lints)* { #assignment };));
            }
            return out.push(self.type_checks(*local));
        }
        let Split { head, tail } = otherwise.as_ref().map(|scope| self.scope(scope)).unwrap_or_default();
        let head = otherwise.as_ref().map(|_| may_diverge(&head));
        let diverge = head.map(|head| quote!(else { #head __co::unreachable() }));
        let ty = ty.as_ref().map(|ty| quote!(: #ty));
        let moves = match init {
            Some(_) => self.move_into_hoisted(&bound),
            None => bound.iter().map(|local| self.type_checks(*local)).collect(),
        };
        if init.is_some() || !bound.iter().all(is_hoisted) {
            let init = init.map(|init| quote!(= #init));
            let span = crate::util::tokens::generated_at(syn::spanned::Spanned::span(pat));
            let pat = self.filled(pat);
            out.push(quote_spanned!(span=> #(#attrs)* let #pat #ty #init #diverge;));
        }
        out.push(moves);
        self.join(vec![tail], true, out);
    }

    fn plain(&self, stmt: &Stmt) -> TokenStream {
        let code = self.stmt(stmt);
        let Stmt::Expr(expr, _) = stmt else { return code };
        let Some(call) = self.table.macro_in(expr).filter(|call| call.kind == MacroKind::Unknown) else { return code };
        // If the macro declares a name again, later code means its local, and we would resume with the old one.
        let mut locals: Vec<LocalId> = (self.table.mentions_within(call.mac.tokens.to_token_stream()).into_iter())
            .filter(|mention| self.plan.outlives_macro.contains(mention))
            .map(|mention| self.table[mention].local)
            .filter(|local| self.plan.hoisted.contains(*local))
            .collect();
        locals.sort();
        locals.dedup();
        if locals.is_empty() {
            return code;
        }
        let names: Vec<_> = locals.iter().map(|local| self.name(*local)).collect();
        let check = support_at("assert_not_shadowed", call.mac.bang_token.span);
        let address = support_at("address", call.mac.bang_token.span);
        let places = quote!([#(#address(&#names)),*]);
        let after = self.unlinted(quote!(#check(__co_before, #places);));
        quote! {
            #[allow(clippy::used_underscore_binding)]
            let __co_before = #places;
            #code
            #after
        }
    }
}

fn is_break(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Expr(Expr::Break(_), _))
}

fn is_glob_import(item: &Item) -> bool {
    fn has_glob(tree: &UseTree) -> bool {
        match tree {
            UseTree::Glob(_) => true,
            UseTree::Path(path) => has_glob(&path.tree),
            UseTree::Group(group) => group.items.iter().any(has_glob),
            UseTree::Name(_) | UseTree::Rename(_) => false,
        }
    }
    matches!(item, Item::Use(import) if has_glob(&import.tree))
}
