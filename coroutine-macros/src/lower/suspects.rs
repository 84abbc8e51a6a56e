//! Finds the values whose syntax suggests a borrow that cannot cross a yield, so that the error can be a clear one.
//!
//! Syntax alone is never sure. Each suspect lists questions about types, which `emit::borrow_errors` asks of rustc.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, UnOp};

use crate::body::{Body, LocalId, MacroKind, Origin, Role, Table, Yields};
use crate::input::signature::Lent;
use crate::util::{place, syntax};

/// On one of std's owners, these return a borrow of it.
const BORROWING: &[&str] = &[
    "as_deref",
    "as_deref_mut",
    "as_mut",
    "as_mut_slice",
    "as_ref",
    "as_slice",
    "as_str",
    "back",
    "borrow",
    "chars",
    "chunks",
    "first",
    "front",
    "get",
    "iter",
    "keys",
    "last",
    "lines",
    "lock",
    "peek",
    "read",
    "split",
    "split_first",
    "split_whitespace",
    "trim",
    "trim_end",
    "trim_start",
    "values",
    "windows",
    "write",
];

/// If the result of one of these has a lifetime, that is its receiver's.
const PASSING_ON: &[&str] = &[
    "collect",
    "cycle",
    "enumerate",
    "expect",
    "filter",
    "find",
    "into_iter",
    "last",
    "max",
    "max_by",
    "max_by_key",
    "min",
    "min_by",
    "min_by_key",
    "next",
    "nth",
    "ok",
    "ok_or",
    "peekable",
    "rev",
    "skip",
    "take",
    "unwrap",
    "unwrap_or",
];

/// An iterator keeps the closure that one of these is given.
const LAZY: &[&str] = &["filter", "filter_map", "flat_map", "inspect", "map", "map_while", "skip_while", "take_while"];

/// A question in the runtime's `borrow_errors`, by its name, and the place whose type it is about.
pub type Question = (&'static str, Expr);

#[derive(Clone)]
pub struct Suspect {
    /// The variable that it borrows, or `None` for a temporary.
    pub owner: Option<LocalId>,
    pub kind: Kind,
    /// Asked where the suspect is made. It is a borrow if all say yes, and those of `parent` too.
    pub questions: Vec<Question>,
    /// The suspect local that it is made from.
    pub parent: Option<LocalId>,
    /// Where the borrow is made.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Made by `&` or a method. If it is a local, the named question is asked of that too.
    Value(&'static str),
    Closure,
    /// The iterator of a `for` loop that yields. The loop's first variable stands for it.
    Drain,
    /// The same, if it holds a closure.
    LoopClosure,
}

#[derive(Default)]
pub struct Suspects {
    pub locals: BTreeMap<LocalId, Suspect>,
    /// For a suspect local, each local that its questions name and its pattern shadows, with the binding that does.
    pub shadowed: BTreeMap<LocalId, Vec<[LocalId; 2]>>,
    /// Every local whose value may borrow another, by whatever means.
    pub may_borrow: BTreeSet<LocalId>,
    /// The `#[world]` and `#[lent]` parameters. What lies behind them cannot be kept either.
    lent: Vec<LocalId>,
}

impl Suspects {
    pub(super) fn find(body: &Body) -> Self {
        let lent = body.params.iter().filter(|param| param.loan.is_some() || param.lent == Some(Lent::World));
        let lent = lent.flat_map(|param| body.table.bound_by(&param.pat)).collect();
        let mut finder = Finder { table: &body.table, found: Self { lent, ..Self::default() } };
        finder.visit_block(&body.block);
        finder.found
    }

    /// The first argument of `call` that a child could not keep, and the question that tells whether `call` keeps it.
    pub(super) fn in_arguments(&self, call: &Expr, table: &Table) -> Option<(Suspect, &'static str)> {
        let reader = Reader { table, known: self };
        let (receiver, args) = match call {
            Expr::Call(call) if table.local_in(&call.func).is_none() => (None, &call.args),
            Expr::MethodCall(call) => (Some(&*call.receiver), &call.args),
            _ => return None,
        };
        let argument = args.iter().find_map(|arg| reader.value(arg).or_else(|| reader.passed(arg)));
        let receiver = || reader.passed(receiver?).or_else(|| reader.borrow_of(receiver?));
        argument.map(|found| (found, "IsCall")).or_else(|| Some((receiver()?, "BorrowsReceiver")))
    }
}

struct Finder<'a> {
    table: &'a Table,
    found: Suspects,
}

impl Finder<'_> {
    fn reader(&self) -> Reader<'_> {
        Reader { table: self.table, known: &self.found }
    }

    fn bind(&mut self, pat: &Pat, value: &Expr) {
        // A match guard may declare locals of its own.
        let pat = if let Pat::Guard(guarded) = pat { &guarded.pat } else { pat };
        if may_borrow(value, self.table) {
            self.found.may_borrow.extend(self.table.bound_by(pat));
        }
        let reader = self.reader();
        let suspect = reader.value(value).or_else(|| reader.inherited(value));
        if let Some(suspect) = suspect.filter(|_| !value.yields() && binds_the_borrow(pat, value)) {
            self.table.bound_by(pat).into_iter().for_each(|local| self.record(local, pat, suspect.clone()));
        }
    }

    fn record(&mut self, local: LocalId, pat: &Pat, suspect: Suspect) {
        let table = self.table;
        let places = suspect.questions.iter().flat_map(|(_, place)| table.mentions_within(place.to_token_stream()));
        let shadowed = places.map(|mention| table[mention].local).filter_map(|named| {
            let binding = table.bound_by(pat).into_iter().find(|it| table[*it].name() == table[named].name())?;
            Some([named, binding])
        });
        self.found.shadowed.insert(local, shadowed.collect());
        self.found.locals.insert(local, suspect);
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_local(&mut self, local: &syn::Local) {
        visit::visit_local(self, local);
        local.init.iter().for_each(|init| self.bind(&local.pat, &init.expr));
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Let(test) => self.bind(&test.pat, &test.expr),
            Expr::Match(each) => each.arms.iter().for_each(|arm| self.bind(&arm.pat, &each.expr)),
            Expr::ForLoop(each) if each.body.yields() && !each.expr.yields() => {
                match self.reader().loop_head(&each.expr).zip(self.table.bound_by(&each.pat).first().copied()) {
                    Some((head, first)) => self.record(first, &each.pat, head),
                    None => self.bind(&each.pat, &each.expr),
                }
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

/// Whether `call` has an argument such as `party.leader()` or `&make()`, which may or may not be a borrow.
pub(super) fn may_pass_a_borrow(call: &Expr, table: &Table) -> bool {
    let (Expr::Call(syn::ExprCall { args, .. }) | Expr::MethodCall(syn::ExprMethodCall { args, .. })) = call else {
        return false;
    };
    args.iter().any(|arg| match syntax::bare(arg) {
        Expr::MethodCall(_) => may_borrow(arg, table),
        other => matches!(other, Expr::Reference(_)),
    })
}

/// Whether `value` has a `&`, a method call or a closure that names a local.
fn may_borrow(value: &Expr, table: &Table) -> bool {
    struct Search<'a>(&'a Table, bool);
    impl Visit<'_> for Search<'_> {
        fn visit_expr(&mut self, expr: &Expr) {
            self.1 |= match expr {
                Expr::Reference(syn::ExprReference { expr: place, .. })
                | Expr::MethodCall(syn::ExprMethodCall { receiver: place, .. }) => {
                    self.0.local_in(place::root(place)).is_some()
                }
                _ => matches!(expr, Expr::Closure(closure) if closure.capture.is_none()),
            };
            visit::visit_expr(self, expr);
        }
    }
    let mut search = Search(table, false);
    search.visit_expr(value);
    search.1
}

/// Whether what `pat` binds is the borrow itself. Any other pattern may look through it, at something `'static`.
fn binds_the_borrow(pat: &Pat, value: &Expr) -> bool {
    let is_counted = || syntax::called_name(value).is_some_and(|name| name == "enumerate");
    match pat {
        Pat::Type(syn::PatType { pat, .. }) => binds_the_borrow(pat, value),
        Pat::TupleStruct(variant) if !matches!(syntax::bare(value), Expr::Reference(_)) => {
            let is_wrapper = variant.path.is_ident("Some") || variant.path.is_ident("Ok");
            is_wrapper && variant.elems.iter().all(|inner| syntax::as_simple_binding(inner).is_some())
        }
        Pat::Tuple(pair) => is_counted() && pair.elems.iter().all(|inner| syntax::as_simple_binding(inner).is_some()),
        other => syntax::as_simple_binding(other).is_some(),
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    table: &'a Table,
    known: &'a Suspects,
}

impl Reader<'_> {
    /// `value` as a borrow that is made right there.
    fn value(self, value: &Expr) -> Option<Suspect> {
        match syntax::bare(value) {
            Expr::Reference(borrow) => self.borrow_of(&borrow.expr).or_else(|| self.formatted(&borrow.expr)),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Try(question) => self.value(&question.expr),
            Expr::MethodCall(call) => {
                let name = call.method.to_string();
                let made_here = self.borrow_of(&call.receiver).and_then(|mut suspect| {
                    if BORROWING.contains(&name.as_str()) {
                        suspect.questions.push(("IsOwner", self.referent(&call.receiver)));
                        return Some(suspect);
                    }
                    name.ends_with("_mut").then_some(Suspect { kind: Kind::Value("IsMutableBorrow"), ..suspect })
                });
                let is_call = matches!(syntax::bare(&call.receiver), Expr::MethodCall(_) | Expr::Try(_));
                made_here.or_else(|| self.value(&call.receiver).filter(|_| is_call && PASSING_ON.contains(&&*name)))
            }
            _ => None,
        }
    }

    /// `value` as what is left of a suspect local, after methods that pass its lifetime on.
    fn inherited(self, value: &Expr) -> Option<Suspect> {
        match syntax::bare(value) {
            Expr::MethodCall(call) if PASSING_ON.iter().any(|name| call.method == name) => {
                self.inherited(&call.receiver).filter(|suspect| suspect.kind != Kind::Closure)
            }
            name => {
                let parent = self.table.local_in(name)?;
                let known = self.known.locals.get(&parent)?;
                let is_value = matches!(known.kind, Kind::Value(_) | Kind::Closure);
                is_value.then(|| Suspect { questions: Vec::new(), parent: Some(parent), ..known.clone() })
            }
        }
    }

    /// The name of a borrow, as an argument.
    fn passed(self, name: &Expr) -> Option<Suspect> {
        let local = self.table.local_in(name)?;
        let suspect = if self.known.lent.contains(&local) { self.borrow_of(name) } else { self.inherited(name) };
        suspect.map(|suspect| Suspect { owner: Some(local), span: super::first_span(name), ..suspect })
    }

    /// A borrow of `place`. It borrows the variable unless there is a reference on the way, which may be `'static`.
    fn borrow_of(self, place: &Expr) -> Option<Suspect> {
        let (mut questions, mut part) = (Vec::new(), syntax::bare(place));
        let owner = loop {
            questions.push(("IsNoReference", self.referent(part)));
            part = syntax::bare(match part {
                Expr::Field(field) => &field.base,
                Expr::Index(index) if self.is_plain_index(&index.index) => &index.expr,
                Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => expr,
                root => break self.table.local_in(root)?,
            });
        };
        let span = super::first_span(part);
        Some(Suspect { owner: Some(owner), kind: Kind::Value("IsBorrow"), questions, parent: None, span })
    }

    /// `place`, or what it points to if it is a lent parameter.
    fn referent(self, place: &Expr) -> Expr {
        let is_lent = self.table.local_in(place).is_some_and(|local| self.known.lent.contains(&local));
        if is_lent { syn::parse_quote!(*#place) } else { place.clone() }
    }

    /// Whether a copy of `index` can stand elsewhere.
    fn is_plain_index(self, index: &Expr) -> bool {
        match syntax::bare(index) {
            Expr::Range(range) => range.start.iter().chain(&range.end).all(|bound| self.is_plain_index(bound)),
            Expr::Binary(sum) => self.is_plain_index(&sum.left) && self.is_plain_index(&sum.right),
            Expr::Reference(borrow) => self.is_plain_index(&borrow.expr),
            Expr::Path(_) => self.table.macro_in(index).is_none(),
            other => matches!(other, Expr::Lit(_)),
        }
    }

    fn formatted(self, value: &Expr) -> Option<Suspect> {
        let Expr::Call(call) = syntax::bare(value) else { return None };
        let mac = self.table.macro_in(&call.func)?;
        let is_owned = mac.mac.path.is_ident("format") && mac.kind == MacroKind::Format || mac.kind == MacroKind::Vec;
        let (kind, span) = (Kind::Value("IsBorrow"), super::first_span(value));
        is_owned.then_some(Suspect { owner: None, kind, questions: Vec::new(), parent: None, span })
    }

    /// A closure without `move` borrows each local that it names whole, if that is `Copy` or is only looked at.
    fn closure(self, closure: &syn::ExprClosure) -> Option<Suspect> {
        let mentions = self.table.mentions_within(closure.to_token_stream());
        let is_own =
            |local| mentions.iter().any(|m| self.table[*m].local == local && self.table[*m].role == Role::Binding);
        let mut names = Names { table: self.table, found: Vec::new() };
        names.visit_expr(&closure.body);
        let only_reads = |local| {
            let reads = names.found.iter().filter(|(other, _, is_read)| *other == local && *is_read).count();
            reads == mentions.iter().filter(|mention| self.table[**mention].local == local).count()
        };
        let captured = || names.found.iter().filter(|(local, ..)| closure.capture.is_none() && !is_own(*local));
        let read = captured().find(|(local, ..)| only_reads(*local)).map(|found| (found, "IsNoReference"));
        let ((owner, name, _), question) = read.or_else(|| Some((captured().next()?, "IsCopied")))?;
        let (questions, span) = (vec![(question, self.referent(name))], super::first_span(name));
        Some(Suspect { owner: Some(*owner), kind: Kind::Closure, questions, parent: None, span })
    }

    /// The head of a loop, if the loop's iterator is sure to be kept and to borrow.
    fn loop_head(self, head: &Expr) -> Option<Suspect> {
        let Expr::MethodCall(call) = syntax::bare(head) else { return None };
        let is_one_of = |names: &[&str]| names.iter().any(|name| call.method == name);
        if call.method == "drain" {
            let mut suspect = self.borrow_of(&call.receiver)?;
            suspect.questions.push(("IsOwner", self.referent(&call.receiver)));
            return Some(Suspect { kind: Kind::Drain, ..suspect });
        }
        match call.args.first().map(syntax::bare) {
            Some(Expr::Closure(closure)) if is_one_of(LAZY) && is_iterator(&call.receiver) => {
                let own = self.closure(closure).map(|suspect| Suspect { kind: Kind::LoopClosure, ..suspect });
                own.or_else(|| self.loop_head(&call.receiver))
            }
            _ => self.loop_head(&call.receiver).filter(|_| is_one_of(&["enumerate", "rev", "skip", "take", "zip"])),
        }
    }
}

/// Whether `expr` is plainly an iterator. The `map` of an array or an `Option` calls its closure at once.
fn is_iterator(expr: &Expr) -> bool {
    const SOURCES: &[&str] = &["iter", "iter_mut", "into_iter", "chars", "enumerate", "keys", "values", "rev", "zip"];
    match syntax::bare(expr) {
        Expr::MethodCall(call) if LAZY.iter().any(|name| call.method == name) => is_iterator(&call.receiver),
        Expr::MethodCall(call) => SOURCES.iter().any(|name| call.method == name),
        other => matches!(other, Expr::Range(_)),
    }
}

/// The locals that a closure names whole, each with whether that use plainly leaves it where it is.
struct Names<'a> {
    table: &'a Table,
    found: Vec<(LocalId, Expr, bool)>,
}

impl Names<'_> {
    fn operand(&mut self, expr: &Expr, is_read: bool) {
        match self.table.local_in(expr) {
            Some(local) if !matches!(self.table[local].origin, Origin::Lent(Lent::Scheduler)) => {
                self.found.push((local, expr.clone(), is_read));
            }
            _ => self.visit_expr(expr),
        }
    }
}

impl Visit<'_> for Names<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Path(_) if self.table.local_in(expr).is_some() => {
                self.found.extend(self.table.local_in(expr).map(|local| (local, expr.clone(), false)));
            }
            // A closure captures only the field, which may be a reference.
            Expr::Field(_) if self.table.local_in(place::split_fields(expr).0).is_some() => {}
            Expr::Reference(borrow) => self.operand(&borrow.expr, true),
            Expr::Index(index) => {
                self.operand(&index.expr, true);
                self.visit_expr(&index.index);
            }
            Expr::Binary(both) if syntax::is_comparison(&both.op) || syntax::is_compound_assignment(&both.op) => {
                self.operand(&both.left, true);
                self.operand(&both.right, syntax::is_comparison(&both.op));
            }
            Expr::MethodCall(call) => {
                const READING: &[&str] = &["len", "is_empty", "contains", "iter", "get", "push", "clone"];
                self.operand(&call.receiver, READING.iter().any(|name| call.method == name));
                call.args.iter().for_each(|arg| self.visit_expr(arg));
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        // `let _ = x` captures nothing.
        if syntax::as_simple_binding(&local.pat).is_some() {
            visit::visit_local(self, local);
        }
    }
}
