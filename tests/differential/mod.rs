//! Compiles source text twice, as a coroutine and as plain Rust, and compares what the two print.
//!
//! A case defines a coroutine `entry()`, and can use `program/prelude.rs` and `program/children.rs`. Its plain
//! twin has the attributes removed, and a `yield_!` that only counts. Both run to the end, then stop at each yield.
//! A panic fails the case, unless it has a line `// panics: <the start of the message>`. Then both must panic alike.
//!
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

impl Case {
    fn declared_panic(&self) -> Option<&str> {
        self.source.lines().find_map(|line| line.trim().strip_prefix("// panics: "))
    }
}

/// How one case differs from its plain twin, or from what it declares.
pub struct Fault {
    pub case: String,
    pub what: String,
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

/// Fails on any error, added warning, undeclared panic or difference in behaviour.
pub fn assert_agree(suite: &Suite, cases: &[Case], folder: &Path) {
    let report: Vec<String> = find_faults(suite, cases, folder).iter().map(Fault::to_string).collect();
    assert!(report.is_empty(), "{} cases failed\n{}", report.len(), report.join("\n"));
}

/// The programs are built in `folder`, and left there.
pub fn find_faults(suite: &Suite, cases: &[Case], folder: &Path) -> Vec<Fault> {
    let workers = thread::available_parallelism().map_or(1, usize::from);
    let work = |worker: usize| -> Vec<Fault> {
        let folder = folder.join(worker.to_string());
        let batches = cases.chunks(suite.cases_in_a_program).skip(worker).step_by(workers);
        batches.flat_map(|batch| check(suite, batch, &folder)).collect()
    };
    thread::scope(|scope| {
        let running: Vec<_> = (0..workers).map(|worker| scope.spawn(move || work(worker))).collect();
        running.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}

fn check(Suite { prelude, agree, .. }: &Suite, cases: &[Case], folder: &Path) -> Vec<Fault> {
    let built = compile::build(cases, prelude, folder);
    let mut faults = built.faults;
    let output = Command::new(&built.program).output().expect("the program starts");
    let printed = String::from_utf8_lossy(&output.stdout);
    let last_run = printed.rfind(HEADING).map_or("", |start| &printed[start..]);
    assert!(output.status.success(), "the program died in this run:\n{last_run}");

    let runs = split_runs(&printed);
    for index in built.compiled {
        let run = |side: &str, stop: usize| runs.get(format!("{HEADING}{index} {side} {stop}").as_str());
        let case = &cases[index];
        let pairs: Vec<_> = (0..).map_while(|stop| Some((run("plain", stop)?, run("coroutine", stop)?))).collect();
        assert!(!pairs.is_empty(), "{} did not run", case.name);
        let fault = pairs.iter().enumerate().find_map(|(stop, (plain, coroutine))| {
            if agree(plain, coroutine) {
                [plain, coroutine].iter().find_map(|run| wrong_panic(case.declared_panic(), stop, run))
            } else {
                Some(describe(stop, plain, coroutine))
            }
        });
        faults.extend(fault.map(|what| Fault { case: case.name.clone(), what }));
    }
    // A long run shows its progress under `--nocapture`.
    println!("{} cases from {}: {} failed", cases.len(), cases[0].name, faults.len());
    faults.iter().for_each(|fault| println!("{fault}"));
    faults
}

// `program/driver.rs` prints these.
const HEADING: &str = "==== ";
const PANICKED: &str = "-- panicked: ";

fn is_heading(line: &str) -> bool {
    line.starts_with(HEADING)
}

/// The lines of each run, by its heading.
fn split_runs(printed: &str) -> HashMap<&str, Vec<&str>> {
    let lines: Vec<&str> = printed.lines().collect();
    lines.chunk_by(|_, next| !is_heading(next)).map(|run| (run[0], run[1..].to_vec())).collect()
}

/// A declared panic has to end the whole run. A run that is stopped may end before it.
fn wrong_panic(declared: Option<&str>, stop: usize, run: &[&str]) -> Option<String> {
    let panics: Vec<&str> = run.iter().filter_map(|line| Some(line.split_once(PANICKED)?.1)).collect();
    if let Some(message) = panics.iter().find(|message| !declared.is_some_and(|start| message.starts_with(start))) {
        return Some(format!("{}, it has a panic that no `// panics: ` line declares: {message}", when(stop)));
    }
    declared.filter(|_| stop == 0 && panics.is_empty()).map(|start| format!("its declared panic never came: {start}"))
}

fn when(stop: usize) -> String {
    if stop == 0 { "run to the end".to_owned() } else { format!("stopped at yield {stop}") }
}

fn describe(stop: usize, plain: &[&str], coroutine: &[&str]) -> String {
    let shared = plain.iter().zip(coroutine).take_while(|(a, b)| a == b).count();
    let from = shared.saturating_sub(3);
    let (plain, coroutine) = (plain[from..].join(" | "), coroutine[from..].join(" | "));
    format!("{}, from line {}\n  plain:     {plain}\n  coroutine: {coroutine}", when(stop), from + 1)
}
