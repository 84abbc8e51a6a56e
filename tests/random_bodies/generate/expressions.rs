//! Expressions of each kind. All can stand as an operand, and any part of one may yield.

use super::Writer;
use super::locals::{Kind, Loan};

impl Writer {
    pub(super) fn value(&mut self, kind: Kind) -> String {
        if kind == Kind::Int {
            return self.int();
        }
        match self.rng.u32(..8) {
            0 if self.may_nest() => format!("yield_!(slow({}))", self.value(kind)),
            1 if self.may_nest() => {
                self.budget -= 1;
                format!("({})", self.control(Some(kind)).unwrap())
            }
            2 if kind == Kind::List => format!("vec![{}, {}]", self.int(), self.int()),
            2 if kind == Kind::Array => format!("[{}; 256]", self.int()),
            2 if kind == Kind::Point => format!("(Point {{ y: {}, x: {} }})", self.int(), self.int()),
            2..6 => self.moved(kind).unwrap_or_else(|| kind.fresh().to_owned()),
            _ => kind.fresh().to_owned(),
        }
    }

    /// A guard or an item.
    pub(super) fn droppable(&mut self) -> String {
        let kind = self.pick(&[Kind::Guard, Kind::Item]);
        self.value(kind)
    }

    pub(super) fn int(&mut self) -> String {
        if self.may_nest() && self.one_in(2) {
            return self.any(Self::compound_int);
        }
        std::iter::repeat_with(|| self.simple_int()).flatten().next().unwrap()
    }

    fn simple_int(&mut self) -> Option<String> {
        let (kind, form) = self.pick(&[
            (Kind::Int, "@"),
            (Kind::Int, "see(@)"),
            (Kind::Int, "yield_!(slow(@))"),
            (Kind::Guard, "@.id()"),
            (Kind::Item, "@.id()"),
            (Kind::List, "(@.len() as u32)"),
            (Kind::List, "see(@[0])"),
            (Kind::Array, "see(@[200])"),
            (Kind::Point, "see(@.x ^ @.y)"),
            (Kind::Shared, "see(*@)"),
            (Kind::Unique, "see(*@)"),
            (Kind::Closure, "@()"),
        ]);
        if self.one_in(20) {
            return Some(format!("{}_u32", self.rng.u32(..100)));
        }
        let local = self.readable(kind)?;
        Some(form.replace('@', &self.name(local)))
    }

    fn compound_int(&mut self) -> Option<String> {
        Some(match self.rng.u32(..17) {
            0 | 1 => format!("({} {} {})", self.int(), self.pick(&["+", "^", "|"]), self.int()),
            2 | 3 => format!("yield_!(slow({}))", self.int()),
            4 => format!("see({}).max({})", self.int(), self.int()),
            5 => format!("check({})?", self.int()),
            6 => format!("eat_both({}, {}, {})", self.droppable(), self.int(), self.droppable()),
            7 => format!("{}.consume()", self.moved(Kind::Item)?),
            8 => format!("({}, {}).{}", self.int(), self.int(), self.rng.u32(..2)),
            9 => format!("[{}, {}][{} as usize % 2]", self.int(), self.int(), self.int()),
            10 => {
                let array = self.readable(Kind::Array)?;
                format!("see({}[{} as usize % 256])", self.name(array), self.lending(array, Loan::Shared, Self::int))
            }
            11 => {
                let captured = self.readable(Kind::Int)?;
                let (name, capture) = (self.name(captured), self.pick(&["", "move "]));
                format!("apply({capture}|n| n.max({name}), {})", self.lending(captured, Loan::Shared, Self::int))
            }
            12 if self.has_child => {
                let args = [Kind::Int, Kind::Guard, Kind::Item].map(|kind| self.value(kind)).join(", ");
                format!("yield_!(child({args}, {})){}", self.loan_for_child(), self.pick(&["?", ".unwrap_or(9)"]))
            }
            13 => self.lending_call()?,
            _ => format!("({})", self.control(Some(Kind::Int))?),
        })
    }

    pub(super) fn option(&mut self) -> String {
        let option = format!("maybe({})", self.int());
        if self.one_in(4) { format!("yield_!(slow({option}))") } else { option }
    }

    pub(super) fn condition(&mut self) -> String {
        match self.rng.u32(..8) {
            0 if self.may_nest() => {
                self.budget -= 1;
                format!("({} {} {})", self.condition(), self.pick(&["&&", "||"]), self.sometimes(Self::condition))
            }
            1 => format!("see({}) < {}", self.int(), self.int()),
            2 => "!yield_!(slow(coin()))".to_owned(),
            _ => "coin()".to_owned(),
        }
    }
}
