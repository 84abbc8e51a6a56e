//! Which locals there are, and what the borrow checker allows of each.

use super::Writer;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Int,
    Guard,
    Item,
    List,
    Array,
    Point,
    /// A `&u32`.
    Shared,
    /// A `&mut u32`.
    Unique,
    /// An `FnMut() -> u32`.
    Closure,
}

impl Kind {
    /// An expression for a new value, which needs no local.
    pub fn fresh(self) -> &'static str {
        match self {
            Self::Int => "see(7)",
            Self::Guard => "Guard::new()",
            Self::Item => "Item::new()",
            Self::List => "vec![see(1), 2]",
            Self::Array => "[see(3); 256]",
            Self::Point => "(Point { x: see(4), y: 5 })",
            Self::Shared | Self::Unique | Self::Closure => unreachable!("such a local is never assigned"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Loan {
    None,
    Shared,
    Unique,
}

pub struct Local {
    pub name: String,
    pub kind: Kind,
    pub is_mut: bool,
    /// It holds a value on every path to here.
    pub is_full: bool,
    pub loan: Loan,
}

/// `is_full` of each local.
pub type Fullness = Vec<bool>;

impl Writer {
    /// Declares a local, and gives its pattern. It may shadow another.
    pub(super) fn bind(&mut self, kind: Kind) -> String {
        self.bind_named(kind, kind == Kind::Guard)
    }

    pub(super) fn bind_named(&mut self, kind: Kind, has_underscore: bool) -> String {
        // A loop gives an empty local its value back by name, so only a full one may be hidden.
        let hidden = self.find(|local| local.is_full && local.name.starts_with('_') == has_underscore);
        let name = match hidden.filter(|_| self.one_in(4)) {
            Some(hidden) => self.locals[hidden].name.clone(),
            None => self.new_name(has_underscore),
        };
        self.declare(name, kind)
    }

    /// For patterns of several names, which must differ.
    pub(super) fn bind_fresh(&mut self, kind: Kind) -> String {
        let name = self.new_name(kind == Kind::Guard);
        self.declare(name, kind)
    }

    pub(super) fn new_name(&mut self, has_underscore: bool) -> String {
        format!("{}{}", if has_underscore { "_g" } else { "v" }, self.next_serial())
    }

    pub(super) fn declare(&mut self, name: String, kind: Kind) -> String {
        let is_mut = kind == Kind::Closure || !matches!(kind, Kind::Shared | Kind::Unique) && !self.one_in(4);
        let pattern = if is_mut { format!("mut {name}") } else { name.clone() };
        self.locals.push(Local { name, kind, is_mut, is_full: true, loan: Loan::None });
        pattern
    }

    /// A random local that is not shadowed.
    pub(super) fn find(&mut self, fits: impl Fn(&Local) -> bool) -> Option<usize> {
        let is_visible = |at: usize| self.locals[at + 1..].iter().all(|later| later.name != self.locals[at].name);
        let found: Vec<usize> =
            (0..self.locals.len()).filter(|at| fits(&self.locals[*at]) && is_visible(*at)).collect();
        self.rng.choice(found)
    }

    pub(super) fn readable(&mut self, kind: Kind) -> Option<usize> {
        self.find(|local| local.kind == kind && local.is_full && local.loan < Loan::Unique)
    }

    pub(super) fn writable(&mut self, kind: Kind) -> Option<usize> {
        let is_mut = |local: &Local| local.is_mut || kind == Kind::Unique;
        self.find(|local| local.kind == kind && local.is_full && local.loan == Loan::None && is_mut(local))
    }

    /// The name of a local, which is empty from here on. One from outside a loop must be able to be filled again.
    pub(super) fn moved(&mut self, kind: Kind) -> Option<String> {
        let at = self.find(|local| local.kind == kind && local.is_full && local.loan == Loan::None)?;
        let is_outside_a_loop = self.targets.iter().any(|target| target.is_loop && at < target.entry.len());
        (self.locals[at].is_mut || !is_outside_a_loop).then(|| {
            self.locals[at].is_full = false;
            self.name(at)
        })
    }

    pub(super) fn name(&self, at: usize) -> String {
        self.locals[at].name.clone()
    }

    /// Writes `inner` while a local is borrowed.
    pub(super) fn lending<T>(&mut self, at: usize, loan: Loan, inner: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.locals[at].loan, loan);
        let text = inner(self);
        self.locals[at].loan = before;
        text
    }

    /// The locals and loans that `inner` makes end with it.
    pub(super) fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let loans: Vec<Loan> = self.locals.iter().map(|local| local.loan).collect();
        let text = inner(self);
        self.locals.truncate(loans.len());
        self.locals.iter_mut().zip(loans).for_each(|(local, loan)| local.loan = loan);
        text
    }

    pub(super) fn fullness(&self) -> Fullness {
        self.locals.iter().map(|local| local.is_full).collect()
    }

    pub(super) fn rewind(&mut self, to: &Fullness) {
        self.locals.iter_mut().zip(to).for_each(|(local, is_full)| local.is_full = *is_full);
    }

    /// Control also arrives here from `other`.
    pub(super) fn join(&mut self, other: &Fullness) {
        self.locals.iter_mut().zip(other).for_each(|(local, is_full)| local.is_full &= is_full);
    }

    /// Writes code that may be skipped.
    pub(super) fn sometimes(&mut self, inner: impl FnOnce(&mut Self) -> String) -> String {
        self.either(inner, |_| String::new()).0
    }

    /// Writes two branches, of which one runs.
    pub(super) fn either(
        &mut self,
        first: impl FnOnce(&mut Self) -> String,
        second: impl FnOnce(&mut Self) -> String,
    ) -> (String, String) {
        let before = self.fullness();
        let first = self.scoped(first);
        let after_first = self.fullness();
        self.rewind(&before);
        let second = self.scoped(second);
        self.join(&after_first);
        (first, second)
    }
}
