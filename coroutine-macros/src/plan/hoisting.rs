//! Chooses the locals whose declaration moves ahead of their `let`.
//!
//! Generated blocks end at each resume point and each join. A `let` can stay as written only if its local is
//! no longer used by then.

use std::collections::BTreeSet;

use super::{Analysis, Plan};
use crate::body::{LocalId, Origin, Purpose};
use crate::flow::{Event, LocalSet, NodeId};

pub(super) fn choose(plan: &Plan<'_>, analysis: &Analysis<'_>) -> LocalSet {
    let Analysis { table, graph, dataflow, .. } = *analysis;
    let mut last_mention = vec![0; table.locals.len()];
    for (id, node) in graph.nodes.iter().enumerate() {
        match &node.event {
            Event::Use(used) => last_mention[used.local.0] = id,
            Event::Init(local, _) => last_mention[local.0] = id,
            _ => {}
        }
    }
    let mut hoisted: LocalSet =
        plan.storage.keys().chain(&graph.named_by_macros).chain(&table.in_macro_format_strings).copied().collect();
    hoisted.union_with(&plan.reassigned);
    // The parts that a pattern skips drop in another order than that of its names, so it cannot declare any of them.
    let position = |local: &LocalId| (graph.locals[local].scope, graph.locals[local].next_step);
    let skipped = graph.locals.keys().filter(|local| table[**local].origin == Origin::Hidden(Purpose::Skipped));
    let patterns: BTreeSet<_> = skipped.map(position).collect();
    graph.locals.keys().filter(|local| patterns.contains(&position(local))).for_each(|local| hoisted.insert(*local));

    let mut locals: Vec<LocalId> = graph.locals.keys().copied().collect();
    locals.sort_by_key(|local| std::cmp::Reverse(graph.locals[local].live_range.start));
    // For each scope, where the earliest hoisted local so far is declared.
    let mut later_hoisted = vec![NodeId::MAX; graph.scopes.len()];
    for local in locals {
        let declaration = &graph.locals[&local];
        let next_yielding = graph.scopes[declaration.scope][declaration.next_step..].iter().find(|step| step.yields);
        // Its own `let` has an `else` that yields, so a join follows at once.
        let own_step = declaration.next_step.checked_sub(1).map(|step| &graph.scopes[declaration.scope][step]);
        let must_hoist = declaration.is_param
            || own_step.is_some_and(|step| step.yields && !step.is_yield)
            || next_yielding.is_some_and(|next_yielding| {
                let is_unused_by = |node: NodeId| last_mention[local.0] < node;
                let is_gone =
                    is_unused_by(next_yielding.start) && !dataflow.maybe_init[next_yielding.start].contains(local);
                match table[local].origin {
                    // A match guard cannot move what it sees, so the order of drops does not matter.
                    Origin::InMatchGuard => !is_unused_by(first_resume(analysis, next_yielding.start)),
                    Origin::Hidden(_) if is_gone => false,
                    // Hoisted locals drop after the others. To keep the order, hoisting one hoists all before it.
                    _ => {
                        !next_yielding.is_yield
                            || later_hoisted[declaration.scope] < next_yielding.start
                            || !is_unused_by(first_resume(analysis, next_yielding.start))
                    }
                }
            })
            || next_yielding.is_none() && later_hoisted[declaration.scope] != NodeId::MAX;
        if must_hoist || hoisted.contains(local) {
            hoisted.insert(local);
            later_hoisted[declaration.scope] = declaration.live_range.start;
        }
    }
    hoisted
}

/// The first yield at or after `node`.
fn first_resume(analysis: &Analysis<'_>, node: NodeId) -> NodeId {
    let later = analysis.graph.nodes[node..].iter().position(|node| matches!(node.event, Event::Yield));
    later.map_or(NodeId::MAX, |offset| node + offset)
}
