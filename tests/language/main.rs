//! Each file in `cases/` must print the same as a coroutine as it does as plain Rust, and draw no further warning.
//!
//! `LANGUAGE_CASES=folder` checks the files of another folder instead. A first line of `// since: 1.95` keeps a case
//! from older compilers. A case that is meant to panic says so in a line `// panics: <the start of the message>`.

#[path = "../compiler/mod.rs"]
mod compiler;
#[path = "../differential/mod.rs"]
mod differential;
mod harness;

use std::path::{Path, PathBuf};
use std::{env, fs};

use differential::{Case, Suite};

#[test]
fn every_case_behaves_as_plain_rust() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language/cases");
    let folder = env::var_os("LANGUAGE_CASES").map_or(own, PathBuf::from);
    let mut files: Vec<PathBuf> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let read = |file: &PathBuf| Case { name: file.display().to_string(), source: fs::read_to_string(file).unwrap() };
    let compiler = minor(&compiler::version());
    let is_supported = |case: &Case| case.source.strip_prefix("// since:").is_none_or(|rest| minor(rest) <= compiler);
    let cases: Vec<Case> = files.iter().map(read).filter(is_supported).collect();
    assert!(!cases.is_empty(), "{} has no cases", folder.display());

    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("language");
    let suite = Suite { prelude: "", agree: |plain, coroutine| plain == coroutine, cases_in_a_program: 80 };
    differential::assert_agree(&suite, &cases, &scratch);
}

/// The `95` of the first `1.95` in `text`.
fn minor(text: &str) -> u32 {
    let digits = text.split_once('.').and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next());
    digits.and_then(|digits| digits.parse().ok()).expect("a version like 1.95")
}
