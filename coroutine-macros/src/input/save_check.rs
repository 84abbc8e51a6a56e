//! Refuses the `save` option on a function whose machine a load could not name or build.

use syn::Error;

use super::Function;
use crate::util::markers::Markers;

/// Passes any function that does not have the option.
pub fn check(function: &Function) -> syn::Result<()> {
    if !function.options.save {
        return Ok(());
    }
    if !cfg!(feature = "serde") {
        let message = "the `save` option needs the `serde` feature of `coroutine-runtime`";
        return Err(Error::new(function.signature.name.span(), message));
    }
    if function.is_method && function.options.owner.is_none() {
        let message = "a load needs to know this method's type: put `#[coroutines]` on its `impl`, and \
                       `#[coroutine(save)]` on the method";
        return Err(Error::new(function.signature.name.span(), message));
    }
    if let Some(name) = function.options.save_name.as_ref().filter(|_| function.is_required) {
        let message = "each `impl` saves under a name of its own: write `save` here, and give the name there";
        return Err(Error::new_spanned(name, message));
    }
    for param in function.signature.passed() {
        let message = if param.has_elided_lifetime {
            "a borrow cannot be saved: take an owned value, or a `&'static str` for text"
        } else if Markers::of_type(&param.ty).has_impl_trait {
            "a load needs to name this type: write it as a type parameter"
        } else {
            continue;
        };
        return Err(Error::new_spanned(&param.pat, message));
    }
    match function.all_generics().lifetimes().next() {
        Some(lifetime) => Err(Error::new_spanned(lifetime, "a borrow cannot be saved: use owned values")),
        None => Ok(()),
    }
}
