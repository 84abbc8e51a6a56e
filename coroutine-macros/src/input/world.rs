//! Reads which world a function runs in, from its `#[world]` and `#[scheduler]` parameters.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Type};

use super::signature::{Lent, Param};
use crate::util::syntax;

pub struct World {
    /// The runtime's marker type for this world.
    pub needs: TokenStream,
    /// The generic arguments of the scheduler that can run it.
    pub scheduler_arguments: TokenStream,
}

impl World {
    pub(super) fn read(params: &[Param], support: &TokenStream, errors: &mut Vec<Error>) -> Self {
        let world = world_type(params, support, errors);
        let needs = world.as_ref().map_or(quote!(#support::Anywhere), |world| quote!(#support::In<#world>));
        Self { needs, scheduler_arguments: world.unwrap_or_default() }
    }
}

fn world_type(params: &[Param], support: &TokenStream, errors: &mut Vec<Error>) -> Option<TokenStream> {
    let mut find = |lent: Lent, name: &str| {
        let mut marked = params.iter().filter(|param| param.lent == Some(lent));
        let first = marked.next();
        if let Some(second) = marked.next() {
            let message = format!("a coroutine has one `#[{name}]` parameter: remove this one");
            errors.push(Error::new_spanned(&second.pat, message));
        }
        first.map(|param| syntax::bare_type(&param.ty))
    };
    let (world, scheduler) = (find(Lent::World, "world"), find(Lent::Scheduler, "scheduler"));
    find(Lent::Time, "time");
    let of_scheduler = match scheduler {
        Some(Type::Reference(reference)) if reference.mutability.is_none() => {
            let scheduler = &reference.elem;
            Some(quote_spanned!(scheduler.span()=> <#scheduler as #support::Schedules>::World))
        }
        Some(other) => {
            errors.push(Error::new_spanned(other, "a `#[scheduler]` parameter has the type `&Scheduler<World>`"));
            None
        }
        None => None,
    };
    match world {
        Some(Type::Reference(reference)) if matches!(*reference.elem, Type::ImplTrait(_)) => {
            let message = "the world needs a name: write `fn name<W: Trait>(#[world] world: &mut W)`";
            errors.push(Error::new_spanned(&reference.elem, message));
            None
        }
        Some(Type::Reference(reference)) => Some(reference.elem.to_token_stream()),
        Some(other) => {
            let message = format!("the world is lent by reference: write `&mut {}`", other.to_token_stream());
            errors.push(Error::new_spanned(other, message));
            Some(other.to_token_stream())
        }
        None => of_scheduler,
    }
}
