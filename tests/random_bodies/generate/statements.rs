//! Statements: what declares, assigns, moves and borrows locals.

use super::Writer;
use super::locals::{Kind, Loan};

const OWNED: &[Kind] =
    &[Kind::Int, Kind::Int, Kind::Guard, Kind::Guard, Kind::Item, Kind::Item, Kind::List, Kind::Array, Kind::Point];

impl Writer {
    pub(super) fn statement(&mut self) -> String {
        self.any(Self::try_statement) + ";\n"
    }

    fn try_statement(&mut self) -> Option<String> {
        Some(match self.rng.u32(..32) {
            0..5 => "yield_!()".to_owned(),
            5..10 => self.declaration(),
            10 => self.pattern_declaration(),
            11 => self.deferred_declaration(),
            12 | 13 => self.borrow()?,
            14 => self.closure()?,
            15..18 => self.assignment()?,
            18 | 19 => self.update()?,
            20 | 21 => format!("eat({})", self.droppable()),
            22 => format!("see({})", self.int()),
            23 => self.print()?,
            _ if self.may_nest() => self.control(None)?,
            _ => return None,
        })
    }

    fn declaration(&mut self) -> String {
        let kind = self.pick(OWNED);
        let value = self.value(kind);
        match self.rng.u32(..6) {
            0 if kind == Kind::Guard => format!("#[keep] let {} = {value}", self.bind_named(kind, false)),
            1 if kind == Kind::Guard => format!("let unmentioned = {value}"),
            _ => format!("let {} = {value}", self.bind(kind)),
        }
    }

    fn pattern_declaration(&mut self) -> String {
        if self.may_nest() && self.one_in(2) {
            let (value, otherwise) = (self.option(), self.leaving_block());
            return format!("let Some({}) = {value} else {otherwise}", self.bind(Kind::Int));
        }
        let kinds = [self.pick(OWNED), self.pick(OWNED)];
        let values = kinds.map(|kind| self.value(kind)).join(", ");
        format!("let ({}) = ({values})", kinds.map(|kind| self.bind_fresh(kind)).join(", "))
    }

    /// A local that gets its value on both branches of an `if`, or one that waits for some later assignment.
    fn deferred_declaration(&mut self) -> String {
        let (kind, ty) = self.pick(&[(Kind::Int, "u32"), (Kind::Guard, "Guard"), (Kind::Item, "Item")]);
        let (pattern, at) = (self.bind_fresh(kind), self.locals.len() - 1);
        self.locals[at].is_full = false;
        if self.locals[at].is_mut {
            return format!("let {pattern}: {ty}");
        }
        let condition = self.condition();
        let branch = |this: &mut Self| format!("{{\n{pattern} = {};\n{};\n}}", this.value(kind), this.block(None));
        let (then, otherwise) = self.either(branch, branch);
        self.locals[at].is_full = true;
        format!("let {pattern};\nif {condition} {then} else {otherwise}")
    }

    /// The loan lasts to the end of the block.
    fn borrow(&mut self) -> Option<String> {
        let (owner, field) = self.pick(&[
            (Kind::Int, ""),
            (Kind::Point, ".x"),
            (Kind::List, "[see(0) as usize]"),
            (Kind::Array, "[see(9) as usize..][1]"),
        ]);
        let (at, loan, kind, operator) = if self.one_in(2) {
            (self.readable(owner)?, Loan::Shared, Kind::Shared, "&")
        } else {
            (self.writable(owner)?, Loan::Unique, Kind::Unique, "&mut ")
        };
        self.locals[at].loan = loan;
        let name = self.name(at);
        Some(format!("let {} = {operator}{name}{field}", self.bind(kind)))
    }

    fn closure(&mut self) -> Option<String> {
        let kind = self.pick(&[Kind::Int, Kind::Guard, Kind::Item]);
        let body = if kind == Kind::Int {
            let counter = self.writable(kind)?;
            format!("{{ {0} += 1; {0} }}", self.name(counter))
        } else {
            format!("{}.id()", self.moved(kind)?)
        };
        Some(format!("let {} = move || {body}", self.bind_named(Kind::Closure, kind == Kind::Guard)))
    }

    fn assignment(&mut self) -> Option<String> {
        let wants_empty = self.one_in(2);
        let at = self.find(|local| {
            OWNED.contains(&local.kind) && local.is_mut && local.loan == Loan::None && local.is_full != wants_empty
        })?;
        let value = self.value(self.locals[at].kind);
        self.locals[at].is_full = true;
        Some(format!("{} = {value}", self.name(at)))
    }

    fn update(&mut self) -> Option<String> {
        let (kind, form) = self.pick(&[
            (Kind::Int, "@ += #"),
            (Kind::Int, "w.queue[0] ^= @ ^ #"),
            (Kind::Unique, "*@ ^= #"),
            (Kind::Unique, "*@ = #"),
            (Kind::Point, "@.y = #"),
            (Kind::Array, "@[see(200) as usize + 200] ^= #"),
            (Kind::List, "@[0] = #"),
            (Kind::List, "@.push(#)"),
        ]);
        let at = self.writable(kind)?;
        let value = self.lending(at, Loan::Shared, Self::int);
        Some(form.replace('@', &self.name(at)).replace('#', &value))
    }

    fn print(&mut self) -> Option<String> {
        let kind = self.pick(&[Kind::Int, Kind::List, Kind::Shared, Kind::Unique]);
        let at = self.readable(kind)?;
        let (name, [first, second]) = (self.name(at), self.lending(at, Loan::Shared, |this| [this.int(), this.int()]));
        Some(if self.one_in(2) {
            format!("println!(\"{{{name}:?}} {{}} {{}}\", see({first}), {second})")
        } else {
            format!("println!(\"{{:?}} {{}} {{}}\", {name}, see({first}), {second})")
        })
    }
}
