//! Checks on the README and the docs. `src/lib.rs` runs the examples of every page but the tutorial.

#[path = "../compiler/mod.rs"]
mod compiler;

mod errors;
mod markdown;
mod pages;
mod tutorial;

use std::path::{Path, PathBuf};

const TUTORIAL: &str = "docs/tutorial.md";

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}
