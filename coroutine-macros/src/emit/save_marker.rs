//! Writes the type by which a load finds a saved function and builds its machine.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::GenericParam;

use super::function::qualified_name;
use crate::input::Function;
use crate::save_format::fingerprint;
use crate::util::tokens::{is_punct, is_word, regroup};

/// Defines the type that stands for this instance of the function in a load, and names it.
///
/// `builder` is the path of the function that builds the machine.
pub(super) fn save_marker(
    function: &Function,
    builder: &TokenStream,
    constant_arguments: &[String],
) -> (TokenStream, TokenStream) {
    let support = function.options.support();
    let name = function.options.save_name.as_ref().map_or_else(
        || {
            let name = qualified_name(function);
            quote!(::core::concat!(::core::module_path!(), "::", #name))
        },
        ToTokens::to_token_stream,
    );
    let code = fingerprint::segments(function.code.clone());
    let generics = function.all_generics();
    let bare = generics.params.iter().map(|param| match param {
        GenericParam::Type(syn::TypeParam { ident, .. }) => quote!(#ident: ?::core::marker::Sized),
        other => other.to_token_stream(),
    });
    let types = generics.type_params().map(|param| &param.ident);
    let (params, arguments, bounds) = generics.split_for_impl();
    let (params, bounds, builder) =
        (naming_owner(function, params), naming_owner(function, bounds), naming_owner(function, builder));
    let definition = quote! {
        struct __CoSaved<#(#bare),*>(#(::core::marker::PhantomData<#types>),*);
        impl #params #support::Describe for __CoSaved #arguments #bounds {
            const INFO: &'static #support::Info = <__CoInfo as #support::Describe>::INFO;
        }
        impl #params #support::DescribeSaved for __CoSaved #arguments #bounds {
            const FUNCTION: &'static #support::Function = &#support::Function {
                name: #name,
                constant_arguments: &[#(#constant_arguments),*],
                code: &[#(#code),*],
            };

            fn make_starter(__co_slot: &mut dyn ::core::any::Any) {
                #support::make_starter::<Self, _, _, _>(__co_slot, #builder);
            }
        }
    };
    (definition, quote!(__CoSaved #arguments))
}

/// Spells out `Self`, which inside the marker's own `impl` would mean the marker.
fn naming_owner(function: &Function, tokens: impl ToTokens) -> TokenStream {
    let Some(owner) = &function.options.owner else { return tokens.into_token_stream() };
    let (tokens, owner): (Vec<_>, _) = (tokens.into_token_stream().into_iter().collect(), &owner.self_ty);
    let rename = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => regroup(group, naming_owner(function, group.stream())).into(),
        _ if !is_word(Some(token), "Self") => token.to_token_stream(),
        _ if (1..=2).all(|ahead| is_punct(tokens.get(index + ahead), ':')) => quote!(<#owner>),
        _ => quote!(#owner),
    };
    tokens.iter().enumerate().map(rename).collect()
}
