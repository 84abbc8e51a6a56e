//! The control-flow graph of a lowered body, and what is true of each local at each point.

mod bits;
mod build;
mod exprs;
mod leftover;
mod solve;

use std::collections::BTreeMap;
use std::ops::Range;

pub use bits::LocalSet;
pub use build::build;
pub use leftover::Leftover;
pub use solve::{Dataflow, Sources, add_with_sources, liveness, solve_backward};

use crate::body::{LocalId, MentionId};
use crate::util::place::Projection;

/// Nodes are numbered in the order of the source, so a range of them is a stretch of code.
pub type NodeId = usize;

pub struct Node {
    pub event: Event,
    pub next: Vec<NodeId>,
}

pub enum Event {
    Nothing,
    Declare(LocalId),
    /// The whole local is given a value: by its binding, or by the assignment that mentions it.
    Init(LocalId, Option<MentionId>),
    Use(Use),
    Yield,
}

pub struct Use {
    pub local: LocalId,
    pub mention: MentionId,
    pub usage: Usage,
    /// The path from the local to the part that is used.
    pub fields: Vec<Projection>,
}

/// All that syntax tells of a use. The macro sees no types, so it often cannot tell a move from a borrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Its bare name stands as a value: a move, or else a copy.
    Move,
    /// Moved, or copied, into a closure.
    Capture,
    /// Looked at or updated in place, with no borrow left over.
    Read,
    Borrow,
    /// A part of it is assigned.
    Write,
    /// The receiver of a method, which may borrow or consume it.
    Call,
    /// An operand, scrutinee or field that may be moved.
    Unclear,
    /// Named in the tokens of an unknown macro.
    Macro,
}

/// Only the locals of lowered scopes are tracked. A local in code that has no yield never crosses one.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub locals: BTreeMap<LocalId, Declaration>,
    pub scopes: Vec<Vec<StepSpan>>,
    /// By the index of the yield.
    pub yields: BTreeMap<usize, Point>,
    /// The head of each loop, by its index. The last of its `loops` is the loop itself.
    pub loops: BTreeMap<usize, Point>,
    /// The node of each [`Step::Unit`](crate::lower::ir::Step::Unit).
    pub units: BTreeMap<usize, NodeId>,
    /// Each local that a `let` or a scrutinee may borrow, with the local that holds the borrow if it is a `let`.
    pub borrows: Vec<(LocalId, Option<LocalId>)>,
    /// Locals that the definition of a macro names.
    pub named_by_macros: Vec<LocalId>,
    /// The places that a call such as `take()` may leave with nothing to drop.
    pub emptied: Vec<(LocalId, Vec<Projection>)>,
}

pub struct Declaration {
    /// Where it is in scope.
    pub live_range: Range<NodeId>,
    /// Where its name is visible once declarations have moved up: sibling branches see each other's.
    pub name_range: Range<NodeId>,
    pub scope: usize,
    /// The step of its scope that follows its declaration.
    pub next_step: usize,
    /// How many yielding loops lie around it.
    pub depth: usize,
    pub is_param: bool,
}

pub struct StepSpan {
    pub start: NodeId,
    /// A node of its own, just after the step.
    pub end: NodeId,
    pub yields: bool,
    pub is_yield: bool,
}

pub struct Point {
    pub node: NodeId,
    /// The yielding loops around it, outermost first.
    pub loops: Vec<usize>,
}

impl Graph {
    pub fn uses(&self) -> impl Iterator<Item = (NodeId, &Use)> {
        self.nodes.iter().enumerate().filter_map(|(id, node)| match &node.event {
            Event::Use(used) => Some((id, used)),
            _ => None,
        })
    }
}
