//! What a user's lints, attributes, editions and coverage tools make of a coroutine.

#[path = "../compiler/mod.rs"]
mod compiler;

mod cfg;
mod coverage;
mod forbidden_lints;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use coroutine_runtime as co;

/// A file in `programs/`.
fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tools/programs").join(name).with_extension("rs")
}

/// An empty folder for one test.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tools").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The output of `command`, which has to succeed.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The lint and the line of each warning about `source`.
fn warnings(compiled: &compiler::Compiled, source: &Path) -> Vec<(String, usize)> {
    assert!(compiled.succeeded, "{}", compiled.rendered());
    let lints =
        compiled.diagnostics.iter().filter_map(|said| Some((said.code.clone()?, said.lines_in(source).next()?)));
    let mut lints: Vec<_> = lints.collect();
    lints.sort_by_key(|(_, line)| *line);
    lints
}

/// The same, as the comments `// warns: lint` in `source` have it.
fn expected_warnings(source: &Path) -> Vec<(String, usize)> {
    let text = fs::read_to_string(source).unwrap();
    text.lines().zip(1..).filter_map(|(text, line)| Some((text.split_once("// warns: ")?.1.to_owned(), line))).collect()
}

#[test]
fn the_body_of_an_unsafe_fn_follows_the_rules_of_its_edition() {
    let (source, executable) = (program("unsafe_fn"), scratch("unsafe_fn").join("program.exe"));
    let compiled = compiler::compile_in("2021", &source, &executable, &[]);
    assert_eq!(warnings(&compiled, &source), []);
    run(&mut Command::new(&executable));

    let compiled = compiler::compile_in("2024", &source, &executable, &["--emit=metadata"]);
    let lines = |warnings: Vec<(String, usize)>| warnings.into_iter().map(|(_, line)| line).collect::<Vec<_>>();
    assert_eq!(lines(warnings(&compiled, &source)), lines(expected_warnings(&source)), "{}", compiled.rendered());
}

#[test]
fn a_static_mut_that_would_be_read_after_the_yield_needs_a_block() {
    let source = program("static_mut");
    let compiled =
        compiler::compile_in("2021", &source, &scratch("static_mut").join("lib.rmeta"), &["--crate-type=lib"]);
    let errors: Vec<_> = compiled.errors().map(|said| (said.code.as_deref(), said.lines_in(&source).next())).collect();
    assert_eq!(errors, [(Some("E0133"), Some(6))], "{}", compiled.rendered());
}

#[test]
fn an_unsafe_fn_loads_a_save_that_holds_no_constant() {
    const BONUS: u32 = 10;

    #[co::coroutine(save = "roll")]
    fn roll() -> u32 {
        yield_!();
        1
    }

    #[co::coroutine(save = "score")]
    unsafe fn score(#[world] total: &mut u32) {
        let sum = BONUS + yield_!(roll());
        *total = sum;
    }

    // SAFETY: the function asks nothing of its caller.
    let registry = co::save::Registry::new().with(|| unsafe { score() });
    let save = serde_json::from_str(include_str!("unsafe_fn.format-1.json")).unwrap();
    let (sched, mut total) = (co::Scheduler::new(), 0);
    sched.load(&save, &registry).unwrap();
    sched.tick(0.1, &mut total);
    assert_eq!(total, 11);
}

#[test]
fn unreachable_code_of_the_user_is_linted() {
    let source = program("unreachable");
    let compiled = compiler::check(&source, "lib", &scratch("unreachable"));
    assert_eq!(warnings(&compiled, &source), expected_warnings(&source), "{}", compiled.rendered());
}

#[test]
fn an_attribute_that_would_trace_only_the_call_draws_a_warning() {
    let source = program("instrument");
    let compiled = compiler::check(&source, "lib", &scratch("instrument"));
    assert_eq!(warnings(&compiled, &source), expected_warnings(&source));
    assert!(compiled.rendered().contains("covers only the call"));
}
