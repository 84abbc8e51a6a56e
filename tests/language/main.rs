//! Each file in `cases/` must print the same as a coroutine as it does as plain Rust, and draw no further warning.
//!
//! `LANGUAGE_CASES=folder` checks the files of another folder instead.

#[path = "../differential/mod.rs"]
mod differential;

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
    let cases: Vec<Case> = files.iter().map(read).collect();
    assert!(!cases.is_empty(), "{} has no cases", folder.display());

    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("language");
    let suite = Suite { prelude: "", agree: |plain, coroutine| plain == coroutine };
    differential::assert_none(&differential::check(&suite, &cases, &scratch));
}
