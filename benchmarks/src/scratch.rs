//! A crate of one source file that depends on the runtime, for benchmarks that measure a build.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

const ROUNDS: usize = 3;

/// A crate named `scratch`, in a folder beside the benchmark's executable.
pub struct Scratch {
    folder: PathBuf,
    source_file: &'static str,
}

impl Scratch {
    /// A library whose source is `lib.rs`, with these `features` of the runtime.
    pub fn library(folder: &str, features: &[&str]) -> io::Result<Self> {
        Self::new(folder, "[lib]", "lib.rs", features)
    }

    /// A program whose source is `main.rs`, with these `features` of the runtime.
    pub fn program(folder: &str, features: &[&str]) -> io::Result<Self> {
        Self::new(folder, "[[bin]]", "main.rs", features)
    }

    fn new(folder: &str, target: &str, source_file: &'static str, features: &[&str]) -> io::Result<Self> {
        let folder = env::current_exe()?.with_file_name(folder);
        let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../coroutine-runtime");
        let manifest = format!(
            "[workspace]\n[package]\nname = \"scratch\"\nedition = \"2024\"\n\
             {target}\nname = \"scratch\"\npath = {source_file:?}\n\
             [dependencies]\ncoroutine-runtime = {{ path = {runtime:?}, features = {features:?} }}\n\
             [profile.dev]\nincremental = false\n"
        );
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("Cargo.toml"), manifest)?;
        Ok(Self { folder, source_file })
    }

    /// The path of `file` in the crate's folder.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// The best time of `command`, in seconds. The first round may build the dependencies.
    pub fn time(&self, command: &str, source: &str) -> io::Result<f64> {
        (0..ROUNDS).try_fold(f64::INFINITY, |best, _| Ok(best.min(self.run(command, source)?)))
    }

    /// Runs `command` on `source`, and returns the seconds that it took. Panics if the command fails.
    pub fn run(&self, command: &str, source: &str) -> io::Result<f64> {
        let words: Vec<_> = command.split_whitespace().collect();
        fs::write(self.path(self.source_file), source)?;
        let began = Instant::now();
        let output = Command::new(words[0])
            .args(&words[1..])
            .env("CARGO_BUILD_BUILD_DIR", "target")
            .env_remove("CARGO_INCREMENTAL")
            .current_dir(&self.folder)
            .output()?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(began.elapsed().as_secs_f64())
    }
}
