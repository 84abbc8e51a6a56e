//! Each diagnostic, as the user sees it. `TRYBUILD=overwrite cargo test --test ui` writes the expected text anew.
//!
//! Compilers lay a message out differently, so the whole text is compared on one of them alone. Any other has to give
//! the errors of the same `.stderr` files: each on its line, with its code and, where we word it, its headline.

mod compiler;

use std::path::{Path, PathBuf};
use std::{env, fs};

use compiler::Diagnostic;

/// The stable release that writes the `.stderr` files.
const PINNED_RUST: &str = "1.95";

/// The compiler's own headlines that have no code or lint to be known by. It may reword them.
const WORDED_BY_RUSTC: &[&str] =
    &["`#[coroutine]` attribute cannot", "expected expression, found", "implementation of `", "the trait bound `"];

#[test]
fn diagnostics_are_pinned() {
    if is_pinned_rust(&compiler::version()) {
        return trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
    }
    assert!(env::var_os("TRYBUILD").is_none(), "only Rust {PINNED_RUST} writes the expected text: run this with it");
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui");
    fs::create_dir_all(&scratch).unwrap();
    let check = |case: &PathBuf| fault(case, &read(&case.with_extension("stderr")), &scratch);
    let report: String = files("rs").iter().filter_map(check).collect();
    assert!(report.is_empty(), "{report}");
}

fn is_pinned_rust(version: &str) -> bool {
    version.rsplit_once('.').is_some_and(|(release, patch)| release == PINNED_RUST && patch.parse::<u32>().is_ok())
}

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The files of `tests/ui` that have this extension.
fn files(extension: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(project_path("tests/ui")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = all.filter(|file| file.extension().is_some_and(|found| found == extension)).collect();
    assert!(!files.is_empty(), "tests/ui has no .{extension} file");
    files
}

fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

/// How the errors of `case` differ from those in `text`, if they do.
fn fault(case: &Path, text: &str, scratch: &Path) -> Option<String> {
    let (pinned, compiled) = (Pinned::all_in(text), compiler::check(case, "bin", scratch));
    assert!(!pinned.is_empty(), "{} pins no error", case.display());
    let is_on_line = |error: &Diagnostic, pin: &Pinned| error.lines_in(case).any(|line| line == pin.line);
    let is_given =
        |pin: &Pinned| compiled.errors().any(|error| is_on_line(error, pin) && pin.is_worded_as(error, text));
    let what = if let Some(pin) = pinned.iter().find(|pin| !is_given(pin)) {
        format!("line {} lacks the error \"{}\"", pin.line, pin.headline)
    } else {
        // Compilers differ in how many errors they give for one mistake, so a line may have more.
        let stray = compiled.errors().find(|error| !pinned.iter().any(|pin| is_on_line(error, pin)))?;
        format!("the error \"{}\" is not pinned", stray.message)
    };
    Some(format!("---- {}: {what}\n{}", case.display(), compiled.rendered()))
}

/// One error of a `.stderr` file.
struct Pinned<'a> {
    code: Option<&'a str>,
    headline: &'a str,
    line: usize,
}

impl<'a> Pinned<'a> {
    fn all_in(text: &'a str) -> Vec<Self> {
        let lines: Vec<&str> = text.lines().collect();
        let errors = lines.chunk_by(|_, next| !next.starts_with("error")).filter(|lines| lines[0].starts_with("error"));
        errors.map(|lines| Self::parse(lines).unwrap_or_else(|| panic!("no place in {lines:#?}"))).collect()
    }

    fn parse(lines: &[&'a str]) -> Option<Self> {
        let (level, headline) = lines[0].split_once(": ")?;
        let place = lines.iter().find_map(|line| line.trim_start().strip_prefix("--> tests/ui/"))?;
        let code = level.strip_prefix("error[").and_then(|rest| rest.strip_suffix(']'));
        Some(Self { code, headline, line: place.split(':').nth(1)?.parse().ok()? })
    }

    fn is_worded_as(&self, error: &Diagnostic, whole_text: &str) -> bool {
        let has_headline = || {
            WORDED_BY_RUSTC.iter().any(|start| self.headline.starts_with(start))
                || equal_but_for_paths(self.headline, &error.message)
        };
        // We word errors in three ways: `compile_error!`, `#[diagnostic::on_unimplemented]` and `#[deprecated]`.
        match (self.code, error.code.as_deref()) {
            (None, None | Some("deprecated")) | (Some("E0277"), Some("E0277")) => has_headline(),
            // The text names a lint where it shows the `#![deny(..)]`.
            (None, Some(lint)) => !lint.starts_with('E') && whole_text.contains(lint),
            (pinned, given) => pinned == given,
        }
    }
}

/// Compilers differ in how much of a type's path they print, so quoted code that has a path matches any.
fn equal_but_for_paths(first: &str, second: &str) -> bool {
    let is_path = |index: usize, part: &str| index % 2 == 1 && part.contains("::");
    let mut pairs = first.split('`').zip(second.split('`')).enumerate();
    first.matches('`').count() == second.matches('`').count()
        && pairs.all(|(index, (first, second))| first == second || is_path(index, first) || is_path(index, second))
}

#[test]
fn ci_compares_the_whole_text() {
    let workflow = read(&project_path(".github/workflows/ci.yml"));
    assert!(workflow.lines().any(|line| line.ends_with(&format!("rustup default {PINNED_RUST}"))));
    assert!(is_pinned_rust(&format!("{PINNED_RUST}.1")));
    assert!([".0-nightly", ".0-beta.2", "0.0"].iter().all(|rest| !is_pinned_rust(&format!("{PINNED_RUST}{rest}"))));
}

/// A message quotes the standard library only where `rust-src` is installed.
#[test]
fn no_pinned_text_points_into_the_standard_library() {
    for file in files("stderr") {
        assert!(!read(&file).contains("$RUST"), "{}: change its case to draw no note from std", file.display());
    }
}

#[test]
fn any_compiler_has_to_give_each_error_for_its_own_reason() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui_harness");
    fs::create_dir_all(&scratch).unwrap();
    let passes = |source: &str, headline: &str, line: usize| {
        let case = scratch.join("case.rs");
        fs::write(&case, format!("{source}fn main() {{}}")).unwrap();
        fault(&case, &format!("{headline}\r\n --> tests/ui/case.rs:{line}:1\r\n"), &scratch).is_none()
    };
    let (ours, mismatch) = ("compile_error!(\"`gold` is not a `Game`\");\n", "const GOLD: u32 = ();\n");
    assert!(passes(ours, "error: `gold` is not a `Game`", 1));
    assert!(passes(ours, "error: `gold` is not a `world::Game`", 1));
    assert!(passes(mismatch, "error[E0308]: in other words", 1));

    assert!(!passes("", "error: `gold` is not a `Game`", 1));
    assert!(!passes(ours, "error: `gold` is not a `Game`", 2));
    assert!(!passes(ours, "error: `hp` is not a `Game`", 1));
    assert!(!passes(ours, "error: `gold` is a `Game`", 1));
    assert!(!passes(&format!("{ours}{mismatch}"), "error: `gold` is not a `Game`", 1));
    assert!(!passes(mismatch, "error[E0425]: mismatched types", 1));
    assert!(!passes(mismatch, "error: mismatched types", 1));
}
