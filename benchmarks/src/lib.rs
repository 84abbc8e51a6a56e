//! The harness that every benchmark binary shares.
//!
//! Contestants take turns over many short rounds, so that a noisy machine slows all of them alike. Each figure is
//! the contestant's best round, since noise only ever adds time.

mod instructions;
mod scratch;

use std::cell::Cell;
use std::hint::black_box;
use std::time::Instant;

pub use scratch::Scratch;

thread_local! {
    /// The scene that [`run_scenes`] is running.
    static SCENE: Cell<&'static str> = const { Cell::new("") };
}

/// Runs the scenes that the command line asks for.
pub fn run_scenes(scenes: &[(&'static str, fn())]) {
    for &(name, scene) in scenes.iter().filter(|(name, _)| wanted(name)) {
        SCENE.set(name);
        scene();
    }
}

/// One comparison, being set up.
#[must_use = "call `run`"]
pub struct Contest<'a> {
    title: String,
    unit: &'static str,
    units_per_round: usize,
    contestants: Vec<(&'static str, Round<'a>)>,
}

/// Does one round of work, and returns a checksum of it.
type Round<'a> = Box<dyn FnMut() -> u64 + 'a>;

impl<'a> Contest<'a> {
    /// A comparison in which one round does `units_per_round` of `unit`, such as 10,000 of "resume".
    pub fn new(title: impl Into<String>, unit: &'static str, units_per_round: usize) -> Self {
        Self { title: title.into(), unit, units_per_round, contestants: Vec::new() }
    }

    /// Adds a contestant. Its checksum has to equal the others' in every round, which shows that all did equal work.
    pub fn with(mut self, name: &'static str, round: impl FnMut() -> u64 + 'a) -> Self {
        self.contestants.push((name, Box::new(round)));
        self
    }

    /// Times `rounds` rounds after a warm-up, and prints each contestant's time and its ratio to `baseline`'s.
    pub fn run(mut self, rounds: usize, baseline: &str) -> Results {
        let mut times: Vec<_> = self.contestants.iter().map(|&(name, _)| (name, Vec::new())).collect();
        let warm_up = warm_up(rounds);
        for round in 0..warm_up + rounds {
            let mut agreed = None;
            for ((name, work), (_, times)) in self.contestants.iter_mut().zip(&mut times) {
                let began = Instant::now();
                let checksum = black_box(work());
                let nanos = began.elapsed().as_secs_f64() * 1e9;
                assert_eq!(checksum, *agreed.get_or_insert(checksum), "{}: `{name}` did other work", self.title);
                if round >= warm_up {
                    times.push(nanos / self.units_per_round as f64);
                }
            }
        }
        let results = Results { times };
        println!("\n{}", self.title);
        for (name, _) in &results.times {
            let (nanos, ratio) = (results.nanos(name), results.ratio(name, baseline));
            println!("  {name:<28} {nanos:>12.2} ns per {}  {:>9}x", self.unit, significant(ratio));
        }
        results
    }

    /// As [`run`](Self::run), inside [`run_scenes`]. It then prints each of `targets`, which is a contestant and the
    /// most that it may take of the baseline's time, with the instructions of both.
    pub fn run_counted(mut self, rounds: usize, baseline: &str, targets: &[(&str, f64)]) {
        let names: Vec<_> = [baseline].into_iter().chain(targets.iter().map(|&(name, _)| name)).collect();
        if let Some(title) = instructions::title_to_count() {
            if title == self.title {
                names.iter().for_each(|name| self.count(name, warm_up(rounds)));
                std::process::exit(0);
            }
            return;
        }
        let (title, unit, units) = (self.title.clone(), self.unit, (COUNTED_ROUNDS * self.units_per_round) as f64);
        let results = self.run(rounds, baseline);
        targets.iter().for_each(|&(name, limit)| _ = results.target(name, baseline, limit));
        match instructions::count(SCENE.get(), &title, names.len()) {
            Ok(counts) => {
                let each =
                    names.iter().zip(counts).map(|(name, count)| format!("{name} {}", significant(count / units)));
                println!("  instructions per {unit}: {}", each.collect::<Vec<_>>().join(", "));
            }
            Err(error) => println!("  instructions were not counted, which needs `valgrind`: {error}"),
        }
    }

    fn count(&mut self, name: &str, warm_up: usize) {
        let (_, round) = self.contestants.iter_mut().find(|(known, _)| *known == name).expect("it is a contestant");
        (0..warm_up).for_each(|_| _ = black_box(round()));
        instructions::counted(&mut || (0..COUNTED_ROUNDS).for_each(|_| _ = black_box(round())));
    }
}

const COUNTED_ROUNDS: usize = 4;

fn warm_up(rounds: usize) -> usize {
    rounds / 10 + 1
}

/// The times of one comparison.
pub struct Results {
    times: Vec<(&'static str, Vec<f64>)>,
}

impl Results {
    /// A contestant's nanoseconds for one unit.
    pub fn nanos(&self, name: &str) -> f64 {
        best(self.times_of(name).iter().copied())
    }

    /// A contestant's time over another's.
    pub fn ratio(&self, name: &str, baseline: &str) -> f64 {
        self.nanos(name) / self.nanos(baseline)
    }

    /// Prints whether `name` took at most `limit` times as long as `baseline`.
    pub fn target(&self, name: &str, baseline: &str, limit: f64) -> &Self {
        report_target(&format!("{name} / {baseline}"), self.ratio(name, baseline), limit);
        self
    }

    fn times_of(&self, name: &str) -> &[f64] {
        &self.times.iter().find(|(known, _)| *known == name).unwrap_or_else(|| panic!("no contestant `{name}`")).1
    }
}

/// Prints whether a measured figure is within its limit.
pub fn report_target(what: &str, measured: f64, limit: f64) {
    let verdict = if measured <= limit { "met" } else { "MISSED" };
    println!("  target: {what} = {}, at most {limit}: {verdict}", significant(measured));
}

/// Whether the command line asks for the scene `name`. With no arguments it asks for all.
pub fn wanted(name: &str) -> bool {
    std::env::args().len() == 1 || std::env::args().skip(1).any(|arg| arg == name)
}

/// The least of `times`.
pub fn best(times: impl Iterator<Item = f64>) -> f64 {
    times.fold(f64::INFINITY, f64::min)
}

/// Three significant digits.
fn significant(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{value:.decimals$}")
}
