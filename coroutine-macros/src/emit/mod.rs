//! Writes the output: the user's function, which only gathers its arguments, and the machine behind it.
//!
//! ```text
//! fn name(args) -> Call<impl Starter<..>> {
//!     fn __co_machine(args: Option<(..)>) -> impl Machine<..> {
//!         enum __CoState<..> { Start(..), Yield0(child, locals..), Halted0(child), Done }
//!         machine_builder(state, slots, |..| BODY, |..| visit the child, |..| drop, |..| inspect).build()
//!     }
//!     call(__co_machine, (args,))
//! }
//! ```
//!
//! The code sits in closures that capture nothing, so rustc infers the enum's type parameters from the body.
//! The closures after the body annotate the state as a reference, which rustc cannot infer if the body has an error.

mod borrow_errors;
mod data;
mod dead_code;
mod early_release;
mod editor;
mod function;
mod layout;
mod lender;
mod locals;
mod loops;
mod optional;
mod placeholders;
mod remakes;
mod resume;
mod save;
mod save_marker;
mod state;
mod steps;
mod trait_method;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Group, Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::body::{LocalId, Table};
use crate::input::Function;
use crate::input::options::Options;
use crate::input::signature::Signature;
use crate::lower::{Facts, Lowered, return_label};
use crate::plan::Plan;
use crate::util::syntax;
use crate::util::tokens::{braced_at, generated_at};
pub use function::stub;
use save_marker::SavedFacts;

pub fn emit(function: &Function, lowered: &Lowered, plan: &Plan<'_>) -> TokenStream {
    let emitter = Emitter {
        options: &function.options,
        signature: &function.signature,
        has_only_static_types: function.has_only_static_types(),
        has_underscore_local: lowered.table.locals.iter().any(|local| local.name().starts_with('_')),
        braces: function.braces,
        lowered,
        table: &lowered.table,
        facts: &lowered.facts,
        plan,
        joins: Cell::new(0),
        carriers: RefCell::default(),
        witnesses: RefCell::default(),
        answers: RefCell::default(),
        late_checks: RefCell::default(),
        lender_at: Cell::new(None),
    };
    let support = function.options.support();
    let yields = lowered.yields.iter().map(|site| {
        let line = quote_spanned!(site.span=> ::core::line!());
        let label = site.label.as_ref().map_or(quote!(None), |label| quote!(Some(#label)));
        let condition = site.condition.as_ref().map_or(quote!(None), |source| quote!(Some(#source)));
        let option = quote!(::core::option::Option);
        quote!(#support::YieldInfo { line: #line, label: #option::#label, condition: #option::#condition })
    });
    let attrs = [&function.attrs[..], &function.inner_attrs].concat();
    let saved = if function.options.save { emitter.saved_facts() } else { SavedFacts::default() };
    function::emit(function, &attrs, &emitter.machine(), &quote!(#(#yields),*), &saved)
}

struct Emitter<'a> {
    options: &'a Options,
    signature: &'a Signature,
    has_only_static_types: bool,
    has_underscore_local: bool,
    /// Those of the user's function.
    braces: Span,
    lowered: &'a Lowered,
    table: &'a Table,
    facts: &'a Facts,
    plan: &'a Plan<'a>,
    /// How many join labels have been made.
    joins: Cell<usize>,
    /// The `Option`s on the stack that hand values into a loop, as far as they have been used.
    carriers: RefCell<BTreeSet<String>>,
    /// For each value whose type is checked: a variable that takes on that type, and the statement that checks it.
    witnesses: RefCell<Vec<(Ident, TokenStream)>>,
    /// For each local that may be a borrow, the expressions that all say yes if it is one.
    answers: RefCell<BTreeMap<LocalId, Vec<TokenStream>>>,
    /// The checks that need several witnesses.
    late_checks: RefCell<TokenStream>,
    /// The yield whose lender is being written, if any.
    lender_at: Cell<Option<usize>>,
}

impl Emitter<'_> {
    /// The body of the function that builds the machine.
    fn machine(&self) -> TokenStream {
        let support = self.options.support();
        let (definition, initial) = (self.state_enum(), self.initial_state());
        let (needs, output) = (&self.signature.needs, self.signature.inferred_output());
        let carrier = if matches!(output, syn::Type::Infer(_)) || syntax::is_primitive(&output) {
            quote!(__co::PlainReturn)
        } else {
            quote!((&__co::returns::<#output>()).__co_carrier())
        };
        let (step, visit, release, inspect) =
            (self.body_closure(), self.visit_closure(), self.release_closure(), self.inspect_closure());
        let (lender_call, option_calls, items) = (self.lender_call(), self.option_calls(), &self.lowered.shared_items);
        // Both the body and the lender capture these, which have no size.
        let (choices, stand_in_types) = (self.declare_choices(), self.declare_stand_in_types());
        let arg_types = self.options.save.then(|| quote!(let __co_arg_types = __co::types_of(&__co_args);));
        quote! {
            use #support::{self as __co, probes::*, yield_};
            #(#[allow(clippy::items_after_statements)] #items)*
            #definition
            #arg_types
            #choices
            #stand_in_types
            let (__co_state, locals_kept_in_place) = #initial;
            __co::machine_builder(
                __co::BodyTypes::<#needs, #output, _>::new(#carrier),
                __co_state,
                locals_kept_in_place,
                #step,
                #visit,
                #release,
                #inspect,
            )
            #lender_call
            #option_calls
            .build()
        }
    }

    /// The closure that holds the user's code.
    ///
    /// One call goes from a resume point to the next yield. It leaves every scope before the child first runs.
    fn body_closure(&self) -> TokenStream {
        let return_label = return_label();
        // What follows a block that is known to have the type `!` would be linted as unreachable.
        let output = (!self.signature.never_returns).then(|| self.signature.inferred_output()).into_iter();
        let body = self.body();
        let lent = self.declare_lent();
        let carriers = self.carriers.borrow();
        let carriers = carriers.iter().map(|name| Ident::new(name, Span::call_site()));
        let (witnesses, checks): (Vec<_>, Vec<_>) = self.witnesses.take().into_iter().unzip();
        let late_checks = self.late_checks.take();
        let checks = (!checks.is_empty()).then(|| self.never_run(&quote!(#(#checks)* #late_checks)));
        let has_loops = (!self.plan.loops.is_empty()).then(|| quote!(let mut __co_at = ::core::primitive::u32::MAX;));
        let (state, world) = (self.state_param(self.signature.name.span()), self.world_param(self.world_location()));
        let code = quote! {
            #(let #witnesses = __co::Witness::new();)*
            #has_loops
            #(let mut #carriers = ::core::option::Option::None;)*
            #lent
            let __co_output #(: #output)* = #return_label: { #body };
            #checks
            __co_types.finish(__co_output)
        };
        // Line coverage counts only code that lies within the braces of its closure.
        let block = braced_at(code, self.braces);
        quote!(#[inline] move |#state, locals_kept_in_place, #world, __co_loans, __co_cx, __co_types| #block)
    }

    /// The block of a closure that may never run. At the attribute, line coverage would show that line as missed.
    fn at_name(&self, code: TokenStream) -> Group {
        braced_at(code, generated_at(self.signature.name.span()))
    }

    /// Generated statements that name the user's locals, of which clippy objects to any that begins with `_`.
    fn unlinted(&self, code: TokenStream) -> TokenStream {
        if self.has_underscore_local && !code.is_empty() {
            quote!(#[allow(clippy::used_underscore_binding)] { #code };)
        } else {
            code
        }
    }
}
