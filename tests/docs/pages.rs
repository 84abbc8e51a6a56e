//! What must hold on every page: `docs/*.md`, and each `README.md`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::markdown::{Block, Page};
use crate::{TUTORIAL, project_path};

#[test]
fn no_page_shows_a_hidden_doctest_line() {
    // rustdoc hides these lines, but a page is read as plain Markdown.
    let is_hidden = |line: &String| line.trim() == "#" || line.trim().starts_with("# ");
    let blocks = pages().into_iter().flat_map(|page| page.blocks);
    let faulty = blocks.filter(|block| block.is_rust() && block.lines.iter().any(is_hidden));
    assert_none("these blocks have a line that starts with `# `", faulty.map(|block| block.place).collect());
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut dead = Vec::new();
    for page in pages() {
        for link in page.links().iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
            if !target.exists() || !(anchor.is_empty() || Page::read(&target).anchors().contains(&anchor.into())) {
                dead.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert_none("these links lead nowhere", dead);
}

#[test]
fn all_rust_code_is_compiled() {
    let mut compiled = vec![project_path(TUTORIAL).canonicalize().unwrap()];
    for root in files(&project_path("")).iter().filter(|path| path.ends_with("src/lib.rs")) {
        for rest in fs::read_to_string(root).unwrap().split("doc = include_str!(\"").skip(1) {
            compiled.push(root.with_file_name(rest.split('"').next().unwrap()).canonicalize().unwrap());
        }
    }
    let mut missed = Vec::new();
    for page in pages() {
        let is_included = compiled.contains(&page.path.canonicalize().unwrap());
        let blocks = page.blocks.into_iter().filter(Block::is_rust);
        missed.extend(blocks.filter(|block| !is_included || block.info.contains("ignore")).map(|block| block.place));
    }
    assert_none("these blocks are marked `ignore`, or no `src/lib.rs` includes their page", missed);
}

#[track_caller]
fn assert_none(problem: &str, places: Vec<String>) {
    assert!(places.is_empty(), "{problem}:\n{}", places.join("\n"));
}

pub fn pages() -> Vec<Page> {
    let is_doc = |path: &Path| path.starts_with(project_path("docs")) && path.extension() == Some("md".as_ref());
    let mut paths = files(&project_path(""));
    paths.retain(|path| path.ends_with("README.md") || is_doc(path));
    assert!(paths.contains(&project_path("README.md")) && paths.contains(&project_path(TUTORIAL)));
    paths.iter().map(|path| Page::read(path)).collect()
}

/// Every file below `folder`, but for hidden folders and Cargo's output.
fn files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if !path.is_dir() {
            found.push(path);
        } else if !name.starts_with('.') && name != "target" && !path.join("CACHEDIR.TAG").exists() {
            found.extend(files(&path));
        }
    }
    found
}
