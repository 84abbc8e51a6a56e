//! How many bytes the runtime adds to a stripped program that is built with LTO and the default features.

use std::{env, fs, io};

use coroutine_benchmarks::{Scratch, report_target};

const BUILD: &str = "cargo build --release --target-dir target \
                     --config profile.release.lto=true --config profile.release.strip=true";
const BASELINE: &str = r#"fn main() { println!("got {}", std::hint::black_box(7)); }"#;
const README: &str = include_str!("../../../README.md");
const QUICKSTART: &str = include_str!("../../../examples/quickstart.rs");

fn main() -> io::Result<()> {
    let scratch = Scratch::program("size-scratch", &[])?;
    let size_of = |source: &str| -> io::Result<u64> {
        scratch.run(BUILD, source)?;
        Ok(fs::metadata(scratch.path(&format!("target/release/scratch{}", env::consts::EXE_SUFFIX)))?.len())
    };
    let baseline = size_of(BASELINE)?;
    println!("a program that prints one number: {baseline} bytes");

    // The limits are what these added with the first release, on x86-64 Linux with Rust 1.95.
    let programs = [("the README's first program", &*first_program(), 136.0), ("quickstart.rs", QUICKSTART, 174.0)];
    for (name, source, limit) in programs {
        let added = size_of(source)? - baseline;
        println!("{name} adds {added} bytes");
        report_target("KB added", added as f64 / 1024.0, limit);
    }
    Ok(())
}

fn first_program() -> String {
    let lines = README.lines().skip_while(|line| !line.starts_with("```rust")).skip(1);
    lines.take_while(|line| !line.starts_with("```")).collect::<Vec<_>>().join("\n")
}
