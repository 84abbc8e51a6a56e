//! Rewrites the signature for `#[lent]` parameters.
//!
//! ```text
//! fn say(#[lent] line: &str)      fn say<L: Loan<str>>(line: L)
//! ```
//!
//! `L` is the empty marker that `lend!` passes, or else a reference that outlives the call.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, Generics, Type, TypeReference, parse_quote};

use super::options::Options;
use super::signature::Param;
use crate::util::syntax;
use crate::util::tokens::generated_at;

/// What a `#[lent]` parameter is in the body.
#[derive(Clone)]
pub struct Loan {
    pub ty: TypeReference,
    /// How many arguments follow it in a call.
    pub from_last: usize,
}

impl Loan {
    pub fn is_text(&self) -> bool {
        matches!(syntax::bare_type(&self.ty.elem), Type::Path(ty) if ty.path.is_ident("str"))
    }

    /// `ty` is the type that the user wrote.
    pub(super) fn read(ty: &Type) -> syn::Result<Self> {
        match syntax::bare_type(ty) {
            Type::Reference(TypeReference { lifetime: Some(named), .. }) if named.ident != "_" => Err(
                Error::new_spanned(named, "a loan lasts for one resume, so it has no lifetime to name: remove this"),
            ),
            Type::Reference(ty) => {
                let mut ty = TypeReference { lifetime: None, ..ty.clone() };
                // `&(impl A + B)` no longer needs its parentheses once that type has a name.
                if let Type::Paren(inner) = &mut *ty.elem {
                    inner.paren_token = syn::token::Paren(generated_at(inner.paren_token.span.join()));
                }
                Ok(Self { ty, from_last: 0 })
            }
            other => {
                let message = "a `#[lent]` parameter is a `&T` or a `&mut T`: remove `#[lent]` to pass it by value";
                Err(Error::new_spanned(other, message))
            }
        }
    }
}

/// Gives each `#[lent]` parameter a type parameter of its own, and adds the loans to `needs`.
pub(super) fn generalise(
    params: &mut [Param],
    generics: &mut Generics,
    needs: &TokenStream,
    options: &Options,
) -> TokenStream {
    let support = options.support();
    // A forgotten `lend!` would fail `Clone` or serde's traits many times over, so the runtime checks those later.
    let clone = options.clone.then(|| quote!(+ ::core::marker::Send + ::core::marker::Sync));
    let save = options.save.then(|| quote!(+ 'static));
    let passed: Vec<&mut Param> = params.iter_mut().filter(|param| param.lent.is_none()).collect();
    let (count, mut list) = (passed.len(), None);
    for (position, param) in passed.into_iter().enumerate() {
        let Some(loan) = &mut param.loan else {
            list = list.map(|earlier| quote!(((), #earlier)));
            continue;
        };
        loan.from_last = count - 1 - position;
        let (name, ty, referent) = (format_ident!("__Loan{position}"), &loan.ty, syntax::bare_type(&loan.ty.elem));
        let bound = if ty.mutability.is_some() { quote!(LoanMut) } else { quote!(Loan) };
        generics.params.push(parse_quote!(#name: #support::#bound<#referent> #clone #save));
        let earlier = list.unwrap_or(quote!(()));
        list = Some(quote!((::core::option::Option<#ty>, #earlier)));
        param.ty = parse_quote!(#name);
    }
    list.map_or(needs.clone(), |list| quote!(#support::WithLoans<#needs, fn(&()) -> #list>))
}
