//! Lets a lender, which stands outside the body, name the items that the body declares.
//!
//! The items of the outermost block move out of the body. Those of inner blocks are repeated, if a copy is the same.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, Ident, Item};

use super::ir::RepeatedItems;
use super::{Lowerer, items};
use crate::util::tokens::find_ident;

impl Lowerer {
    /// Whether `item` can leave the body. A macro that names a local cannot.
    pub(super) fn is_free_of_locals(&self, item: &Item) -> bool {
        self.table.mentions_within(item.to_token_stream()).is_empty()
    }

    /// The items to repeat around `code`. Fails if it names one that cannot be repeated.
    pub(super) fn items_for_lender(&self, code: &TokenStream) -> syn::Result<RepeatedItems> {
        let is_definition = |item: &&Item| matches!(item, Item::Macro(definition) if definition.ident.is_some());
        let inner = || self.items.iter().skip(1);
        let (mut unique, mut count) = (Vec::<Ident>::new(), usize::MAX);
        let is_unique = |item: &Item, unique: &[Ident]| {
            let is_plain = matches!(item, Item::Use(_) | Item::Const(_) | Item::Fn(_) | Item::Type(_));
            let mut has_identity = |name: &Ident| unique.contains(name) || name == "static";
            !is_plain || find_ident(item.to_token_stream(), &mut has_identity).is_some()
        };
        while std::mem::replace(&mut count, unique.len()) != unique.len() {
            let found = inner().flatten().filter(|item| !is_definition(item) && is_unique(item, &unique));
            unique = found.flat_map(items::names_declared_by).collect();
        }

        let mut named = None;
        find_ident(code.clone(), &mut |name| {
            let within = self.table.macro_named(name).map_or(name.to_token_stream(), |call| call.mac.tokens.clone());
            named = find_ident(within, &mut |name| unique.contains(name));
            named.is_some()
        });
        if let Some(name) = named {
            let message = format!(
                "a loan, or a closure that is made again at each resume, cannot name `{name}`, which an inner block \
                 declares: declare it at the top of the coroutine, or outside it"
            );
            return Err(Error::new(name.span(), message));
        }
        let repeatable = |items: &Vec<Item>| items.iter().filter(|item| !is_unique(item, &unique)).cloned().collect();
        let macros = self.items.iter().flatten().filter(is_definition).cloned().collect();
        Ok(RepeatedItems { scopes: inner().map(repeatable).collect(), macros })
    }
}
