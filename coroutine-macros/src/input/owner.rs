//! The `impl` or `trait` around a method, whose header `#[coroutines]` passes down.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Generics, ItemImpl, ItemTrait, Path, Token};

/// An item with its body left empty.
pub enum Owner {
    Impl(ItemImpl),
    Trait(ItemTrait),
}

impl Owner {
    pub fn generics(&self) -> &Generics {
        match self {
            Self::Impl(item) => &item.generics,
            Self::Trait(item) => &item.generics,
        }
    }

    /// The trait that this declares or implements, with its arguments.
    pub fn trait_path(&self) -> Option<TokenStream> {
        match self {
            Self::Impl(_) => self.implemented_trait().map(ToTokens::to_token_stream),
            Self::Trait(ItemTrait { ident, generics, .. }) => {
                let (_, arguments, _) = generics.split_for_impl();
                Some(quote!(#ident #arguments))
            }
        }
    }

    pub fn implemented_trait(&self) -> Option<&Path> {
        match self {
            Self::Impl(item) => item.trait_.as_ref().map(|(path, _)| path),
            Self::Trait(_) => None,
        }
    }
}

impl Parse for Owner {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.peek(Token![trait]) { input.parse().map(Self::Trait) } else { input.parse().map(Self::Impl) }
    }
}

impl ToTokens for Owner {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Impl(item) => item.to_tokens(tokens),
            Self::Trait(item) => item.to_tokens(tokens),
        }
    }
}
