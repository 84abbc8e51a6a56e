//! Checks the borrows that cross a yield: which can safely be made again, and which are of the world.

use quote::ToTokens;
use syn::{Error, Expr};

use super::{Analysis, Plan};
use crate::body::{Origin, Purpose, Table};
use crate::flow::{self, Event, Graph, LocalSet, Usage};
use crate::lower::{Collection, Facts, Remake, Remakes};
use crate::util::{place, syntax};

pub(super) struct ChosenRemakes<'a> {
    pub remakes: Remakes<'a>,
    pub tied: LocalSet,
    /// The locals that are live after each node, given these choices.
    pub live: Vec<LocalSet>,
}

/// Chooses, among the borrows that could be made again, those that would then point where they first did.
///
/// `let r = &x.a.b;` stays valid in plain Rust when `x` or `x.a` is a reference that is then pointed elsewhere. If the
/// body plainly assigns to one of those, `r` is kept as it is. If it only may, `r` is tied to `x.a`, so that such a
/// change is a compile error.
pub(super) fn choose_remakes<'a>(graph: &Graph, table: &Table, facts: &'a Facts) -> ChosenRemakes<'a> {
    let liveness = |remakes: &Remakes<'_>| {
        let sources = remakes.iter().map(|(local, remake)| (*local, remake.sources()));
        flow::liveness(graph, &sources.chain(facts.walked()).collect())
    };
    let mut remakes = facts.remakes();
    let mut live = liveness(&remakes);
    let mut withdrawn = Vec::new();
    let mut tied = LocalSet::default();
    for (id, node) in graph.nodes.iter().enumerate() {
        let (changed, path, is_assignment) = match &node.event {
            Event::Init(local, Some(_)) => (*local, &[][..], true),
            Event::Use(used) if used.usage == Usage::Write => (used.local, &used.fields[..], true),
            Event::Use(used) if !matches!(used.usage, Usage::Read | Usage::Move) => {
                (used.local, &used.fields[..], false)
            }
            _ => continue,
        };
        let is_hold = table[changed].origin == Origin::Hidden(Purpose::Hold);
        if matches!(node.event, Event::Init(..)) && remakes.contains_key(&changed) && !is_hold {
            withdrawn.push(changed);
        }
        for borrow in live[id].iter() {
            // Under a `&mut`, only a binding that reaches through a `&` lets the body touch the place at all.
            if let Some(Remake::Part { part, is_mut }) = remakes.get(&borrow)
                && let Some((root, fields)) = &part.place
                && (is_assignment || *is_mut)
                && *root == changed
                && fields.starts_with(&place::without_derefs(path))
            {
                withdrawn.push(borrow);
            }
            let Some(Remake::Borrow { expr, from, fields }) = remakes.get(&borrow) else { continue };
            let Expr::Reference(reference) = syntax::bare(expr) else { continue };
            if from.last() == Some(&changed) && fields.len() > path.len() && fields.starts_with(path) {
                if is_assignment {
                    withdrawn.push(borrow);
                } else if reference.mutability.is_none() {
                    tied.insert(borrow);
                }
            }
        }
    }
    if !withdrawn.is_empty() {
        remakes.retain(|borrow, _| !withdrawn.contains(borrow));
        live = liveness(&remakes);
    }
    ChosenRemakes { remakes, tied, live }
}

/// Rejects a kept borrow of the world. rustc would too, but in terms of the generated code.
pub(super) fn reject_world_borrows(plan: &Plan<'_>, analysis: &Analysis<'_>) -> syn::Result<()> {
    let Analysis { table, facts, .. } = *analysis;
    for site in &plan.yields {
        let Some(local) = site.kept.iter().find(|local| facts[**local].borrows_world).map(|local| &table[*local])
        else {
            continue;
        };
        let why = "the world is lent only until the next yield, since the game changes it between frames";
        let message = match local.origin {
            Origin::Hidden(Purpose::Iterator) => format!(
                "this loop borrows the world across a yield, but {why}: loop over indices or a \
                 collected list of ids, and look each one up after the yield"
            ),
            _ => format!(
                "`{}` borrows the world and is used after a yield, but {why}: borrow it again after \
                 the yield, or copy out what you need",
                local.name()
            ),
        };
        return Err(Error::new(local.ident.span(), message));
    }
    Ok(())
}

/// A loop that walks by position holds no borrow between iterations, so rustc would let its body change the collection.
pub(super) fn reject_uses_under_a_mutable_loop(analysis: &Analysis<'_>) -> syn::Result<()> {
    let Analysis { table, facts, graph, dataflow, .. } = *analysis;
    let cursors = graph.locals.keys().filter_map(|cursor| Some((*cursor, facts[*cursor].walks.as_ref()?)));
    for (cursor, collection) in cursors.flat_map(|(cursor, walk)| walk.collections.iter().map(move |one| (cursor, one)))
    {
        let Collection { root, fields: walked, is_mut: true } = collection else { continue };
        let conflict = analysis.uses_of(*root).iter().find(|(node, used)| {
            // A macro or a closure may reach only another field.
            let is_sure = !matches!(used.usage, Usage::Macro | Usage::Capture);
            let overlaps = place::overlap(&place::without_derefs(&used.fields), walked);
            is_sure && overlaps && dataflow.live[*node].contains(cursor)
        });
        if let Some((_, used)) = conflict {
            let fields = place::members(walked).map(|member| member.to_token_stream().to_string());
            let name = std::iter::once(table[*root].name()).chain(fields).collect::<Vec<_>>().join(".");
            let message = format!(
                "cannot use `{name}` here, since the `for` loop around it has borrowed it mutably: loop over indices, \
                 or do this after the loop"
            );
            return Err(Error::new(table[used.mention].ident.span(), message));
        }
    }
    Ok(())
}
