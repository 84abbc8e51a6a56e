//! Writes random coroutines that are valid Rust, and within the rules of a coroutine, by construction.
//!
//! Text is made in the order it is evaluated, so `Writer` always knows which locals are moved or borrowed.

mod borrows;
mod control;
mod expressions;
mod locals;
mod statements;

use control::Target;
use locals::{Kind, Local};

/// An `entry` that runs a random body, which may call a random child.
pub fn case(seed: u32) -> String {
    let mut writer = Writer { rng: fastrand::Rng::with_seed(seed.into()), ..Writer::default() };
    let mut text = String::new();
    if writer.one_in(3) {
        text += &writer.function("child", 8);
        writer.has_child = true;
    }
    text += &writer.function("body", 36);
    text += &format!(
        "#[co::coroutine]\nfn entry(#[world] _w: &mut World) {{\nreset({seed});\n\
         println!(\"{{:?}}\", yield_!(body(1, Guard::new(), Item::new(), lend!(&mut see(2)))));\n}}\n"
    );
    indent(&text)
}

#[derive(Default)]
struct Writer {
    rng: fastrand::Rng,
    /// Those in scope, hidden ones too, in order of declaration.
    locals: Vec<Local>,
    /// The loops and labelled blocks around this point.
    targets: Vec<Target>,
    /// How many more statements and compound expressions the function may have.
    budget: u32,
    depth: u32,
    serial: u32,
    has_child: bool,
}

impl Writer {
    fn function(&mut self, name: &str, budget: u32) -> String {
        self.locals.clear();
        self.budget = budget;
        let [n, guard, item] = [Kind::Int, Kind::Guard, Kind::Item].map(|kind| self.bind_fresh(kind));
        let lent = self.bind_fresh(Kind::Unique);
        let guard = if self.one_in(4) {
            self.locals.remove(1);
            "_".to_owned()
        } else {
            guard
        };
        let mut body = String::new();
        while self.budget > 0 {
            body += &self.statement();
        }
        let result = self.int();
        // rustc overlooks a few dead assignments in plain Rust that it finds in a coroutine.
        format!(
            "#[allow(unused_assignments)]\n#[co::coroutine]\nfn {name}(#[world] w: &mut World, {n}: u32, {guard}: Guard, {item}: Item, \
             #[lent] {lent}: &mut u32) \
             -> Result<u32, u32> {{\nprintln!(\"enter\");\n{body}Ok({result})\n}}\n"
        )
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    /// Tries random forms until one is possible here.
    fn any(&mut self, form: fn(&mut Self) -> Option<String>) -> String {
        self.budget = self.budget.saturating_sub(1);
        self.depth += 1;
        let text = std::iter::repeat_with(|| form(self)).flatten().next().unwrap();
        self.depth -= 1;
        text
    }

    fn may_nest(&self) -> bool {
        self.budget > 0 && self.depth < 6
    }
}

fn indent(text: &str) -> String {
    let mut depth = 0;
    let indented = text.lines().map(|line| {
        depth -= usize::from(line.starts_with('}'));
        let indented = format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
        indented
    });
    indented.collect()
}
