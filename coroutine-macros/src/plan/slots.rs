//! Chooses the locals that stay in a slot instead of moving into the enum and back.
//!
//! That saves copying a large one, and lets a value with a destructor borrow it up to the yield. It is possible
//! only if no use can move it, which the macro can prove of a use after which the local is kept again.

use std::collections::BTreeMap;

use super::{Analysis, Form, Plan, Storage};
use crate::body::{LocalId, MentionId};
use crate::flow::{self, Event, LocalSet, NodeId, Usage};
use crate::lower::Size;
use crate::util::place;

pub(super) fn choose(plan: &mut Plan<'_>, analysis: &Analysis<'_>, may_hold_mutable_borrows: bool) {
    let graph = analysis.graph;
    let mut keepers: BTreeMap<LocalId, Vec<usize>> = BTreeMap::new();
    let mut kept_at: BTreeMap<NodeId, &[LocalId]> = BTreeMap::new();
    for (index, stop) in plan.stops.iter().enumerate() {
        stop.kept.iter().for_each(|local| keepers.entry(*local).or_default().push(index));
        kept_at.insert(graph.yields[&index].node, &stop.kept);
    }
    let kept_again = flow::backward(graph, |node, set| {
        kept_at.get(&node).into_iter().copied().flatten().for_each(|local| set.insert(*local));
    });
    let mut assignments: BTreeMap<LocalId, Vec<(NodeId, MentionId)>> = BTreeMap::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        if let Event::Init(local, Some(mention)) = node.event {
            assignments.entry(local).or_default().push((id, mention));
        }
    }
    let is_lent = |(_, borrower): &&(LocalId, Option<LocalId>)| borrower.is_none_or(|by| plan.released.contains(by));
    let lent: LocalSet = graph.loans.iter().filter(is_lent).map(|(local, _)| *local).collect();

    for (local, stops) in keepers {
        let is_kept_often = stops.len() > 1 || !plan.stops[stops[0]].loops.is_empty();
        let gains = match analysis.facts[local].size {
            Size::Irrelevant => false,
            Size::Small => lent.contains(local),
            Size::Unknown => is_kept_often || lent.contains(local),
            Size::Array => true,
        };
        if !gains || plan.storage(local) != Storage::Moved || plan.reassigned.contains(local) {
            continue;
        }
        let last_stop = stops.iter().map(|stop| graph.yields[stop].node).max().unwrap_or_default();
        let assignments = assignments.get(&local).map_or(&[][..], Vec::as_slice);
        let candidate = Candidate { analysis, local, last_stop, assignments, kept_again: &kept_again };
        if let Some((forms, leaves_after)) = candidate.rewrite(plan, may_hold_mutable_borrows) {
            plan.forms.extend(forms);
            plan.storage.insert(local, Storage::Slot { index: plan.slots.len(), leaves_after });
            plan.slots.push(local);
        }
    }
}

struct Candidate<'a> {
    analysis: &'a Analysis<'a>,
    local: LocalId,
    last_stop: NodeId,
    assignments: &'a [(NodeId, MentionId)],
    kept_again: &'a [LocalSet],
}

type Forms = Vec<(MentionId, Form)>;

impl Candidate<'_> {
    /// How each mention is written, and the step after which the local leaves its slot. `None` if it cannot be done.
    fn rewrite(&self, plan: &Plan<'_>, may_hold_mutable_borrows: bool) -> Option<(Forms, Option<usize>)> {
        let Analysis { graph, dataflow, .. } = *self.analysis;
        if let Some(forms) = self.forms_until(plan, NodeId::MAX, may_hold_mutable_borrows) {
            return Some((forms, None));
        }
        let steps = &graph.scopes[graph.locals[&self.local].scope];
        let last_step = steps.iter().position(|step| step.end > self.last_stop)?;
        let (start, exit) = (steps[last_step].start, steps[last_step].end);
        // Moving it out would break a borrow that is still in use. Only what came through a yield holds none.
        let may_borrow = |other: LocalId| match plan.storage.get(&other) {
            Some(storage) => *storage == Storage::Remade,
            None => !(steps[last_step].is_yield && graph.locals[&other].live_range.start > start),
        };
        if dataflow.live[exit].iter().any(may_borrow) || dataflow.maybe_empty[exit].contains(self.local) {
            return None;
        }
        Some((self.forms_until(plan, exit, may_hold_mutable_borrows)?, Some(last_step)))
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
        let is_lent_to = |other: LocalId| {
            graph.loans.iter().any(|(lent, borrower)| *lent == self.local && borrower.is_none_or(|by| by == other))
        };
        is_in_same_step || dataflow.live[node].iter().any(|other| !plan.is_kept(other) && is_lent_to(other))
    }

    /// rustc sees a path from each resume in a loop to the code after it. Only a steady local has its reference there.
    fn is_lost_before(&self, plan: &Plan<'_>, node: NodeId) -> bool {
        let graph = self.analysis.graph;
        let since_declared = graph.locals[&self.local].live_range.start..node;
        let mut loops = graph.loops.iter().filter(|(_, head)| since_declared.contains(&head.node));
        loops.any(|(index, _)| !plan.loops[index].steady.contains(self.local))
    }

    /// The forms of the mentions before `exit`, if each can go through a reference.
    fn forms_until(&self, plan: &Plan<'_>, exit: NodeId, may_hold_mutable_borrows: bool) -> Option<Forms> {
        let dataflow = self.analysis.dataflow;
        let uses = self.analysis.uses_of(self.local);
        let mut forms = Vec::new();
        for &(node, used) in uses.iter().filter(|(node, _)| *node < exit) {
            let is_kept_again = self.kept_again[node].contains(self.local);
            let is_refilled = uses
                .iter()
                .any(|(_, write)| write.usage == Usage::Write && place::overlap(&write.fields, &used.fields));
            let form = match used.usage {
                Usage::Macro | Usage::Capture => return None,
                Usage::Move if dataflow.ends(node, used) && !self.may_be_borrowed_at(plan, node) => Form::Taken,
                // A part may be moved out and then put back.
                Usage::Call | Usage::Unclear if !used.fields.is_empty() && is_refilled => return None,
                _ if is_kept_again => Form::InPlace,
                // A last use may reborrow a `&mut` for longer than the slot is borrowed.
                Usage::Borrow if may_hold_mutable_borrows => return None,
                Usage::Read | Usage::Borrow | Usage::Write => Form::InPlace,
                Usage::Move | Usage::Call | Usage::Unclear => return None,
            };
            forms.push((used.mention, form));
        }
        for &(node, mention) in self.assignments.iter().filter(|(node, _)| *node < exit) {
            if dataflow.maybe_empty[node].contains(self.local) || self.is_lost_before(plan, node) {
                return None;
            }
            forms.push((mention, Form::InPlace));
        }
        Some(forms)
    }
}
