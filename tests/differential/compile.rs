//! Builds one program from many cases, and blames each diagnostic on its case.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;

use super::{Case, Fault, plain};

pub(super) struct Built {
    pub program: PathBuf,
    /// The indices of the cases that are in it.
    pub compiled: Vec<usize>,
    pub faults: Vec<Fault>,
}

/// Leaves out each case that does not compile, so that the others still run.
pub(super) fn build(cases: &[Case], prelude: &str, folder: &Path) -> Built {
    write_sources(cases, prelude, folder);
    let mut compiled: Vec<usize> = (0..cases.len()).collect();
    let mut faults = BTreeMap::new();
    loop {
        fs::write(folder.join("main.rs"), main_file(&compiled)).unwrap();
        let (succeeded, said) = rustc(folder);
        let diagnostics: Vec<Diagnostic> = said.lines().filter_map(Diagnostic::parse).collect();
        let is_added = |warning: &Diagnostic| {
            let is_same = |d: &Diagnostic| (d.case, d.line, &d.code) == (warning.case, warning.line, &warning.code);
            !diagnostics.iter().any(|other| other.is_plain && is_same(other))
        };
        for fault in diagnostics.iter().filter(|d| if succeeded { is_added(d) } else { d.is_error }) {
            // An error in the plain twin is the case's own, and explains any other.
            if fault.is_plain || !faults.contains_key(&fault.case) {
                faults.insert(fault.case, fault.rendered.clone());
            }
        }
        if succeeded {
            let faults = faults.into_iter().map(|(case, what)| Fault { case: cases[case].name.clone(), what });
            return Built { program: folder.join(PROGRAM), compiled, faults: faults.collect() };
        }
        let before = compiled.len();
        compiled.retain(|case| !faults.contains_key(case));
        assert!(compiled.len() < before, "rustc failed outside every case:\n{said}");
    }
}

const PROGRAM: &str = "cases.exe";

fn write_sources(cases: &[Case], prelude: &str, folder: &Path) {
    let write = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    fs::create_dir_all(folder).unwrap();
    write("prelude.rs", &[include_str!("program/prelude.rs"), prelude].concat());
    write("plain.rs", include_str!("program/plain.rs"));
    write("driver.rs", include_str!("program/driver.rs"));
    let children = include_str!("program/children.rs");
    write("coroutine_children.rs", &format!("use coroutine_runtime as co;\n{children}"));
    write("plain_children.rs", &plain::twin(children));
    for (index, Case { source, .. }) in cases.iter().enumerate() {
        // The imports share the first line, so that a case keeps its line numbers.
        let imports = |form: &str| {
            let names = format!("crate::{{prelude::*, {form}_children::*}}, coroutine_runtime::{{self as co, Wait}}");
            format!("#[allow(unused_imports)] use {{{names}}};")
        };
        // Erased, so that the scheduler's generic code is not compiled again for each case.
        let start = "|scheduler, world| scheduler.execute_once(entry().erased::<World>(), world)";
        let run = format!("pub fn run(stop: usize) {{ crate::driver::coroutine(stop, {start}) }}");
        write(&format!("coroutine_{index}.rs"), &format!("{} {source}\n{run}", imports("coroutine")));
        let run = "pub fn run(stop: usize) -> usize { crate::driver::plain(stop, || { let _ = entry(); }) }";
        write(&format!("plain_{index}.rs"), &format!("{} {}\n{run}", imports("plain"), plain::twin(source)));
    }
}

/// The coroutines come before `mod plain`, and so do not see its `yield_!`.
fn main_file(cases: &[usize]) -> String {
    let each = |line: fn(usize) -> String| cases.iter().map(|case| line(*case)).collect::<String>();
    let mut text =
        String::from("mod driver;\n#[allow(dead_code)]\nmod prelude;\n#[allow(dead_code)]\nmod coroutine_children;\n");
    text += &each(|case| format!("mod coroutine_{case};\n"));
    text += "#[macro_use]\nmod plain;\n#[allow(dead_code)]\nmod plain_children;\n";
    text += &each(|case| format!("mod plain_{case};\n"));
    let calls = each(|case| format!("    driver::compare({case}, plain_{case}::run, coroutine_{case}::run);\n"));
    writeln!(text, "fn main() {{\n{calls}}}").unwrap();
    text
}

/// Whether it succeeded, and its diagnostics as lines of JSON.
fn rustc(folder: &Path) -> (bool, String) {
    static RUNTIME: LazyLock<PathBuf> = LazyLock::new(find_runtime);
    let output = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
        .args(["--edition=2024", "--error-format=json", "-Cstrip=debuginfo", "-Ccodegen-units=1", "-o"])
        .args([folder.join(PROGRAM), folder.join("main.rs")])
        .arg(format!("--extern=coroutine_runtime={}", RUNTIME.display()))
        .arg(format!("-Ldependency={}", RUNTIME.parent().unwrap().display()))
        .output()
        .expect("rustc starts");
    (output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned())
}

/// The path of the runtime library that this test was linked with. Asking for any other would build it again.
fn find_runtime() -> PathBuf {
    let output = Command::new(env!("CARGO"))
        .args(["test", "--no-run", "--message-format=json", "--test", env!("CARGO_CRATE_NAME")])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .expect("cargo starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let said = String::from_utf8_lossy(&output.stdout);
    let mut messages = said.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let artifact = messages.find(|said| said["target"]["name"] == "coroutine_runtime" && said["filenames"].is_array());
    artifact.expect("cargo built the runtime")["filenames"][0].as_str().unwrap().into()
}

struct Diagnostic {
    case: usize,
    is_plain: bool,
    line: u64,
    /// The number of the error, or the name of the lint.
    code: Value,
    is_error: bool,
    rendered: String,
}

impl Diagnostic {
    /// `None` for one that points at no case.
    fn parse(json: &str) -> Option<Self> {
        let said: Value = serde_json::from_str(json).ok()?;
        let primary = said["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
        let mut expansions = std::iter::successors(Some(primary), |span| span["expansion"].get("span"));
        expansions.find_map(|span| {
            let (side, case) = Path::new(span["file_name"].as_str()?).file_stem()?.to_str()?.split_once('_')?;
            Some(Self {
                case: case.parse().ok()?,
                is_plain: side == "plain",
                line: span["line_start"].as_u64()?,
                code: said["code"]["code"].clone(),
                is_error: said["level"] == "error",
                rendered: said["rendered"].as_str()?.to_owned(),
            })
        })
    }
}
