//! Writes the type by which a load finds a saved function and builds its machine.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{GenericParam, ItemTrait, parse_quote};

use super::function::qualified_name;
use super::trait_method;
use crate::input::Function;
use crate::input::owner::Owner;
use crate::save_format::fingerprint;
use crate::save_format::impl_name::impl_name;
use crate::save_format::nesting::nesting;
use crate::util::tokens::{is_punct, is_word, regroup};

/// What the marker records, and only the later stages know.
#[derive(Default)]
pub(super) struct SavedFacts {
    pub constant_arguments: Vec<String>,
    /// A pair of a label and a `Was` for each `was` of a yield.
    pub renamed: Vec<TokenStream>,
}

/// Defines the type that stands for this instance of the function in a load, and names it.
///
/// `builder` is the path of the function that builds the machine.
pub(super) fn save_marker(
    function: &Function,
    builder: &TokenStream,
    SavedFacts { constant_arguments, renamed }: &SavedFacts,
) -> (TokenStream, TokenStream) {
    let support = function.options.support();
    let (name, code) = (save_name(function), fingerprint::segments(function.code.clone()));
    let nesting = nesting(function.code.clone());
    let mut generics = function.all_generics();
    generics.make_where_clause().predicates.extend(trait_method::size_bound(function));
    let names = generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(param) => Some(param.ident.to_token_stream()),
        GenericParam::Const(param) => Some(param.ident.to_token_stream()),
        GenericParam::Lifetime(_) => None,
    });
    let (mut names, mut name_in_impl): (Vec<_>, _) = (names.collect(), None);
    if let Some(owner @ Owner::Trait(item)) = &function.options.owner {
        let (path, this) = (owner.trait_path(), quote!(__CoSelf));
        generics.params.insert(0, parse_quote!(#this: ?::core::marker::Sized + #path));
        names.insert(0, quote!(Self));
        name_in_impl = Some(name_for_each_impl(item, &support));
    }
    let bare = generics.params.iter().map(|param| match param {
        GenericParam::Type(syn::TypeParam { ident, .. }) => quote!(#ident: ?::core::marker::Sized),
        GenericParam::Const(syn::ConstParam { ident, ty, .. }) => quote!(const #ident: #ty),
        GenericParam::Lifetime(lifetime) => lifetime.to_token_stream(),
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
                nesting: &[#(#nesting),*],
                renamed: &[#(#renamed),*],
            };

            #name_in_impl

            fn make_starter(__co_slot: &mut dyn ::core::any::Any) {
                #support::make_starter::<Self, _, _, _>(__co_slot, #builder);
            }
        }
    };
    (definition, quote!(__CoSaved<#(#names),*>))
}

fn save_name(function: &Function) -> TokenStream {
    if let Some(name) = &function.options.save_name {
        return name.to_token_stream();
    }
    let name = match &function.options.owner {
        Some(Owner::Impl(syn::ItemImpl { generics, self_ty, trait_: Some((path, _)), .. })) => {
            format!("{}::{}", impl_name(generics, self_ty, path), function.signature.name.unraw())
        }
        _ => qualified_name(function),
    };
    quote!(::core::concat!(::core::module_path!(), "::", #name))
}

/// A default method is written once for every `impl`, so only its type arguments can tell those apart.
fn name_for_each_impl(item: &ItemTrait, support: &TokenStream) -> TokenStream {
    let arguments = item.generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(syn::TypeParam { ident, .. }) => Some(quote!(::core::any::type_name::<#ident>())),
        GenericParam::Const(syn::ConstParam { ident, .. }) => Some(quote!(#ident)),
        GenericParam::Lifetime(_) => None,
    });
    quote! {
        fn name() -> #support::SaveName {
            #support::name_in_impl::<Self>(&[&::core::any::type_name::<__CoSelf>() #(, &#arguments)*])
        }
    }
}

/// Spells out `Self`, which inside the marker's own `impl` would mean the marker.
fn naming_owner(function: &Function, tokens: impl ToTokens) -> TokenStream {
    let Some(owner) = &function.options.owner else { return tokens.into_token_stream() };
    let this = match owner {
        Owner::Impl(item) => item.self_ty.to_token_stream(),
        Owner::Trait(_) => quote!(__CoSelf),
    };
    let as_trait = owner.implemented_trait().map(|path| quote!(as #path));
    let tokens: Vec<_> = tokens.into_token_stream().into_iter().collect();
    let rename = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => regroup(group, naming_owner(function, group.stream())).into(),
        _ if !is_word(Some(token), "Self") => token.to_token_stream(),
        _ if begins_path(&tokens[index + 1..]) => quote!(<#this #as_trait>),
        _ => this.clone(),
    };
    tokens.iter().enumerate().map(rename).collect()
}

/// Whether `tokens` begin with `::name`, and not with the `: ::name` of a bound.
fn begins_path(tokens: &[TokenTree]) -> bool {
    is_punct(tokens.first(), ':') && is_punct(tokens.get(1), ':') && !is_punct(tokens.get(2), ':')
}
