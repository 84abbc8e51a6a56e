//! Plans the way into each loop, which a resume enters in the middle.
//!
//! A resume jumps to the top of the loop and on from there, so rustc sees a path from every resume to the
//! loop's head. Each local needed at the head must be initialised on that path too.

use super::{Analysis, Plan, Storage, YieldPlan};
use crate::body::LocalId;
use crate::flow::LocalSet;

pub struct LoopPlan {
    /// Needed throughout, so they are restored before the loop is entered and then left alone.
    pub kept_throughout: LocalSet,
    /// Needed at the head but not throughout, so they are handed to it in an `Option`, or made again there.
    pub carried: Vec<LocalId>,
}

pub(super) fn plan(plan: &mut Plan<'_>, analysis: &Analysis<'_>) {
    let Analysis { graph, dataflow, .. } = *analysis;
    // Inner loops are numbered after the loops around them.
    for (&index, head) in graph.loops.iter().rev() {
        let yields: Vec<usize> = (0..plan.yields.len()).filter(|at| plan.yields[*at].loops.contains(&index)).collect();
        let inner = graph.loops.iter().filter(|(other, point)| **other != index && point.loops.contains(&index));
        let inner: Vec<&LoopPlan> = inner.map(|(other, _)| &plan.loops[other]).collect();
        let mut needed = dataflow.initialised_at(graph, head.node).0;
        needed.retain(|local| plan.storage(*local) != Storage::Optional);
        let (kept_throughout, carried): (Vec<LocalId>, Vec<LocalId>) = needed.into_iter().partition(|local| {
            yields.iter().all(|at| plan.yields[*at].kept.contains(local))
                && inner.iter().all(|inner| inner.kept_throughout.contains(*local))
        });
        for &local in &carried {
            plan.reassigned.insert(local);
            if plan.remake(local).is_some() {
                plan.storage.insert(local, Storage::Remade);
            }
        }
        plan.loops.insert(index, LoopPlan { kept_throughout: kept_throughout.into_iter().collect(), carried });
    }
    for site in &plan.yields {
        for &local in &site.kept {
            if plan.landing_depth(site, local) > plan.depth[&local] {
                plan.reassigned.insert(local);
            }
        }
    }
}

impl Plan<'_> {
    /// How many of the loops around `site` are entered before `local` is restored.
    pub fn landing_depth(&self, site: &YieldPlan, local: LocalId) -> usize {
        let declared = self.depth.get(&local).copied().unwrap_or_default();
        if self.storage(local) == Storage::Optional {
            return declared;
        }
        let is_kept_throughout = |depth: &usize| self.loops[&site.loops[*depth]].kept_throughout.contains(local);
        (declared..site.loops.len()).find(is_kept_throughout).unwrap_or(site.loops.len())
    }
}
