//! Borrows that cross a yield: loans, loops over a local, and bindings into one.
//!
//! In a form, `@` is the borrowed local, `#` a number that may yield, and `$` the name that it binds.

use super::Writer;
use super::locals::{Kind, Loan};

/// What is lent, and the child that takes it.
const LOANS: &[(Kind, Loan, &str)] = &[
    (Kind::Int, Loan::Unique, "lent_bump(lend!(&mut @), #)"),
    (Kind::Int, Loan::Shared, "lent_peek(lend!(&@), #)"),
    (Kind::Point, Loan::Unique, "lent_bump(lend!(&mut @.y), #)"),
    (Kind::List, Loan::Unique, "lent_bump(lend!(&mut @[# as usize % 2]), #)"),
    (Kind::List, Loan::Unique, "lent_bump(lend!(@.last_mut().unwrap()), #)"),
    (Kind::List, Loan::Shared, "lent_sum(lend!(&@), #)"),
    (Kind::Array, Loan::Unique, "lent_bump(lend!(&mut @[200]), #)"),
    (Kind::Array, Loan::Shared, "lent_sum(lend!(&@[199 + # as usize % 2..]), #)"),
    (Kind::Shared, Loan::Shared, "lent_peek(lend!(@), #)"),
    (Kind::Unique, Loan::Unique, "lent_bump(lend!(@), #)"),
    (Kind::Unique, Loan::Shared, "lent_peek(lend!(&*@), #)"),
    (Kind::Guard, Loan::Shared, "lent_hold(lend!(&@), #)"),
    (Kind::Item, Loan::Shared, "lent_hold(lend!(&@), #)"),
    (Kind::Int, Loan::Shared, "lent_sum(lend!(&vec![@, #]), #)"),
    (Kind::Int, Loan::Shared, "lent_bump(lend!(&mut w.queue[@ as usize % 3]), 5)"),
];

/// The head of a loop or a branch, the start of its body, and the kind of what it binds.
type Form = (Kind, Loan, &'static str, &'static str, Kind);

const LOOPS: &[Form] = &[
    (Kind::List, Loan::Shared, "for $ in &@", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.iter().rev()", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for (at, $) in @.iter().enumerate()", "see(at as u32);\n", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in &@[# as usize % 2..]", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.iter().skip(see(1) as usize).take(1)", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.iter().take(2).chain(&@[..1])", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.iter().filter(|n| see(**n) % 3 > 0)", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.chunks(1).flatten()", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for ($, other) in @.iter().zip(@.iter().rev())", "see(*other);\n", Kind::Shared),
    (Kind::List, Loan::Shared, "for pair in @.windows(2)", "let $ = &pair[1];\n", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.iter().copied().step_by(2)", "", Kind::Int),
    (Kind::List, Loan::Shared, "for $ in @.iter().map(|n| see(*n))", "", Kind::Int),
    (Kind::List, Loan::Shared, "for $ in @.iter().cloned().take_while(|_| coin())", "", Kind::Int),
    (Kind::List, Loan::Unique, "for $ in &mut @", "", Kind::Unique),
    (Kind::List, Loan::Unique, "for (at, $) in @.iter_mut().rev().enumerate()", "see(at as u32);\n", Kind::Unique),
    (Kind::List, Loan::Unique, "for ($, n) in @.iter_mut().zip(3..)", "see(n);\n", Kind::Unique),
    (Kind::List, Loan::Unique, "for part in @.chunks_mut(2)", "let $ = &mut part[0];\n", Kind::Unique),
    (Kind::List, Loan::Shared, "for $ in @.iter()", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in &@[see(1) as usize..]", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.iter().skip(see(1) as usize).take(2)", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.windows(1).flatten()", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @[..1].iter().chain(&@).step_by(2)", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.iter().filter(|n| see(**n) != 2)", "", Kind::Shared),
    (Kind::List, Loan::Shared, "for $ in @.clone().iter().rev()", "", Kind::Shared),
    (Kind::List, Loan::Unique, "for $ in @.iter_mut()", "", Kind::Unique),
    (Kind::List, Loan::Unique, "for $ in @.iter_mut().rev()", "", Kind::Unique),
    (Kind::List, Loan::Unique, "for $ in &mut @[..see(1) as usize]", "", Kind::Unique),
    (Kind::List, Loan::Unique, "for $ in @.chunks_mut(see(2) as usize).flatten().rev()", "", Kind::Unique),
    (Kind::List, Loan::Unique, "for $ in @.iter_mut().skip_while(|_| coin())", "", Kind::Unique),
    (Kind::Array, Loan::Unique, "for $ in @[199..201].iter_mut()", "", Kind::Unique),
    (Kind::Int, Loan::Shared, "for $ in Vec::from([@, #]).iter()", "", Kind::Shared),
    (Kind::Int, Loan::Shared, "for digit in format!(\"{}\", @ % 100).chars()", "let $ = digit as u32;\n", Kind::Int),
    (
        Kind::Int,
        Loan::Shared,
        "for word in format!(\"{} a\", @).split_whitespace()",
        "let $ = word.len() as u32;\n",
        Kind::Int,
    ),
];

const BRANCHES: &[Form] = &[
    (Kind::Point, Loan::Shared, "if let Point { x: $, y: 0..50 } = &@", "", Kind::Shared),
    (Kind::Point, Loan::Unique, "if let Point { x: 0..50, y: $ } = &mut @", "", Kind::Unique),
    (Kind::Point, Loan::Shared, "if let Point { x: 0..50, y: ref $ } = @", "", Kind::Shared),
    (Kind::List, Loan::Shared, "if let [_, $, ..] = &@[..]", "", Kind::Shared),
    (Kind::List, Loan::Unique, "if let [$, 0..50] = &mut @[# as usize % 2..]", "", Kind::Unique),
];

/// These last to the end of the block.
const LETS: &[(Kind, Loan, &str, Kind)] = &[
    (Kind::Int, Loan::Shared, "let $ = &@", Kind::Shared),
    (Kind::Int, Loan::Unique, "let $ = &mut @", Kind::Unique),
    (Kind::Point, Loan::Shared, "let $ = &@.x", Kind::Shared),
    (Kind::Point, Loan::Unique, "let $ = &mut @.x", Kind::Unique),
    (Kind::Point, Loan::Unique, "let Point { y: $, .. } = &mut @", Kind::Unique),
    (Kind::List, Loan::Shared, "let $ = &@[# as usize % 2]", Kind::Shared),
    (Kind::Array, Loan::Unique, "let $ = &mut @[199 + # as usize % 2]", Kind::Unique),
    (Kind::Unique, Loan::Unique, "let $ = &mut *@", Kind::Unique),
];

impl Writer {
    /// A yield of a call with a loan.
    pub(super) fn lending_call(&mut self) -> Option<String> {
        let (kind, loan, form) = self.pick(LOANS);
        let at = self.borrowable(kind, loan)?;
        Some(format!("yield_!({})", self.fill(form, at, loan)))
    }

    /// The same with a temporary that has a destructor. Only as a whole statement does that drop where Rust drops it.
    pub(super) fn lending_statement(&mut self) -> String {
        format!("yield_!(lent_hold(lend!(&Guard::new()), {}))", self.int())
    }

    /// The last argument of `child`.
    pub(super) fn loan_for_child(&mut self) -> String {
        let place = self.writable(Kind::Int).map_or("see(2)".to_owned(), |at| self.name(at));
        format!("lend!(&mut {place})")
    }

    pub(super) fn borrow(&mut self) -> Option<String> {
        let (kind, loan, form, bound) = self.pick(LETS);
        let at = self.borrowable(kind, loan)?;
        let text = self.fill(form, at, loan);
        self.locals[at].loan = loan;
        Some(text.replace('$', &self.bind_borrow(at, bound)))
    }

    pub(super) fn borrowing_for(&mut self) -> Option<String> {
        let (kind, loan, head, start, bound) = self.pick(LOOPS);
        let at = self.borrowable(kind, loan)?;
        let head = self.fill(head, at, loan);
        let write = |this: &mut Self| {
            let name = this.bind_borrow(at, bound);
            format!("{} {}", head.replace('$', &name), this.turn(&start.replace('$', &name)))
        };
        Some(self.lending(at, loan, |this| this.labelled(true, None, write)))
    }

    pub(super) fn borrowing_if(&mut self) -> Option<String> {
        let (kind, loan, head, _, bound) = self.pick(BRANCHES);
        let at = self.borrowable(kind, loan)?;
        let head = self.fill(head, at, loan);
        let write =
            |this: &mut Self| format!("{} {}", head.replace('$', &this.bind_borrow(at, bound)), this.block(None));
        Some(self.lending(at, loan, |this| this.sometimes(write)))
    }

    /// Often shadows the local that it borrows, as in `let v = &v.x`.
    fn bind_borrow(&mut self, at: usize, kind: Kind) -> String {
        if self.one_in(4) { self.declare(self.name(at), kind) } else { self.bind(kind) }
    }

    fn borrowable(&mut self, kind: Kind, loan: Loan) -> Option<usize> {
        if loan == Loan::Unique { self.writable(kind) } else { self.readable(kind) }
    }

    fn fill(&mut self, form: &str, at: usize, loan: Loan) -> String {
        let form = form.replace('@', &self.name(at));
        let mut parts = form.split('#').map(str::to_owned);
        let first = parts.next().unwrap();
        self.lending(at, loan, |this| parts.fold(first, |text, part| text + &this.int() + &part))
    }
}
