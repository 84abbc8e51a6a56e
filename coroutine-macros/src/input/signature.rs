//! Reads the function's signature: which parameters are lent, and how to name the types of the others.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Error, FnArg, Generics, Ident, Lifetime, Pat, ReceiverKind, Safety, Type, parse_quote};

use super::loans::{self, Loan};
use super::options::Options;
use super::world::World;
use crate::util::markers::Markers;
use crate::util::{build, syntax};

/// What a marked parameter is lent at every resume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lent {
    World,
    Time,
    Scheduler,
}

#[derive(Clone)]
pub struct Param {
    pub attrs: Vec<Attribute>,
    /// A receiver is the identifier `self`.
    pub pat: Pat,
    pub ty: Type,
    /// Set if the caller does not pass it.
    pub lent: Option<Lent>,
    /// Set for `#[lent]`. `ty` is then the type of what the caller passes.
    pub loan: Option<Loan>,
    pub is_receiver: bool,
    /// Whether `ty` has a lifetime that the user left out, and that we have named.
    pub has_elided_lifetime: bool,
}

/// A signature whose argument types can all be written again in the return type.
pub struct Signature {
    pub keyword: Span,
    pub safety: Safety,
    pub name: Ident,
    /// The user's, plus a name for each elided lifetime and, where it can be, each `impl Trait`.
    pub generics: Generics,
    pub params: Vec<Param>,
    pub output: Type,
    /// Whether `output` stands for `!`.
    pub never_returns: bool,
    pub world: World,
    /// The type that tells a parent which world and which loans the coroutine needs.
    pub needs: TokenStream,
    /// Whether a kept value could hold a `&mut` that came in as an argument.
    pub may_hold_mutable_borrows: bool,
}

impl Signature {
    /// Reads as much of `source` as it can, and gives the first error too. A stub needs the signature despite an error.
    pub fn read(source: &syn::Signature, options: &Options) -> (Self, syn::Result<()>) {
        let support = &options.support();
        let mut errors: Vec<Error> = check_qualifiers(source).err().into_iter().collect();
        let mut params: Vec<Param> = source.inputs.iter().map(|input| read_param(input, &mut errors)).collect();
        let world = World::read(&params, support, &mut errors);
        let mut generics = source.generics.clone();
        let output = name_types(&mut generics, &mut params, &source.output);
        let never_returns = matches!(syntax::bare_type(&output), Type::Never(_));
        let output = if never_returns { parse_quote!(#support::Never) } else { output };
        let needs = loans::generalise(&mut params, &mut generics, &world.needs, options);
        let may_hold_mutable_borrows = source.generics.lifetimes().next().is_some()
            || params.iter().any(|param| param.lent.is_none() && may_hold_mutable_borrow(&param.ty));
        let (keyword, safety, name) = (source.fn_token.span, source.safety.clone(), source.ident.clone());
        let signature = Self {
            keyword,
            safety,
            name,
            generics,
            params,
            output,
            never_returns,
            world,
            needs,
            may_hold_mutable_borrows,
        };
        (signature, errors.into_iter().next().map_or(Ok(()), Err))
    }

    /// The parameters that the caller passes.
    pub fn passed(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.lent.is_none())
    }

    /// The return type as the body can write it, with `_` for each `impl Trait`.
    pub fn inferred_output(&self) -> Type {
        with_inferred_impls(&self.output)
    }
}

/// Whether `ty` has a `mut`, or more lifetimes than its references account for: `Frame<'a>` may hide a `&'a mut`.
fn may_hold_mutable_borrow(ty: &Type) -> bool {
    let markers = Markers::of_type(ty);
    markers.has_mut || markers.lifetimes > markers.references
}

fn with_inferred_impls(ty: &Type) -> Type {
    struct Infer;
    impl VisitMut for Infer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::ImplTrait(_) => *ty = parse_quote!(_),
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }
    let mut ty = ty.clone();
    Infer.visit_type_mut(&mut ty);
    ty
}

fn check_qualifiers(source: &syn::Signature) -> syn::Result<()> {
    if let Some(token) = &source.asyncness {
        let message = "a coroutine cannot be `async`: remove `async`, and wait with `yield_!(..)` instead of `.await`";
        return Err(Error::new(token.span, message));
    }
    if let Some(token) = &source.constness {
        return Err(Error::new(token.span, "a coroutine cannot be `const`: remove `const`"));
    }
    if let Some(abi) = &source.abi {
        return Err(Error::new_spanned(abi, "a coroutine cannot be `extern`: start it from a plain `extern fn`"));
    }
    match &source.variadic {
        Some(dots) => Err(Error::new_spanned(dots, "a coroutine cannot be variadic: take a slice or a `Vec`")),
        None => Ok(()),
    }
}

fn read_param(input: &FnArg, errors: &mut Vec<Error>) -> Param {
    let (mut attrs, pat, ty) = match input {
        FnArg::Typed(typed) => (typed.attrs.clone(), (*typed.pat).clone(), (*typed.ty).clone()),
        FnArg::Receiver(receiver) => {
            let this = Ident::new("Self", receiver.self_token.span);
            let ty = match &receiver.kind {
                ReceiverKind::Reference(and, lifetime, mutability) => parse_quote!(#and #lifetime #mutability #this),
                ReceiverKind::Typed(_, ty) => (**ty).clone(),
                _ => parse_quote!(#this),
            };
            let pat = build::binding(Ident::new("self", receiver.self_token.span), receiver.mutability);
            (receiver.attrs.clone(), pat, ty)
        }
    };
    let mut marked = None;
    attrs.retain(|attr| {
        let markers = [
            ("world", Some(Lent::World)),
            ("time", Some(Lent::Time)),
            ("scheduler", Some(Lent::Scheduler)),
            ("lent", None),
        ];
        let Some((name, marker)) = markers.into_iter().find(|(name, _)| attr.path().is_ident(name)) else {
            return true;
        };
        if attr.meta.require_path_only().is_err() {
            errors.push(Error::new_spanned(attr, format!("`#[{name}]` takes no arguments")));
        } else if marked.is_some() {
            let message = "a parameter takes one of `#[world]`, `#[time]`, `#[scheduler]` and `#[lent]`";
            errors.push(Error::new_spanned(attr, message));
        }
        marked.get_or_insert(marker);
        false
    });
    let is_name = matches!(&pat, Pat::Ident(p) if p.by_ref.is_none() && p.mutability.is_none() && p.subpat.is_none());
    if marked.is_some() && !is_name && !matches!(pat, Pat::Wild(_)) {
        let message = "a lent parameter is given afresh at every resume, so it must be a plain name, without `mut`";
        errors.push(Error::new_spanned(&pat, message));
    }
    let loan = (marked == Some(None)).then(|| Loan::read(&ty).map_err(|error| errors.push(error)).ok()).flatten();
    let is_receiver = matches!(input, FnArg::Receiver(_)) && loan.is_none();
    Param { attrs, pat, ty, lent: marked.flatten(), loan, is_receiver, has_elided_lifetime: false }
}

/// Names what the arguments leave anonymous, and gives the return type with elision spelled out.
fn name_types(generics: &mut Generics, params: &mut [Param], output: &syn::ReturnType) -> Type {
    // A new type parameter would break the caller's turbofish, so `impl Trait` stays where one is possible.
    let names_impls = generics.type_params().next().is_none() && generics.const_params().next().is_none();
    let mut namer = TypeNamer { generics, names_impls, elided: None, seen: Vec::new(), named_a_lifetime: false };
    let mut receiver_lifetime = None;
    for param in params.iter_mut().filter(|param| param.lent.is_none()) {
        // The type behind a loan is written several times, so each `impl Trait` in it needs a name.
        namer.names_impls = names_impls || param.loan.is_some();
        namer.visit_type_mut(param.loan.as_mut().map_or(&mut param.ty, |loan| &mut loan.ty.elem));
        param.has_elided_lifetime = std::mem::take(&mut namer.named_a_lifetime);
        if param.is_receiver {
            receiver_lifetime = namer.seen.first().cloned();
        }
    }
    let mut output = match output {
        syn::ReturnType::Default => return parse_quote!(()),
        syn::ReturnType::Type(_, ty) => (**ty).clone(),
    };
    namer.seen.dedup();
    namer.elided = receiver_lifetime.or_else(|| (namer.seen.len() == 1).then(|| namer.seen[0].clone()));
    namer.names_impls = false;
    if namer.elided.is_some() {
        namer.visit_type_mut(&mut output);
    }
    output
}

struct TypeNamer<'a> {
    generics: &'a mut Generics,
    names_impls: bool,
    /// What an elided lifetime means. With none, each is a new parameter.
    elided: Option<Lifetime>,
    seen: Vec<Lifetime>,
    /// Whether the type being visited now has a lifetime that was added to `generics`.
    named_a_lifetime: bool,
}

impl VisitMut for TypeNamer<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::FnPtr(_) => return,
            Type::Reference(reference) if reference.lifetime.is_none() => {
                reference.lifetime = Some(Lifetime::new("'_", Span::call_site()));
            }
            _ => {}
        }
        let named_before = self.named_a_lifetime;
        visit_mut::visit_type_mut(self, ty);
        if let Type::ImplTrait(anonymous) = ty
            && self.names_impls
        {
            let (name, bounds) = (format_ident!("__Impl{}", self.generics.params.len()), &anonymous.bounds);
            self.generics.params.push(parse_quote!(#name: #bounds));
            *ty = parse_quote!(#name);
            // Any lifetime in the bounds has left the type along with them.
            self.named_a_lifetime = named_before;
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.elided.clone().unwrap_or_else(|| {
                let count = self.generics.lifetimes().count();
                let fresh = Lifetime::new(&format!("'__arg{count}"), Span::call_site());
                self.generics.params.insert(count, parse_quote!(#fresh));
                self.named_a_lifetime = true;
                fresh
            });
        }
        self.seen.push(lifetime.clone());
    }

    /// `Fn(&T)` binds its own elided lifetimes.
    fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}

    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}
