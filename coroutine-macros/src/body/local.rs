//! A local as it is declared. What its uses and its initialiser show of it is in `lower::LocalFacts`.

use syn::ext::IdentExt;
use syn::{Attribute, Ident};

use crate::input::signature::Lent;

#[derive(Clone)]
pub struct Local {
    pub ident: Ident,
    pub origin: Origin,
    pub is_mut: bool,
    /// Marked `#[keep]`, or hidden and needed until its scope ends.
    pub keep: bool,
    /// The lint levels on its `let`, arm or parameter.
    pub lints: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A name that the user bound.
    Named,
    Lent(Lent),
    /// A binding as its arm's match guard sees it, before anything has been moved into it.
    InMatchGuard,
    /// A value that plain Rust leaves unnamed.
    Hidden(Purpose),
}

/// What a hidden local holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// An argument whose parameter is a pattern, not a name.
    Argument,
    /// What the caller passed for a `#[lent]` parameter, whose name it has.
    Loan,
    /// What a yield gives back.
    Result,
    /// The value of an `if`, a `match`, a block or a loop that yields.
    Value,
    /// What `let r = &make();` borrows.
    Temporary,
    /// An operand that is evaluated before a yield in the same expression.
    Operand,
    /// What a `match` tests, if it has to be tested again after a yield.
    Scrutinee,
    /// A local that a `move` closure takes before a yield in the same expression.
    Capture,
    /// The iterator or cursor of a `for` loop.
    Iterator,
    /// A borrow that keeps the body from changing what a loop walks, or what a pattern has matched.
    Hold,
    /// Nothing: it names the field of a local that the state needs only for some types.
    StandIn,
    /// What a `_` in a pattern skips.
    Skipped,
    /// What a pattern binds, on its way into a local that is already declared.
    Binding,
}

impl Purpose {
    /// What error messages call such a local.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Argument => "argument",
            Self::Loan => "loan",
            Self::Result => "result",
            Self::Value => "value",
            Self::Temporary => "temporary",
            Self::Operand => "operand",
            Self::Scrutinee => "scrutinee",
            Self::Capture => "capture",
            Self::Iterator => "iterator",
            Self::Hold => "borrow",
            Self::StandIn => "stand_in",
            Self::Skipped => "skipped",
            Self::Binding => "binding",
        }
    }
}

impl Local {
    pub fn new(ident: Ident, origin: Origin) -> Self {
        Self { ident, origin, is_mut: false, keep: false, lints: Vec::new() }
    }

    pub fn name(&self) -> String {
        self.ident.unraw().to_string()
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.origin, Origin::Hidden(_))
    }

    /// Whether its name or a `#[keep]` makes it a drop guard, which stays until its scope ends.
    pub fn is_marked_as_guard(&self) -> bool {
        self.keep || self.origin == Origin::Named && self.name().starts_with('_')
    }
}
