//! Lets rustc decide each `#[cfg]` in a function, which an attribute macro cannot do itself.
//!
//! The function is emitted twice, once for each answer to its first predicate, with the attribute put back.
//! rustc discards one copy unexpanded, so the work is linear in the number of predicates.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, ItemFn, Meta, Path, Token};

use crate::util::syntax;
use crate::util::tokens::{find_ident, is_punct, same_tokens};

/// Both copies, if `function` has a `#[cfg]` inside. Without `has_body`, they end in a `;`.
pub fn split(function: &ItemFn, has_body: bool, runtime: &Path, args: &TokenStream) -> Option<TokenStream> {
    let mut with = function.clone();
    let mut evaluator = Evaluator { predicate: None, holds: true };
    evaluator.visit_item_fn_mut(&mut with);
    let predicate = evaluator.predicate.clone()?;
    let mut without = function.clone();
    evaluator.holds = false;
    evaluator.visit_item_fn_mut(&mut without);
    let [with, without] = [with, without].map(|copy| {
        let ItemFn { attrs, vis, sig, .. } = &copy;
        if has_body { copy.to_token_stream() } else { quote!(#(#attrs)* #vis #sig;) }
    });
    Some(quote! {
        #[cfg(#predicate)]
        #[#runtime::coroutine(#args)]
        #with
        #[cfg(not(#predicate))]
        #[#runtime::coroutine(#args)]
        #without
    })
}

/// The predicate and contents of a `cfg_attr` that holds an attribute which changes what the body means.
fn conditional_parts(attr: &Attribute) -> Option<(TokenStream, Vec<Meta>)> {
    let list = attr.meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
    let mut tokens = list.tokens.clone().into_iter();
    let predicate = tokens.by_ref().take_while(|token| !is_punct(Some(token), ',')).collect();
    let contents: TokenStream = tokens.collect();
    find_ident(contents.clone(), &mut |ident| ["cfg", "keep", "was", "if_missing"].iter().any(|name| ident == name))?;
    let parts = Punctuated::<Meta, Token![,]>::parse_terminated.parse2(contents).ok()?;
    Some((predicate, parts.into_iter().collect()))
}

/// Applies one answer to the first predicate it meets, wherever that recurs.
struct Evaluator {
    predicate: Option<TokenStream>,
    holds: bool,
}

impl Evaluator {
    fn decides(&mut self, predicate: &TokenStream) -> bool {
        same_tokens(self.predicate.get_or_insert_with(|| predicate.clone()), predicate)
    }

    /// Whether the node with these attributes stays.
    fn keeps(&mut self, attrs: &mut Vec<Attribute>) -> bool {
        let mut stays = true;
        for attr in std::mem::take(attrs) {
            match (&attr.meta, conditional_parts(&attr)) {
                (Meta::List(list), _) if list.path.is_ident("cfg") && self.decides(&list.tokens) => stays &= self.holds,
                (_, Some((predicate, parts))) if self.decides(&predicate) => {
                    attrs.extend(
                        parts.into_iter().filter(|_| self.holds).map(|meta| Attribute { meta, ..attr.clone() }),
                    );
                }
                _ => attrs.push(attr),
            }
        }
        stays
    }

    fn keeps_expr(&mut self, expr: &mut syn::Expr) -> bool {
        syntax::attrs_mut(expr).is_none_or(|attrs| self.keeps(attrs))
    }

    fn filter<T, P: Default>(&mut self, list: &mut Punctuated<T, P>, keeps: fn(&mut Self, &mut T) -> bool) {
        let pairs = std::mem::take(list).into_pairs();
        *list = pairs.filter_map(|mut pair| keeps(self, pair.value_mut()).then_some(pair)).collect();
    }
}

impl VisitMut for Evaluator {
    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.filter(&mut signature.generics.params, |this, param| match param {
            syn::GenericParam::Type(param) => this.keeps(&mut param.attrs),
            syn::GenericParam::Const(param) => this.keeps(&mut param.attrs),
            syn::GenericParam::Lifetime(param) => this.keeps(&mut param.attrs),
        });
        self.filter(&mut signature.inputs, |this, input| match input {
            syn::FnArg::Receiver(receiver) => this.keeps(&mut receiver.attrs),
            syn::FnArg::Typed(typed) => this.keeps(&mut typed.attrs),
        });
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain_mut(|stmt| match stmt {
            syn::Stmt::Local(local) => self.keeps(&mut local.attrs),
            syn::Stmt::Macro(mac) => self.keeps(&mut mac.attrs),
            syn::Stmt::Expr(expr, _) => self.keeps_expr(expr),
            syn::Stmt::Item(syn::Item::Macro(mac)) => self.keeps(&mut mac.attrs),
            syn::Stmt::Item(_) => true,
        });
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        match expr {
            syn::Expr::Match(e) => e.arms.retain_mut(|arm| self.keeps(&mut arm.attrs)),
            syn::Expr::Struct(e) => self.filter(&mut e.fields, |this, field| this.keeps(&mut field.attrs)),
            syn::Expr::Array(e) => self.filter(&mut e.elems, Self::keeps_expr),
            syn::Expr::Tuple(e) => self.filter(&mut e.elems, Self::keeps_expr),
            syn::Expr::Call(e) => self.filter(&mut e.args, Self::keeps_expr),
            syn::Expr::MethodCall(e) => self.filter(&mut e.args, Self::keeps_expr),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_pat_struct_mut(&mut self, pat: &mut syn::PatStruct) {
        self.filter(&mut pat.fields, |this, field| this.keeps(&mut field.attrs));
        visit_mut::visit_pat_struct_mut(self, pat);
    }

    /// `vec![#[cfg(..)] a, b]` has elements like any array's.
    fn visit_macro_mut(&mut self, mac: &mut syn::Macro) {
        let has_cfg = find_ident(mac.tokens.clone(), &mut |ident| ident == "cfg").is_some();
        if has_cfg
            && (mac.path.is_ident("vec") || mac.path.is_ident("yield_"))
            && let Ok(mut list) = mac.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated)
        {
            self.filter(&mut list, Self::keeps_expr);
            list.iter_mut().for_each(|expr| self.visit_expr_mut(expr));
            mac.tokens = list.into_token_stream();
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
