//! What a `_` skips. Plain Rust drops that with the rest of the matched value, when the scope of the pattern ends.

use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Pat};

use super::patterns::without_bindings;
use super::{Lowerer, Temporary};
use crate::body::{Purpose, Table};
use crate::util::tokens::generated_at;
use crate::util::{build, syntax};

impl Lowerer {
    /// Names each `_` of a parameter or loop pattern, where that is sure to compile, so that its value is kept.
    pub(super) fn keep_wildcards(&mut self, pat: &mut Pat) {
        WildcardKeeper(&mut self.table).visit_pat_mut(pat);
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

struct WildcardKeeper<'a>(&'a mut Table);

impl VisitMut for WildcardKeeper<'_> {
    fn visit_pat_mut(&mut self, pat: &mut Pat) {
        match pat {
            Pat::Wild(wild) => {
                let skipped = self.0.hidden(Purpose::Skipped, wild.underscore_token.span);
                self.0[skipped].keep = true;
                *pat = self.0.binding_of(skipped);
            }
            Pat::Reference(_) | Pat::Or(_) | Pat::Ident(_) => {}
            // The field of a struct with a destructor cannot be moved out.
            Pat::Struct(_) | Pat::TupleStruct(_) => {}
            _ => visit_mut::visit_pat_mut(self, pat),
        }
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
