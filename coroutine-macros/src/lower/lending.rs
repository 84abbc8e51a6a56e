//! Finds the loans and closures in a yield's operand, and writes the lender that makes them again at each resume.
//!
//! The lender has the shape of the operand. Each piece of it finds the turn of its own part in `__co_turn`. The
//! runtime's `lending` module shows an example.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Error, Expr, parse_quote_spanned};

use super::ir::Lender;
use super::{Lowerer, Temporary, first_span, suspects, syntax_facts};
use crate::body::{LocalId, MacroKind, Origin, Purpose, Yields};
use crate::input::signature::Lent;
use crate::util::tokens::{generated_at, support_at};
use crate::util::{build, syntax};

const ORDINALS: [&str; 8] = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];

/// What the parts of one operand have turned out to need.
#[derive(Default)]
pub(super) struct Operand {
    /// Each loan and closure.
    pub borrows: Vec<Expr>,
    pub has_loans: bool,
    /// The locals that hold indices, temporaries and captures until the yield ends.
    pub held: Vec<LocalId>,
}

/// The lender of one part, if that borrows anything.
pub(super) type PartLender = syn::Result<Option<TokenStream>>;

impl Lowerer {
    /// Takes the borrows out of `expr`. Gives their lender, and the locals to drop once the yield has ended.
    pub(super) fn lender(&mut self, expr: &mut Expr) -> syn::Result<(Option<Lender>, Vec<LocalId>)> {
        let mut operand = Operand::default();
        let Some(code) = self.part(expr, &quote!(__co_world), &mut operand)? else { return Ok((None, Vec::new())) };
        let items = self.items_for_lender(&code)?;
        let Operand { borrows, has_loans, held } = operand;
        Ok((Some(Lender { code, borrows, has_loans, is_in_unsafe_block: self.is_unsafe, items }), held))
    }

    /// `world` is the variable that holds the world of this part.
    pub(super) fn part(&mut self, expr: &mut Expr, world: &TokenStream, operand: &mut Operand) -> PartLender {
        let expr = syntax::bare_unlinted(expr);
        let is_checked = !expr.yields() && !syntax_facts::is_plain_wait(expr);
        let suspect = is_checked.then(|| self.suspects.in_arguments(expr, &self.table)).flatten();
        let may_borrow = suspect.is_some() || is_checked && suspects::may_pass_a_borrow(expr, &self.table);
        let span = generated_at(first_span(expr));
        let code = self.lender_of(expr, world, operand)?;
        if may_borrow && (code.is_none() || operand.has_loans) {
            self.temporaries.wrap(expr, Temporary::Call(span, suspect));
        }
        Ok(code)
    }

    fn lender_of(&mut self, expr: &mut Expr, world: &TokenStream, operand: &mut Operand) -> PartLender {
        if let Some(code) = self.call_with_loans(expr, world, operand)? {
            return Ok(Some(code));
        }
        if let Some(code) = self.wait_with_closures(expr, world, operand)? {
            return Ok(Some(code));
        }
        let span = generated_at(first_span(expr));
        let name = syntax::called_name(expr).map(ToString::to_string).unwrap_or_default();
        let (parts, is_list): (Vec<&mut Expr>, bool) = match (&mut *expr, name.as_str()) {
            (Expr::MethodCall(call), "map_world") if call.args.len() == 1 => return self.mapped(expr, world, operand),
            (Expr::MethodCall(call), "map_world_as_mut") => {
                let inner = self.part(&mut call.receiver, &quote!(__co_part), operand)?;
                return Ok(inner.map(|inner| focused(world, &inner, span)));
            }
            (Expr::MethodCall(call), "finally") if call.args.len() == 1 => {
                (vec![&mut *call.receiver, &mut call.args[0]], false)
            }
            (Expr::Call(call), "timeout") if call.args.len() == 2 => (vec![&mut call.args[1]], false),
            (Expr::Call(call), "all" | "race") if call.args.len() == 1 => match syntax::bare_mut(&mut call.args[0]) {
                Expr::Tuple(tuple) if tuple.elems.len() <= ORDINALS.len() => (tuple.elems.iter_mut().collect(), false),
                Expr::Array(array) => (array.elems.iter_mut().collect(), true),
                Expr::Call(list) if self.table.macro_in(&list.func).is_some_and(|mac| mac.kind == MacroKind::Vec) => {
                    (list.args.iter_mut().collect(), true)
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let code = self.branches(parts, is_list, world, operand, span)?;
        if code.is_some() {
            *expr = self.support_call("nested", [syntax::take(expr)], span);
        }
        Ok(code)
    }

    /// If any of the `parts` of a combinator borrows, makes each of them a site.
    fn branches(
        &mut self,
        mut parts: Vec<&mut Expr>,
        is_list: bool,
        world: &TokenStream,
        operand: &mut Operand,
        span: Span,
    ) -> PartLender {
        let lenders = parts.iter_mut().map(|part| self.part(part, world, operand));
        let lenders = lenders.collect::<syn::Result<Vec<_>>>()?;
        if lenders.iter().all(Option::is_none) {
            return Ok(None);
        }
        let (ask, site, mut arms) = (support_at("Ask", span), support_at("site", span), Vec::new());
        for (index, (part, lender)) in parts.into_iter().zip(lenders).enumerate() {
            let part_span = generated_at(first_span(part));
            let (key, position) = if is_list { (0, index) } else { (index, 0) };
            let ordinal = format_ident!("{}", ORDINALS[key]);
            let (key, position) = (syn::Index::from(key), syn::Index::from(position));
            let guard = is_list.then(|| quote!(if __co_turn.position() == #position));
            let lender = lender.unwrap_or_else(|| plain(world, part_span));
            arms.push(quote!(#ask::#ordinal(__co_turn) #guard => #lender,));
            let (function, position) =
                (parse_quote_spanned!(part_span=> #site::<#key, _>), syn::parse_quote!(#position));
            *part = build::call_of(function, [position, syntax::take(part)], part_span);
        }
        let (sites, blanks) = (support_at("Sites", span), vec![quote!(_); if is_list { 1 } else { arms.len() }]);
        let stray = support_at("stray_branch", span);
        Ok(Some(quote_spanned! {span=>
            __co_turn.branches(#sites::<#(#blanks),*>::NEW, |__co_ask| match __co_ask {
                #(#arms)*
                _ => #stray(),
            })
        }))
    }

    /// A call of an item in `__private`, which later stages can look into.
    pub(super) fn support_call(&self, item: &str, args: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
        let path = support_at(item, span);
        build::call_of(parse_quote_spanned!(span=> #path), args, span)
    }

    /// Swaps `value` for a hidden local that lasts until the yield ends, and gives the statement that sets that.
    pub(super) fn keep_for_the_yield(
        &mut self,
        value: &mut Expr,
        purpose: Purpose,
        is_mut: bool,
        operand: &mut Operand,
    ) -> syn::Stmt {
        let (local, assignment) = self.assign_in_place(value, purpose);
        self.table[local].is_mut = is_mut;
        operand.held.push(local);
        assignment
    }

    /// Swaps `value` for a new local. That is declared before the yield, and set where the operand evaluates `value`.
    pub(super) fn assign_in_place(&mut self, value: &mut Expr, purpose: Purpose) -> (LocalId, syn::Stmt) {
        let local = self.table.hidden(purpose, first_span(value));
        self.declare(local, None);
        let (value, span) = (std::mem::replace(value, self.table.use_of(local)), self.table[local].ident.span());
        self.record_world_origin(&value, &[local]);
        let (left, right) = (Box::new(self.table.use_of(local)), Box::new(super::unlinted_parens(value)));
        let assignment = syn::ExprAssign { attrs: Vec::new(), left, eq_token: syn::Token![=](span), right };
        (local, syn::Stmt::Expr(Expr::Assign(assignment), Some(syn::Token![;](span))))
    }

    /// The `#[world]` parameter, if `node` names it.
    pub(super) fn world_in(&self, node: &impl ToTokens) -> Option<LocalId> {
        self.locals_in(node).into_iter().find(|local| self.table[*local].origin == Origin::Lent(Lent::World))
    }

    /// Fails if some `lend!` was not an argument of a yielded call.
    pub(super) fn reject_stray_loans(&self) -> syn::Result<()> {
        let Some(stray) = self.table.macros().iter().find(|call| call.kind == MacroKind::Lend) else { return Ok(()) };
        let message = "`lend!` has to be an argument of a call that is written out inside `yield_!(..)`, alone or in \
                       `all`, `race`, `timeout` or `finally`: write `yield_!(child(lend!(&x)))`, or \
                       `yield_!(Type::method(lend!(&x)))` for a `#[lent] &self`";
        Err(Error::new_spanned(&stray.mac.path, message))
    }
}

/// The lender of a part that borrows nothing.
pub(super) fn plain(world: &TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> __co_turn.resume(&mut *#world))
}

/// The lender of a `map_world` that keeps its lens, around the part that `inner` runs.
pub(super) fn focused(world: &TokenStream, inner: &TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> __co_turn.focus(&mut *#world, |__co_part, __co_turn| #inner))
}
