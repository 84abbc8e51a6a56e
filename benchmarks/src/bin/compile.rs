//! What coroutines cost to compile: many beside the same code as `async fn`, an edit among many, a long one, deep
//! ones, and spawned ones.
//!
//! It writes a scratch crate under the target directory, and times cargo on it with its dependencies already built.

use std::process::Command;
use std::{fs, io};

use coroutine_benchmarks::{Scratch, best, report_target, wanted};

const COROUTINE: &str = "#[coroutine_runtime::coroutine] pub fn";
/// What rustc needs in order to compile the scratch crate without cargo.
const LIBRARY: &str = "lib.rs --edition 2024 --crate-type lib -L target/debug/deps \
                       --extern coroutine_runtime=target/debug/libcoroutine_runtime.rlib";

fn main() -> io::Result<()> {
    let scratch = Scratch::library("compile-scratch", &[])?;
    let build = "cargo build --target-dir target -p scratch -p coroutine-runtime";
    let check = "cargo check --target-dir target";
    // Asked only for the list of source files, rustc stops once it has expanded the macros.
    let expand = &format!("rustc --emit dep-info {LIBRARY}");

    scratch.run(build, "")?;
    if wanted("deep") {
        println!("cargo build, 32 deep: {:.2} s", scratch.time(build, &tower(32, 1))?);
        println!("cargo build, 12 deep with 4 children a level: {:.2} s", scratch.time(build, &tower(12, 4))?);
    }
    if wanted("many") {
        let (ours, futures) = (scratch.time(check, &many(false))?, scratch.time(check, &many(true))?);
        println!("cargo check, 200 scripts: {ours:.2} s, as `async fn` {futures:.2} s, {:.1}x", ours / futures);
    }
    if wanted("instructions") {
        let (ours, futures) = (instructions(&scratch, &many(false))?, instructions(&scratch, &many(true))?);
        println!("instructions to check 200 scripts: {:.0} million, as `async fn` {:.0}", ours / 1e6, futures / 1e6);
        report_target("over `async fn`", ours / futures, 6.0);
    }
    if wanted("edit") {
        edits()?;
    }
    if wanted("spawned") {
        let (ours, futures) = (scratch.time(build, &spawned(100))?, scratch.time(build, &boxed(100))?);
        println!("cargo build, 100 spawned scripts: {ours:.2} s, as boxed `async fn` {futures:.2} s");
        for option in ["", "(clone)"] {
            let lines =
                |source: String| lines_of_ir(&scratch, &source.replace("coroutine]", &format!("coroutine{option}]")));
            let each = |source: fn(usize) -> String| Ok::<_, io::Error>((lines(source(11))? - lines(source(1))?) / 10);
            let (spawned, by_hand) = (each(spawned)?, each(by_hand)?);
            println!("lines of IR a script with `#[coroutine{option}]`: {spawned} spawned, {by_hand} driven by hand");
        }
    }
    if wanted("long") {
        for yields in [50, 200, 500] {
            let (expanded, checked) = (scratch.time(expand, &long(yields))?, scratch.time(check, &long(yields))?);
            println!("one function of {yields} yields: {expanded:.2} s to expand, {checked:.2} s to check");
        }
    }
    Ok(())
}

/// Times the incremental check and build after a change to one line, with the default profile and with others.
fn edits() -> io::Result<()> {
    let with_options = many(false).replace("coroutine]", "coroutine(clone, save)]");
    let crates = [("`async fn`", many(true)), ("plain", many(false)), ("`clone` and `save`", with_options)];
    for setting in ["opt-level=0", "build-override.opt-level=3"] {
        let scratch = Scratch::library("edit-scratch", &["serde"])?;
        for verb in ["check", "build"] {
            let command = format!(
                "cargo {verb} --target-dir target --config profile.dev.incremental=true --config profile.dev.{setting}"
            );
            for (name, source) in &crates {
                let edited = |value: u32| source.replace("total = 100;", &format!("total = {value};"));
                scratch.run(&command, source)?;
                let times = (1001..1004).map(|value| scratch.run(&command, &edited(value)));
                let best = best(times.collect::<io::Result<Vec<f64>>>()?.into_iter());
                println!("cargo {verb} after an edit, 200 scripts, {name}, {setting}: {best:.2} s");
            }
        }
    }
    Ok(())
}

/// The instructions that rustc runs to check `source`, by valgrind. The dependencies have been built.
fn instructions(scratch: &Scratch, source: &str) -> io::Result<f64> {
    // The `rustc` on the path may be rustup's proxy, whose child would not be counted.
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output()?.stdout;
    let command = format!(
        "valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts {}/bin/rustc --emit metadata {LIBRARY}",
        String::from_utf8_lossy(&sysroot).trim()
    );
    scratch.run(&command, source)?;
    let counts = fs::read_to_string(scratch.path("counts"))?;
    let total = counts.lines().find_map(|line| line.strip_prefix("summary: ")?.trim().parse().ok());
    total.ok_or_else(|| io::Error::other("cachegrind wrote no summary"))
}

/// Scripts that each loop, branch, keep three locals and yield three times.
fn many(as_async: bool) -> String {
    let (function, frame, child) = if as_async {
        ("pub async fn", "std::future::ready(()).await", "child(step).await")
    } else {
        (COROUTINE, "yield_!()", "yield_!(child(step))")
    };
    let script = |index| {
        format!(
            "{function} script{index}(steps: u32) -> u32 {{
                let mut total = {index};
                for step in 0..steps {{ if step % 2 == 0 {{ total += {child}; }} else {{ {frame}; }} }}
                {frame};
                total + steps
            }}\n"
        )
    };
    format!("{function} child(n: u32) -> u32 {{ {frame}; n }}\n") + &(1..200).map(script).collect::<String>()
}

/// Small scripts, and a function that hands each to `start`. That has `CALL` in the place of the call.
fn started(count: usize, function: &str, frame: &str, start: &str) -> String {
    let script = |index| format!("{function} script{index}(steps: u32) {{ for _ in {index}..steps {{ {frame}; }} }}\n");
    let starts: String = (0..count).map(|index| start.replace("CALL", &format!("script{index}(9)"))).collect();
    (0..count).map(script).collect::<String>() + &format!("pub fn run() {{ {starts} }}")
}

fn spawned(count: usize) -> String {
    started(count, COROUTINE, "yield_!()", "coroutine_runtime::CoroutineMgr::spawn(CALL);")
}

fn by_hand(count: usize) -> String {
    started(count, COROUTINE, "yield_!()", "_ = CALL.start().resume(&mut (), &coroutine_runtime::Time::new());")
}

fn boxed(count: usize) -> String {
    let start = "std::hint::black_box::<std::pin::Pin<Box<dyn Future<Output = ()>>>>(Box::pin(CALL));";
    started(count, "pub async fn", "std::future::ready(()).await", start)
}

fn long(yields: usize) -> String {
    let pair = "yield_!(coroutine_runtime::Wait::Secs(1.0)); if *hp > 9 { total += yield_!(child()); }\n";
    let body = pair.repeat(yields / 2);
    format!(
        "{COROUTINE} child() -> u32 {{ yield_!(); 1 }}
        {COROUTINE} long(#[world] hp: &mut u32) -> u32 {{ let mut total = 0; {body} total }}"
    )
}

fn tower(depth: usize, children: usize) -> String {
    let level =
        |level| format!("{COROUTINE} f{level}() {{ {} }}\n", format!("yield_!(f{}());", level + 1).repeat(children));
    let levels: String = (1..depth).map(level).collect();
    format!(
        "{levels} {COROUTINE} f{depth}() {{ yield_!(); }}
        pub fn run() {{ coroutine_runtime::CoroutineMgr::spawn(f1()); }}"
    )
}

/// The lines inside functions, in the LLVM IR of a debug build with no debug info. The dependencies have been built.
fn lines_of_ir(scratch: &Scratch, source: &str) -> io::Result<usize> {
    scratch.run(&format!("rustc --emit llvm-ir -C no-prepopulate-passes {LIBRARY}"), source)?;
    Ok(fs::read_to_string(scratch.path("lib.ll"))?.lines().filter(|line| line.starts_with("  ")).count())
}
