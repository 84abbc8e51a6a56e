//! What the lowering needs to know of a pattern, or to make from one.

use proc_macro2::Span;
use quote::ToTokens;
use syn::Pat;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};

use crate::body::{LocalId, Role, Table};
use crate::util::syntax;
use crate::util::tokens::same_tokens;

/// `pat` with a `_` for each local that it binds.
pub(super) fn without_bindings(mut pat: Pat, table: &Table) -> Pat {
    struct Strip<'a>(&'a Table);
    impl VisitMut for Strip<'_> {
        fn visit_pat_mut(&mut self, pat: &mut Pat) {
            visit_mut::visit_pat_mut(self, pat);
            if let Pat::Ident(binding) = pat
                && self.0.mention_id(&binding.ident).is_some_and(|mention| self.0[mention].role == Role::Binding)
            {
                *pat = binding.subpat.take().map_or_else(|| syn::parse_quote!(_), |(_, inner)| *inner);
            }
        }
    }
    Strip(table).visit_pat_mut(&mut pat);
    pat
}

/// `Some(pat)`.
pub(super) fn some(pat: Pat, span: Span) -> Pat {
    let path = syn::parse_quote_spanned!(span=> ::core::option::Option::Some);
    let (paren_token, elems) = (syn::token::Paren(span), std::iter::once(pat).collect());
    Pat::TupleStruct(syn::PatTupleStruct { attrs: Vec::new(), qself: None, path, paren_token, elems })
}

/// One binding of a pattern.
pub(super) struct Bound {
    pub local: LocalId,
    /// If it is written with `ref`, whether that is `ref mut`.
    pub by_ref: Option<bool>,
    /// It lies under a `&` pattern, so it is no reference into the matched value unless it says `ref`.
    pub is_copied: bool,
}

/// The bindings of `pat`. `None` if a macro hides how they bind.
pub(super) fn bindings(pat: &Pat, table: &Table) -> Option<Vec<Bound>> {
    struct Finder<'a> {
        table: &'a Table,
        found: Option<Vec<Bound>>,
        is_copied: bool,
    }
    impl Visit<'_> for Finder<'_> {
        fn visit_pat(&mut self, pat: &Pat) {
            let outer = self.is_copied;
            match (pat, &mut self.found) {
                (Pat::Macro(_) | Pat::Verbatim(_), _) => self.found = None,
                (Pat::Reference(_), _) => self.is_copied = true,
                (Pat::Ident(binding), Some(found)) => {
                    let by_ref = binding.by_ref.map(|_| binding.mutability.is_some());
                    let local = local_bound_by(binding, self.table);
                    found.extend(local.map(|local| Bound { local, by_ref, is_copied: outer }));
                }
                _ => {}
            }
            visit::visit_pat(self, pat);
            self.is_copied = outer;
        }
    }
    let mut finder = Finder { table, found: Some(Vec::new()), is_copied: false };
    finder.visit_pat(pat);
    finder.found
}

fn local_bound_by(binding: &syn::PatIdent, table: &Table) -> Option<LocalId> {
    let mention = &table[table.mention_id(&binding.ident)?];
    (mention.role == Role::Binding).then_some(mention.local)
}

/// `pat` with only what leads to the bindings in `wanted`. It tests no value, since one of those may have changed it.
pub fn path_to(mut pat: Pat, wanted: &[LocalId], table: &Table) -> Pat {
    struct Prune<'a>(&'a [LocalId], &'a Table);
    impl VisitMut for Prune<'_> {
        fn visit_pat_mut(&mut self, pat: &mut Pat) {
            let leads_on = |pat: &Pat| self.1.bound_by(pat).iter().any(|local| self.0.contains(local));
            let is_rest = |pat: &Pat| matches!(pat, Pat::Rest(_));
            match pat {
                Pat::Ident(binding) if local_bound_by(binding, self.1).is_some_and(|local| self.0.contains(&local)) => {
                    binding.subpat.take_if(|(_, inner)| !is_rest(inner) && !leads_on(inner));
                }
                Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => {
                    *pat = (**inner).clone();
                    return self.visit_pat_mut(pat);
                }
                _ if !is_rest(pat) && !leads_on(pat) => *pat = syn::parse_quote!(_),
                _ => {}
            }
            visit_mut::visit_pat_mut(self, pat);
        }
    }
    Prune(wanted, table).visit_pat_mut(&mut pat);
    pat
}

/// Whether the [path to](path_to) each of `wanted` is sure to find the same part again, whichever of them are left.
pub(super) fn has_one_way_to(pat: &Pat, wanted: &[LocalId], table: &Table) -> bool {
    wanted.iter().all(|local| !may_match_twice(&path_to(pat.clone(), &[*local], table)))
}

/// Whether `pat` takes apart a part of the value that it takes apart.
pub(super) fn is_nested(pat: &Pat) -> bool {
    struct Depth(usize, bool);
    impl Visit<'_> for Depth {
        fn visit_pat(&mut self, pat: &Pat) {
            let opens = matches!(pat, Pat::Struct(_) | Pat::TupleStruct(_) | Pat::Tuple(_) | Pat::Slice(_));
            self.0 += usize::from(opens);
            self.1 |= self.0 > 1;
            visit::visit_pat(self, pat);
            self.0 -= usize::from(opens);
        }
    }
    let mut depth = Depth(0, false);
    depth.visit_pat(pat);
    depth.1
}

/// Whether some `a | b` in `pat` is not plainly exclusive. Rust runs a match guard once for each way to match.
pub(super) fn may_match_twice(pat: &Pat) -> bool {
    struct Overlap(bool);
    impl Visit<'_> for Overlap {
        fn visit_pat_or(&mut self, or: &syn::PatOr) {
            for (index, case) in or.cases.iter().enumerate() {
                self.0 |= !or.cases.iter().take(index).all(|earlier| exclude_each_other(earlier, case));
            }
            visit::visit_pat_or(self, or);
        }
    }
    let mut overlap = Overlap(false);
    overlap.visit_pat(pat);
    overlap.0
}

fn exclude_each_other(a: &Pat, b: &Pat) -> bool {
    let has_rest = |parts: &[&Pat]| parts.iter().any(|part| matches!(part, Pat::Rest(_)));
    let (Some((first, first_parts)), Some((second, second_parts))) = (constructor(a), constructor(b)) else {
        return false;
    };
    !first.is_same_as(&second)
        || !has_rest(&first_parts)
            && !has_rest(&second_parts)
            && first_parts.iter().zip(&second_parts).any(|(a, b)| exclude_each_other(a, b))
}

/// What a pattern tests for at its top level.
enum Constructor<'a> {
    /// A variant, struct or constant, by the last segment of its path.
    Named(&'a syn::Ident),
    Literal(&'a syn::Lit),
    Tuple,
}

impl Constructor<'_> {
    fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(a), Self::Named(b)) => a == b,
            (Self::Literal(a), Self::Literal(b)) => same_tokens(&a.to_token_stream(), &b.to_token_stream()),
            (Self::Tuple, Self::Tuple) => true,
            _ => false,
        }
    }
}

/// What `pat` tests for, and the patterns of its unnamed fields.
fn constructor<'a>(pat: &'a Pat) -> Option<(Constructor<'a>, Vec<&'a Pat>)> {
    let name = |path: &'a syn::Path| path.segments.last().map(|segment| Constructor::Named(&segment.ident));
    Some(match pat {
        Pat::Paren(syn::PatParen { pat, .. }) | Pat::Reference(syn::PatReference { pat, .. }) => constructor(pat)?,
        Pat::Ident(syn::PatIdent { subpat: Some((_, pat)), .. }) => constructor(pat)?,
        Pat::Ident(pat) if syntax::is_capitalised(&pat.ident) => (Constructor::Named(&pat.ident), Vec::new()),
        Pat::Lit(literal) => (Constructor::Literal(&literal.lit), Vec::new()),
        Pat::Path(pat) => (name(&pat.path)?, Vec::new()),
        Pat::Struct(pat) => (name(&pat.path)?, Vec::new()),
        Pat::TupleStruct(pat) => (name(&pat.path)?, pat.elems.iter().collect()),
        Pat::Tuple(pat) => (Constructor::Tuple, pat.elems.iter().collect()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use syn::parse::Parser;

    fn may_match_twice(pat: &str) -> bool {
        super::may_match_twice(&syn::Pat::parse_multi.parse_str(pat).unwrap())
    }

    #[test]
    fn different_variants_and_literals_are_exclusive() {
        for pat in ["x", "1 | 2", "Some(_) | None", "E::A(x) | E::B { x }", "(1, _) | (2, _)", "Some(n @ (1 | 2))"] {
            assert!(!may_match_twice(pat), "{pat}");
        }
    }

    #[test]
    fn anything_else_may_overlap() {
        for pat in ["(1, _) | (_, 1)", "(x, _) | (_, x)", "Some(1..5 | 3)", "(1, ..) | (2, .., 1) | (.., 1)"] {
            assert!(may_match_twice(pat), "{pat}");
        }
    }
}
