//! Evaluates the operands that stand before a yield, and keeps their values for after it.

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, UnOp};

use super::{Lowerer, first_span};
use crate::body::{LocalId, MacroKind, Origin, Purpose, Role, Table, Yields};
use crate::input::signature::Lent;
use crate::util::{place, syntax};

/// How an expression uses one of its operands.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Value,
    /// A receiver, an index base, an assignment target or the operand of `&`: it is reached after the yield.
    Place,
    /// Compared or formatted: a local stays where it is, and a place in the world is copied.
    Read,
}

impl Lowerer {
    /// Lifts the yields out of the operands of `expr`, which evaluates each of them exactly once.
    pub(super) fn lift_operands(&mut self, expr: &mut Expr) -> syn::Result<()> {
        if let Expr::Assign(assign) = expr {
            let declared = self.table.local_in(&assign.left).and_then(|local| self.facts[local].ty.clone());
            self.coerce_branches(&mut assign.right, declared)?;
        }
        let may_copy_first = !matches!(expr, Expr::Index(_));
        let mut operands = self.operands(expr);
        let Some(last) = operands.iter().rposition(|(operand, _)| operand.yields()) else { return Ok(()) };
        operands.truncate(last + 1);
        while !operands.is_empty() {
            let (operand, usage) = operands.remove(0);
            self.lift(operand)?;
            if may_copy_first && self.is_assigned_in(operand, &operands) {
                // Rust allows that assignment only if it has taken the operand's value by then.
                self.spill(operand);
            } else if !operands.is_empty() {
                let later = operands.iter().flat_map(|(later, _)| self.locals_in(later)).collect::<Vec<_>>();
                self.evaluate_early(operand, usage, &later);
            }
        }
        Ok(())
    }

    /// Whether one of `later` assigns to the local or field that `operand` is, or to the reference it reborrows.
    fn is_assigned_in(&self, operand: &Expr, later: &[(&mut Expr, Use)]) -> bool {
        let targets =
            || syntax::assignment_targets(|finder| later.iter().for_each(|(expr, _)| finder.visit_expr(expr)));
        if let Expr::Reference(borrow) = syntax::bare(operand) {
            let root = self.table.local_in(place::root(&borrow.expr));
            return root.is_some() && targets().into_iter().any(|target| self.table.local_in(target) == root);
        }
        self.local_place(operand).is_some_and(|(root, path)| {
            let mut places = targets().into_iter().filter_map(|target| self.local_place(target));
            places.any(|(other, fields)| other == root && place::overlap(&fields, &path))
        })
    }

    /// The operands of `expr`, in the order they are evaluated.
    fn operands<'e>(&self, expr: &'e mut Expr) -> Vec<(&'e mut Expr, Use)> {
        let value = |operand| (operand, Use::Value);
        match expr {
            Expr::Array(e) => e.elems.iter_mut().map(value).collect(),
            Expr::Tuple(e) => e.elems.iter_mut().map(value).collect(),
            Expr::Struct(e) => {
                let fields = e.fields.iter_mut().map(|field| value(&mut field.expr));
                fields.chain(e.rest.as_deref_mut().map(|rest| (rest, Use::Place))).collect()
            }
            Expr::Call(e) => match self.table.macro_in(&e.func).map(|call| call.kind) {
                None | Some(MacroKind::Unknown) => {
                    std::iter::once((&mut *e.func, Use::Place)).chain(e.args.iter_mut().map(value)).collect()
                }
                Some(kind) => e.args.iter_mut().enumerate().map(|(at, arg)| macro_operand(kind, at, arg)).collect(),
            },
            Expr::MethodCall(e) => {
                std::iter::once((&mut *e.receiver, Use::Place)).chain(e.args.iter_mut().map(value)).collect()
            }
            Expr::Assign(e) => vec![value(&mut e.right), (&mut e.left, Use::Place)],
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) => match op {
                _ if syntax::is_compound_assignment(op) => vec![value(right), (left, Use::Place)],
                _ if syntax::is_comparison(op) => vec![(left, Use::Read), (right, Use::Read)],
                _ => vec![value(left), value(right)],
            },
            Expr::Index(e) => vec![(&mut e.expr, Use::Place), value(&mut e.index)],
            Expr::Range(e) => e.start.as_deref_mut().into_iter().chain(e.end.as_deref_mut()).map(value).collect(),
            Expr::Break(syn::ExprBreak { expr, .. }) | Expr::Return(syn::ExprReturn { expr, .. }) => {
                expr.as_deref_mut().into_iter().map(value).collect()
            }
            // One operand comes first, and nothing after it yields.
            Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::ForLoop(syn::ExprForLoop { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::If(syn::ExprIf { cond: expr, .. })
            | Expr::Let(syn::ExprLet { expr, .. })
            | Expr::Match(syn::ExprMatch { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Repeat(syn::ExprRepeat { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. }) => vec![value(expr)],
            _ => Vec::new(),
        }
    }

    /// Does now whatever `operand` does, so that evaluating it after the yield has no further effect.
    fn evaluate_early(&mut self, operand: &mut Expr, usage: Use, later: &[LocalId]) {
        let operand = syntax::bare_unlinted(operand);
        if usage != Use::Place && self.may_read_static_mut(operand) {
            return self.spill(operand);
        }
        if self.is_constant(operand) || self.is_moved_local(operand) {
            return;
        }
        let root = self.table.local_in(place::root(operand));
        let is_lent = root.is_some_and(|root| matches!(self.table[root].origin, Origin::Lent(_)));
        match (usage, &mut *operand) {
            (_, Expr::Reference(borrow)) => self.evaluate_early(&mut borrow.expr, Use::Place, later),
            // Left in place, a closure still learns its parameter types from the call.
            (_, Expr::Closure(closure)) if closure.capture.is_none() => {}
            (_, Expr::Closure(closure)) => {
                if !self.capture_now(closure, later) {
                    self.spill(operand);
                }
            }
            (Use::Value | Use::Read, Expr::Path(_)) if root.is_some_and(|root| self.is_reborrowed(root, later)) => {}
            (Use::Read, _) if is_lent => self.spill(operand),
            (Use::Place | Use::Read, _) => self.evaluate_place_early(operand),
            (Use::Value, _) => self.spill(operand),
        }
    }

    /// Lets a `move` closure stay after the yield, by moving into hidden locals now each captured local whose timing
    /// matters: a drop guard, or one that `later` code may change. Fails if it may capture only a field of one.
    fn capture_now(&mut self, closure: &syn::ExprClosure, later: &[LocalId]) -> bool {
        let mentions = self.table.mentions_within(closure.to_token_stream());
        let bindings = mentions.iter().map(|mention| &self.table[*mention]).filter(|found| found.role == Role::Binding);
        let own: Vec<LocalId> = bindings.map(|binding| binding.local).collect();
        let mut early = self.locals_in(closure);
        early.retain(|local| {
            let info = &self.table[*local];
            !own.contains(local) && (info.is_marked_as_guard() || info.is_mut && later.contains(local))
        });
        early.sort();
        early.dedup();

        let mut parts = FieldRoots { table: &self.table, roots: Vec::new() };
        parts.visit_expr(&closure.body);
        if early.iter().any(|local| parts.roots.contains(local)) {
            return false;
        }
        for local in early {
            let capture = self.table.hidden(Purpose::Capture, self.table[local].ident.span());
            self.table[capture].is_mut = self.table[local].is_mut;
            let value = self.table.use_of(local);
            self.declare(capture, Some(value));
            for &mention in &mentions {
                if self.table[mention].local == local {
                    self.table[mention].local = capture;
                }
            }
        }
        true
    }

    /// Makes `expr` a place that can be read again, and is the same after a yield.
    pub(super) fn make_rereadable(&mut self, expr: &mut Expr, purpose: Purpose) {
        let place = match syntax::bare(expr) {
            Expr::Reference(borrow) => &*borrow.expr,
            other => other,
        };
        if self.local_place(place::split_fields(place).0).is_some() {
            return;
        }
        let local = self.table.hidden(purpose, first_span(expr));
        self.table[local].is_mut = true;
        self.facts[local].warns_of_early_drop = true;
        self.facts[local].borrows_world = self.borrows_world(expr);
        let value = std::mem::replace(expr, self.table.use_of(local));
        self.declare(local, Some(value));
    }

    /// Evaluates the indices of a place, and its root if that is no variable.
    fn evaluate_place_early(&mut self, place: &mut Expr) {
        match syntax::bare_unlinted(place) {
            Expr::Field(field) => self.evaluate_place_early(&mut field.base),
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => self.evaluate_place_early(expr),
            Expr::Index(index) => {
                self.evaluate_place_early(&mut index.expr);
                self.evaluate_early(&mut index.index, Use::Value, &[]);
            }
            Expr::Reference(borrow) => self.evaluate_place_early(&mut borrow.expr),
            root if self.table.local_in(root).is_some() || self.is_constant(root) || self.is_moved_local(root) => {}
            root => self.spill(root),
        }
    }

    /// Evaluates `operand` now, into a hidden local.
    pub(super) fn spill(&mut self, operand: &mut Expr) {
        let local = self.table.hidden(Purpose::Operand, first_span(operand));
        let mut value = syntax::take(operand);
        self.redirect_jumps(&mut value);
        self.record_world_origin(&value, &[local]);
        self.wrap_temporaries(&mut value, false);
        self.declare(local, Some(value));
        *operand = self.moved(local);
    }

    /// Whether `expr` is what [`Self::moved`] made.
    pub(super) fn is_moved_local(&self, expr: &Expr) -> bool {
        let Expr::Block(block) = syntax::bare(expr) else { return false };
        let [syn::Stmt::Expr(only, None)] = block.block.stmts.as_slice() else { return false };
        self.table.local_in(only).is_some_and(|local| self.table[local].is_hidden())
    }

    /// Whether `local` is a reference that a call would only reborrow, where a `let` would move it.
    pub(super) fn is_reborrowed(&self, local: LocalId, later: &[LocalId]) -> bool {
        let (info, facts) = (&self.table[local], &self.facts[local]);
        let is_reference = matches!(facts.ty.as_ref().map(syntax::bare_type), Some(syn::Type::Reference(_)));
        matches!(info.origin, Origin::Lent(Lent::World | Lent::Scheduler))
            || (is_reference || facts.remake.is_some()) && !(info.is_mut && later.contains(&local))
    }

    pub(super) fn locals_in(&self, node: &impl ToTokens) -> Vec<LocalId> {
        let mentions = self.table.mentions_within(node.to_token_stream());
        mentions.into_iter().map(|mention| self.table[mention].local).collect()
    }
}

fn macro_operand(kind: MacroKind, position: usize, arg: &mut Expr) -> (&mut Expr, Use) {
    let is_named = matches!(arg, Expr::Assign(named) if matches!(*named.left, Expr::Verbatim(_)));
    match (is_named, arg) {
        (true, Expr::Assign(named)) => (&mut named.right, Use::Read),
        (_, arg) if kind.borrows(position) => (arg, Use::Read),
        (_, arg) if kind == MacroKind::Write => (arg, Use::Place),
        (_, arg) => (arg, Use::Value),
    }
}

/// Finds the locals of which a field is named, or may be by a macro.
struct FieldRoots<'a> {
    table: &'a Table,
    roots: Vec<LocalId>,
}

impl Visit<'_> for FieldRoots<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        if let Expr::Field(field) = expr {
            self.roots.extend(self.table.local_in(place::root(&field.base)));
        } else if let Some(call) = self.table.macro_in(expr) {
            self.roots.extend(call.mentions.iter().map(|mention| self.table[*mention].local));
        }
        visit::visit_expr(self, expr);
    }
}
