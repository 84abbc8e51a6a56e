use std::fs;
use std::process::Command;

use crate::{compiler, program, run, scratch};

#[test]
#[ignore = "needs llvm-profdata and llvm-cov of rustc's LLVM version: `.ci/run coverage` runs it"]
fn line_coverage_counts_the_lines_of_a_body() {
    let (source, folder) = (program("coverage"), scratch("coverage"));
    let (executable, raw, profile) = (folder.join("program.exe"), folder.join("raw"), folder.join("profile"));
    let compiled = compiler::compile(&source, &executable, &["-Cinstrument-coverage"]);
    assert!(compiled.succeeded, "{}", compiled.rendered());
    run(Command::new(&executable).env("LLVM_PROFILE_FILE", &raw));
    run(Command::new("llvm-profdata").arg("merge").arg(&raw).arg("-o").arg(&profile));
    let mut export = Command::new("llvm-cov");
    let report =
        run(export.args(["export", "--format=lcov", "--instr-profile"]).args([&profile, &executable, &source]));
    let count_of = |line: usize| report.lines().find_map(|record| record.strip_prefix(&format!("DA:{line},")));

    for (text, line) in fs::read_to_string(&source).unwrap().lines().zip(1..) {
        if let Some((_, count)) = text.split_once("// count: ") {
            assert_eq!(count_of(line), Some(count), "line {line}: {text}");
        } else if text.trim_start().starts_with("#[") {
            assert_eq!(count_of(line), None, "line {line}: {text}");
        }
    }
}
