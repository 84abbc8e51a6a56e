//! Checks on the source itself, which keep `docs/architecture.md` true.

mod layers;
mod save_format;

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Each Rust file below `folder`: its path from there, with `/` between the parts, and its tokens.
fn sources(folder: &Path) -> Vec<(String, TokenStream)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            found.extend(sources(&path).into_iter().map(|(inner, tokens)| (format!("{name}/{inner}"), tokens)));
        } else if name.ends_with(".rs") {
            found.push((name.into(), fs::read_to_string(&path).unwrap().parse().unwrap()));
        }
    }
    found
}
