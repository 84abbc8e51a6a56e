//! What a method needs in a trait and in the impls of one, beyond what an inherent method has.
//!
//! ```text
//! trait Enemy {
//!     fn __co_attack(args) -> impl Declared<options> { Options }     checks each impl
//!     fn __coroutine_attack(args) -> impl Wrapped<..>;               builds the machine
//!     fn attack(args) -> Call<impl Starter<..>>;
//! }
//! ```
//!
//! An `impl` defines all three. One that lacks `#[coroutines]` takes its method for an inherent one, and so defines its
//! builder as `__co_attack`. That fails the same bound as the wrong options do, with an error that names the fix.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Type, WherePredicate, parse_quote};

use super::function::is_self;
use crate::input::Function;
use crate::input::options::Options;
use crate::input::owner::Owner;
use crate::input::signature::{Lent, Param};
use crate::util::markers::Markers;

/// Rust lets a trait declare `fn f(self);` with no `Self: Sized`, but a call has to store its arguments.
pub(super) fn size_bound(function: &Function) -> Option<WherePredicate> {
    let signature = &function.signature;
    let needs_size = |param: &Param| match &param.ty {
        Type::Reference(world) if param.lent == Some(Lent::World) => is_self(&world.elem),
        ty => is_self(ty),
    };
    let is_in_trait = matches!(function.options.owner, Some(Owner::Trait(_)));
    (is_in_trait && (signature.params.iter().any(needs_size) || is_self(&signature.output)))
        .then(|| parse_quote!(Self: ::core::marker::Sized))
}

/// The return type and the body of the method that checks an impl's options against the trait's.
pub(super) fn options_check(function: &Function) -> (TokenStream, TokenStream) {
    let (support, Options { clone, debug, save, .. }) = (function.options.support(), &function.options);
    // Nothing else in a required method names these types, so their imports would be called unused.
    let lent = function.signature.params.iter().filter(|param| function.is_required && param.lent.is_some());
    let lent = lent.map(|param| &param.ty).filter(|ty| !Markers::of_type(ty).has_impl_trait);
    let body = quote!(#(let _: #lent;)* #support::Options::<#clone, #debug, #save>);
    (quote!(impl #support::Declared<#clone, #debug, #save>), body)
}
