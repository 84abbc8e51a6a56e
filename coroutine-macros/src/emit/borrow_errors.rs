//! Writes the checks that give one clear error for a borrow that crosses a yield.
//!
//! Each asks questions about types, and requires that not all answers are yes. The bound is a trait of its own, which
//! carries the message. The runtime's `borrow_errors` has the questions.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Emitter;
use crate::body::{LocalId, Origin};
use crate::input::signature::Lent;
use crate::lower::suspects::{Kind, Suspect};
use crate::lower::{Logic, Remake};
use crate::util::tokens::{generated_at, support_at};

const FRESH_WORLD: &str = "the world is lent only until the next yield, since the game changes it between frames";
const MOVING_LOCALS: &str = "a coroutine's state can be moved, cloned and saved, so it cannot point into itself";
const INDEX_OR_COPY: &str = "keep an index or an id, and borrow again after the yield; or keep an owned copy";

/// The text of an error.
struct Advice {
    message: String,
    label: String,
    notes: [String; 2],
}

impl Emitter<'_> {
    /// Observes the types that the checks of `local` need, where it has just been bound to `place`.
    pub(super) fn borrow_checks(&self, local: LocalId, place: &TokenStream) -> TokenStream {
        let is_kept = self.plan.yields.iter().any(|site| site.kept.contains(&local));
        // The answer to whether the state holds the local itself, unless it never does.
        let is_stored = match self.plan.remake(local) {
            _ if !is_kept => None,
            Some(Remake::Borrow { .. }) => None,
            Some(Remake::Part { part, .. }) => Some(self.logic(local).not(&part.choice)),
            None => Some(self.logic(local).constant(true)),
        };
        let mut code = match self.lowered.suspects.locals.get(&local).filter(|_| self.can_ask_about(local)) {
            Some(suspect) => self.check_suspect(local, place, suspect, is_stored),
            None => {
                is_stored.and_then(|is_stored| self.check_result_of_world(local, place, is_stored)).unwrap_or_default()
            }
        };
        let may_borrow = self.lowered.suspects.may_borrow.contains(&local) && self.plan.remake(local).is_none();
        if is_kept && may_borrow && self.has_only_static_types {
            code.extend(self.require_static(place, self.table[local].ident.span()));
        }
        code
    }

    /// The questions come after the binding. In `let v = &v.x`, they can name the first `v` only if one is renamed.
    fn can_ask_about(&self, local: LocalId) -> bool {
        let mut shadowed = self.lowered.suspects.shadowed.get(&local).into_iter().flatten();
        shadowed.all(|pair| pair.iter().any(|local| self.plan.renamed.contains_key(local)))
    }

    fn check_suspect(
        &self,
        local: LocalId,
        place: &TokenStream,
        suspect: &Suspect,
        is_stored: Option<TokenStream>,
    ) -> TokenStream {
        let (mut code, mut answers) = self.ask_about(suspect);
        if let Kind::Value(question) = suspect.kind {
            code.extend(self.ask(question, place, &mut answers));
        }
        let is_iterator = matches!(suspect.kind, Kind::Drain | Kind::LoopClosure);
        // A `&mut` may have come in as an argument, and then outlives the coroutine.
        let is_sure = suspect.kind != Kind::Value("IsMutableBorrow") || !self.signature.may_hold_mutable_borrows;
        if is_sure && (is_iterator || is_stored.is_some()) {
            let answers: Vec<_> = answers.iter().cloned().chain(is_stored.filter(|_| !is_iterator)).collect();
            self.refuse(&answers, suspect.span, self.advice_for_local(local, suspect));
        }
        self.answers.borrow_mut().insert(local, answers);
        code
    }

    /// What any call on the world returns is sure to borrow if it is a `&mut`.
    fn check_result_of_world(
        &self,
        local: LocalId,
        place: &TokenStream,
        is_stored: TokenStream,
    ) -> Option<TokenStream> {
        let (info, facts, mut answers) = (&self.table[local], &self.facts[local], vec![is_stored]);
        if !facts.comes_from_world || self.signature.may_hold_mutable_borrows {
            return None;
        }
        let code = match &facts.iterates_world {
            Some(field) => self.ask("IsOwner", &self.filled(field), &mut answers),
            None => self.ask("IsMutableBorrow", place, &mut answers),
        };
        let message = match (info.is_hidden(), facts.iterates_world.is_some()) {
            (_, true) => "this loop borrows the world across a yield".to_owned(),
            (true, _) => "this is a mutable borrow, and is needed after a yield".to_owned(),
            _ => format!("`{}` is a mutable borrow, and is used after a yield", info.name()),
        };
        let why = "neither the world nor a local can stay borrowed while a coroutine waits";
        let (label, notes) = ("borrowed before the yield".to_owned(), [why.to_owned(), INDEX_OR_COPY.to_owned()]);
        self.refuse(&answers, info.ident.span(), Advice { message, label, notes });
        Some(code)
    }

    /// Says outright that the value at `place` is `'static`, for a function in which all that is kept has to be.
    ///
    /// The borrow checker then blames this, and does not print the state's whole type to show a lifetime inside it.
    fn require_static(&self, place: &TokenStream, location: Span) -> TokenStream {
        let (require, span) = (support_at("kept_across_a_yield", location), generated_at(location));
        self.unlinted(quote_spanned!(span=> #require(&#place);))
    }

    /// The same for the arguments of the call in `__co_temporary`, if it is one to a coroutine.
    pub(super) fn require_static_arguments(&self, span: Span) -> Option<TokenStream> {
        self.has_only_static_types.then(|| quote_spanned!(span=> (&__co_temporary).__co_keeps_its_arguments();))
    }

    /// Checks the call in `__co_temporary`, which has the argument `suspect`. `keeps` asks whether it keeps that.
    pub(super) fn check_argument(&self, suspect: &Suspect, keeps: &str) -> TokenStream {
        let (mut code, mut answers) = self.ask_about(suspect);
        code.extend(self.ask(keeps, &quote!(__co_temporary), &mut answers));
        let owner = suspect.owner.map_or("a temporary".to_owned(), |owner| format!("`{}`", self.table[owner].name()));
        let fix = match (suspect.kind, keeps) {
            (Kind::Closure, _) => "write `move` before the closure, or pass it with `lend!(&mut ..)`",
            (_, "IsCall") => "mark the child's parameter `#[lent]` and pass `lend!(..)`, or pass an owned copy",
            _ => "mark the method's `self` as `#[lent]` and call `Type::method(lend!(..))`, or take `self` by value",
        };
        let message = format!("a child cannot keep a borrow of {owner}: lend it with `lend!(..)`");
        let notes = [self.reason(suspect).to_owned(), fix.to_owned()];
        if suspect.kind != Kind::Value("IsMutableBorrow") {
            let label = "the child would hold this across its yields".to_owned();
            self.refuse(&answers, suspect.span, Advice { message, label, notes });
        }
        code
    }

    fn advice_for_local(&self, local: LocalId, suspect: &Suspect) -> Advice {
        let name = self.table[local].name();
        let owner = suspect.owner.map_or("a temporary".to_owned(), |owner| format!("`{}`", self.table[owner].name()));
        let by_move = "write `move` before the closure, so that it has its own copy";
        let (message, fix) = match suspect.kind {
            Kind::Value(_) => (format!("`{name}` borrows {owner}, and is used after a yield"), INDEX_OR_COPY),
            Kind::Closure => (format!("the closure `{name}` borrows {owner}, and is used after a yield"), by_move),
            Kind::LoopClosure => (format!("a closure of this loop borrows {owner} across a yield"), by_move),
            Kind::Drain => (
                format!("this loop borrows {owner} across a yield"),
                "move the items out first: loop over `std::mem::take(..)`, or `collect` what is drained",
            ),
        };
        Advice { message, label: "borrowed here".to_owned(), notes: [self.reason(suspect).to_owned(), fix.to_owned()] }
    }

    fn reason(&self, suspect: &Suspect) -> &'static str {
        let is_world = suspect.owner.is_some_and(|owner| self.table[owner].origin == Origin::Lent(Lent::World));
        if is_world { FRESH_WORLD } else { MOVING_LOCALS }
    }

    /// The code that observes the types, and the answers about `suspect` and all that it is made from.
    fn ask_about(&self, suspect: &Suspect) -> (TokenStream, Vec<TokenStream>) {
        let unknown = || vec![support_at("No", Span::call_site())];
        let inherited =
            suspect.parent.map(|parent| self.answers.borrow().get(&parent).cloned().unwrap_or_else(unknown));
        let mut answers = inherited.unwrap_or_default();
        let asked =
            suspect.questions.iter().map(|(question, place)| self.ask(question, &self.filled(place), &mut answers));
        (asked.collect(), answers)
    }

    fn ask(&self, question: &str, place: &TokenStream, answers: &mut Vec<TokenStream>) -> TokenStream {
        let question = support_at(question, Span::call_site());
        self.witness(place, |witness| {
            answers.push(quote!((&&&#witness.ask(#question)).__co_answer()));
            TokenStream::new()
        })
    }

    /// Makes an error at `location` if all of `answers` are yes, and no earlier check has: one mistake often fails several.
    fn refuse(&self, answers: &[TokenStream], location: Span, Advice { message, label, notes }: Advice) {
        let span = generated_at(location);
        let (check, answer) = (format_ident!("CanCrossAYield", span = span), Ident::new("__co_answer", span));
        let logic = Logic { span };
        let all = logic.all(std::iter::once(quote!(__co_is_first)).chain(answers.iter().cloned()));
        let mut checks = self.late_checks.borrow_mut();
        if checks.is_empty() {
            checks.extend(quote!(let __co_is_first = __co::Yes;));
        }
        checks.extend(quote_spanned! {span=>
            let __co_is_first = {
                #[diagnostic::on_unimplemented(message = #message, label = #label, #(note = #notes),*)]
                trait #check: ::core::marker::Sized {
                    fn check(self) {}
                }
                #[diagnostic::do_not_recommend]
                impl #check for __co::No {}
                let #answer = #all;
                #check::check(#answer);
                __co::and(__co_is_first, __co::not(#answer))
            };
        });
    }
}
