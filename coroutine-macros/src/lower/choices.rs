//! Leaves it to rustc whether a borrow is made again, or is kept as it is.
//!
//! Syntax cannot tell `text.lines()` from `reader.lines()`, nor `&list[i]` on a `Vec` from the same on a `&'static`
//! slice. So the code for both is written, each part under a variable whose type is `Yes` or `No`. The borrow checker
//! sees only the parts that apply.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::places::Place;
use super::{Lowerer, Remake, Size};
use crate::body::{LocalId, Purpose};
use crate::util::tokens::support_at;

/// Stands for the variable of a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChoiceId(pub usize);

impl ChoiceId {
    /// The variable that tells whether the body is done with the sources, so that a `&mut` among them can be used up.
    pub fn owns_sources(self) -> Ident {
        format_ident!("__co_owns_sources{}", self.0)
    }
}

impl ToTokens for ChoiceId {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        format_ident!("__co_choice{}", self.0).to_tokens(tokens);
    }
}

/// Whether one loop is walked by position, or the bindings of one pattern are made again.
#[derive(Default)]
pub struct Choice {
    /// The locals that are needed only if the answer is yes.
    pub sources: Vec<LocalId>,
    /// Those that are kept either way.
    pub fixed_sources: Vec<LocalId>,
    /// The sources that exist only for its sake, and last as long as its loop.
    pub helpers: Vec<LocalId>,
    /// The answer for a pattern, to be probed once that has matched. A loop probes for itself.
    pub answer: Option<TokenStream>,
}

impl Choice {
    pub fn all_sources(&self) -> Vec<LocalId> {
        [&self.sources[..], &self.fixed_sources].concat()
    }
}

/// Writes code that depends on a choice, with errors shown at `span`.
#[derive(Clone, Copy)]
pub struct Logic {
    pub span: Span,
}

impl Logic {
    pub fn call(self, function: &str, args: &[&dyn ToTokens]) -> TokenStream {
        let function = support_at(function, self.span);
        quote_spanned!(self.span=> #function(#(#args),*))
    }

    pub fn constant(self, answer: bool) -> TokenStream {
        support_at(if answer { "Yes" } else { "No" }, self.span)
    }

    pub fn not(self, answer: &dyn ToTokens) -> TokenStream {
        self.call("not", &[answer])
    }

    pub fn all(self, answers: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        answers.into_iter().reduce(|a, b| self.call("and", &[&a, &b])).unwrap_or_else(|| self.constant(true))
    }

    pub fn any(self, answers: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        answers.into_iter().reduce(|a, b| self.call("or", &[&a, &b])).unwrap_or_else(|| self.constant(false))
    }

    /// An `if` of which the borrow checker sees one branch.
    pub fn branch(self, answer: &dyn ToTokens, yes: &dyn ToTokens, no: &dyn ToTokens) -> TokenStream {
        let holds = self.call("holds", &[answer]);
        let [if_yes, if_no] = ["if_yes", "if_no"].map(|function| self.call(function, &[answer, &quote!(0)]));
        quote_spanned!(self.span=> if #holds { #if_yes; #yes } else { #if_no; #no })
    }

    /// Runs `statements` only if the answer is yes.
    pub fn when(self, answer: &dyn ToTokens, statements: &dyn ToTokens) -> TokenStream {
        let branch = self.branch(answer, statements, &TokenStream::new());
        quote_spanned!(self.span=> #branch;)
    }

    /// `value` as an `Option`, evaluated only if the answer is yes.
    pub fn only_if(self, answer: &dyn ToTokens, value: &dyn ToTokens) -> TokenStream {
        let some = quote_spanned!(self.span=> ::core::option::Option::Some(#value));
        self.branch(answer, &some, &quote!(::core::option::Option::None))
    }

    /// Calls `method` on a probe of the type of `value`, which is not evaluated.
    pub fn probe(self, value: &TokenStream, method: &str) -> TokenStream {
        let (dead_code, method) = (self.call("dead_code", &[&quote!(0)]), Ident::new(method, self.span));
        let value = quote_spanned! {self.span=>
            if false { #dead_code; ::core::option::Option::Some(#value) } else { ::core::option::Option::None }
        };
        let probe = self.call("probe", &[&value]);
        quote_spanned!(self.span=> (&#probe).#method())
    }
}

impl Lowerer {
    pub(super) fn new_choice(&mut self) -> ChoiceId {
        self.facts.choices.push(Choice::default());
        ChoiceId(self.facts.choices.len() - 1)
    }

    /// Records that `choice` needs `local` if its answer is yes.
    pub(super) fn add_source(&mut self, choice: ChoiceId, local: LocalId) {
        // An array stays in its slot, where it is never copied. A plain borrow takes no room in the state.
        let is_array = self.facts[local].size == Size::Array && !self.saves;
        if is_array || matches!(self.facts[local].remake, Some(Remake::Borrow { .. })) {
            return self.facts.choices[choice.0].fixed_sources.push(local);
        }
        if self.facts[local].stand_in.is_none() {
            let stand_in = self.table.hidden(Purpose::StandIn, self.table[local].ident.span());
            self.facts[local].stand_in = Some(stand_in);
        }
        self.facts.choices[choice.0].sources.push(local);
    }

    /// The same, for all that `place` is made from.
    pub(super) fn add_sources(&mut self, choice: ChoiceId, place: &Place) {
        for &local in &place.sources {
            // Only a reference inside an array could let a borrow of it be saved as it is.
            if self.facts[local].size == Size::Array && place.route.len() == 1 {
                self.facts.choices[choice.0].fixed_sources.push(local);
            } else {
                self.add_source(choice, local);
            }
        }
    }

    /// Whether one of the first `steps` places on the route to `place` is a reference that outlives the coroutine's
    /// locals, so that a borrow through it can be kept as it is.
    pub(super) fn outlives_locals(&self, choice: ChoiceId, place: &Place, steps: usize, span: Span) -> TokenStream {
        let logic = Logic { span };
        let Some(root) = place.root else { return logic.constant(true) };
        let remake = self.facts[root].remake.as_ref();
        let answers = place.route.iter().take(steps).enumerate().filter_map(|(depth, step)| {
            let found = logic.probe(&quote_spanned!(span=> &#step), "__co_reference");
            // The state cannot hold both a `&mut` and a borrow through it.
            let usable = logic.all([quote!(__co_is_reference), choice.owns_sources().into_token_stream()]);
            let usable = logic.any([quote!(__co_is_shared), usable]);
            let usable = quote!(match #found { (__co_is_shared, __co_is_reference) => #usable });
            match remake {
                None => Some(usable),
                // A field of an item may be a borrow of another local, as that of a `zip` is.
                Some(Remake::Part { part, .. }) if depth == 0 || depth == 1 && place.starts_with_tuple_field() => {
                    Some(logic.all([logic.not(&part.choice), usable]))
                }
                Some(_) => (depth > 0).then(|| quote!(#found.0)),
            }
        });
        logic.any(answers)
    }
}
