//! What the lowering needs to know of a pattern, or to make from one.

use quote::ToTokens;
use syn::Pat;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};

use crate::body::{Role, Table};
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
