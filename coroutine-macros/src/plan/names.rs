//! Renames the hoisted locals that would capture, or be hidden by, another of their name.
//!
//! The second local of one name differs from the first only in hygiene, so errors show it unchanged. A third gets a
//! suffix.

use std::collections::BTreeMap;

use proc_macro2::Span;
use quote::format_ident;
use syn::{Error, Ident};

use super::{Analysis, Plan};
use crate::body::{LocalId, Origin};
use crate::flow::Usage;

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Own,
    Hygienic,
    Suffixed,
}

pub(super) fn choose(plan: &Plan<'_>, analysis: &Analysis<'_>) -> syn::Result<BTreeMap<LocalId, Ident>> {
    let Analysis { table, graph, .. } = *analysis;
    let mut renamed = BTreeMap::new();
    let mut by_name: BTreeMap<String, Vec<LocalId>> = BTreeMap::new();
    let mut lent = Vec::new();
    for (index, info) in table.locals.iter().enumerate() {
        let span = Span::mixed_site().located_at(info.ident.span());
        match info.origin {
            Origin::Hidden(_) => {
                drop(renamed.insert(LocalId(index), format_ident!("{}_{index}", info.ident, span = span)))
            }
            _ if info.ident == "self" => drop(renamed.insert(LocalId(index), Ident::new("self_", span))),
            Origin::Lent(_) => lent.push(info.name()),
            Origin::Named | Origin::InMatchGuard if graph.locals.contains_key(&LocalId(index)) => {
                by_name.entry(info.name()).or_default().push(LocalId(index));
            }
            Origin::Named | Origin::InMatchGuard => {}
        }
    }
    for (name, mut locals) in by_name {
        let is_taken = table.free_names.contains(&name) || lent.contains(&name);
        let in_macro = |local: LocalId| analysis.uses_of(local).iter().any(|(_, used)| used.usage == Usage::Macro);
        locals.sort_by_key(|l| (plan.hoisted.contains(*l), !table.in_macro_format_strings.contains(l), !in_macro(*l)));
        let mut chosen: Vec<(LocalId, Spelling)> = Vec::new();
        for local in locals {
            let range = &graph.locals[&local].name_range;
            let is_free = |wanted: &Spelling| {
                (*wanted != Spelling::Own || !is_taken || graph.locals[&local].is_param)
                    && !chosen.iter().any(|(other, spelling)| {
                        let theirs = &graph.locals[other].name_range;
                        spelling == wanted && theirs.start < range.end && range.start < theirs.end
                    })
            };
            let free = || [Spelling::Own, Spelling::Hygienic].into_iter().find(is_free).unwrap_or(Spelling::Suffixed);
            let spelling = if plan.hoisted.contains(local) { free() } else { Spelling::Own };
            chosen.push((local, spelling));
            if spelling == Spelling::Own {
                continue;
            }
            let mut ident = table[local].ident.clone();
            if table.in_macro_format_strings.contains(&local) {
                let message = format!(
                    "a macro defined in this coroutine formats `{name}`, so that name can mean nothing else here: \
                     rename this local"
                );
                return Err(Error::new(ident.span(), message));
            }
            if spelling == Spelling::Suffixed {
                ident = format_ident!("{name}_{}", local.0, span = ident.span());
            }
            ident.set_span(Span::mixed_site().located_at(ident.span()));
            renamed.insert(local, ident);
        }
    }
    Ok(renamed)
}
