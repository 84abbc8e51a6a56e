//! Finds the locals that a yield needs only if some borrow of them is made again.
//!
//! `reader.lines()` consumes its reader, and `bag.keys()` may be the last use of a bag that cannot be cloned. Only rustc
//! knows. So where the body itself is done with such a local, the state has a *stand-in* for it: a field that holds the
//! local if the answer of a choice is yes, and nothing otherwise.

use std::collections::{BTreeMap, BTreeSet};

use super::Analysis;
use crate::body::LocalId;
use crate::flow::{self, NodeId, Sources};
use crate::lower::{ChoiceId, Remake, Remakes};

pub struct StandIn {
    pub local: LocalId,
    /// It holds the local if the answer of any of these is yes.
    pub choices: BTreeSet<ChoiceId>,
}

#[derive(Default)]
pub struct StandIns {
    /// By the hidden local that names the field.
    pub fields: BTreeMap<LocalId, StandIn>,
    /// The choices of which the body still uses a source, at some point where they matter.
    pub share_sources: BTreeSet<ChoiceId>,
    /// What each yield and loop head needs, in order of declaration, with the stand-ins in place.
    needed: BTreeMap<NodeId, Vec<LocalId>>,
}

impl StandIns {
    pub(super) fn choose(analysis: &Analysis<'_>, remakes: &Remakes<'_>) -> Self {
        let Analysis { facts, graph, dataflow, .. } = *analysis;
        let used = (!facts.choices.is_empty()).then(|| flow::liveness(graph, &Sources::new()));
        let mut found = Self::default();
        for node in graph.yields.values().chain(graph.loops.values()).map(|point| point.node) {
            let mut needed = dataflow.initialised_at(graph, node).0;
            if let Some(used) = &used {
                found.substitute(&mut needed, node, used[node].clone(), analysis, remakes);
            }
            found.needed.insert(node, needed);
        }
        found
    }

    /// Puts stand-ins among `needed`. The body itself uses the locals in `certain` after `node`.
    fn substitute(
        &mut self,
        needed: &mut [LocalId],
        node: NodeId,
        mut certain: flow::LocalSet,
        analysis: &Analysis<'_>,
        remakes: &Remakes<'_>,
    ) {
        let Analysis { facts, dataflow, .. } = *analysis;
        let mut active = BTreeSet::new();
        for &local in needed.iter().filter(|local| dataflow.live[node].contains(**local)) {
            active.extend(facts[local].walks.as_ref().map(|walk| walk.choice));
            match remakes.get(&local) {
                Some(Remake::Part { part, .. }) => {
                    active.insert(part.choice);
                    part.cursor.into_iter().for_each(|cursor| certain.insert(cursor));
                }
                Some(other) => other.sources().into_iter().for_each(|source| certain.insert(source)),
                None => {}
            }
        }
        active
            .iter()
            .flat_map(|choice| &facts.choices[choice.0].fixed_sources)
            .for_each(|local| certain.insert(*local));
        for local in needed {
            let mut choices: BTreeSet<ChoiceId> =
                active.iter().copied().filter(|choice| facts.choices[choice.0].sources.contains(local)).collect();
            let helped = facts.choices.iter().position(|choice| choice.helpers.contains(local));
            choices.extend(helped.map(ChoiceId));
            let is_certain = helped.is_none() && (certain.contains(*local) || dataflow.guards.contains(*local));
            match facts[*local].stand_in {
                Some(field) if !is_certain && !choices.is_empty() => {
                    let stand_in = StandIn { local: *local, choices: BTreeSet::new() };
                    self.fields.entry(field).or_insert(stand_in).choices.extend(choices);
                    *local = field;
                }
                _ => self.share_sources.extend(choices),
            }
        }
        self.share_sources.extend(active.into_iter().filter(|choice| facts.choices[choice.0].sources.is_empty()));
    }

    /// What must outlast a yield or the head of a loop.
    pub(super) fn needed_at(&self, node: NodeId) -> Vec<LocalId> {
        self.needed.get(&node).cloned().unwrap_or_default()
    }

    /// The local that `field` stands in for, or else `field` itself.
    pub fn real(&self, field: LocalId) -> LocalId {
        self.fields.get(&field).map_or(field, |stand_in| stand_in.local)
    }

    /// The stand-in of `local`, if some point has it.
    pub fn of(&self, local: LocalId) -> Option<&StandIn> {
        self.fields.values().find(|stand_in| stand_in.local == local)
    }
}
