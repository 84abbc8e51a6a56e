//! Blocks, branches, loops and jumps. Each takes the kind of its value, or `None` for `()`.

use super::Writer;
use super::locals::{Fullness, Kind, Loan};

/// Heads that give a `&u32` for some items of the list `@`, which is never empty.
const SHARED_HEADS: &[&str] = &[
    "&@",
    "@.iter()",
    "@.iter().rev()",
    "&@[see(1) as usize..]",
    "@.iter().skip(see(1) as usize).take(2)",
    "@.windows(1).flatten()",
    "@[..1].iter().chain(&@).step_by(2)",
    "@.iter().filter(|n| see(**n) != 2)",
    "@.clone().iter().rev()",
];

/// The same, for a `&mut u32`.
const UNIQUE_HEADS: &[&str] = &[
    "&mut @",
    "@.iter_mut()",
    "@.iter_mut().rev()",
    "&mut @[..see(1) as usize]",
    "@.chunks_mut(see(2) as usize).flatten().rev()",
    "@.iter_mut().skip_while(|_| coin())",
];

/// A loop or labelled block.
pub struct Target {
    label: String,
    pub is_loop: bool,
    /// `break` and `continue` need no label to reach it.
    is_implicit: bool,
    value: Option<Kind>,
    pub entry: Fullness,
    breaks: Vec<Fullness>,
}

impl Writer {
    pub(super) fn control(&mut self, value: Option<Kind>) -> Option<String> {
        Some(match self.rng.u32(..if value.is_some() { 7 } else { 15 }) {
            0 => self.block(value),
            1 | 2 => self.if_else(value),
            3 => self.if_let(value),
            4 => self.choice(value),
            5 => self.labelled_block(value),
            6 => self.plain_loop(value),
            7 => format!("if {} {}", self.condition(), self.sometimes(|this| this.block(None))),
            8 | 9 => format!("if {} {}", self.condition(), self.leaving_block()),
            10 => self.while_loop(),
            11 => self.owning_for(),
            12 => self.borrowing_match()?,
            _ => self.borrowing_for()?,
        })
    }

    fn statements(&mut self) -> String {
        (0..self.rng.u32(..4)).map(|_| self.statement()).collect()
    }

    pub(super) fn block(&mut self, value: Option<Kind>) -> String {
        self.scoped(|this| {
            let statements = this.statements();
            let tail = value.map(|kind| this.value(kind) + "\n").unwrap_or_default();
            format!("{{\n{statements}{tail}}}")
        })
    }

    fn if_else(&mut self, value: Option<Kind>) -> String {
        let condition = self.condition();
        let (then, otherwise) = self.either(|this| this.block(value), |this| this.block(value));
        format!("if {condition} {then} else {otherwise}")
    }

    fn if_let(&mut self, value: Option<Kind>) -> String {
        let kind = self.pick(&[Kind::Int, Kind::Guard, Kind::Item]);
        let scrutinee = if kind == Kind::Int { self.option() } else { format!("Some({})", self.value(kind)) };
        let mut failed = self.fullness();
        let then = self.scoped(|this| {
            let pattern = this.bind(kind);
            let link = if this.one_in(2) { format!(" && {}", this.condition()) } else { String::new() };
            this.join(&failed);
            failed = this.fullness();
            format!("if let Some({pattern}) = {scrutinee}{link} {}", this.block(value))
        });
        let passed = self.fullness();
        self.rewind(&failed);
        let otherwise = self.block(value);
        self.join(&passed);
        format!("{then} else {otherwise}")
    }

    fn choice(&mut self, value: Option<Kind>) -> String {
        let scrutinee = self.option();
        let (mut arms, mut ends) = (String::new(), Vec::new());
        for pattern in ["Some(@)", "Some(0..20 | 50) | None", "_"] {
            let mut untaken = self.fullness();
            arms += &self.scoped(|this| {
                let binding = if pattern.contains('@') { this.bind(Kind::Int) } else { String::new() };
                let mut head = pattern.replace('@', &binding);
                if !binding.is_empty() {
                    // A guard may only read what its pattern binds.
                    let guard = this.lending(this.locals.len() - 1, Loan::Shared, Self::condition);
                    head += &format!(" if {guard}");
                    this.join(&untaken);
                    untaken = this.fullness();
                }
                let leaves = pattern != "_" && this.one_in(5);
                format!("{head} => {}\n", if leaves { this.leaving_block() } else { this.block(value) })
            });
            ends.push(self.fullness());
            self.rewind(&untaken);
        }
        ends.iter().for_each(|end| self.join(end));
        format!("match {scrutinee} {{\n{arms}}}")
    }

    /// A block that ends with a jump. What it does has no bearing on the code after it.
    pub(super) fn leaving_block(&mut self) -> String {
        let before = self.fullness();
        let text = self.scoped(|this| format!("{{\n{}{}}}", this.statements(), this.jump()));
        self.rewind(&before);
        text
    }

    fn jump(&mut self) -> String {
        if self.targets.is_empty() || self.one_in(8) {
            return format!("return Ok({});\n", self.int());
        }
        let at = self.rng.usize(..self.targets.len());
        let is_implicit = at + 1 == self.targets.len() && self.targets[at].is_implicit && self.one_in(2);
        let label = if is_implicit { String::new() } else { format!(" {}", self.targets[at].label) };
        if self.targets[at].is_loop && self.one_in(2) {
            return format!("{}continue{label};\n", self.refill(at));
        }
        self.break_to(at, &label)
    }

    fn break_to(&mut self, at: usize, label: &str) -> String {
        let value = self.targets[at].value.map(|kind| format!(" {}", self.value(kind))).unwrap_or_default();
        let fullness = self.fullness();
        self.targets[at].breaks.push(fullness);
        format!("break{label}{value};\n")
    }

    /// Assigns each local that the next turn of a loop takes to be full.
    fn refill(&mut self, target: usize) -> String {
        let needed = self.locals.iter_mut().zip(&self.targets[target].entry).filter(|(_, was_full)| **was_full);
        let empty = needed.filter_map(|(local, _)| (!std::mem::replace(&mut local.is_full, true)).then_some(local));
        empty.map(|local| format!("{} = {};\n", local.name, local.kind.fresh())).collect()
    }

    fn labelled(&mut self, is_loop: bool, value: Option<Kind>, inner: impl FnOnce(&mut Self) -> String) -> String {
        let label = format!("'l{}", self.next_serial());
        let entry = self.fullness();
        self.targets.push(Target {
            label: label.clone(),
            is_loop,
            is_implicit: false,
            value,
            entry,
            breaks: Vec::new(),
        });
        let text = self.scoped(inner);
        self.targets.pop().unwrap().breaks.iter().for_each(|fullness| self.join(fullness));
        format!("{label}: {text}")
    }

    fn labelled_block(&mut self, value: Option<Kind>) -> String {
        self.labelled(false, value, |this| this.block(value))
    }

    /// The body of the innermost loop. The loop can end before it.
    fn turn(&mut self, start: &str) -> String {
        let (at, fullness) = (self.targets.len() - 1, self.fullness());
        self.targets[at].is_implicit = true;
        self.targets[at].breaks.push(fullness);
        self.scoped(|this| {
            let statements = this.statement() + &this.statements();
            let end = if this.one_in(6) { this.jump() } else { this.refill(at) };
            format!("{{\n{start}{statements}{end}}}")
        })
    }

    fn plain_loop(&mut self, value: Option<Kind>) -> String {
        let start = format!("if !again() {{\nbreak {};\n}}\n", value.map_or("", Kind::fresh));
        self.labelled(true, value, |this| format!("loop {}", this.turn(&start)))
    }

    fn while_loop(&mut self) -> String {
        self.labelled(true, None, |this| {
            let (at, entry) = (this.targets.len() - 1, this.fullness());
            this.targets[at].breaks.push(entry);
            let test = if this.one_in(2) {
                this.condition()
            } else {
                let scrutinee = this.option();
                format!("let Some({}) = {scrutinee}", this.bind(Kind::Int))
            };
            format!("while again() && {test} {}", this.turn(""))
        })
    }

    fn owning_for(&mut self) -> String {
        let (head, kind) = match self.rng.u32(..4) {
            0 => (format!("0..{} % 3", self.int()), Kind::Int),
            1 => (self.value(Kind::List), Kind::Int),
            2 => (format!("[{}, Guard::new()]", self.value(Kind::Guard)), Kind::Guard),
            _ => (format!("vec![Item::new(), {}]", self.value(Kind::Item)), Kind::Item),
        };
        self.labelled(true, None, |this| {
            let pattern = if this.one_in(4) { "_".to_owned() } else { this.bind(kind) };
            format!("for {pattern} in {head} {}", this.turn(""))
        })
    }

    /// A pattern on a borrow of a list, whose bindings last for a block.
    fn borrowing_match(&mut self) -> Option<String> {
        let (list, loan, kind, operator) = if self.one_in(2) {
            (self.readable(Kind::List)?, Loan::Shared, Kind::Shared, "&")
        } else {
            (self.writable(Kind::List)?, Loan::Unique, Kind::Unique, "&mut ")
        };
        let scrutinee = format!("{operator}{}[see(0) as usize..]", self.name(list));
        let write = |this: &mut Self| {
            let pattern = format!("[{}, .., {}]", this.bind_fresh(kind), this.bind_fresh(kind));
            match (this.block(None), this.one_in(2)) {
                (block, true) => format!("if let {pattern} = {scrutinee} {block}"),
                (block, false) => format!("match {scrutinee} {{\n{pattern} => {block}\n_ => {{}}\n}}"),
            }
        };
        Some(self.lending(list, loan, |this| this.sometimes(write)))
    }

    fn borrowing_for(&mut self) -> Option<String> {
        let (list, loan, kind, heads) = if self.one_in(2) {
            (self.readable(Kind::List)?, Loan::Shared, Kind::Shared, SHARED_HEADS)
        } else {
            (self.writable(Kind::List)?, Loan::Unique, Kind::Unique, UNIQUE_HEADS)
        };
        let head = self.pick(heads).replace('@', &self.name(list));
        let write = |this: &mut Self| {
            if head.starts_with('&') || this.one_in(2) {
                return format!("for {} in {head} {}", this.bind(kind), this.turn(""));
            }
            if this.one_in(3) {
                return format!("for ({}, index) in {head}.zip(0..) {}", this.bind(kind), this.turn("see(index);\n"));
            }
            format!("for (index, {}) in {head}.enumerate() {}", this.bind(kind), this.turn("see(index as u32);\n"))
        };
        Some(self.lending(list, loan, |this| this.labelled(true, None, write)))
    }
}
