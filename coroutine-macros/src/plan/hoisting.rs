//! Chooses the locals whose declaration moves ahead of their `let`.
//!
//! Generated blocks end at each resume point and each join. A `let` can stay as written only if its local is
//! finished with by then.

use super::{Analysis, Plan};
use crate::body::{LocalId, Origin};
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
        plan.storage.keys().chain(&graph.named_by_macros).chain(&table.spelled_out).copied().collect();
    hoisted.absorb(&plan.reassigned);

    let mut locals: Vec<LocalId> = graph.locals.keys().copied().collect();
    locals.sort_by_key(|local| std::cmp::Reverse(graph.locals[local].live_range.start));
    // For each scope, where the earliest hoisted local so far is declared.
    let mut later_hoisted = vec![NodeId::MAX; graph.scopes.len()];
    for local in locals {
        let declaration = &graph.locals[&local];
        let cut = graph.scopes[declaration.scope][declaration.next_step..].iter().find(|step| step.yields);
        // Its own `let` has an `else` that yields, so a join follows at once.
        let own_step = declaration.next_step.checked_sub(1).map(|step| &graph.scopes[declaration.scope][step]);
        let must_hoist = declaration.is_param
            || own_step.is_some_and(|step| step.yields && !step.is_yield)
            || cut.is_some_and(|cut| {
                let is_unused_by = |node: NodeId| last_mention[local.0] < node;
                let is_gone = is_unused_by(cut.start) && !dataflow.maybe_full[cut.start].contains(local);
                match table[local].origin {
                    // What a guard sees cannot be moved, and it owns nothing.
                    Origin::InMatchGuard => !is_unused_by(first_resume(analysis, cut.start)),
                    Origin::Hidden(_) if is_gone => false,
                    // Hoisted locals drop after the others, so all before one go with it.
                    _ => {
                        !cut.is_yield
                            || later_hoisted[declaration.scope] < cut.start
                            || !is_unused_by(first_resume(analysis, cut.start))
                    }
                }
            })
            || cut.is_none() && later_hoisted[declaration.scope] != NodeId::MAX;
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
