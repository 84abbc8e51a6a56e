//! Finds which local each name means, by Rust's scoping rules, and swaps the name for a placeholder.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Ident, Pat, Token};

use super::macro_bindings::{self, Bound};
use super::patches::LocalPatch;
use super::{Local, LocalId, MacroKind, Mention, MentionId, Origin, Role, Table, format};
use crate::input::signature::Param;
use crate::util::hygiene::has_same_hygiene;
use crate::util::tokens::{find_ident, is_punct, lint_levels, regroup};
use crate::util::{build, syntax};

pub fn resolve_names(params: &mut [Param], block: &mut syn::Block, table: &mut Table) -> syn::Result<()> {
    let (visible, declared, macros, lints) = Default::default();
    let mut resolver = Resolver { table, visible, declared, macros, lints, error: None };
    for param in params {
        resolver.bind(&mut param.pat, &mut param.attrs, param.lent.map_or(Origin::Named, Origin::Lent));
    }
    resolver.visit_block_mut(block);
    resolver.error.map_or(Ok(()), Err)
}

struct Resolver<'a> {
    table: &'a mut Table,
    /// The locals in scope under each name, innermost last.
    visible: HashMap<String, Vec<LocalId>>,
    declared: Vec<String>,
    /// Each `macro_rules!` in scope, with the locals that its definition names.
    macros: Vec<(Ident, Vec<MentionId>)>,
    /// The lint levels of the code around this point, which a local takes along if its declaration moves.
    lints: Vec<Attribute>,
    error: Option<syn::Error>,
}

impl Resolver<'_> {
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let (locals, macros) = (self.declared.len(), self.macros.len());
        visit(self);
        for name in self.declared.drain(locals..) {
            self.visible.entry(name).or_default().pop();
        }
        self.macros.truncate(macros);
    }

    fn bind(&mut self, pat: &mut Pat, attrs: &mut Vec<Attribute>, origin: Origin) {
        let patch = self.take_patch(attrs);
        let count = attrs.len();
        attrs.retain(|attr| !attr.path().is_ident("keep"));
        let lints = [self.lints.clone(), lint_levels(attrs)].concat();
        let template = Local { keep: attrs.len() < count, lints, ..Local::new(unnamed(), origin) };
        let mut binder = Binder { table: self.table, visible: &self.visible, template, bound: Vec::new() };
        binder.visit_pat_mut(pat);
        let bound = binder.bound;
        match (patch, &bound[..]) {
            (None, _) => {}
            (Some(patch), [local]) => _ = self.table.patches.locals.insert(*local, patch),
            (Some(patch), _) => {
                let message = "this attribute is for one local: give that a `let` of its own";
                self.error.get_or_insert(syn::Error::new(patch.span, message));
            }
        }
        for local in bound {
            let name = self.table[local].name();
            self.visible.entry(name.clone()).or_default().push(local);
            self.declared.push(name);
        }
    }

    fn take_patch(&mut self, attrs: &mut Vec<Attribute>) -> Option<LocalPatch> {
        let mut patch = LocalPatch::take(attrs).map_err(|error| _ = self.error.get_or_insert(error)).ok()??;
        let mut found = Found::default();
        self.scan(patch.if_missing.to_token_stream(), None, &mut found);
        let uses = found.mentions.iter().chain(&found.captures).map(|&mention| self.table[mention].local);
        patch.uses = Vec::from_iter(BTreeSet::from_iter(uses));
        Some(patch)
    }

    /// The mention and placeholder for `ident`, if it means a local.
    fn resolve(&mut self, ident: &Ident, is_shorthand: bool) -> Option<(MentionId, Ident)> {
        let name = ident.unraw().to_string();
        let candidates = self.visible.get(&name).map_or(&[][..], Vec::as_slice);
        let alike = |local: &&LocalId| has_same_hygiene(&self.table[**local].ident, ident);
        let Some(&local) = candidates.iter().rev().find(alike).or(candidates.last()) else {
            self.table.free_names.insert(name);
            return None;
        };
        Some(self.table.mention(Mention { local, ident: ident.clone(), role: Role::Use, is_shorthand }))
    }

    fn captures(&mut self, literal: &Literal, except: &[String]) -> Vec<MentionId> {
        let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) else { return Vec::new() };
        let names = format::captured_names(&text.value()).into_iter().filter(|name| !except.contains(name));
        let idents = names.filter_map(|name| {
            let mut ident = syn::parse::Parser::parse_str(Ident::parse_any, &name).ok()?;
            ident.set_span(literal.span());
            Some(ident)
        });
        idents.filter_map(|ident| Some(self.resolve(&ident, false)?.0)).collect()
    }

    /// Treats every token that could name a local as a mention of it. A wrong guess only keeps a value for longer.
    fn scan(&mut self, tokens: TokenStream, outer: Option<Bound>, found: &mut Found) -> TokenStream {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let bound: Vec<Bound> = outer.into_iter().chain(macro_bindings::of_closures(&tokens)).collect();
        let bound_at = |index: usize| {
            bound.iter().filter(move |bound| bound.tokens.contains(&index)).flat_map(|bound| &bound.names)
        };
        let scanned = tokens.iter().enumerate().map(|(index, token)| match token {
            TokenTree::Group(group) => {
                let outer = Bound { names: bound_at(index).cloned().collect(), tokens: 0..usize::MAX };
                regroup(group, self.scan(group.stream(), Some(outer), found))
            }
            TokenTree::Literal(literal) => {
                let bound: Vec<String> = bound_at(index).map(Ident::to_string).collect();
                found.captures.extend(self.captures(literal, &bound));
                token.clone()
            }
            TokenTree::Ident(ident) => {
                let at = |offset: isize| tokens.get(index.checked_add_signed(offset)?);
                if is_punct(at(1), '!') && matches!(at(2), Some(TokenTree::Group(_))) {
                    found.mentions.extend(self.named_by_macro(ident));
                    return token.clone();
                }
                let is_member = is_punct(at(-1), '.') && !is_punct(at(-2), '.');
                let in_path = [(-1, -2), (1, 2)].iter().any(|(a, b)| is_punct(at(*a), ':') && is_punct(at(*b), ':'));
                let is_key = is_punct(at(1), ':') && (index == 0 || is_punct(at(-1), ','));
                let is_bound = bound_at(index).any(|name| name == ident && has_same_hygiene(name, ident));
                if is_bound || is_member || in_path || is_key || is_punct(at(-1), '$') || is_punct(at(-1), '\'') {
                    return token.clone();
                }
                self.resolve(ident, false).map_or(token.clone(), |(mention, placeholder)| {
                    found.mentions.push(mention);
                    placeholder.into()
                })
            }
            TokenTree::Punct(_) => token.clone(),
        });
        scanned.collect()
    }

    fn named_by_macro(&self, name: &Ident) -> Vec<MentionId> {
        let definition = self.macros.iter().rev().find(|(defined, _)| defined == name);
        definition.map(|(_, mentions)| mentions.clone()).unwrap_or_default()
    }

    fn unknown_macro(&mut self, placeholder: &Expr) {
        let Some(mac) = self.table.macro_in(placeholder).map(|call| call.mac.clone()) else { return };
        let mut found = Found::default();
        let pattern = mac.path.is_ident("matches").then(|| macro_bindings::of_matches(&mac.tokens)).flatten();
        let tokens = self.scan(mac.tokens, pattern, &mut found);
        found.mentions.extend(mac.path.get_ident().map(|name| self.named_by_macro(name)).unwrap_or_default());
        if let Some(call) = self.table.macro_in_mut(placeholder) {
            (call.mac.tokens, call.captures, call.mentions) = (tokens, found.captures, found.mentions);
        }
    }

    fn known_macro(&mut self, call: &mut syn::ExprCall, kind: MacroKind) {
        let named: Vec<String> = call.args.iter().filter_map(argument_name).map(|name| name.to_string()).collect();
        let format = kind.format_position().and_then(|position| call.args.get(position));
        if let Some(Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. })) = format.map(syntax::bare) {
            let captures = self.captures(&text.token(), &named);
            if let Some(known) = self.table.macro_in_mut(&call.func) {
                known.captures = captures;
            }
        }
        call.args.iter_mut().for_each(|arg| self.visit_expr_mut(arg));
    }
}

#[derive(Default)]
struct Found {
    captures: Vec<MentionId>,
    mentions: Vec<MentionId>,
}

impl VisitMut for Resolver<'_> {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        self.bind(&mut local.pat, &mut local.attrs, Origin::Named);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| {
            this.bind(&mut arm.pat, &mut arm.attrs, Origin::Named);
            if let Pat::Guard(guarded) = &mut arm.pat {
                this.visit_expr_mut(&mut guarded.guard);
            }
            let outer = this.lints.len();
            this.lints.extend(lint_levels(&arm.attrs));
            this.visit_expr_mut(&mut arm.body);
            this.lints.truncate(outer);
        });
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        if field.colon_token.is_some() {
            return self.visit_expr_mut(&mut field.expr);
        }
        if let Some((_, placeholder)) = syntax::as_name(&field.expr).and_then(|ident| self.resolve(ident, true)) {
            field.colon_token = Some(Token![:](placeholder.span()));
            field.expr = build::name(placeholder);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let outer = self.lints.len();
        self.lints.extend(syntax::attrs_mut(expr).into_iter().flat_map(|attrs| lint_levels(attrs)));
        match expr {
            Expr::Path(_) if self.table.macro_in(expr).is_some() => self.unknown_macro(expr),
            Expr::Path(path) => {
                let ident = path.path.get_ident().filter(|_| path.qself.is_none());
                if let Some((_, placeholder)) = ident.and_then(|ident| self.resolve(ident, false)) {
                    path.path = placeholder.into();
                }
            }
            Expr::Call(call) => match self.table.macro_in(&call.func).map(|known| known.kind) {
                None | Some(MacroKind::Unknown) => visit_mut::visit_expr_call_mut(self, call),
                Some(kind) => self.known_macro(call, kind),
            },
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.bind(&mut test.pat, &mut Vec::new(), Origin::Named);
            }
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                if let Some((_, otherwise)) = &mut branch.else_branch {
                    self.visit_expr_mut(otherwise);
                }
            }
            Expr::While(_) => self.scoped(|this| visit_mut::visit_expr_mut(this, expr)),
            Expr::ForLoop(each) => {
                self.visit_expr_mut(&mut each.expr);
                self.scoped(|this| {
                    this.bind(&mut each.pat, &mut each.attrs, Origin::Named);
                    this.visit_block_mut(&mut each.body);
                });
            }
            Expr::Closure(closure) => self.scoped(|this| {
                closure.inputs.iter_mut().for_each(|input| this.bind(input, &mut Vec::new(), Origin::Named));
                this.visit_expr_mut(&mut closure.body);
            }),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        self.lints.truncate(outer);
    }

    /// Of all items, only a `macro_rules!` sees the locals around it.
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        if let syn::Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. }) = item {
            let mut found = Found::default();
            mac.tokens = self.scan(mac.tokens.clone(), None, &mut found);
            for &capture in &found.captures {
                let local = self.table[capture].local;
                self.table.in_macro_format_strings.insert(local);
            }
            found.mentions.append(&mut found.captures);
            self.macros.push((name.clone(), found.mentions));
        }
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}
}

/// The `name` of a format argument `name = value`.
fn argument_name(argument: &Expr) -> Option<Ident> {
    let Expr::Assign(assign) = argument else { return None };
    let Expr::Verbatim(name) = &*assign.left else { return None };
    find_ident(name.clone(), &mut |_| true)
}

fn unnamed() -> Ident {
    Ident::new("_", proc_macro2::Span::call_site())
}

/// Declares the names in one pattern.
struct Binder<'a> {
    table: &'a mut Table,
    visible: &'a HashMap<String, Vec<LocalId>>,
    template: Local,
    bound: Vec<LocalId>,
}

impl Binder<'_> {
    fn bind(&mut self, pat: &mut syn::PatIdent, is_shorthand: bool) {
        let ident = pat.ident.clone();
        // The alternatives of `A(x) | B(x)` bind one local.
        let earlier = self
            .bound
            .iter()
            .copied()
            .find(|local| self.table[*local].ident == ident && has_same_hygiene(&self.table[*local].ident, &ident));
        let local = earlier.unwrap_or_else(|| {
            let is_mut = pat.mutability.is_some() && pat.by_ref.is_none();
            let local = self.table.declare(Local { ident: ident.clone(), is_mut, ..self.template.clone() });
            self.bound.push(local);
            local
        });
        pat.ident = self.table.mention(Mention { local, ident, role: Role::Binding, is_shorthand }).1;
    }
}

impl VisitMut for Binder<'_> {
    fn visit_pat_ident_mut(&mut self, pat: &mut syn::PatIdent) {
        let is_plain = pat.by_ref.is_none() && pat.mutability.is_none() && pat.subpat.is_none();
        let is_constant = is_plain && syntax::is_capitalised(&pat.ident);
        if !is_constant {
            self.bind(pat, false);
        }
        visit_mut::visit_pat_ident_mut(self, pat);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        match &mut *field.pat {
            Pat::Ident(pat) if field.colon_token.is_none() => {
                field.colon_token = Some(Token![:](pat.ident.span()));
                self.bind(pat, true);
            }
            pat => self.visit_pat_mut(pat),
        }
    }

    /// A pattern cannot read a local, so a macro in a pattern that is given a local's name must be binding that name
    /// again. Other names are left alone. If the macro does bind one, using it after a yield is a compile error.
    fn visit_macro_mut(&mut self, mac: &mut syn::Macro) {
        let mut is_local =
            |name: &Ident| self.visible.get(&name.unraw().to_string()).is_some_and(|all| !all.is_empty());
        let patterns = |input: ParseStream<'_>| input.parse_terminated(Pat::parse_multi, Token![,]);
        if find_ident(mac.tokens.clone(), &mut is_local).is_some()
            && let Ok(mut patterns) = mac.parse_body_with(patterns)
        {
            patterns.iter_mut().for_each(|pattern| self.visit_pat_mut(pattern));
            mac.tokens = patterns.into_token_stream();
        }
    }

    fn visit_expr_mut(&mut self, _: &mut Expr) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
