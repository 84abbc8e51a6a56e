//! What a `_` skips. Plain Rust drops that with the rest of the matched value, when the scope of the pattern ends.

use quote::format_ident;
use syn::punctuated::Pair;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Ident, Pat, Stmt, Type, parse_quote};

use super::patterns::without_bindings;
use super::{Lowerer, Temporary};
use crate::body::{LocalId, Purpose, Table};
use crate::util::tokens::generated_at;
use crate::util::{build, syntax};

impl Lowerer {
    /// Names each `_` of a parameter or loop pattern, where that is sure to compile, so that its value is kept.
    ///
    /// A part that a `ref`, a `..` or a struct pattern leaves behind has to drop in its turn among those, so it is
    /// named too. The statements that are returned match such parts, and belong straight after the pattern.
    pub(super) fn keep_wildcards(&mut self, pat: &mut Pat, ty: Option<&Type>, attrs: &[Attribute]) -> Vec<Stmt> {
        // A loop's item may be a reference, through which a `ref` would bind another type once it stood alone.
        let borrows = |part: &Pat| ty.is_some() && matches!(part, Pat::Ident(name) if name.by_ref.is_some());
        if !any_part(pat, &|part| matches!(part, Pat::Wild(_)) || borrows(part)) {
            return Vec::new();
        }
        let order = self.table.bound_by(pat);
        // Bindings drop in their own order, so if one that owns its value is made later, all must be.
        let defers_all = any_part(pat, &|part| leaves_something(part, &self.table) && moves(part, &self.table));
        let mut keeper = PartKeeper { table: &mut self.table, saves: self.saves, defers_all, deferred: Vec::new() };
        keeper.name(pat, ty, false);
        let mut deferred = keeper.deferred;
        deferred.sort_by_cached_key(|(_, part)| {
            let bound = self.table.bound_by(part);
            order.iter().position(|local| bound.contains(local))
        });
        deferred.into_iter().flat_map(|(local, part)| self.match_whole(local, part, attrs)).collect()
    }

    /// `let pat = whole;`, with a warning for each `_` that skips a destructor which will not be kept.
    pub(super) fn match_whole(&mut self, whole: LocalId, pat: Pat, attrs: &[Attribute]) -> Vec<Stmt> {
        self.table[whole].is_mut = true;
        self.facts[whole].warns_of_early_drop = true;
        let mut stmts = Vec::new();
        if !self.table[whole].keep {
            let (value, span) = (self.table.use_of(whole), generated_at(pat.span()));
            let mut borrow = syn::parse_quote_spanned!(span=> &#value);
            if self.wrap_skipped_parts(&mut borrow, &pat, true) {
                stmts.push(parse_quote!(let _ = #borrow;));
            }
        }
        let value = self.table.use_of(whole);
        stmts.push(parse_quote!(#(#attrs)* let #pat = #value;));
        stmts
    }

    /// Wraps `value` so that it warns if a part that `pat` skips has a destructor. Tells whether any part is skipped.
    pub(super) fn wrap_skipped_parts(&mut self, value: &mut Expr, pat: &Pat, by_reference: bool) -> bool {
        let (mut pat, mut namer) = (syntax::split_guard(pat.clone()).0, WildcardNamer(Vec::new()));
        // A bare `_` skips the whole value, which is wrapped already.
        if !matches!(pat, Pat::Wild(_)) {
            namer.visit_pat_mut(&mut pat);
        }
        if namer.0.is_empty() {
            return false;
        }
        let pat = without_bindings(pat, &self.table);
        let pat = if by_reference { syn::parse_quote!(&(#pat)) } else { pat };
        self.temporaries.wrap(value, Temporary::Parts(Box::new(pat), namer.0));
        true
    }
}

/// Whether `wanted` accepts a part of the tuples and arrays in `pat`. Only those can always be moved out: the field of
/// a struct with a destructor cannot.
fn any_part(pat: &Pat, wanted: &impl Fn(&Pat) -> bool) -> bool {
    match pat {
        Pat::Paren(inner) => any_part(&inner.pat, wanted),
        Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }) => {
            elems.iter().any(|part| any_part(part, wanted))
        }
        part => wanted(part),
    }
}

/// Whether, apart from its `_`s, `pat` may leave something in the matched value.
fn leaves_something(pat: &Pat, table: &Table) -> bool {
    any_part(pat, &|part| match part {
        Pat::Wild(_) | Pat::Reference(_) => false,
        Pat::Ident(name) => name.by_ref.is_some() || table.mention_id(&name.ident).is_none(),
        _ => true,
    })
}

/// Whether `pat` may move anything out of the matched value.
fn moves(pat: &Pat, table: &Table) -> bool {
    struct Finder<'a>(&'a Table, bool);
    impl Visit<'_> for Finder<'_> {
        fn visit_pat(&mut self, pat: &Pat) {
            match pat {
                Pat::Ident(name) if name.by_ref.is_none() && self.0.mention_id(&name.ident).is_some() => self.1 = true,
                Pat::Macro(_) | Pat::Verbatim(_) => self.1 = true,
                _ => visit::visit_pat(self, pat),
            }
        }
    }
    let mut finder = Finder(table, false);
    finder.visit_pat(pat);
    finder.1
}

struct PartKeeper<'a> {
    table: &'a mut Table,
    saves: bool,
    defers_all: bool,
    /// Each part that has been named, and the pattern that it has yet to match.
    deferred: Vec<(LocalId, Pat)>,
}

impl PartKeeper<'_> {
    /// Behind a reference there is nothing to drop, so with `is_borrowed` only the `_`s are named.
    fn name(&mut self, pat: &mut Pat, ty: Option<&Type>, is_borrowed: bool) {
        let is_borrowed = is_borrowed || matches!(ty.map(syntax::bare_type), Some(Type::Reference(_)));
        let leaves_something = !is_borrowed && leaves_something(pat, self.table);
        // Saves hold what each `_` skips as a value of its own, and no other part.
        if leaves_something && !moves(pat, self.table) && !self.saves {
            return self.defer(pat, true);
        }
        match pat {
            Pat::Wild(_) => *pat = self.hidden(pat, true),
            Pat::Paren(inner) => self.name(&mut inner.pat, ty, is_borrowed),
            Pat::Tuple(tuple) => {
                let types = match ty.map(syntax::bare_type) {
                    Some(Type::Tuple(types)) => types.elems.iter().collect(),
                    _ => Vec::new(),
                };
                // Only a written type tells how many fields a `..` stands for.
                let skipped = (types.len() + 1).checked_sub(tuple.elems.len()).filter(|_| !types.is_empty());
                let mut parts: Vec<Pat> = Vec::new();
                for mut part in std::mem::take(&mut tuple.elems) {
                    match (&part, skipped) {
                        (Pat::Rest(_), Some(count)) => {
                            parts.extend((0..count).map(|_| self.hidden(&part, !self.saves)))
                        }
                        (Pat::Rest(_), None) => parts.push(part),
                        _ => {
                            self.name(&mut part, types.get(parts.len()).copied(), is_borrowed);
                            parts.push(part);
                        }
                    }
                }
                tuple.elems = parts.into_iter().map(|part| Pair::Punctuated(part, Default::default())).collect();
            }
            Pat::Slice(slice) => {
                let ty =
                    if let Some(Type::Array(array)) = ty.map(syntax::bare_type) { Some(&*array.elem) } else { None };
                slice.elems.iter_mut().for_each(|part| self.name(part, ty, is_borrowed));
            }
            Pat::Reference(_) => {}
            _ if leaves_something || self.defers_all && !is_borrowed => self.defer(pat, false),
            _ => {}
        }
    }

    fn hidden(&mut self, part: &Pat, keep: bool) -> Pat {
        let local = self.table.hidden(Purpose::Skipped, part.span());
        self.table[local].keep = keep;
        self.table.binding_of(local)
    }

    fn defer(&mut self, pat: &mut Pat, keep: bool) {
        let local = self.table.hidden(Purpose::Skipped, pat.span());
        (self.table[local].keep, self.table[local].is_mut) = (keep, true);
        let mut part = std::mem::replace(pat, self.table.binding_of(local));
        // The middle of an array has to be named as `name @ ..`.
        let rest = match &mut part {
            Pat::Rest(_) => {
                Some((syn::Token![@](part.span()), Box::new(std::mem::replace(&mut part, parse_quote!(_)))))
            }
            Pat::Ident(name) => name.subpat.take_if(|(_, inner)| matches!(**inner, Pat::Rest(_))),
            _ => None,
        };
        if let Pat::Ident(name) = pat {
            name.subpat = rest;
        }
        self.deferred.push((local, if matches!(part, Pat::Or(_)) { parse_quote!((#part)) } else { part }));
    }
}

struct WildcardNamer(Vec<Ident>);

impl VisitMut for WildcardNamer {
    fn visit_pat_mut(&mut self, pat: &mut Pat) {
        match pat {
            Pat::Wild(wild) => {
                let name = format_ident!("__co_part{}", self.0.len(), span = generated_at(wild.underscore_token.span));
                *pat = build::binding(name.clone(), None);
                self.0.push(name);
            }
            Pat::Reference(_) | Pat::Or(_) | Pat::Ident(_) => {}
            // Some errors have a destructor, but nobody holds an error as a guard.
            Pat::TupleStruct(variant) if variant.path.is_ident("Err") => {}
            _ => visit_mut::visit_pat_mut(self, pat),
        }
    }
}
