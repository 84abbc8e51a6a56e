//! Builds the graph of the lowered steps. `exprs` does the expressions in them.

use quote::ToTokens;
use syn::{Expr, Lifetime};

use super::{Declaration, Event, Graph, Node, NodeId, Point, StepSpan, Usage};
use crate::body::{LocalId, Table};
use crate::lower::ir::{Let, Scope, Step};

pub fn build(scope: &Scope, table: &Table) -> Graph {
    let mut builder = Builder {
        table,
        graph: Graph::default(),
        frontier: Vec::new(),
        targets: Vec::new(),
        loops: Vec::new(),
        declared: Vec::new(),
        closure: None,
    };
    builder.add(Event::Nothing);
    builder.scope(scope);
    builder.graph
}

pub(super) struct Builder<'a> {
    pub table: &'a Table,
    pub graph: Graph,
    /// The nodes whose control goes on to the next one added. Empty after a jump.
    pub frontier: Vec<NodeId>,
    pub targets: Vec<Target>,
    loops: Vec<usize>,
    /// Every tracked local so far, in order.
    declared: Vec<LocalId>,
    /// Inside a closure: whether it, or one around it, is `move`.
    pub closure: Option<bool>,
}

/// A loop or labelled block.
pub(super) struct Target {
    pub label: Option<Lifetime>,
    pub head: Option<NodeId>,
    pub breaks: Vec<NodeId>,
}

/// Where a scope's next local is declared.
#[derive(Clone, Copy)]
struct Position {
    scope: usize,
    next_step: usize,
}

impl Builder<'_> {
    pub fn add(&mut self, event: Event) -> NodeId {
        let id = self.graph.nodes.len();
        self.graph.nodes.push(Node { event, next: Vec::new() });
        self.jump(id);
        self.frontier.push(id);
        id
    }

    pub fn jump(&mut self, to: NodeId) {
        for from in self.frontier.drain(..) {
            self.graph.nodes[from].next.push(to);
        }
    }

    /// Runs `side` from here, and gives its frontier. Control stays where it was.
    pub fn fork(&mut self, side: impl FnOnce(&mut Self)) -> Vec<NodeId> {
        let start = self.add(Event::Nothing);
        side(self);
        std::mem::replace(&mut self.frontier, vec![start])
    }

    pub fn labelled(&mut self, label: Option<&Lifetime>, head: Option<NodeId>, body: impl FnOnce(&mut Self)) {
        self.targets.push(Target { label: label.cloned(), head, breaks: Vec::new() });
        body(self);
        self.frontier.extend(self.targets.pop().into_iter().flat_map(|target| target.breaks));
    }

    fn scope(&mut self, scope: &Scope) {
        let (index, first_local) = (self.graph.scopes.len(), self.declared.len());
        self.graph.scopes.push(Vec::new());
        self.bind(&scope.bound, Position { scope: index, next_step: 0 }, true);
        for (number, step) in scope.steps.iter().enumerate() {
            let start = self.add(Event::Nothing);
            self.step(step, Position { scope: index, next_step: number + 1 });
            let end = self.add(Event::Nothing);
            let is_yield = matches!(step, Step::Yield(_));
            self.graph.scopes[index].push(StepSpan { start, end, yields: step.yields(), is_yield });
        }
        let end = self.add(Event::Nothing);
        for local in &self.declared[first_local..] {
            if let Some(declaration) = self.graph.locals.get_mut(local).filter(|found| found.scope == index) {
                (declaration.live_range.end, declaration.name_range.end) = (end, end);
            }
        }
        for item in scope.items.iter().filter(|item| matches!(item, syn::Item::Macro(_))) {
            let mentions = self.table.mentions_within(item.to_token_stream());
            self.graph.named_by_macros.extend(mentions.into_iter().map(|mention| self.table[mention].local));
        }
    }

    fn bind(&mut self, locals: &[LocalId], Position { scope, next_step }: Position, is_initialised: bool) {
        for &local in locals {
            let node = self.add(Event::Declare(local));
            let (live_range, name_range, depth) = (node..node, node..node, self.loops.len());
            let declaration = Declaration { live_range, name_range, scope, next_step, depth, is_param: false };
            self.graph.locals.insert(local, declaration);
            self.declared.push(local);
            if is_initialised {
                self.add(Event::Init(local, None));
            }
        }
    }

    fn step(&mut self, step: &Step, position: Position) {
        let (start, first_local) = (self.graph.nodes.len(), self.declared.len());
        match step {
            Step::Plain(stmt) | Step::Generated(stmt) => self.stmt(stmt),
            Step::Unit(id, stmt) => {
                self.graph.units.insert(*id, start - 1);
                self.stmt(stmt);
            }
            Step::Unreachable => self.frontier.clear(),
            Step::Param(local) => {
                self.bind(&[*local], position, true);
                self.graph.locals.entry(*local).and_modify(|declaration| declaration.is_param = true);
            }
            Step::Let(binding) => self.binding(binding, position),
            Step::Yield(point) => {
                point.operand.iter().for_each(|operand| self.expr(operand, Usage::Move));
                // The borrows are made before the yield, and again after each resume.
                let borrows = || point.lender.iter().flat_map(|lender| &lender.borrows);
                borrows().for_each(|borrow| self.expr(borrow, Usage::Read));
                let node = self.add(Event::Yield);
                borrows().for_each(|borrow| self.expr(borrow, Usage::Read));
                self.graph.yields.insert(point.index, Point { node, loops: self.loops.clone() });
                self.bind(point.result.as_slice(), position, true);
            }
            Step::Scope(scope) => self.scope(scope),
            Step::Labelled(label, scope) => self.labelled(Some(label), None, |this| this.scope(scope)),
            Step::Loop(index, scope) => {
                let node = self.add(Event::Nothing);
                self.loops.push(*index);
                self.graph.loops.insert(*index, Point { node, loops: self.loops.clone() });
                self.scope(scope);
                self.jump(node);
                self.loops.pop();
            }
            Step::If { cond, then, otherwise } => {
                let failed = self.condition(cond);
                if !then.bound.is_empty() || matches!(cond, Expr::Let(_)) {
                    self.record_borrows(start, &[None]);
                }
                self.scope(then);
                let passed = std::mem::replace(&mut self.frontier, failed);
                self.scope(otherwise);
                self.frontier.extend(passed);
                self.share_names(start, first_local);
            }
            Step::Match { scrutinee, arms } => {
                self.expr(scrutinee, Usage::Unclear);
                self.record_borrows(start, &[None]);
                let arms = arms.iter().map(|arm| (arm.guard.as_ref(), &arm.body));
                self.arms(arms, |this, body| this.scope(body));
                self.share_names(start, first_local);
            }
        }
    }

    fn binding(&mut self, binding: &Let, position: Position) {
        let (start, bound) = (self.graph.nodes.len(), self.table.bound_by(&binding.pat));
        if let Some(init) = &binding.init {
            self.initialiser(&binding.pat, init);
            self.record_borrows(start, &bound.iter().copied().map(Some).collect::<Vec<_>>());
        }
        if let Some(otherwise) = &binding.otherwise {
            let first_local = self.declared.len();
            self.fork(|this| this.scope(otherwise));
            self.bind(&bound, position, true);
            let end = self.graph.nodes.len();
            for local in &self.declared[first_local..] {
                self.graph.locals.entry(*local).and_modify(|declaration| declaration.name_range.end = end);
            }
        } else {
            self.bind(&bound, position, binding.init.is_some());
        }
    }

    fn record_borrows(&mut self, since: NodeId, borrowers: &[Option<LocalId>]) {
        for node in &self.graph.nodes[since..] {
            if let Event::Use(used) = &node.event
                && matches!(used.usage, Usage::Borrow | Usage::Call)
            {
                self.graph.borrows.extend(borrowers.iter().map(|borrower| (used.local, *borrower)));
            }
        }
    }

    /// The branches of one statement are interleaved in the output, so a name in one is visible in the others.
    fn share_names(&mut self, start: NodeId, first_local: usize) {
        let (end, depth) = (self.graph.nodes.len(), self.loops.len());
        for local in &self.declared[first_local..] {
            if let Some(declaration) = self.graph.locals.get_mut(local).filter(|found| found.depth == depth) {
                declaration.name_range = start..end;
            }
        }
    }
}
