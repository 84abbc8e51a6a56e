//! The lowered body: a tree in which every yield is a statement, and every expression is free of yields.

use proc_macro2::{Span, TokenStream};
use syn::{Attribute, Expr, Item, Lifetime, LitStr, Pat, Stmt, Type};

use crate::body::LocalId;

/// A lexical scope. Its locals drop at its end, last first.
#[derive(Default)]
pub struct Scope {
    /// The locals that the pattern of its `if let` or match arm binds.
    pub bound: Vec<LocalId>,
    pub items: Vec<Item>,
    pub steps: Vec<Step>,
    pub lints: Vec<Attribute>,
    pub unsafety: Option<syn::Token![unsafe]>,
}

pub enum Step {
    /// A statement that declares no local.
    Plain(Stmt),
    /// A statement that the user did not write, though it may assign or return a value of theirs.
    Generated(Stmt),
    /// The `()` that a block without a tail gives, if its end can be reached at all.
    Unit(usize, Stmt),
    /// Control does not get here.
    Unreachable,
    /// An argument comes into scope.
    Param(LocalId),
    Let(Box<Let>),
    Yield(Yield),
    Scope(Scope),
    If {
        cond: Expr,
        then: Scope,
        otherwise: Scope,
    },
    Match {
        scrutinee: Expr,
        arms: Vec<Arm>,
    },
    /// A labelled block.
    Labelled(Lifetime, Scope),
    /// Repeats until a `break` to a label outside.
    Loop(usize, Scope),
}

pub struct Let {
    pub attrs: Vec<Attribute>,
    pub pat: Pat,
    pub ty: Option<Type>,
    pub init: Option<Expr>,
    pub otherwise: Option<Scope>,
}

pub struct Yield {
    pub index: usize,
    pub operand: Option<Expr>,
    pub result: Option<LocalId>,
    /// Set if the operand borrows, through a `lend!` or a closure.
    pub lender: Option<Lender>,
}

/// What makes the borrows of an operand again, and runs it with them.
pub struct Lender {
    pub code: TokenStream,
    /// Each loan and closure in `code`.
    pub borrows: Vec<Expr>,
    pub has_loans: bool,
    /// The user has put the yield in one.
    pub is_in_unsafe_block: bool,
    pub items: RepeatedItems,
}

/// The items around a yield that its lender has to declare again.
pub struct RepeatedItems {
    /// By block, outermost first.
    pub scopes: Vec<Vec<Item>>,
    pub macros: Vec<Item>,
}

/// What is known of a yield, by its index.
pub struct YieldSite {
    pub span: Span,
    pub label: Option<LitStr>,
    /// The source of the conditions that it waits for, for the inspector.
    pub condition: Option<String>,
    /// Whether it may yield more than a plain `Wait`, which has no state.
    pub has_child: bool,
    /// Set if it has a lender, to the locals which that names.
    pub lends_from: Option<Vec<LocalId>>,
}

pub struct Arm {
    pub attrs: Vec<Attribute>,
    pub pat: Pat,
    pub guard: Option<Expr>,
    pub body: Scope,
    /// The body is a match guard that yields. It is emitted as a guard, so it runs before the pattern moves anything.
    pub is_match_guard: bool,
}

impl Scope {
    pub fn of(steps: Vec<Step>) -> Self {
        Self { steps, ..Self::default() }
    }

    pub fn yields(&self) -> bool {
        self.steps.iter().any(Step::yields)
    }
}

impl Step {
    pub fn yields(&self) -> bool {
        matches!(self, Self::Yield(_)) || self.scopes().into_iter().any(Scope::yields)
    }

    /// The scopes directly inside.
    pub fn scopes(&self) -> Vec<&Scope> {
        match self {
            Self::Plain(_) | Self::Generated(_) | Self::Unit(..) | Self::Unreachable => Vec::new(),
            Self::Param(_) | Self::Yield(_) => Vec::new(),
            Self::Let(binding) => binding.otherwise.iter().collect(),
            Self::Scope(scope) | Self::Labelled(_, scope) | Self::Loop(_, scope) => vec![scope],
            Self::If { then, otherwise, .. } => vec![then, otherwise],
            Self::Match { arms, .. } => arms.iter().map(|arm| &arm.body).collect(),
        }
    }
}
