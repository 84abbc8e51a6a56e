//! Keeps the lint `unreachable_code` away from generated code, without an `allow` that the user's crate could forbid.
//!
//! A generated jump may follow code of the user's that never ends, such as a `panic!`. The type checker lints it unless
//! that code is one branch of an `if` whose other branch seems to end. The borrow checker sees that it does not.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::layout::{Piece, Split};

/// `statements`, after which the type checker takes code for reachable.
pub(super) fn may_diverge(statements: &TokenStream, support: &TokenStream) -> TokenStream {
    quote!(if true { #statements } else { #support::dead_code(0); };)
}

impl Emitter<'_> {
    /// The same for code that a resume may jump into.
    pub(super) fn let_diverge(&self, split: &mut Split) {
        if split.tail.is_empty() {
            split.head = may_diverge(&split.head, self.support);
        } else {
            split.tail.push(Piece::MayDiverge);
        }
    }

    /// The same for an expression.
    pub(super) fn value_may_diverge(&self, value: &TokenStream) -> TokenStream {
        let support = self.support;
        quote! {
            if let ::core::option::Option::Some(__co_value) = ::core::option::Option::None {
                #support::dead_code(0);
                __co_value
            } else {
                #value
            }
        }
    }

    /// Code for the type checker alone. The borrow checker and the liveness lints skip it.
    pub(super) fn never_run(&self, code: &TokenStream) -> TokenStream {
        let support = self.support;
        self.unlinted(quote!(if false { #support::dead_code(0); #code };))
    }
}
