//! What a body says of its older versions, so that their saves load: `#[was]`, `#[if_missing]` and `was =`.

use std::collections::BTreeMap;

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Lit, LitStr, Meta};

use super::{LocalId, Table};

#[derive(Clone, Default)]
pub struct Patches {
    pub locals: BTreeMap<LocalId, LocalPatch>,
    /// Each `was` of a yield, after the label of that.
    pub yields: Vec<(LitStr, Lit)>,
}

/// The attributes of one local.
#[derive(Clone)]
pub struct LocalPatch {
    /// That of the first.
    pub span: Span,
    pub was: Vec<LitStr>,
    pub if_missing: Option<Expr>,
    /// The locals that `if_missing` names.
    pub uses: Vec<LocalId>,
}

/// Whether this is the name of one of those attributes.
pub fn is_patch_attribute(name: &syn::Ident) -> bool {
    name == "was" || name == "if_missing"
}

impl LocalPatch {
    /// Takes its attributes out of `attrs`, if there are any.
    pub(super) fn take(attrs: &mut Vec<Attribute>) -> syn::Result<Option<Self>> {
        let own = Vec::from_iter(attrs.extract_if(.., |attr| attr.path().get_ident().is_some_and(is_patch_attribute)));
        let Some(first) = own.first() else { return Ok(None) };
        let mut patch = Self { span: first.path().span(), was: Vec::new(), if_missing: None, uses: Vec::new() };
        for attr in &own {
            match (attr.path().is_ident("was"), &attr.meta) {
                (
                    true,
                    Meta::NameValue(syn::MetaNameValue {
                        value: Expr::Lit(syn::ExprLit { lit: Lit::Str(name), .. }),
                        ..
                    }),
                ) => {
                    patch.was.push(name.clone());
                }
                (true, _) => return Err(Error::new_spanned(attr, "write the old name as `#[was = \"name\"]`")),
                (false, Meta::List(list)) if patch.if_missing.is_none() && !list.tokens.is_empty() => {
                    patch.if_missing = Some(list.parse_args()?);
                }
                (false, _) => return Err(Error::new_spanned(attr, "give the local one value, as `#[if_missing(0)]`")),
            }
        }
        Ok(Some(patch))
    }
}

impl Patches {
    pub(super) fn add_yield(&mut self, label: LitStr, was: Lit) -> syn::Result<()> {
        let is_repeated = self.yields.iter().any(|(_, other)| match (other, &was) {
            (Lit::Int(other), Lit::Int(number)) => other.base10_digits() == number.base10_digits(),
            (Lit::Str(other), Lit::Str(label)) => other.value() == label.value(),
            _ => false,
        });
        if is_repeated {
            let message = "another yield in this coroutine has this `was`: if they mean two releases, write this one \
                           as the load's error does, like `was = \"2@1f3a9c04\"`";
            return Err(Error::new(was.span(), message));
        }
        self.yields.push((label, was));
        Ok(())
    }

    pub fn has_fallbacks(&self) -> bool {
        self.locals.values().any(|patch| patch.if_missing.is_some())
    }

    /// Refuses an old name that is still in use, since a save could then mean either.
    pub(super) fn check(&self, table: &Table, labels: &[String]) -> syn::Result<()> {
        let is_a_local = |was: &&LitStr| table.locals.iter().any(|local| local.name() == was.value());
        if let Some(was) = self.locals.values().flat_map(|patch| &patch.was).find(is_a_local) {
            return Err(Error::new(was.span(), "a local of this coroutine still has this name: rename that one too"));
        }
        match self.yields.iter().find(|(_, was)| matches!(was, Lit::Str(old) if labels.contains(&old.value()))) {
            Some((_, was)) => Err(Error::new(was.span(), "a yield still has this label: give that one a new label")),
            None => Ok(()),
        }
    }
}
