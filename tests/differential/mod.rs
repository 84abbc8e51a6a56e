//! Compiles source text twice, as a coroutine and as plain Rust, and compares what the two print.
//!
//! A case defines a coroutine `entry()`, and can use `program/prelude.rs` and `program/children.rs`. Its plain
//! twin has the attributes removed, and a `yield_!` that only counts. Both run to the end, then stop at each yield.
//! Many cases go into one program, since starting rustc costs more than a case does. Each core builds its own.

mod compile;
mod plain;

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::{fmt, thread};

pub struct Case {
    pub name: String,
    pub source: String,
}

/// How one case differs from its plain twin.
struct Fault {
    case: String,
    what: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "---- {}: {}", self.case, self.what)
    }
}

/// What the cases of one test have in common.
pub struct Suite {
    /// Source text that is added to the prelude.
    pub prelude: &'static str,
    /// Whether what a coroutine printed is acceptable beside what plain Rust printed.
    pub agree: fn(plain: &[&str], coroutine: &[&str]) -> bool,
    pub cases_in_a_program: usize,
}

/// Fails on any error, added warning or difference in behaviour. The programs are built in `folder`, and left there.
pub fn assert_agree(suite: &Suite, cases: &[Case], folder: &Path) {
    let workers = thread::available_parallelism().map_or(1, usize::from);
    let work = |worker: usize| -> Vec<Fault> {
        let folder = folder.join(worker.to_string());
        let batches = cases.chunks(suite.cases_in_a_program).skip(worker).step_by(workers);
        batches.flat_map(|batch| check(suite, batch, &folder)).collect()
    };
    let report: Vec<String> = thread::scope(|scope| {
        let running: Vec<_> = (0..workers).map(|worker| scope.spawn(move || work(worker))).collect();
        running.into_iter().flat_map(|worker| worker.join().unwrap()).map(|fault| fault.to_string()).collect()
    });
    assert!(report.is_empty(), "{} cases differ from plain Rust\n{}", report.len(), report.join("\n"));
}

fn check(Suite { prelude, agree, .. }: &Suite, cases: &[Case], folder: &Path) -> Vec<Fault> {
    let built = compile::build(cases, prelude, folder);
    let mut faults = built.faults;
    let output = Command::new(&built.program).output().expect("the program starts");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "the program died after {:?}", printed.lines().rfind(|line| is_heading(line)));

    let runs = split_runs(&printed);
    for index in built.compiled {
        let run = |side: &str, stop: usize| runs.get(format!("{HEADING}{index} {side} {stop}").as_str());
        assert!(run("plain", 0).is_some(), "{} did not run", cases[index].name);
        let mut pairs = (0..).map_while(|stop| Some((stop, run("plain", stop)?, run("coroutine", stop)?)));
        if let Some((stop, plain, coroutine)) = pairs.find(|(_, plain, coroutine)| !agree(plain, coroutine)) {
            faults.push(Fault { case: cases[index].name.clone(), what: describe(stop, plain, coroutine) });
        }
    }
    // A long run shows its progress under `--nocapture`.
    println!("{} cases from {}: {} differ", cases.len(), cases[0].name, faults.len());
    faults.iter().for_each(|fault| println!("{fault}"));
    faults
}

const HEADING: &str = "==== ";

fn is_heading(line: &str) -> bool {
    line.starts_with(HEADING)
}

/// The lines of each run, by its heading.
fn split_runs(printed: &str) -> HashMap<&str, Vec<&str>> {
    let lines: Vec<&str> = printed.lines().collect();
    lines.chunk_by(|_, next| !is_heading(next)).map(|run| (run[0], run[1..].to_vec())).collect()
}

fn describe(stop: usize, plain: &[&str], coroutine: &[&str]) -> String {
    let when = if stop == 0 { "run to the end".to_owned() } else { format!("stopped at yield {stop}") };
    let shared = plain.iter().zip(coroutine).take_while(|(a, b)| a == b).count();
    let from = shared.saturating_sub(3);
    let (plain, coroutine) = (plain[from..].join(" | "), coroutine[from..].join(" | "));
    format!("{when}, from line {}\n  plain:     {plain}\n  coroutine: {coroutine}", from + 1)
}
