//! Writes the `save` option: the closure that moves the state to and from a save.
//!
//! A save knows a kept value by what the user wrote, never by how it is stored. Each local and child gets one codec,
//! so a missing trait is one error, at that local or yield.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Emitter;
use super::save_marker::SavedFacts;
use super::state::ResumePoint;
use crate::body::{LocalId, Origin, Purpose};
use crate::input::loans::Loan;
use crate::lower::Collection;
use crate::plan::Storage;
use crate::save_format;
use crate::util::place;
use crate::util::tokens::{generated_at, support_at};

/// What a save calls a local: the user's own name for it, or one of the format's words.
#[derive(PartialEq)]
enum SavedName {
    Own,
    Argument,
    For,
    Temporary,
}

impl SavedName {
    fn of(origin: Origin) -> Self {
        match origin {
            Origin::Hidden(Purpose::Argument) => Self::Argument,
            Origin::Hidden(Purpose::Iterator) => Self::For,
            Origin::Hidden(Purpose::Loan) => Self::Own,
            Origin::Hidden(_) => Self::Temporary,
            Origin::Named | Origin::Lent(_) | Origin::InMatchGuard => Self::Own,
        }
    }
}

fn codec(local: LocalId) -> Ident {
    format_ident!("__co_codec{}", local.0)
}

fn child_codec(index: usize) -> Ident {
    format_ident!("__co_child_codec{index}")
}

impl Emitter<'_> {
    pub(super) fn save_closure(&self) -> TokenStream {
        let locals: BTreeSet<_> = self.points().flat_map(|point| self.saved(point)).map(|(local, _)| local).collect();
        let local_codecs = locals.into_iter().map(|local| {
            let span = generated_at(self.table[local].ident.span());
            let param = self.lowered.args.iter().zip(self.signature.passed()).find(|(arg, _)| **arg == local);
            let (name, make) = match param.and_then(|(_, param)| param.loan.as_ref()).map(Loan::is_text) {
                Some(is_text) => {
                    let make = support_at("loan_codec", span);
                    (codec(local), quote_spanned!(span=> #make::<_, #is_text>))
                }
                None => (codec(local), support_at("local_codec", span)),
            };
            quote_spanned!(span=> let #name = #make();)
        });
        let children: Vec<_> = (0..self.plan.yields.len()).map(child_codec).collect();
        let child_codecs = children.iter().zip(&self.lowered.yields).map(|(name, site)| {
            let span = generated_at(site.span);
            let make = support_at("child_codec", span);
            quote_spanned!(span=> let #name = #make();)
        });
        let saves = self.points().map(|point| self.save_arm(point));
        let loads = (0..self.plan.yields.len()).map(|index| self.load_arm(index));

        let arguments = self.saved(ResumePoint::Start);
        let (names, codecs): (Vec<_>, Vec<_>) = arguments.iter().map(|(local, name)| (name, codec(*local))).unzip();
        let values: Vec<_> = arguments.iter().map(|(local, _)| self.derived_name(*local, "kept")).collect();
        let methods: Vec<_> = arguments.iter().map(|(local, _)| self.plain_method(*local)).collect();
        let read_arguments = arguments.iter().map(|(local, name)| self.read(*local, name, self.plain_method(*local)));
        let block = self.at_name(quote! {
            #(#local_codecs)*
            #(#child_codecs)*
            match __co_op {
                __co::SaveOp::Save(__co_state, locals_kept_in_place, __co_frame) => match __co_state {
                    #(#saves)*
                    _ => __co_frame.ended()?,
                },
                __co::SaveOp::Load(__co_index, __co_state, locals_kept_in_place, __co_frame) => match __co_index {
                    #(#loads)*
                    _ => {}
                },
                __co::SaveOp::SaveArguments((#(#values,)*), __co_frame) => {
                    #(__co_frame.#methods(&#codecs, #names, #values)?;)*
                }
                __co::SaveOp::LoadArguments(__co_args, __co_frame) => {
                    #(#read_arguments)*
                    *__co_args = ::core::option::Option::Some((#(#values,)*));
                }
                __co::SaveOp::Waits(__co_keys) => { #(__co_keys.push(#children.of);)* }
            }
            ::core::result::Result::Ok(())
        });
        quote!(.saved_by(__co_arg_types, #[allow(clippy::match_single_binding)] |__co_op| #block))
    }

    /// The values that are stored at `point`, in order of declaration, each with its name in a save.
    ///
    /// The runtime numbers those that share a name, so the generated code must hand it all of them in this order.
    fn saved(&self, point: ResumePoint) -> Vec<(LocalId, TokenStream)> {
        let name = |local: LocalId| match SavedName::of(self.table[local].origin) {
            SavedName::Argument => quote!(__co::saved_local::ARGUMENT),
            SavedName::For => quote!(__co::saved_local::FOR),
            SavedName::Temporary => quote!(__co::saved_local::TEMPORARY),
            SavedName::Own => self.table[local].name().into_token_stream(),
        };
        let stored = self.kept(point).iter().filter(|local| self.is_stored(**local));
        stored.map(|&local| (local, name(self.plan.stand_ins.real(local)))).collect()
    }

    /// The method of a frame that writes or reads a binding or a stand-in, which may hold nothing.
    fn by_choice(&self, local: LocalId) -> TokenStream {
        if self.plan.part(self.plan.stand_ins.real(local)).is_some() { quote!(item) } else { quote!(source) }
    }

    /// The method that writes or reads a value that is always there. What `lend!` passed is empty, and is left out.
    fn plain_method(&self, local: LocalId) -> TokenStream {
        if self.table[local].origin == Origin::Hidden(Purpose::Loan) { quote!(unless_empty) } else { quote!(local) }
    }

    fn is_stored(&self, local: LocalId) -> bool {
        self.plan.has_field(local) || matches!(self.plan.storage(local), Storage::Slot { .. })
    }

    fn save_arm(&self, point: ResumePoint) -> TokenStream {
        let locals = self.saved(point).into_iter().map(|(local, name)| {
            let (codec, field) = (codec(local), self.derived_name(local, "kept"));
            let (method, value) = match self.plan.storage(local) {
                Storage::Moved => (self.plain_method(local), quote!(#field)),
                Storage::Remade | Storage::StandIn => (self.by_choice(local), quote!(#field)),
                Storage::Optional => (quote!(optional), quote!(#field)),
                Storage::Slot { index, .. } => {
                    let slot = Self::slot(index);
                    (quote!(optional), quote!(&#slot))
                }
            };
            quote!(__co_frame.#method(&#codec, #name, #value)?;)
        });
        let child = match point {
            ResumePoint::Start => None,
            ResumePoint::Yield(index) => {
                let (codec, index) = (child_codec(index), Literal::usize_unsuffixed(index));
                Some(quote!(__co_frame.suspended(&#codec, #index, __co_child)?;))
            }
        };
        let pattern = self.pattern(point);
        quote!(#pattern => { #(#locals)* #child })
    }

    /// Reads everything before it stores anything, so that an error leaves the machine ended.
    fn load_arm(&self, index: usize) -> TokenStream {
        let (point, some) = (ResumePoint::Yield(index), quote!(::core::option::Option::Some));
        let saved = self.saved(point);
        let reads = saved.iter().map(|&(local, ref name)| match self.plan.storage(local) {
            Storage::Moved | Storage::Slot { .. } => self.read(local, name, self.plain_method(local)),
            Storage::Remade | Storage::StandIn => self.read(local, name, self.by_choice(local)),
            Storage::Optional if self.plan.yields[index].maybe_moved.contains(&local) => {
                self.read(local, name, quote!(optional))
            }
            Storage::Optional => {
                let (read, field) = (self.read(local, name, quote!(local)), self.derived_name(local, "kept"));
                quote!(#read let #field = #some(#field);)
            }
        });
        let checks = saved.iter().filter_map(|(local, _)| self.check_position(*local, index));
        let slots = saved.iter().filter_map(|(local, _)| {
            let Storage::Slot { index, .. } = self.plan.storage(*local) else { return None };
            let (slot, field) = (Self::slot(index), self.derived_name(*local, "kept"));
            Some(quote!(#slot = #some(#field);))
        });
        let fields = self.fields(point).into_iter().map(|local| self.derived_name(local, "kept"));
        let (number, codec) = (Literal::usize_unsuffixed(index), child_codec(index));
        let variant = self.variant(point, &quote!(#(#fields,)* __co_frame.child(&#codec)?));
        quote! {
            #number => {
                #(#reads)*
                #(#checks)*
                *__co_state = #variant;
                #(#slots)*
            }
        }
    }

    /// Reads `local` by that `method` of the frame, with the help of its `#[was]` and its `#[if_missing]`.
    fn read(&self, local: LocalId, name: &TokenStream, method: TokenStream) -> TokenStream {
        let (codec, field) = (codec(local), self.derived_name(local, "kept"));
        let Some(patch) = self.table.patches.locals.get(&self.plan.stand_ins.real(local)) else {
            return quote!(let #field = __co_frame.#method(&#codec, #name)?;);
        };
        let was = &patch.was;
        let frame = quote!(__co_frame.was(&[#(#was),*]));
        let Some(fallback) = &patch.if_missing else { return quote!(let #field = #frame.#method(&#codec, #name)?;) };
        let method = if self.plan.storage(local) == Storage::StandIn { quote!(source_or) } else { quote!(local_or) };
        // The locals that it uses have their own names for a moment.
        let (used, kept): (Vec<_>, Vec<_>) =
            patch.uses.iter().map(|&used| (&self.table[used].ident, self.derived_name(used, "kept"))).unzip();
        quote! {
            #[allow(clippy::redundant_closure, clippy::used_underscore_binding)]
            let (#field, #(#kept,)*) = {
                #(let #used = #kept;)*
                (#frame.#method(&#codec, #name, || #fallback)?, #(#used,)*)
            };
        }
    }

    /// If `cursor` walks a collection that is loaded with it, checks that it stands inside that.
    fn check_position(&self, cursor: LocalId, index: usize) -> Option<TokenStream> {
        let walk = self.facts[cursor].walks.as_ref().filter(|walk| walk.is_first_format)?;
        let Collection { root, fields, .. } = walk.collections.first()?;
        let is_plain = |local: &LocalId| matches!(self.plan.storage(*local), Storage::Moved | Storage::Slot { .. });
        (self.plan.yields[index].kept.contains(root) && is_plain(root) && is_plain(&cursor)).then_some(())?;
        // These are copies, so they must not draw errors or editor hints at the user's own tokens.
        let fields = place::members(fields).flat_map(ToTokens::to_token_stream).map(|mut token| {
            token.set_span(Span::call_site());
            token
        });
        let (cursor, root) = (self.derived_name(cursor, "kept"), self.derived_name(*root, "kept"));
        Some(quote!(__co_frame.check_loop(#cursor.__co_is_within(&#root #(.#fields)*))?;))
    }

    pub(super) fn saved_facts(&self) -> SavedFacts {
        let support = self.options.support();
        let renamed = self.table.patches.yields.iter().map(|(label, was)| match was {
            syn::Lit::Str(_) => quote!((#label, #support::Was::Label(#was))),
            _ => quote!((#label, #support::Was::Number(#was))),
        });
        SavedFacts { constant_arguments: self.constant_arguments(), renamed: renamed.collect() }
    }

    /// The names of the arguments that the body can neither change nor shadow. A restart may read them from a save.
    fn constant_arguments(&self) -> Vec<String> {
        let is_constant = |&&argument: &&LocalId| {
            let (info, name) = (&self.table[argument], self.table[argument].name());
            let namesakes = self.table.locals.iter().filter(|other| !other.is_hidden() && other.name() == name);
            info.origin == Origin::Named && !info.is_mut && namesakes.count() == 1 && !self.loses_its_name(argument)
        };
        self.lowered.args.iter().filter(is_constant).map(|argument| self.table[*argument].name()).collect()
    }

    /// Whether this argument is named `temporary`, and some yield saves a hidden value under that name in its place.
    fn loses_its_name(&self, argument: LocalId) -> bool {
        let is_temporary = |&local: &LocalId| {
            let origin = self.table[self.plan.stand_ins.real(local)].origin;
            SavedName::of(origin) == SavedName::Temporary && self.is_stored(local)
        };
        self.table[argument].name() == save_format::TEMPORARY
            && self.plan.yields.iter().any(|site| !site.kept.contains(&argument) && site.kept.iter().any(is_temporary))
    }
}
