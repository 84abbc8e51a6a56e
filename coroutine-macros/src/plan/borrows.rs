//! Checks the borrows that cross a yield: which can safely be made again, and which are of the world.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, Expr};

use super::{Analysis, Plan};
use crate::body::{Origin, Remake, Table};
use crate::flow::{self, Event, Graph, LocalSet, Usage};
use crate::util::tokens::{generated_at, path_at};
use crate::util::{build, place, syntax};

/// Withdraws or guards each re-make that could give another borrow than the first, and gives the liveness.
///
/// `let r = &x.a.b;` stays valid in plain Rust when `x` or `x.a` is a reference that is then pointed elsewhere.
pub(super) fn settle(graph: &Graph, table: &mut Table, support: &TokenStream) -> Vec<LocalSet> {
    let live = flow::liveness(graph, table);
    let mut withdrawn = Vec::new();
    let mut ties = LocalSet::default();
    for (id, node) in graph.nodes.iter().enumerate() {
        let (changed, path, is_assignment) = match &node.event {
            Event::Init(local, Some(_)) => (*local, &[][..], true),
            Event::Use(used) if used.usage == Usage::Write => (used.local, &used.fields[..], true),
            Event::Use(used) if !matches!(used.usage, Usage::Read | Usage::Move) => {
                (used.local, &used.fields[..], false)
            }
            _ => continue,
        };
        if matches!(node.event, Event::Init(..)) && table[changed].remake.is_some() {
            withdrawn.push(changed);
        }
        for borrow in live[id].iter() {
            let Some(Remake::Borrow { expr, from, fields }) = &table[borrow].remake else { continue };
            let Expr::Reference(reference) = syntax::bare(expr) else { continue };
            if from.last() == Some(&changed) && fields.len() > path.len() && fields.starts_with(path) {
                if is_assignment {
                    withdrawn.push(borrow);
                } else if reference.mutability.is_none() {
                    ties.insert(borrow);
                }
            }
        }
    }
    for borrow in ties.iter() {
        if let Some(Remake::Borrow { expr, .. }) = &mut table[borrow].remake {
            *expr = tied(expr, support);
        }
    }
    if withdrawn.is_empty() {
        return live;
    }
    withdrawn.into_iter().for_each(|borrow| table[borrow].remake = None);
    flow::liveness(graph, table)
}

/// `&x.a.b` as a borrow that also holds `x.a`, so that changing that is a compile error.
fn tied(borrow: &Expr, support: &TokenStream) -> Expr {
    let Expr::Reference(reference) = syntax::bare(borrow) else { return borrow.clone() };
    let Expr::Field(field) = syntax::bare(&reference.expr) else { return borrow.clone() };
    let span = generated_at(reference.and_token.span);
    let owner = Expr::Reference(syn::ExprReference { expr: field.base.clone(), ..reference.clone() });
    build::call(path_at(support, "tied", span), [owner, borrow.clone()], span)
}

/// rustc would reject these too, but in terms of the generated code.
pub(super) fn reject_world_borrows(plan: &Plan, table: &Table) -> syn::Result<()> {
    for stop in &plan.stops {
        let Some(local) = stop.kept.iter().map(|local| &table[*local]).find(|local| local.borrows_world) else {
            continue;
        };
        let why = "the world is lent only until the next yield, since the game changes it between frames";
        let message = match local.origin {
            Origin::Hidden if local.ident == "iterator" => format!(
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

/// A loop that walks by position holds no borrow between turns, so rustc would let its body change the collection.
pub(super) fn reject_uses_under_a_mutable_loop(analysis: &Analysis<'_>) -> syn::Result<()> {
    let Analysis { table, graph, facts, .. } = *analysis;
    for &cursor in graph.locals.keys() {
        let (Some(head), Some((root, walked))) = (table[cursor].mutable_head, &table[cursor].walks) else { continue };
        let conflict = analysis.uses_of(*root).iter().find(|(node, used)| {
            // A macro or a closure may reach only another field.
            let is_sure = !matches!(used.usage, Usage::Macro | Usage::Capture);
            let overlaps = place::overlap(&used.fields, walked);
            used.mention != head && is_sure && overlaps && facts.live[*node].contains(cursor)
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
