//! Swaps each placeholder for its real tokens. Where the plan changed nothing, those are the user's own.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::Emitter;
use crate::body::{LocalId, MacroCall, MacroKind, MentionId, Role};
use crate::flow::Leftover;
use crate::lower::Temporary;
use crate::plan::Access;
use crate::util::tokens::{generated_at, is_punct, is_word, regroup, same_tokens};

impl Emitter<'_> {
    /// The tokens of `node`, with no placeholder left. Walking tokens is slow, so give it only what can hold one.
    pub(super) fn filled(&self, node: &dyn ToTokens) -> TokenStream {
        self.fill_placeholders(node.to_token_stream())
    }

    fn fill_placeholders(&self, tokens: TokenStream) -> TokenStream {
        let mut out: Vec<TokenTree> = Vec::new();
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let mut arguments = || match tokens.next_if(|next| matches!(next, TokenTree::Group(_))) {
                Some(TokenTree::Group(group)) => self.fill_placeholders(group.stream()),
                _ => TokenStream::new(),
            };
            match &token {
                TokenTree::Group(group) => out.push(regroup(group, self.fill_placeholders(group.stream()))),
                TokenTree::Ident(ident) => {
                    if let Some(mention) = self.table.mention_id(ident) {
                        self.fill_mention(mention, &mut out);
                    } else if let Some(call) = self.table.macro_named(ident) {
                        out.extend(match call.kind {
                            MacroKind::Unknown => self.unknown_macro(call),
                            _ => self.known_macro(call, arguments()),
                        });
                    } else if let Some(temporary) = self.lowered.temporaries.named(ident) {
                        out.extend(self.checked_temporary(temporary, &arguments()));
                    } else {
                        out.push(token);
                    }
                }
                _ => out.push(token),
            }
        }
        out.into_iter().collect()
    }

    /// What stands for `id`, unless that is just what the user wrote.
    fn replacement(&self, id: MentionId) -> Option<TokenStream> {
        let mention = &self.table[id];
        let location = mention.ident.span();
        let relocated = |mut name: Ident| {
            name.set_span(name.span().located_at(location));
            name.into_token_stream()
        };
        match self.plan.accesses.get(&id) {
            _ if mention.role != Role::Use && self.plan.hoisted.contains(mention.local) => {
                Some(relocated(self.derived_name(mention.local, "bound")))
            }
            _ if self.is_reached_by_lender(mention.local) => {
                let name = relocated(self.name(mention.local));
                // At the user's own span, an error equals that of the copy in the body, and rustc shows it once.
                Some(quote_spanned!(location=> (*#name)))
            }
            Some(Access::InPlace) => Some(self.in_place(mention.local, location)),
            Some(Access::Taken) => Some(self.taken(mention.local)),
            _ => self.plan.renamed.get(&mention.local).cloned().map(relocated),
        }
    }

    fn fill_mention(&self, id: MentionId, out: &mut Vec<TokenTree>) {
        let mention = &self.table[id];
        if let Some(replacement) = self.replacement(id) {
            // The user's `mut` now belongs to the hoisted declaration, and must not be called needless here.
            if mention.role == Role::Binding
                && is_word(out.last(), "mut")
                && let Some(keyword) = out.last_mut()
            {
                keyword.set_span(generated_at(keyword.span()));
            }
            return out.extend(replacement);
        }
        if mention.is_shorthand
            && let Some(colon) = out.iter().rposition(|token| is_punct(Some(token), ':'))
        {
            out.drain(colon.saturating_sub(1)..=colon);
        }
        out.push(mention.ident.clone().into());
    }

    /// The captures of `call` that its format string would no longer find, and what they now are.
    fn moved_captures(&self, call: &MacroCall) -> (Vec<Ident>, Vec<TokenStream>) {
        let moved = |id: &MentionId| self.replacement(*id).map(|new| (self.table[*id].ident.clone(), new));
        call.captures.iter().filter_map(moved).unzip()
    }

    fn known_macro(&self, call: &MacroCall, args: TokenStream) -> TokenStream {
        let args = if call.kind == MacroKind::VecRepeat { semicolon_for_comma(args) } else { args };
        let (names, values) = self.moved_captures(call);
        let mut mac = call.mac.clone();
        let original = std::mem::replace(&mut mac.tokens, quote!(#args #(, #names = #values)*));
        // The message of a bare `assert!` quotes its condition, which has to stay as it was written.
        if matches!(call.kind, MacroKind::Assert { .. })
            && !same_tokens(&original, &args)
            && is_one_expression(&original)
        {
            mac.tokens.extend(quote!(, "{}", ::core::concat!("assertion failed: ", ::core::stringify!(#original))));
        }
        mac.into_token_stream()
    }

    fn unknown_macro(&self, call: &MacroCall) -> TokenStream {
        let mut mac = call.mac.clone();
        let (mut names, values) = self.moved_captures(call);
        // No `let` can bind `self`, so its format strings have to name something else.
        if let Some(this) = names.iter_mut().find(|name| *name == "self") {
            *this = Ident::new("self_", this.span());
            mac.tokens = respell_self(mac.tokens);
        }
        mac.tokens = self.fill_placeholders(mac.tokens);
        if names.is_empty() {
            return mac.into_token_stream();
        }
        let block = quote!(#(#[allow(unused_variables)] let #names = &#values;)* #mac);
        Group::new(Delimiter::Brace, block).into_token_stream()
    }

    /// An index that leaves a copy in `local`, if a yield needs one. `arguments` are an assignment to that, and the index.
    fn recorded_index(&self, local: LocalId, is_key: bool, arguments: &TokenStream) -> TokenStream {
        let (name, index) = (self.name(local), arguments.clone().into_iter().skip(2));
        let span = generated_at(self.table[local].ident.span());
        let copy = match (self.plan.is_kept(local), is_key) {
            (false, _) => quote!(()),
            (true, true) => quote_spanned!(span=> ::core::clone::Clone::clone(__co_index)),
            (true, false) => quote_spanned!(span=> ::core::clone::Clone::clone(&__co_index)),
        };
        quote_spanned!(span=> match (#(#index)*) { __co_index => { #name = #copy; __co_index } })
    }

    fn checked_temporary(&self, temporary: &Temporary, value: &TokenStream) -> TokenStream {
        let (span, witness) = match temporary {
            Temporary::Index { local, is_key } => return self.recorded_index(*local, *is_key, value),
            Temporary::Whole { location, may_be_emptied } => {
                let leftover = if *may_be_emptied { Leftover::Unknown } else { Leftover::ALL };
                let warning = self.warn_of_destructor(&quote!(__co_temporary), &leftover, true, *location, &[]);
                (generated_at(*location), warning)
            }
            Temporary::Call(span, suspect) => {
                let check = suspect.as_ref().map(|(suspect, keeps)| self.check_argument(suspect, keeps));
                (*span, check.into_iter().chain(self.require_static_arguments(*span)).collect())
            }
            Temporary::Parts(pat, names) => {
                let warn =
                    |name: &Ident| self.warn_of_destructor(&quote!(#name), &Leftover::ALL, true, name.span(), &[]);
                let warnings = names.iter().map(warn);
                let parts = quote!(#[allow(irrefutable_let_patterns)] if let #pat = __co_temporary { #(#warnings)* });
                (Span::call_site(), self.never_run(&parts))
            }
        };
        quote_spanned!(span=> (match #value { __co_temporary => { #witness __co_temporary } }))
    }
}

fn is_one_expression(tokens: &TokenStream) -> bool {
    syn::parse2::<syn::Expr>(tokens.clone()).is_ok()
}

/// `value, count` as `value; count`. A comma may also lie in a turbofish or a closure's parameters, so it parses.
fn semicolon_for_comma(tokens: TokenStream) -> TokenStream {
    let parser = syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
    syn::parse::Parser::parse2(parser, tokens.clone()).map_or(tokens, |pair| {
        let pair = pair.iter();
        quote!(#(#pair);*)
    })
}

fn respell_self(tokens: TokenStream) -> TokenStream {
    let respell = |token: TokenTree| match &token {
        TokenTree::Group(group) => regroup(group, respell_self(group.stream())),
        TokenTree::Literal(literal) => match syn::Lit::new(literal.clone()) {
            syn::Lit::Str(text) => {
                let respelled = text.value().replace("{self:", "{self_:").replace("{self}", "{self_}");
                syn::LitStr::new(&respelled, text.span()).token().into()
            }
            _ => token,
        },
        _ => token,
    };
    tokens.into_iter().map(respell).collect()
}
