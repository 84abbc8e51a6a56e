//! Decides what each yield keeps, where each kept local is stored, and what it is called.

mod borrows;
mod fallbacks;
mod hoisting;
mod loops;
mod names;
mod slots;
mod stand_ins;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use syn::{Error, Ident};

use crate::body::{LocalId, MentionId, Origin, Purpose, Table};
use crate::flow::{self, Dataflow, Event, Graph, Leftover, LocalSet, NodeId, Usage, Use};
use crate::lower::{ChoiceId, Facts, Lowered, Part, Remake, Remakes};
use borrows::ChosenRemakes;
pub use loops::LoopPlan;
use stand_ins::StandIns;

pub struct Plan<'a> {
    /// By the index of the yield.
    pub yields: Vec<YieldPlan>,
    pub loops: BTreeMap<usize, LoopPlan>,
    storage: BTreeMap<LocalId, Storage>,
    /// The borrows that are made again after a resume.
    remakes: Remakes<'a>,
    /// Those among them that also have to borrow the owner of the field that they point to.
    pub tied: LocalSet,
    /// Those that only hold a place borrowed, and so are never stored.
    holds: LocalSet,
    pub stand_ins: StandIns,
    /// The locals that live in slots, by slot.
    pub slots: Vec<LocalId>,
    /// Declared ahead of their `let`, since a resume point or a join lies in their scope.
    pub hoisted: LocalSet,
    /// Assigned inside a loop by generated code, so they have to be `mut`.
    pub reassigned: LocalSet,
    /// Assigned by the user.
    pub assigned: LocalSet,
    /// Dropped before some yield, since nothing uses them after it.
    pub dropped_early: LocalSet,
    /// What is left of each local that may have been taken apart.
    pub leftovers: BTreeMap<LocalId, Leftover>,
    /// Kept for their destructors, used or not.
    pub guards: LocalSet,
    /// Never read: rustc would call them unused, had we not kept them.
    pub unread: LocalSet,
    /// The mentions that cannot be written as a bare name.
    pub accesses: HashMap<MentionId, Access>,
    /// The locals that cannot go by the name the user gave.
    pub renamed: BTreeMap<LocalId, Ident>,
    /// The implicit `()`s that control can reach.
    pub reachable_units: BTreeSet<usize>,
    /// Mentions in unknown macros whose local is used afterwards.
    pub outlives_macro: BTreeSet<MentionId>,
    /// How many yielding loops lie around the declaration of each local.
    depth: BTreeMap<LocalId, usize>,
}

/// What one yield keeps.
pub struct YieldPlan {
    /// In order of declaration. A stand-in has the place of its local.
    pub kept: Vec<LocalId>,
    /// The guards among those that some path has moved.
    pub maybe_moved: Vec<LocalId>,
    /// Those that its lender makes borrows from. They stay after a stop, until the cleanups have run.
    pub lent_from: Vec<LocalId>,
    /// The yielding loops around it, outermost first.
    pub loops: Vec<usize>,
}

/// How a kept local gets across a yield.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Moved into the enum and back.
    Moved,
    /// The same, as an `Option`: a guard that is gone on some paths.
    Optional,
    /// Stays in an `Option` beside the enum, and is used through a reference.
    Slot {
        index: usize,
        /// The step of its scope after which it moves out, for uses that may consume it.
        leaves_after: Option<usize>,
    },
    /// A borrow that is made again.
    Remade,
    /// A field that holds another local, if the types turn out to need that.
    StandIn,
}

/// How a mention of a local in a slot or an `Option` is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    InPlace,
    Taken,
    /// Taken just before the closure that captures it.
    Captured,
    Assigned,
}

impl<'a> Plan<'a> {
    pub fn make(lowered: &'a Lowered, may_hold_mutable_borrows: bool) -> syn::Result<Self> {
        let Lowered { scope, table, facts, .. } = lowered;
        let graph = flow::build(scope, table);
        let ChosenRemakes { remakes, tied, live } = borrows::choose_remakes(&graph, table, facts);
        let mut uses: BTreeMap<LocalId, Vec<(NodeId, &Use)>> = BTreeMap::new();
        graph.uses().for_each(|(node, used)| uses.entry(used.local).or_default().push((node, used)));
        let unread: LocalSet = graph
            .locals
            .keys()
            .copied()
            .filter(|local| !uses.contains_key(local) && !facts[*local].is_read_in_match_guard)
            .collect();
        let guards =
            graph.locals.keys().copied().filter(|local| is_guard(lowered, &remakes, *local, &unread)).collect();
        let dataflow = Dataflow::solve(&graph, table, &remakes, live, guards);
        let analysis = Analysis { table, facts, graph: &graph, dataflow: &dataflow, uses: &uses };

        let mut plan = Self::with_yields(&analysis, remakes, tied, unread);
        plan.find_sources_of_lenders(lowered);
        borrows::reject_world_borrows(&plan, &analysis)?;
        borrows::reject_uses_under_a_mutable_loop(&analysis)?;
        plan.choose_optional(&analysis)?;
        loops::plan(&mut plan, &analysis);
        slots::choose(&mut plan, &analysis, may_hold_mutable_borrows);
        plan.hoisted = hoisting::choose(&plan, &analysis);
        plan.renamed = names::choose(&plan, &analysis)?;
        plan.check_fallbacks(table)?;
        Ok(plan)
    }

    fn with_yields(analysis: &Analysis<'_>, remakes: Remakes<'a>, tied: LocalSet, unread: LocalSet) -> Self {
        let Analysis { table, graph, dataflow, .. } = *analysis;
        let stand_ins = StandIns::choose(analysis, &remakes);
        let (mut storage, mut dropped_early) = (BTreeMap::new(), LocalSet::default());
        let mut yields = Vec::new();
        for point in graph.yields.values() {
            let (kept, dropped) = (stand_ins.needed_at(point.node), dataflow.initialised_at(graph, point.node).1);
            dropped.into_iter().for_each(|local| dropped_early.insert(local));
            for local in kept.iter().map(|field| stand_ins.real(*field)) {
                storage.insert(local, if remakes.contains_key(&local) { Storage::Remade } else { Storage::Moved });
            }
            let maybe_moved = kept.iter().copied().filter(|local| dataflow.may_be_moved(point.node, *local)).collect();
            yields.push(YieldPlan { kept, maybe_moved, lent_from: Vec::new(), loops: point.loops.clone() });
        }
        let assigned = graph.nodes.iter().filter_map(|node| match node.event {
            Event::Init(local, Some(_)) => Some(local),
            _ => None,
        });
        let outlives_macro = graph.uses().filter(|(node, used)| {
            let is_set = !dataflow.maybe_uninit[*node].contains(used.local);
            used.usage == Usage::Macro && is_set && dataflow.live[*node].contains(used.local)
        });
        Self {
            yields,
            loops: BTreeMap::new(),
            storage,
            holds: remakes.keys().copied().filter(|l| table[*l].origin == Origin::Hidden(Purpose::Hold)).collect(),
            remakes,
            tied,
            stand_ins,
            slots: Vec::new(),
            hoisted: LocalSet::default(),
            reassigned: LocalSet::default(),
            assigned: assigned.collect(),
            dropped_early,
            leftovers: graph.leftovers(),
            guards: dataflow.guards.clone(),
            unread,
            accesses: HashMap::new(),
            renamed: BTreeMap::new(),
            reachable_units: graph
                .units
                .iter()
                .filter(|(_, node)| dataflow.reachable[**node])
                .map(|(id, _)| *id)
                .collect(),
            outlives_macro: outlives_macro.map(|(_, used)| used.mention).collect(),
            depth: graph.locals.iter().map(|(local, declaration)| (*local, declaration.depth)).collect(),
        }
    }

    fn find_sources_of_lenders(&mut self, lowered: &Lowered) {
        let sources = self.remakes.iter().map(|(local, remake)| (*local, remake.sources())).collect();
        for (site, plan) in lowered.yields.iter().zip(&mut self.yields) {
            let mut needed = LocalSet::default();
            site.lends_from.iter().flatten().for_each(|local| flow::add_with_sources(*local, &sources, &mut needed));
            plan.lent_from = plan.kept.iter().copied().filter(|it| needed.contains(self.stand_ins.real(*it))).collect();
        }
    }

    /// Stores as an `Option` each guard that some path has moved, since rustc would not let the state move it again.
    fn choose_optional(&mut self, analysis: &Analysis<'_>) -> syn::Result<()> {
        let Analysis { table, graph, dataflow, .. } = *analysis;
        for point in graph.yields.values().chain(graph.loops.values()) {
            for local in self.stand_ins.needed_at(point.node) {
                if dataflow.may_be_moved(point.node, local) {
                    self.storage.insert(local, Storage::Optional);
                }
            }
        }
        for (id, node) in graph.nodes.iter().enumerate() {
            let (mention, access) = match &node.event {
                Event::Init(local, Some(mention)) if self.storage(*local) == Storage::Optional => {
                    (*mention, Access::Assigned)
                }
                Event::Use(used) if self.storage(used.local) == Storage::Optional => match used.usage {
                    Usage::Macro => {
                        let name = table[used.local].name();
                        let message = format!(
                            "`{name}` is kept across a yield but holds a value on some paths only, so an unknown \
                             macro cannot use it: make it an `Option`"
                        );
                        return Err(Error::new(table[used.mention].ident.span(), message));
                    }
                    Usage::Capture => (used.mention, Access::Captured),
                    _ if dataflow.is_final_move(id, used) => (used.mention, Access::Taken),
                    _ => (used.mention, Access::InPlace),
                },
                _ => continue,
            };
            self.accesses.insert(mention, access);
        }
        Ok(())
    }

    pub fn storage(&self, local: LocalId) -> Storage {
        let other = if self.stand_ins.fields.contains_key(&local) { Storage::StandIn } else { Storage::Moved };
        self.storage.get(&local).copied().unwrap_or(other)
    }

    pub fn remake(&self, local: LocalId) -> Option<&'a Remake> {
        self.remakes.get(&local).copied()
    }

    /// The pattern that makes `local` again, if one does.
    pub fn part(&self, local: LocalId) -> Option<&'a Rc<Part>> {
        match self.remake(local)? {
            Remake::Part { part, .. } => Some(part),
            _ => None,
        }
    }

    /// Whether one pattern makes both again.
    pub fn are_made_together(&self, a: LocalId, b: LocalId) -> bool {
        self.part(a).zip(self.part(b)).is_some_and(|(a, b)| Rc::ptr_eq(a, b))
    }

    /// Whether any binding that depends on `choice` crosses a yield.
    pub fn keeps_a_part_of(&self, choice: ChoiceId) -> bool {
        let is_binding = |local: &&LocalId| !self.holds.contains(**local);
        self.storage.keys().filter(is_binding).any(|local| self.part(*local).is_some_and(|part| part.choice == choice))
    }

    pub fn is_kept(&self, local: LocalId) -> bool {
        self.storage.contains_key(&local)
    }

    /// Whether `local` takes a field of the enum. A pattern's binding does, because it may have to be kept as it is.
    pub fn has_field(&self, local: LocalId) -> bool {
        match self.storage(local) {
            Storage::Moved | Storage::Optional | Storage::StandIn => true,
            Storage::Remade => self.part(local).is_some() && !self.holds.contains(local),
            Storage::Slot { .. } => false,
        }
    }
}

/// Everything known before any choice is made.
#[derive(Clone, Copy)]
struct Analysis<'a> {
    table: &'a Table,
    facts: &'a Facts,
    graph: &'a Graph,
    dataflow: &'a Dataflow,
    uses: &'a BTreeMap<LocalId, Vec<(NodeId, &'a Use)>>,
}

impl<'a> Analysis<'a> {
    fn uses_of(&self, local: LocalId) -> &'a [(NodeId, &'a Use)] {
        self.uses.get(&local).map_or(&[], Vec::as_slice)
    }
}

/// Whether `local` is kept for its destructor's sake, used or not. A plain borrow has none.
fn is_guard(lowered: &Lowered, remakes: &Remakes<'_>, local: LocalId, unread: &LocalSet) -> bool {
    let info = &lowered.table[local];
    let may_own = |remake: &Remake| matches!(remake, Remake::Part { part, .. } if part.may_own);
    let is_borrow = remakes.get(&local).is_some_and(|remake| !may_own(remake)) || lowered.facts[local].borrows_world;
    let is_unmentioned = info.origin == Origin::Named && unread.contains(local);
    (info.is_marked_as_guard() || is_unmentioned) && !is_borrow
}
