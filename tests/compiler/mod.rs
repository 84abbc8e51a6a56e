//! Runs the compiler of the current toolchain on source files that use the runtime, and reads its diagnostics.
#![allow(dead_code, reason = "each test target uses a part of this")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, iter};

use serde_json::Value;

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}

/// Such as `1.95.0` or `1.97.0-nightly`.
pub fn version() -> String {
    let output = rustc().arg("--version").output().expect("rustc starts");
    String::from_utf8_lossy(&output.stdout).split_whitespace().nth(1).expect("rustc prints its version").to_owned()
}

pub struct Compiled {
    pub succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Compiled {
    /// Without the closing line that counts them.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|said| said.is_error && !said.message.starts_with("aborting due to"))
    }

    /// All that the compiler said, as a terminal would show it.
    pub fn rendered(&self) -> String {
        self.diagnostics.iter().map(|said| said.rendered.as_str()).collect()
    }
}

/// Compiles `source` as a crate that depends on the runtime and serde. Panics if the compiler crashes.
pub fn compile(source: &Path, output: &Path, flags: &[&str]) -> Compiled {
    compile_in("2024", source, output, flags)
}

/// The same, in another edition.
pub fn compile_in(edition: &str, source: &Path, output: &Path, flags: &[&str]) -> Compiled {
    static LIBRARIES: LazyLock<BTreeSet<String>> = LazyLock::new(library_flags);
    let mut command = rustc();
    command.args(["--edition", edition, "--error-format=json"]).args(flags).args(&*LIBRARIES);
    let output = command.arg(source).arg("-o").arg(output).output().expect("rustc starts");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "rustc crashed on {}:\n{said}", source.display());
    Compiled { succeeded: output.status.success(), diagnostics: said.lines().filter_map(Diagnostic::parse).collect() }
}

/// As `cargo check` would. The `crate_type` is `bin` or `lib`.
pub fn check(source: &Path, crate_type: &str, folder: &Path) -> Compiled {
    let output = folder.join(source.file_name().unwrap()).with_extension("rmeta");
    compile(source, &output, &["--crate-type", crate_type, "--emit=metadata", "-Adead_code"])
}

/// Names the libraries that this test was linked with. Asking Cargo for any others would build them again.
///
/// Only Cargo knows where they lie: `build.build-dir` moves them, and newer versions give each a folder of its own.
fn library_flags() -> BTreeSet<String> {
    let output = Command::new(env!("CARGO"))
        .args(["test", "--no-run", "--message-format=json", "--test", env!("CARGO_CRATE_NAME")])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .expect("cargo starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut flags = BTreeSet::new();
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let said: Value = serde_json::from_str(line).unwrap_or_default();
        let is_library = matches!(said["target"]["kind"][0].as_str(), Some("lib" | "proc-macro"));
        for file in said["filenames"].as_array().filter(|_| is_library).into_iter().flatten() {
            let file = Path::new(file.as_str().unwrap());
            flags.insert(format!("-Ldependency={}", file.parent().unwrap().display()));
            if let Some(name @ ("coroutine_runtime" | "serde")) = said["target"]["name"].as_str() {
                flags.insert(format!("--extern={name}={}", file.display()));
            }
        }
    }
    flags
}

pub struct Diagnostic {
    pub is_error: bool,
    /// The number of the error, or the name of the lint.
    pub code: Option<String>,
    /// The headline.
    pub message: String,
    /// The file and line that it points at, and then those of each macro call that led there.
    pub places: Vec<(PathBuf, usize)>,
    pub rendered: String,
}

impl Diagnostic {
    fn parse(json: &str) -> Option<Self> {
        let said: Value = serde_json::from_str(json).ok()?;
        let primary = said["spans"].as_array()?.iter().find(|span| span["is_primary"] == true);
        let place = |span: &Value| Some((span["file_name"].as_str()?.into(), span["line_start"].as_u64()? as usize));
        Some(Self {
            is_error: said["level"] == "error",
            code: said["code"]["code"].as_str().map(String::from),
            message: said["message"].as_str()?.to_owned(),
            places: iter::successors(primary, |span| span["expansion"].get("span")).filter_map(place).collect(),
            rendered: said["rendered"].as_str()?.to_owned(),
        })
    }

    /// The lines of `source` that it points at, directly or through a macro.
    pub fn lines_in(&self, source: &Path) -> impl Iterator<Item = usize> {
        self.places.iter().filter(move |(file, _)| file == source).map(|(_, line)| *line)
    }
}
