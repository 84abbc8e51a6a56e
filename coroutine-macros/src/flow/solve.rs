//! The dataflow problems: which locals are live, initialised and kept at each point.

use std::collections::BTreeMap;

use super::{Event, Graph, LocalSet, NodeId, Usage, Use};
use crate::body::{LocalId, Table};
use crate::lower::Remakes;

/// For each node, the locals that are needed after it. `needs` adds those that one node needs.
///
/// Declaring or assigning a local ends the need for its old value.
pub fn solve_backward(graph: &Graph, needs: impl Fn(NodeId, &mut LocalSet)) -> Vec<LocalSet> {
    let mut after = vec![LocalSet::default(); graph.nodes.len()];
    let mut previous = vec![Vec::new(); graph.nodes.len()];
    for (id, node) in graph.nodes.iter().enumerate() {
        node.next.iter().for_each(|next| previous[*next].push(id));
    }
    let mut stale = vec![true; graph.nodes.len()];
    while stale.contains(&true) {
        for id in (0..graph.nodes.len()).rev() {
            if !std::mem::take(&mut stale[id]) {
                continue;
            }
            let mut before = after[id].clone();
            if let Event::Declare(local) | Event::Init(local, _) = graph.nodes[id].event {
                before.remove(local);
            }
            needs(id, &mut before);
            for &earlier in &previous[id] {
                stale[earlier] |= after[earlier].union_with(&before);
            }
        }
    }
    after
}

/// For each re-made borrow and each cursor, the locals that it is made from or walks.
pub type Sources = BTreeMap<LocalId, Vec<LocalId>>;

/// Adds `local` to `set`, with its sources and theirs.
pub fn add_with_sources(local: LocalId, sources: &Sources, set: &mut LocalSet) {
    set.insert(local);
    sources.get(&local).into_iter().flatten().for_each(|from| add_with_sources(*from, sources, set));
}

/// The locals that are used later, for each node. Using a local uses its sources.
pub fn liveness(graph: &Graph, sources: &Sources) -> Vec<LocalSet> {
    solve_backward(graph, |id, live| {
        if let Event::Use(used) = &graph.nodes[id].event {
            add_with_sources(used.local, sources, live);
        }
    })
}

pub struct Dataflow {
    /// The locals used after each node.
    pub live: Vec<LocalSet>,
    /// The locals that hold a value on some path to each node.
    pub maybe_init: Vec<LocalSet>,
    /// The locals that hold none on some path to each node.
    pub maybe_uninit: Vec<LocalSet>,
    pub reachable: Vec<bool>,
    /// The locals that are kept for their destructors.
    pub guards: LocalSet,
    /// Where each hidden operand is consumed. It is kept until then, even on a path that leaves early.
    operands: BTreeMap<LocalId, NodeId>,
}

impl Dataflow {
    pub fn solve(graph: &Graph, table: &Table, remakes: &Remakes<'_>, live: Vec<LocalSet>, guards: LocalSet) -> Self {
        let count = graph.nodes.len();
        let (maybe_init, maybe_uninit) = (vec![LocalSet::default(); count], vec![LocalSet::default(); count]);
        let consumes_operand = |(_, used): &(NodeId, &Use)| {
            let is_operand = table[used.local].is_hidden() && !remakes.contains_key(&used.local);
            is_operand && matches!(used.usage, Usage::Move | Usage::Capture)
        };
        let operands = graph.uses().filter(consumes_operand).map(|(id, used)| (used.local, id)).collect();
        let mut dataflow = Self { live, maybe_init, maybe_uninit, reachable: vec![false; count], guards, operands };
        let mut stale = vec![false; count];
        (stale[0], dataflow.reachable[0]) = (true, true);
        while stale.contains(&true) {
            for id in 0..count {
                if !std::mem::take(&mut stale[id]) {
                    continue;
                }
                let (init, uninit) = dataflow.after(graph, id);
                for &next in &graph.nodes[id].next {
                    stale[next] |= !std::mem::replace(&mut dataflow.reachable[next], true)
                        | dataflow.maybe_init[next].union_with(&init)
                        | dataflow.maybe_uninit[next].union_with(&uninit);
                }
            }
        }
        dataflow
    }

    fn after(&self, graph: &Graph, id: NodeId) -> (LocalSet, LocalSet) {
        let (mut init, mut uninit) = (self.maybe_init[id].clone(), self.maybe_uninit[id].clone());
        let ended = match &graph.nodes[id].event {
            Event::Init(local, _) => {
                init.insert(*local);
                uninit.remove(*local);
                Vec::new()
            }
            // An unknown macro may be what initialises a local, so one that is used afterwards has a value.
            Event::Use(Use { local, usage: Usage::Macro, .. }) if self.live[id].contains(*local) => {
                init.insert(*local);
                uninit.remove(*local);
                Vec::new()
            }
            Event::Declare(local) => vec![*local],
            Event::Use(used) if self.is_final_move(id, used) => vec![used.local],
            Event::Yield => init.iter().filter(|local| !self.is_needed(graph, id, *local)).collect(),
            Event::Use(_) | Event::Nothing => Vec::new(),
        };
        for local in ended {
            init.remove(local);
            uninit.insert(local);
        }
        (init, uninit)
    }

    /// Whether `local` may hold no value at node `id`. One that is used later must hold one.
    pub fn may_be_moved(&self, id: NodeId, local: LocalId) -> bool {
        self.maybe_uninit[id].contains(local) && !self.live[id].contains(local)
    }

    /// Whether `used` moves its whole local for good. If the local is used again later, the use was a copy.
    pub fn is_final_move(&self, id: NodeId, used: &Use) -> bool {
        let is_whole = used.fields.is_empty();
        matches!(used.usage, Usage::Move | Usage::Capture) && is_whole && !self.live[id].contains(used.local)
    }

    fn is_needed(&self, graph: &Graph, id: NodeId, local: LocalId) -> bool {
        let is_waiting = || self.operands.get(&local).is_some_and(|consumed| id < *consumed);
        graph.locals[&local].live_range.contains(&id)
            && (self.live[id].contains(local) || self.guards.contains(local) || is_waiting())
    }

    /// The locals in scope at a yield or loop head that may hold a value, in order of declaration: first those
    /// that must outlast that point, then the rest.
    pub fn initialised_at(&self, graph: &Graph, id: NodeId) -> (Vec<LocalId>, Vec<LocalId>) {
        let in_scope = self.maybe_init[id].iter().filter(|local| graph.locals[local].live_range.contains(&id));
        let mut held: Vec<LocalId> = in_scope.collect();
        held.sort_by_key(|local| graph.locals[local].live_range.start);
        held.into_iter().partition(|local| self.is_needed(graph, id, *local))
    }
}
