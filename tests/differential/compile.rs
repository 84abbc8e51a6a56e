//! Builds one program from many cases, and blames each diagnostic on its case.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Case, Fault, plain};
use crate::compiler::{self, Diagnostic};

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
        let flags = ["-Cstrip=debuginfo", "-Ccodegen-units=1"];
        let result = compiler::compile(&folder.join("main.rs"), &folder.join(PROGRAM), &flags);
        let diagnostics: Vec<Blamed> = result.diagnostics.iter().filter_map(Blamed::new).collect();
        let is_added = |warning: &Blamed| {
            let is_same =
                |d: &Blamed| (d.case, d.line, &d.said.code) == (warning.case, warning.line, &warning.said.code);
            !diagnostics.iter().any(|other| other.is_plain && is_same(other))
        };
        for fault in diagnostics.iter().filter(|d| if result.succeeded { is_added(d) } else { d.said.is_error }) {
            // An error in the plain twin is the case's own, and explains any other.
            if fault.is_plain || !faults.contains_key(&fault.case) {
                faults.insert(fault.case, fault.said.rendered.clone());
            }
        }
        if result.succeeded {
            let faults = faults.into_iter().map(|(case, what)| Fault { case: cases[case].name.clone(), what });
            return Built { program: folder.join(PROGRAM), compiled, faults: faults.collect() };
        }
        let before = compiled.len();
        compiled.retain(|case| !faults.contains_key(case));
        assert!(compiled.len() < before, "rustc failed outside every case:\n{}", result.rendered());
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

/// A diagnostic, and the place in a case that it points at.
struct Blamed<'a> {
    case: usize,
    is_plain: bool,
    line: usize,
    said: &'a Diagnostic,
}

impl<'a> Blamed<'a> {
    /// `None` for one that points at no case.
    fn new(said: &'a Diagnostic) -> Option<Self> {
        said.places.iter().find_map(|(file, line)| {
            let (side, case) = file.file_stem()?.to_str()?.split_once('_')?;
            Some(Self { case: case.parse().ok()?, is_plain: side == "plain", line: *line, said })
        })
    }
}
