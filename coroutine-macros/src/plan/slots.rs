//! Chooses the locals that stay in a slot instead of moving into the enum and back.
//!
//! That saves copying a large one, and lets a value with a destructor borrow it up to the yield. It is possible
//! only if no use can move it. The macro knows that of any use after which a yield keeps the local again.

use std::collections::BTreeMap;

use super::{Access, Analysis, Plan, Storage};
use crate::body::{LocalId, MentionId};
use crate::flow::{self, Event, LocalSet, NodeId, Usage};
use crate::lower::Size;
use crate::util::place;

pub(super) fn choose(plan: &mut Plan<'_>, analysis: &Analysis<'_>, may_hold_mutable_borrows: bool) {
    let graph = analysis.graph;
    let mut yields_keeping: BTreeMap<LocalId, Vec<usize>> = BTreeMap::new();
    let mut kept_at: BTreeMap<NodeId, &[LocalId]> = BTreeMap::new();
    for (index, site) in plan.yields.iter().enumerate() {
        site.kept.iter().for_each(|local| yields_keeping.entry(*local).or_default().push(index));
        kept_at.insert(graph.yields[&index].node, &site.kept);
    }
    let kept_again = flow::solve_backward(graph, |node, set| {
        kept_at.get(&node).into_iter().copied().flatten().for_each(|local| set.insert(*local));
    });
    let mut assignments: BTreeMap<LocalId, Vec<(NodeId, MentionId)>> = BTreeMap::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        if let Event::Init(local, Some(mention)) = node.event {
            assignments.entry(local).or_default().push((id, mention));
        }
    }
    let is_borrow_at_a_yield =
        |(_, borrower): &&(LocalId, Option<LocalId>)| borrower.is_none_or(|by| plan.dropped_early.contains(by));
    let borrowed: LocalSet = graph.borrows.iter().filter(is_borrow_at_a_yield).map(|(local, _)| *local).collect();

    for (local, yields) in yields_keeping {
        let is_kept_often = yields.len() > 1 || !plan.yields[yields[0]].loops.is_empty();
        let is_worthwhile = match analysis.facts[local].size {
            Size::Irrelevant => false,
            Size::Small => borrowed.contains(local),
            Size::Unknown => is_kept_often || borrowed.contains(local),
            Size::Array => true,
        };
        let must_move = plan.reassigned.contains(local) || plan.stand_ins.of(local).is_some();
        if !is_worthwhile || plan.storage(local) != Storage::Moved || must_move {
            continue;
        }
        let last_yield = yields.iter().map(|site| graph.yields[site].node).max().unwrap_or_default();
        let assignments = assignments.get(&local).map_or(&[][..], Vec::as_slice);
        let candidate = Candidate { analysis, local, last_yield, assignments, kept_again: &kept_again };
        if let Some((accesses, leaves_after)) = candidate.try_slot(plan, may_hold_mutable_borrows) {
            plan.accesses.extend(accesses);
            plan.storage.insert(local, Storage::Slot { index: plan.slots.len(), leaves_after });
            plan.slots.push(local);
        }
    }
}

struct Candidate<'a> {
    analysis: &'a Analysis<'a>,
    local: LocalId,
    last_yield: NodeId,
    assignments: &'a [(NodeId, MentionId)],
    kept_again: &'a [LocalSet],
}

type Accesses = Vec<(MentionId, Access)>;

impl Candidate<'_> {
    /// How each mention is written, and the step after which the local leaves its slot. `None` if it cannot be done.
    fn try_slot(&self, plan: &Plan<'_>, may_hold_mutable_borrows: bool) -> Option<(Accesses, Option<usize>)> {
        let Analysis { graph, dataflow, .. } = *self.analysis;
        if let Some(accesses) = self.accesses_until(plan, NodeId::MAX, may_hold_mutable_borrows) {
            return Some((accesses, None));
        }
        let steps = &graph.scopes[graph.locals[&self.local].scope];
        let last_step = steps.iter().position(|step| step.end > self.last_yield)?;
        let (start, exit) = (steps[last_step].start, steps[last_step].end);
        // Moving it out would break any borrow of it that is still in use. Of the other live locals, only those that
        // were stored across the yield are sure to hold no such borrow.
        let may_borrow = |other: LocalId| match plan.storage.get(&other) {
            Some(storage) => *storage == Storage::Remade,
            None => !(steps[last_step].is_yield && graph.locals[&other].live_range.start > start),
        };
        if dataflow.live[exit].iter().any(may_borrow) || dataflow.maybe_uninit[exit].contains(self.local) {
            return None;
        }
        Some((self.accesses_until(plan, exit, may_hold_mutable_borrows)?, Some(last_step)))
    }

    /// A last use may be a copy, as in `f(&x, x)`, and emptying the slot would then break the borrow.
    fn may_be_borrowed_at(&self, plan: &Plan<'_>, node: NodeId) -> bool {
        let Analysis { graph, dataflow, .. } = *self.analysis;
        // A borrow that is made again may be held, or copied, with no mention of the local.
        if plan.remakes.values().any(|remake| remake.sources().contains(&self.local)) {
            return true;
        }
        let previous = self.analysis.uses_of(self.local).iter().rfind(|(other, _)| *other < node);
        let is_in_same_step = previous.is_some_and(|&(previous, _)| {
            !graph.scopes.iter().flatten().any(|step| (previous..node).contains(&step.start))
        });
        let is_borrowed_by = |other: LocalId| {
            graph
                .borrows
                .iter()
                .any(|(borrowed, borrower)| *borrowed == self.local && borrower.is_none_or(|by| by == other))
        };
        is_in_same_step || dataflow.live[node].iter().any(|other| !plan.is_kept(other) && is_borrowed_by(other))
    }

    /// rustc sees a path from each resume inside a loop to the code after the loop. On that path the reference to the
    /// slot is initialised only if every yield of the loop keeps the local.
    fn may_lack_its_reference(&self, plan: &Plan<'_>, node: NodeId) -> bool {
        let graph = self.analysis.graph;
        let since_declared = graph.locals[&self.local].live_range.start..node;
        let mut loops = graph.loops.iter().filter(|(_, head)| since_declared.contains(&head.node));
        loops.any(|(index, _)| !plan.loops[index].kept_throughout.contains(self.local))
    }

    /// The accesses of the mentions before `exit`, if each can go through a reference.
    fn accesses_until(&self, plan: &Plan<'_>, exit: NodeId, may_hold_mutable_borrows: bool) -> Option<Accesses> {
        let dataflow = self.analysis.dataflow;
        let uses = self.analysis.uses_of(self.local);
        let mut accesses = Vec::new();
        for &(node, used) in uses.iter().filter(|(node, _)| *node < exit) {
            let is_kept_again = self.kept_again[node].contains(self.local);
            let is_refilled = uses
                .iter()
                .any(|(_, write)| write.usage == Usage::Write && place::overlap(&write.fields, &used.fields));
            let access = match used.usage {
                Usage::Macro | Usage::Capture => return None,
                Usage::Move if dataflow.is_final_move(node, used) && !self.may_be_borrowed_at(plan, node) => {
                    Access::Taken
                }
                // A part may be moved out and then put back.
                Usage::Call | Usage::Unclear if !used.fields.is_empty() && is_refilled => return None,
                _ if is_kept_again => Access::InPlace,
                // A last use may reborrow a `&mut` for longer than the slot is borrowed.
                Usage::Borrow if may_hold_mutable_borrows => return None,
                Usage::Read | Usage::Borrow | Usage::Write => Access::InPlace,
                Usage::Move | Usage::Call | Usage::Unclear => return None,
            };
            accesses.push((used.mention, access));
        }
        for &(node, mention) in self.assignments.iter().filter(|(node, _)| *node < exit) {
            if dataflow.maybe_uninit[node].contains(self.local) || self.may_lack_its_reference(plan, node) {
                return None;
            }
            accesses.push((mention, Access::InPlace));
        }
        Some(accesses)
    }
}
