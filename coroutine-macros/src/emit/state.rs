//! Writes the enum, its first value, and the closures that stop it.
//!
//! A variant holds its locals in order of declaration, and then its child. A long-lived local so has the same
//! offset in every variant, and moving it from one to the next compiles to nothing.

use std::ops::Range;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Emitter;
use crate::body::LocalId;
use crate::plan::Storage;
use crate::util::tokens::generated_at;

/// A function with more yields than this keeps them in groups of this size, at the leaves of a binary tree.
///
/// Each mention of a type adds an obligation for every parameter that is not yet inferred, and rustc rechecks those at
/// every later expression. With one flat enum that takes cubic time. With a tree, a yield mentions only its own group.
const GROUP_SIZE: usize = 12;

/// A variant that holds locals.
#[derive(Clone, Copy, PartialEq)]
pub enum ResumePoint {
    Start,
    Yield(usize),
}

impl Emitter<'_> {
    pub(super) fn points(&self) -> impl Iterator<Item = ResumePoint> + use<> {
        std::iter::once(ResumePoint::Start).chain((0..self.plan.yields.len()).map(ResumePoint::Yield))
    }

    /// The locals kept at `point`, wherever they are stored, in order of declaration.
    pub(super) fn kept(&self, point: ResumePoint) -> &[LocalId] {
        match point {
            ResumePoint::Start => &self.lowered.args,
            ResumePoint::Yield(index) => &self.plan.yields[index].kept,
        }
    }

    /// The locals in the variant of `point`.
    pub(super) fn fields(&self, point: ResumePoint) -> Vec<LocalId> {
        self.kept(point).iter().copied().filter(|local| self.plan.has_field(*local)).collect()
    }

    /// The variant of `point` around `fields`, as an expression or a pattern.
    pub(super) fn variant(&self, point: ResumePoint, fields: &TokenStream) -> TokenStream {
        match point {
            ResumePoint::Start => quote!(__CoState::Start(#fields)),
            ResumePoint::Yield(index) => self.in_group(index, false, fields),
        }
    }

    /// The variant for a yield whose child has cleanups to run after a stop. A plain wait has none.
    pub(super) fn halted(&self, index: usize, fields: &TokenStream) -> Option<TokenStream> {
        self.lowered.yields[index].has_child.then(|| self.in_group(index, true, fields))
    }

    /// The locals in that variant, which the cleanups may borrow.
    pub(super) fn halted_fields(&self, index: usize) -> impl Iterator<Item = LocalId> {
        self.plan.yields[index].lent_from.iter().copied().filter(|local| self.plan.has_field(*local))
    }

    /// That variant, with the names that [`Self::pattern`] binds.
    pub(super) fn halted_pattern(&self, index: usize) -> Option<TokenStream> {
        let fields = self.halted_fields(index).map(|local| self.derived_name(local, "kept"));
        self.halted(index, &quote!(#(#fields,)* __co_child))
    }

    /// The arms of a `match` that take the `jump` of the yield that the state is at, and reveal nothing of its type.
    pub(super) fn jumps_to_yields(&self, jump: impl Fn(usize) -> TokenStream) -> TokenStream {
        let is_grouped = self.groups() > 1;
        let arms = (0..self.plan.yields.len()).map(|index| {
            let (number, jump) = (Literal::usize_unsuffixed(index), jump(index));
            let pattern =
                if is_grouped { quote!(#number) } else { self.variant(ResumePoint::Yield(index), &quote!(..)) };
            quote!(#pattern => #jump,)
        });
        if is_grouped {
            quote!(__CoState::Group(__co_yield, _) => match __co_yield { #(#arms)* _ => __co::resumed_after_end() },)
        } else {
            arms.collect()
        }
    }

    fn groups(&self) -> usize {
        self.plan.yields.len().div_ceil(GROUP_SIZE)
    }

    fn in_group(&self, index: usize, is_halted: bool, fields: &TokenStream) -> TokenStream {
        fn descend(groups: Range<usize>, group: usize, leaf: TokenStream) -> TokenStream {
            let middle = groups.start + groups.len() / 2;
            let (side, half) = match groups.len() {
                1 => return leaf,
                _ if group < middle => (quote!(Left), groups.start..middle),
                _ => (quote!(Right), middle..groups.end),
            };
            let inner = descend(half, group, leaf);
            quote!(__CoFork::#side(#inner))
        }
        let name = if is_halted { format_ident!("Halted{index}") } else { format_ident!("Yield{index}") };
        if self.groups() <= 1 {
            return quote!(__CoState::#name(#fields));
        }
        let group = group_name(index / GROUP_SIZE);
        let tree = descend(0..self.groups(), index / GROUP_SIZE, quote!(#group::#name(#fields)));
        let number = Literal::usize_unsuffixed(if is_halted { self.plan.yields.len() } else { index });
        quote!(__CoState::Group(#number, #tree))
    }

    /// The pattern that binds each field by its `kept` name, and the child as `__co_child`.
    pub(super) fn pattern(&self, point: ResumePoint) -> TokenStream {
        let child = (point != ResumePoint::Start).then(|| quote!(__co_child));
        let fields = self.fields(point).into_iter().map(|local| self.derived_name(local, "kept"));
        self.variant(point, &quote!(#(#fields,)* #child))
    }

    pub(super) fn state_enum(&self) -> TokenStream {
        let (count, start) = (self.plan.yields.len(), Some(ResumePoint::Start));
        let name = Ident::new("__CoState", Span::call_site());
        if self.groups() <= 1 {
            return self.enum_of(&name, start, 0..count, &quote!(), &quote!(Done));
        }
        let groups = (0..self.groups()).map(|group| {
            let yields = group * GROUP_SIZE..count.min((group + 1) * GROUP_SIZE);
            self.enum_of(&group_name(group), None, yields, &quote!(), &quote!())
        });
        let outer =
            self.enum_of(&name, start, 0..0, &quote!(__Tree), &quote!(Group(::core::primitive::u16, __Tree), Done));
        quote!(#outer enum __CoFork<L, R> { Left(L), Right(R) } #(#groups)*)
    }

    fn enum_of(
        &self,
        name: &Ident,
        start: Option<ResumePoint>,
        yields: Range<usize>,
        more_parameters: &TokenStream,
        more_variants: &TokenStream,
    ) -> TokenStream {
        let parameter = |local: LocalId| format_ident!("__Local{}", local.0);
        let child = |index: usize| format_ident!("__Child{index}");
        let points = || start.into_iter().chain(yields.clone().map(ResumePoint::Yield));
        let mut locals: Vec<LocalId> = points().flat_map(|point| self.fields(point)).collect();
        locals.sort();
        locals.dedup();
        let has_child = |index: &usize| self.lowered.yields[*index].has_child;
        let parameters = locals.into_iter().map(parameter).chain(yields.clone().filter(has_child).map(child));
        let variants = points().map(|point| {
            let fields = self.fields(point).into_iter().map(parameter);
            let ResumePoint::Yield(index) = point else { return quote!(Start(#(#fields),*),) };
            let (name, halted, child) = (format_ident!("Yield{index}"), format_ident!("Halted{index}"), child(index));
            if has_child(&index) {
                let lent = self.halted_fields(index).map(parameter);
                quote!(#name(#(#fields,)* #child), #halted(#(#lent,)* #child),)
            } else {
                quote!(#name(#(#fields,)* __co::PlainWait),)
            }
        });
        // The `repr` keeps the fields in order, and gives a tag that is quicker to match on than a child's niche.
        // A one-byte tag makes a resume two thirds slower on AMD's Zen 3, and is mostly padded anyway.
        quote! {
            #[repr(u32)]
            enum #name<#(#parameters,)* #more_parameters> { #(#variants)* #more_variants }
        }
    }

    /// The enum and the slots, from `__co_args`.
    pub(super) fn initial_state(&self) -> TokenStream {
        let (some, none) = (quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
        let arg = |local: LocalId| self.derived_name(local, "arg");
        let args = self.lowered.args.iter().map(|local| arg(*local));
        let fields =
            self.fields(ResumePoint::Start).into_iter().map(|local| match (self.plan.storage(local), arg(local)) {
                (Storage::Optional, arg) => quote!(#some(#arg)),
                (_, arg) => quote!(#arg),
            });
        let slots = self.plan.slots.iter().map(|local| match (self.lowered.args.contains(local), arg(*local)) {
            (true, arg) => quote!(#some(#arg)),
            (false, _) => none.clone(),
        });
        let empty = self.plan.slots.iter().map(|_| &none);
        quote! {
            match __co_args {
                #some((#(#args,)*)) => (__CoState::Start(#(#fields),*), (#(#slots,)*)),
                #none => (__CoState::Done, (#(#empty,)*)),
            }
        }
    }

    /// The closure that hands the child, if there is one, to a visitor.
    pub(super) fn visit_closure(&self) -> TokenStream {
        let arms = (0..self.plan.yields.len()).filter_map(|index| {
            let halted = self.halted(index, &quote!(.., __co_child))?;
            let suspended = self.variant(ResumePoint::Yield(index), &quote!(.., __co_child));
            let span = generated_at(self.lowered.yields[index].span);
            Some(quote_spanned!(span=> #suspended | #halted => __co_visit.child(__co_child),))
        });
        quote!(|__co_state: &mut _, __co_visit| match __co_state { #(#arms)* _ => {} })
    }

    /// The closure that drops the child, unless it is to stay, and then the kept locals from last to first.
    pub(super) fn release_closure(&self) -> TokenStream {
        let arms = self.points().map(|point| {
            let (pattern, kept) = (self.pattern(point), self.kept(point));
            // A pattern's bindings drop from last to first by themselves, and the child is the last.
            let has_slot = kept.iter().any(|local| matches!(self.plan.storage(*local), Storage::Slot { .. }));
            let all = has_slot.then(|| self.release(kept.iter()));
            let ResumePoint::Yield(index) = point else { return quote!(#pattern => { #all }) };
            let drop_child = has_slot.then(|| quote!(__co::release(__co_child);));
            let Some(halted) = self.halted_pattern(index) else { return quote!(#pattern => { #drop_child #all }) };
            let lent = &self.plan.yields[index].lent_from;
            if lent.is_empty() {
                return quote!(#pattern => { if __co_child_stays { *__co_state = #halted } else { #drop_child } #all });
            }
            let others = self.release(self.kept(point).iter().filter(|local| !lent.contains(local)));
            let lent = self.release(lent.iter());
            quote! {
                #pattern => if __co_child_stays { *__co_state = #halted; #others } else { #drop_child #all },
                #halted if !__co_child_stays => { __co::release(__co_child); #lent }
            }
        });
        let block = self.at_name(quote! {
            if let __CoState::Done = __co_state {
                return;
            }
            match ::core::mem::replace(__co_state, __CoState::Done) {
                #(#arms)*
                __co_halted => *__co_state = __co_halted,
            }
        });
        quote!(|__co_state: &mut _, locals_kept_in_place, __co_child_stays| #block)
    }

    /// Drops `locals`, from last to first.
    fn release<'l>(&self, locals: impl DoubleEndedIterator<Item = &'l LocalId>) -> TokenStream {
        let release = |&local: &LocalId| match self.plan.storage(local) {
            Storage::Slot { index, .. } => {
                let slot = Self::slot(index);
                Some(quote!(#slot = ::core::option::Option::None;))
            }
            _ => {
                let field = self.derived_name(local, "kept");
                self.plan.has_field(local).then(|| quote!(__co::release(#field);))
            }
        };
        locals.rev().filter_map(release).collect()
    }
}

fn group_name(group: usize) -> Ident {
    format_ident!("__CoGroup{group}")
}
