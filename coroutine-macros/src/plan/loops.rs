//! Plans the way into each loop, which a resume enters in the middle.
//!
//! A resume jumps to the top of the loop and on from there, so rustc sees a path from every resume to the
//! loop's head. Each local needed at the head must be initialised on that path too.

use super::{Analysis, Plan, Storage, YieldPlan};
use crate::body::LocalId;
use crate::flow::LocalSet;
use crate::lower::Remake;

pub struct LoopPlan {
    /// Needed throughout, so they are restored before the loop is entered and then left alone.
    pub kept_throughout: LocalSet,
    /// Needed at the head but not throughout, so they are handed to it in an `Option`, or made again there.
    pub carried: Vec<LocalId>,
}

pub(super) fn plan(plan: &mut Plan<'_>, analysis: &Analysis<'_>) {
    let graph = analysis.graph;
    // Inner loops are numbered after the loops around them.
    for (&index, head) in graph.loops.iter().rev() {
        let yields: Vec<usize> = (0..plan.yields.len()).filter(|at| plan.yields[*at].loops.contains(&index)).collect();
        let inner = graph.loops.iter().filter(|(other, point)| **other != index && point.loops.contains(&index));
        let inner: Vec<&LoopPlan> = inner.map(|(other, _)| &plan.loops[other]).collect();
        let mut needed = plan.stand_ins.needed_at(head.node);
        needed.retain(|local| plan.storage(*local) != Storage::Optional);
        let mut carried = needed.clone();
        carried.retain(|local| {
            !yields.iter().all(|at| plan.yields[*at].kept.contains(local))
                || !inner.iter().all(|inner| inner.kept_throughout.contains(*local))
        });
        while let Some(&local) =
            needed.iter().find(|local| !carried.contains(local) && follows(plan, **local, &carried))
        {
            carried.push(local);
        }
        let (carried, kept_throughout): (Vec<LocalId>, Vec<LocalId>) =
            needed.into_iter().partition(|local| carried.contains(local));
        for &field in &carried {
            let local = plan.stand_ins.real(field);
            plan.reassigned.insert(local);
            if plan.remake(local).is_some() {
                plan.storage.insert(local, Storage::Remade);
            } else if local != field {
                plan.storage.entry(local).or_insert(Storage::Moved);
            }
        }
        plan.loops.insert(index, LoopPlan { kept_throughout: kept_throughout.into_iter().collect(), carried });
    }
    for site in &plan.yields {
        for &field in &site.kept {
            let local = plan.stand_ins.real(field);
            if plan.landing_depth(site, field) > plan.depth[&local] {
                plan.reassigned.insert(local);
            }
        }
    }
}

/// Whether `field` is a borrow that has to be made again whenever one of `carried` is restored: it is made from that,
/// or from the same `&mut`.
fn follows(plan: &Plan<'_>, field: LocalId, carried: &[LocalId]) -> bool {
    let local = plan.stand_ins.real(field);
    let Some(remake) = plan.remake(local) else { return false };
    carried.iter().map(|other| plan.stand_ins.real(*other)).any(|other| {
        let is_mut = || remake.is_mut() || plan.remake(other).is_some_and(Remake::is_mut);
        remake.sources().contains(&other) || plan.are_made_together(local, other) && is_mut()
    })
}

impl Plan<'_> {
    /// How many of the loops around `site` are entered before `local` is restored.
    pub fn landing_depth(&self, site: &YieldPlan, local: LocalId) -> usize {
        let declared = self.depth.get(&self.stand_ins.real(local)).copied().unwrap_or_default();
        if self.storage(local) == Storage::Optional {
            return declared;
        }
        let is_kept_throughout = |depth: &usize| self.loops[&site.loops[*depth]].kept_throughout.contains(local);
        (declared..site.loops.len()).find(is_kept_throughout).unwrap_or(site.loops.len())
    }
}
