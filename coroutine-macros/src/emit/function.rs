//! Writes the function that the user calls, around the code that builds its machine.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Pat, Safety};

use super::editor::editor_view;
use super::save_marker::{SavedFacts, save_marker};
use super::trait_method;
use crate::input::Function;
use crate::input::owner::Owner;
use crate::input::signature::Param;
use crate::util::tokens::{braced_at, generated_at, lint_levels};

/// The function with no machine, so that its callers still compile and one mistake gives one error.
///
/// A trait's required method is only declared.
pub fn stub(function: &Function) -> TokenStream {
    emit(function, &function.attrs, &stub_machine(function), &TokenStream::new(), &SavedFacts::default())
}

fn stub_machine(function: &Function) -> TokenStream {
    let support = function.options.support();
    let needs = &function.signature.needs;
    quote!(#support::stub::<#needs, _>())
}

/// `machine` is an expression over `__co_args`, and `yields` a list of `YieldInfo`.
pub(super) fn emit(
    function: &Function,
    attrs: &[Attribute],
    machine: &TokenStream,
    yields: &TokenStream,
    saved: &SavedFacts,
) -> TokenStream {
    let Function { vis, signature, options, is_method, .. } = function;
    let (support, safety, name) = (options.support(), &signature.safety, &signature.name);
    let mut generics = signature.generics.clone();
    generics.make_where_clause().predicates.extend(trait_method::size_bound(function));
    let (generics, _, bounds) = generics.split_for_impl();
    let (names, params): (Vec<_>, Vec<_>) = signature.passed().enumerate().map(outer_param).unzip();
    let types = signature.passed().map(|param| &param.ty);
    let args = quote!((#(#types,)*));
    let machine_type = machine_type(function, &args);
    let rollback = options.clone.then(|| quote!(#support::Cloneable));

    let in_trait = options.owner.as_ref().and_then(Owner::trait_path);
    let sibling_name = |prefix: &str| format_ident!("{prefix}{}", name.unraw(), span = generated_at(name.span()));
    let (path, builder) = match &in_trait {
        // `Self::` could find an inherent method of the same name.
        Some(in_trait) => (quote!(<Self as #in_trait>::), sibling_name("__coroutine_")),
        None if *is_method => (quote!(Self::), sibling_name("__co_")),
        None => (TokenStream::new(), format_ident!("__co_machine")),
    };
    let lints = lint_levels(attrs);
    // A method's body is in its sibling, where nothing fulfils the method's own `expect`.
    let attrs = attrs.iter().map(|attr| match lint_levels(std::slice::from_ref(attr)).pop() {
        Some(repeatable) if *is_method => repeatable,
        _ => attr.clone(),
    });
    let inherited = is_method.then(|| quote!(#(#lints)* #[doc(hidden)]));
    let sibling_header = |name: &Ident, safety: &Safety, output: &TokenStream| {
        quote! {
            #inherited
            #[allow(unexpected_cfgs, clippy::too_many_lines, clippy::type_complexity)]
            #safety fn #name #generics(__co_args: ::core::option::Option<#args>) -> #output #bounds
        }
    };
    let options_check = in_trait.map(|_| {
        let (output, value) = trait_method::options_check(function);
        let header = sibling_header(&sibling_name("__co_"), &Safety::Default, &output);
        quote!(#header { #value })
    });
    let wrapped = quote!(impl #support::Wrapped<Machine = #machine_type>);
    let builder_header = sibling_header(&builder, &Safety::Default, &wrapped);
    // The body of an `unsafe fn` has to lie in one, and the builder has to be safe in order to implement `Fn`.
    let unsafe_builder = sibling_name("__unsafe_co_");
    let unsafe_header = matches!(safety, Safety::Unsafe(_)).then(|| sibling_header(&unsafe_builder, safety, &wrapped));
    let starter = if options.save { quote!(SavedStarter) } else { quote!(Starter) };
    // rustc calls a function unused only if it begins and ends with tokens of the user's.
    let keyword = syn::Token![fn](signature.keyword);
    let header = quote! {
        #(#attrs)*
        #[allow(clippy::type_complexity, clippy::elidable_lifetime_names, clippy::used_underscore_binding)]
        #vis #safety #keyword #name #generics(#(#params),*)
            -> #support::Call<impl #support::#starter<Args = #args, Machine = #machine_type>, #rollback>
        #bounds
    };
    if function.is_required {
        let end = syn::Token![;](name.span());
        let unsafe_header = unsafe_header.into_iter();
        return quote!(#options_check #(#unsafe_header;)* #builder_header; #header #end);
    }

    let (editor_view, stub) = (editor_view(function), stub_machine(function));
    // Inside a macro call, the branch that `cfg` switches off is not even parsed.
    let code = quote! {
        #[cfg(rust_analyzer)]
        let __co_built = #support::parse_later!({ #editor_view #stub });
        #[cfg(not(rust_analyzer))]
        let __co_built = #support::parse_later!({ #machine });
        move || __co_built
    };
    let turbofish = turbofish(&signature.generics);
    let definition = match unsafe_header {
        None => quote!(#[inline] #builder_header { #code }),
        Some(unsafe_header) => quote! {
            #[inline] #unsafe_header { #code }
            #[inline] #builder_header { #safety { #path #unsafe_builder #turbofish(__co_args) } }
        },
    };
    let (nested, sibling) = if *is_method { (None, Some(definition)) } else { (Some(definition), None) };
    let (info, builder) = (info(function, yields), quote!(#path #builder #turbofish));
    let (saved, marker) =
        if options.save { save_marker(function, &builder, saved) } else { (TokenStream::new(), quote!(__CoInfo)) };
    let warnings = function.attrs.iter().filter_map(|attr| warn_of_wrapper(attr, &support));
    let call =
        quote!(#(#warnings)* #nested #info #saved #support::call::<#marker, _, _, _, _>(#builder, (#(#names,)*)));
    let block = braced_at(call, function.braces);
    // The editor's view comes before all that an error in the body would change, so that it stays in one place.
    quote!(#options_check #sibling #header #block)
}

/// A warning for `#[instrument]`, which wraps a function that only gathers its arguments.
fn warn_of_wrapper(attr: &Attribute, support: &TokenStream) -> Option<TokenStream> {
    let name = &attr.path().segments.last().filter(|last| last.ident == "instrument")?.ident;
    let warning = Ident::new("instrumented", name.span());
    Some(quote!(#support::#warning();))
}

/// `::<T, N>`. It leaves lifetimes out, since they may be late-bound.
fn turbofish(generics: &syn::Generics) -> TokenStream {
    let names = generics.params.iter().filter_map(|param| match param {
        syn::GenericParam::Type(param) => Some(&param.ident),
        syn::GenericParam::Const(param) => Some(&param.ident),
        syn::GenericParam::Lifetime(_) => None,
    });
    quote!(::<#(#names),*>)
}

/// The `impl` is spanned at the macro, so that it captures every lifetime in any edition.
fn machine_type(function: &Function, args: &TokenStream) -> TokenStream {
    let (support, output) = (function.options.support(), &function.signature.output);
    let needs = &function.signature.needs;
    let clone =
        function.options.clone.then(|| quote!(+ ::core::clone::Clone + ::core::marker::Send + ::core::marker::Sync));
    let debug = function.options.debug.then(|| quote!(+ #support::ShowsLocals));
    let save = function.options.save.then(|| quote!(+ #support::SavedMachine<#args>));
    quote!(impl #support::Machine<Needs = #needs, Output = #output> #clone #debug #save)
}

/// `name`, `Type::name` for a method, or `Trait::name` for a trait's default method.
pub(super) fn qualified_name(function: &Function) -> String {
    let owner = function.options.owner.as_ref().and_then(|owner| match owner {
        Owner::Trait(item) => Some(format!("{}::", item.ident)),
        Owner::Impl(item) => match &*item.self_ty {
            syn::Type::Path(ty) => Some(format!("{}::", ty.path.segments.last()?.ident)),
            _ => None,
        },
    });
    format!("{}{}", owner.unwrap_or_default(), function.signature.name.unraw())
}

fn info(function: &Function, yields: &TokenStream) -> TokenStream {
    let (support, ident, name) = (function.options.support(), &function.signature.name, qualified_name(function));
    let file = quote_spanned!(ident.span()=> ::core::file!());
    quote! {
        struct __CoInfo;
        impl #support::Describe for __CoInfo {
            const INFO: &'static #support::Info = &#support::Info { name: #name, file: #file, yields: &[#yields] };
        }
    }
}

pub(super) fn is_self(ty: &syn::Type) -> bool {
    match ty {
        syn::Type::Group(group) => is_self(&group.elem),
        syn::Type::Path(ty) => ty.qself.is_none() && ty.path.is_ident("Self"),
        _ => false,
    }
}

/// The name of a parameter of the outer function, and its declaration. A simple name stays, for the docs.
fn outer_param((position, param): (usize, &Param)) -> (Ident, TokenStream) {
    let name = match &param.pat {
        Pat::Ident(pat) if pat.ident == "self" && !param.is_receiver => Ident::new("this", Span::mixed_site()),
        Pat::Ident(pat) => pat.ident.clone(),
        _ => format_ident!("arg{position}", span = Span::mixed_site()),
    };
    let ty = &param.ty;
    let declaration = match ty {
        _ if param.is_receiver && is_self(ty) => quote!(#name),
        syn::Type::Reference(syn::TypeReference { lifetime, mutability, elem, .. })
            if param.is_receiver && is_self(elem) =>
        {
            quote!(&#lifetime #mutability #name)
        }
        _ => quote!(#name: #ty),
    };
    let lints = lint_levels(&param.attrs);
    (name, quote!(#(#lints)* #declaration))
}
