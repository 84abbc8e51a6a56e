//! Builds the graph of code that has no yield, and classifies each use of a local.

use syn::{BinOp, Expr, Lifetime, Pat, Stmt, UnOp};

use super::build::Builder;
use super::{Event, NodeId, Usage, Use};
use crate::body::{MacroCall, MacroKind, MentionId};
use crate::util::hygiene::{Enclosing, jump_target};
use crate::util::place::Projection;
use crate::util::{emptying, place, syntax};

/// By convention, these take `&self` and return no borrow.
const READING_METHODS: &[&str] = &["len", "is_empty", "clone", "to_string", "contains", "is_some", "is_none"];
/// These take `self` by reference.
const BORROWING_METHODS: &[&str] = &["iter", "iter_mut", "as_slice", "as_ptr", "as_str"];

impl Builder<'_> {
    pub(super) fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Local(local) => {
                if let Some(init) = &local.init {
                    self.initialiser(&local.pat, &init.expr);
                    if let Some((_, otherwise)) = &init.diverge {
                        self.fork(|this| this.expr(otherwise, Usage::Move));
                    }
                }
            }
            Stmt::Expr(expr, _) => self.expr(expr, Usage::Move),
            Stmt::Item(_) | Stmt::Macro(_) => {}
        }
    }

    pub(super) fn initialiser(&mut self, pat: &Pat, init: &Expr) {
        let pat = if let Pat::Type(typed) = pat { &typed.pat } else { pat };
        let usage = match pat {
            Pat::Wild(_) => return self.ignored(init),
            _ if syntax::as_simple_binding(pat).is_some() => Usage::Move,
            _ => Usage::Unclear,
        };
        self.expr(init, usage);
    }

    /// A local that is given to `_` is not moved, and not even a `move` closure captures it.
    fn ignored(&mut self, value: &Expr) {
        let closure = self.closure;
        self.closure = closure.filter(|_| self.table.local_in(value).is_none());
        self.expr(value, Usage::Read);
        self.closure = closure;
    }

    fn block(&mut self, block: &syn::Block) {
        block.stmts.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn values<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>) {
        values.into_iter().for_each(|value| self.expr(value, Usage::Move));
    }

    /// Evaluates `cond`. Control goes on where it holds; the nodes where it fails are returned.
    pub(super) fn condition(&mut self, cond: &Expr) -> Vec<NodeId> {
        if let Expr::Binary(syn::ExprBinary { op: BinOp::And(_), left, right, .. }) = syntax::bare(cond) {
            let mut failed = self.condition(left);
            failed.extend(self.condition(right));
            return failed;
        }
        self.expr(cond, Usage::Move);
        vec![self.add(Event::Nothing)]
    }

    pub(super) fn arms<'e, B>(
        &mut self,
        arms: impl Iterator<Item = (Option<&'e Expr>, B)>,
        mut body: impl FnMut(&mut Self, B),
    ) {
        let mut done = Vec::new();
        for (guard, arm) in arms {
            let mut failed = Vec::new();
            done.extend(self.fork(|this| {
                failed = guard.map(|guard| this.condition(guard)).unwrap_or_default();
                body(this, arm);
            }));
            self.frontier.extend(failed);
        }
        self.frontier = done;
    }

    /// Evaluates `expr`, whose value or place is then used as `usage` says.
    pub(super) fn expr(&mut self, expr: &Expr, usage: Usage) {
        if let Some((root, fields)) = emptying::emptied_by(expr).map(place::split_fields) {
            self.graph.emptied.extend(self.table.local_in(root).map(|local| (local, fields)));
        }
        match syntax::bare(expr) {
            Expr::Path(_)
            | Expr::Field(_)
            | Expr::Index(_)
            | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), .. }) => {
                self.place(expr, usage, Vec::new());
            }
            Expr::Reference(syn::ExprReference { expr, .. }) | Expr::RawAddr(syn::ExprRawAddr { expr, .. }) => {
                self.expr(expr, Usage::Borrow);
            }
            Expr::Array(e) => self.values(&e.elems),
            Expr::Tuple(e) => self.values(&e.elems),
            Expr::Range(e) => self.values(e.start.iter().chain(&e.end).map(|bound| &**bound)),
            Expr::Struct(e) => {
                self.values(e.fields.iter().map(|field| &field.expr));
                e.rest.iter().for_each(|rest| self.expr(rest, Usage::Unclear));
            }
            Expr::Await(syn::ExprAwait { base: expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Repeat(syn::ExprRepeat { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. }) => self.expr(expr, Usage::Move),
            Expr::Let(e) => self.expr(&e.expr, Usage::Unclear),
            Expr::Assign(e) => {
                let usage = match syntax::bare(&e.left) {
                    Expr::Infer(_) => return self.ignored(&e.right),
                    // A named format argument.
                    Expr::Verbatim(_) => Usage::Read,
                    Expr::Tuple(_) | Expr::Array(_) | Expr::Call(_) | Expr::Struct(_) => Usage::Unclear,
                    _ => Usage::Move,
                };
                self.expr(&e.right, usage);
                self.assignee(&e.left);
            }
            Expr::Binary(e) => self.binary(e),
            Expr::Call(e) => match self.table.macro_in(&e.func).filter(|call| call.kind != MacroKind::Unknown) {
                Some(call) => self.known_macro(call, e),
                None => {
                    self.expr(&e.func, Usage::Call);
                    self.values(&e.args);
                }
            },
            Expr::MethodCall(e) => {
                let is_one_of = |names: &[&str]| names.iter().any(|name| e.method == name);
                let borrows = if is_one_of(BORROWING_METHODS) { Usage::Borrow } else { Usage::Call };
                self.expr(&e.receiver, if is_one_of(READING_METHODS) { Usage::Read } else { borrows });
                self.values(&e.args);
            }
            Expr::Closure(e) => self.closure(e.capture.is_some(), |this| this.expr(&e.body, Usage::Move)),
            Expr::Async(e) => self.closure(e.capture.is_some(), |this| this.block(&e.block)),
            control => self.control(control),
        }
    }

    fn binary(&mut self, binary: &syn::ExprBinary) {
        let syn::ExprBinary { left, op, right, .. } = binary;
        if syntax::is_lazy(op) {
            self.expr(left, Usage::Move);
            let evaluated = self.fork(|this| this.expr(right, Usage::Move));
            self.frontier.extend(evaluated);
        } else if syntax::is_compound_assignment(op) {
            self.expr(right, Usage::Move);
            self.expr(left, Usage::Read);
        } else {
            let usage = if syntax::is_comparison(op) { Usage::Read } else { Usage::Move };
            self.expr(left, usage);
            self.expr(right, usage);
        }
    }

    fn control(&mut self, expr: &Expr) {
        let name = |label: &Option<syn::Label>| label.as_ref().map(|label| label.name.clone());
        match expr {
            Expr::Block(e) => self.labelled(name(&e.label).as_ref(), None, |this| this.block(&e.block)),
            Expr::Unsafe(syn::ExprUnsafe { block, .. }) | Expr::TryBlock(syn::ExprTryBlock { block, .. }) => {
                self.block(block);
            }
            Expr::If(e) => {
                let failed = self.condition(&e.cond);
                self.block(&e.then_branch);
                let passed = std::mem::replace(&mut self.frontier, failed);
                e.else_branch.iter().for_each(|(_, otherwise)| self.expr(otherwise, Usage::Move));
                self.frontier.extend(passed);
            }
            Expr::Match(e) => {
                self.expr(&e.expr, Usage::Unclear);
                let arms = e.arms.iter().map(|arm| match &arm.pat {
                    Pat::Guard(guarded) => (Some(&*guarded.guard), &arm.body),
                    _ => (None, &arm.body),
                });
                self.arms(arms, |this, body| this.expr(body, Usage::Move));
            }
            Expr::Loop(e) => self.repeat(name(&e.label), &e.body, |_| Vec::new()),
            Expr::While(e) => self.repeat(name(&e.label), &e.body, |this| this.condition(&e.cond)),
            Expr::ForLoop(e) => {
                self.expr(&e.expr, Usage::Move);
                self.repeat(name(&e.label), &e.body, |this| vec![this.add(Event::Nothing)]);
            }
            Expr::Return(e) => {
                self.values(e.expr.as_deref());
                self.frontier.clear();
            }
            Expr::Break(e) => {
                self.values(e.expr.as_deref());
                let frontier = std::mem::take(&mut self.frontier);
                if let Some(target) = self.target(e.label.as_ref()) {
                    self.targets[target].breaks.extend(frontier);
                }
            }
            Expr::Continue(e) => match self.target(e.label.as_ref()).and_then(|target| self.targets[target].head) {
                Some(head) => self.jump(head),
                None => self.frontier.clear(),
            },
            _ => {}
        }
    }

    fn target(&self, label: Option<&Lifetime>) -> Option<usize> {
        let around = self.targets.iter();
        jump_target(label, around.map(|each| Enclosing { label: each.label.as_ref(), is_loop: each.head.is_some() }))
    }

    fn repeat(&mut self, label: Option<Lifetime>, body: &syn::Block, test: impl FnOnce(&mut Self) -> Vec<NodeId>) {
        let head = self.add(Event::Nothing);
        self.labelled(label.as_ref(), Some(head), |this| {
            let done = test(this);
            this.block(body);
            this.jump(head);
            this.frontier = done;
        });
    }

    /// A closure captures when it is made, whatever its body does later: its nodes run in one straight line.
    fn closure(&mut self, is_move: bool, body: impl FnOnce(&mut Self)) {
        let (outer, first) = (self.closure, self.add(Event::Nothing));
        let targets = std::mem::take(&mut self.targets);
        self.closure = Some(is_move || outer == Some(true));
        body(self);
        (self.closure, self.targets) = (outer, targets);
        let last = self.add(Event::Nothing);
        for id in first..last {
            self.graph.nodes[id].next = vec![id + 1];
        }
    }

    fn known_macro(&mut self, call: &MacroCall, args: &syn::ExprCall) {
        let evaluate = |this: &mut Self| {
            for (position, arg) in args.args.iter().enumerate() {
                let usage = match call.kind {
                    kind if kind.borrows(position) => Usage::Read,
                    MacroKind::Write => Usage::Read,
                    _ => Usage::Move,
                };
                this.expr(arg, usage);
            }
            call.captures.iter().for_each(|capture| this.mention(*capture, Usage::Read, Vec::new()));
        };
        if call.kind.is_assertion() {
            let evaluated = self.fork(evaluate);
            self.frontier.extend(evaluated);
        } else {
            evaluate(self);
        }
        if call.kind == MacroKind::Panic {
            self.frontier.clear();
        }
    }

    fn assignee(&mut self, target: &Expr) {
        match syntax::bare(target) {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => elems.iter().for_each(|part| self.assignee(part)),
            Expr::Struct(e) => e.fields.iter().for_each(|field| self.assignee(&field.expr)),
            place => match self.table.mention_in(place).filter(|_| self.closure.is_none()) {
                Some(mention) if self.graph.locals.contains_key(&self.table[mention].local) => {
                    self.add(Event::Init(self.table[mention].local, Some(mention)));
                }
                _ => self.expr(place, Usage::Write),
            },
        }
    }

    /// `fields` is the path outside `place`, outermost first.
    fn place(&mut self, place: &Expr, usage: Usage, mut fields: Vec<Projection>) {
        let of_part = if usage == Usage::Move { Usage::Unclear } else { usage };
        match syntax::bare(place) {
            Expr::Field(e) => {
                fields.push(Projection::Field(e.member.clone()));
                self.place(&e.base, of_part, fields);
            }
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => {
                fields.push(Projection::Deref);
                self.place(expr, of_part, fields);
            }
            // Nothing can be moved out through an index.
            Expr::Index(e) => {
                let borrows = matches!(usage, Usage::Borrow | Usage::Call);
                self.place(&e.expr, if borrows { Usage::Borrow } else { Usage::Read }, vec![Projection::Index]);
                self.expr(&e.index, Usage::Move);
            }
            Expr::Path(_) => {
                fields.reverse();
                if let Some(mention) = self.table.mention_in(place) {
                    self.mention(mention, usage, fields);
                } else if let Some(call) = self.table.macro_in(place) {
                    call.mentions.iter().for_each(|mention| self.mention(*mention, Usage::Macro, Vec::new()));
                    call.captures.iter().for_each(|capture| self.mention(*capture, Usage::Read, Vec::new()));
                }
            }
            value => self.expr(value, Usage::Move),
        }
    }

    fn mention(&mut self, mention: MentionId, usage: Usage, fields: Vec<Projection>) {
        let local = self.table[mention].local;
        let usage = match (self.closure, usage) {
            (Some(true), _) | (Some(false), Usage::Move) => Usage::Capture,
            _ => usage,
        };
        if self.graph.locals.contains_key(&local) {
            self.add(Event::Use(Use { local, mention, usage, fields }));
        }
    }
}
