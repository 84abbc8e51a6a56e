//! Reads which world a function runs in, from its `#[world]` and `#[scheduler]` parameters.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Error, Lifetime, Type};

use super::signature::{Lent, Param};
use crate::util::syntax;

pub struct World {
    /// The runtime's marker type for this world.
    pub needs: TokenStream,
    /// The generic arguments of the scheduler that can run it.
    pub scheduler_arguments: TokenStream,
    /// Whether the type of the `#[world]` parameter leaves out a lifetime, which may then differ at each resume.
    #[allow(dead_code, reason = "no stage reads it yet")]
    pub borrows: bool,
}

/// The parameter's type that tells the world.
enum Source<'a> {
    World(&'a Type),
    Scheduler(&'a Type),
}

impl World {
    pub(super) fn read(params: &[Param], support: &TokenStream, errors: &mut Vec<Error>) -> Self {
        let source = find_source(params, errors);
        let borrows = matches!(source, Some(Source::World(world)) if elides_a_lifetime(world));
        let (needs, scheduler_arguments) = match source {
            Some(Source::World(world)) if borrows => {
                let needs = quote!(#support::Borrowing<fn(&()) -> #world>);
                (needs.clone(), quote!(_, #needs))
            }
            Some(Source::World(world)) => (quote!(#support::In<#world>), quote!(#world, #support::Owned)),
            Some(Source::Scheduler(scheduler)) => {
                let span = scheduler.span();
                let schedules = quote_spanned!(span=> <#scheduler as #support::Schedules>);
                (quote_spanned!(span=> #schedules::Needs), quote_spanned!(span=> #schedules::World, #schedules::Kind))
            }
            None => (quote!(#support::Anywhere), TokenStream::new()),
        };
        Self { needs, scheduler_arguments, borrows }
    }
}

fn find_source<'a>(params: &'a [Param], errors: &mut Vec<Error>) -> Option<Source<'a>> {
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
        Some(Type::Reference(reference)) if reference.mutability.is_none() => Some(Source::Scheduler(&reference.elem)),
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
        Some(Type::Reference(reference)) => Some(Source::World(&reference.elem)),
        Some(other) => {
            let message = format!("the world is lent by reference: write `&mut {}`", other.to_token_stream());
            errors.push(Error::new_spanned(other, message));
            Some(Source::World(other))
        }
        None => of_scheduler,
    }
}

/// Whether `ty` has a `'_`, or is a tuple that holds a reference with no lifetime.
///
/// The reference in `Vec<&str>` does not count. Released programs rely on its taking the lifetime of an argument.
fn elides_a_lifetime(ty: &Type) -> bool {
    struct Finder(bool);
    impl Visit<'_> for Finder {
        fn visit_type(&mut self, ty: &Type) {
            // `fn(&T)` binds its own elided lifetimes, and so does `Fn(&T)`.
            if !matches!(ty, Type::FnPtr(_)) {
                visit::visit_type(self, ty);
            }
        }

        fn visit_parenthesized_generic_arguments(&mut self, _: &syn::ParenthesizedGenericArguments) {}

        fn visit_expr(&mut self, _: &syn::Expr) {}

        fn visit_lifetime(&mut self, lifetime: &Lifetime) {
            self.0 |= lifetime.ident == "_";
        }
    }
    let mut finder = Finder(false);
    finder.visit_type(ty);
    finder.0 || has_bare_reference(ty)
}

fn has_bare_reference(ty: &Type) -> bool {
    match syntax::bare_type(ty) {
        Type::Reference(reference) => reference.lifetime.is_none(),
        Type::Tuple(tuple) => tuple.elems.iter().any(has_bare_reference),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_world_borrows_if_it_leaves_out_a_lifetime_of_its_own() {
        let borrows = |ty: &str| elides_a_lifetime(&syn::parse_str(ty).unwrap());
        for ty in ["Frame<'_>", "Frame<'_, 'a, T>", "(&mut A, &'static B)", "Vec<&'_ str>", "Box<dyn Fn(&u8) + '_>"] {
            assert!(borrows(ty), "{ty}");
        }
        for ty in
            ["Game", "Frame<'a>", "(&'static A,)", "Vec<&str>", "Vec<fn(&'_ u8)>", "Box<dyn Fn(Frame<'_>) -> &u8>"]
        {
            assert!(!borrows(ty), "{ty}");
        }
    }
}
