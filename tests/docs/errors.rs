//! Each `compile_fail` block of the README and the docs gives the error that it names, and no other.
//!
//! Rustdoc accepts any error there, even a typo. So such a block is a whole list of items, with no hidden lines, and
//! the line that fails has a comment `// error: <the start of the message>`.

use std::fs;
use std::path::Path;

use crate::compiler::{self, Diagnostic};
use crate::markdown::{Block, Page};
use crate::pages::pages;

#[test]
fn each_failing_example_gives_the_error_that_it_names() {
    let mut checked = 0;
    for page in pages() {
        for block in failing_blocks(&page) {
            check(&block, "page").unwrap_or_else(|fault| panic!("{}: {fault}", page.path.display()));
            checked += 1;
        }
    }
    assert!(checked > 0, "no page has a `compile_fail` block");
}

/// Each begins with blank lines, so that its lines have the numbers that they have in the page.
fn failing_blocks(page: &Page) -> Vec<String> {
    let code = |block: &Block| "\n".repeat(block.fence_line) + &block.lines.join("\n");
    page.blocks.iter().filter(|block| block.info.contains("compile_fail")).map(code).collect()
}

fn check(block: &str, name: &str) -> Result<(), String> {
    let named = block.lines().zip(1..).filter_map(|(text, line)| Some((line, text.split_once("// error: ")?.1.trim())));
    let named: Vec<(usize, &str)> = named.filter(|(_, start)| !start.is_empty()).collect();
    if named.is_empty() {
        return Err("a `compile_fail` block needs `// error: <the start of the message>` on the line that fails".into());
    }
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("doc_errors");
    let source = scratch.join(name).with_extension("rs");
    fs::create_dir_all(&scratch).unwrap();
    fs::write(&source, block).unwrap();
    let compiled = compiler::check(&source, "lib", &scratch);

    let fits = |error: &Diagnostic, &(line, start): &(usize, &str)| {
        error.message.starts_with(start) && error.lines_in(&source).any(|found| found == line)
    };
    if let Some((line, start)) = named.iter().find(|named| !compiled.errors().any(|error| fits(error, named))) {
        return Err(format!("line {line} lacks the error \"{start}\"\n{}", compiled.rendered()));
    }
    match compiled.errors().find(|error| !named.iter().any(|named| fits(error, named))) {
        Some(other) => Err(format!("no comment names this error\n{}", other.rendered)),
        None => Ok(()),
    }
}

#[test]
fn an_example_that_fails_for_another_reason_is_refused() {
    let verdict = |code: &str| {
        let page = format!("Text.\n```rust\nfine\n```\n```rust,compile_fail\n{code}\n```\nText.\n");
        let page = Page::parse(Path::new("sample.md"), &page.replace('\n', "\r\n"));
        let [block] = &failing_blocks(&page)[..] else { panic!("expected one block") };
        check(block, "sample")
    };
    let refuses = |code: &str, start: &str| verdict(code).is_err_and(|fault| fault.starts_with(start));
    assert_eq!(verdict("compile_error!(\"no mana left\"); // error: no mana"), Ok(()));
    assert!(refuses("compile_error!(\"no mana\");", "a `compile_fail` block needs"));
    assert!(refuses("fn fine() {} // error: no mana", "line 6 lacks"));
    assert!(refuses("compile_error!(\"no time\"); // error: no mana", "line 6 lacks"));
    assert!(refuses("compile_error!(\"no mana\");\n// error: no mana", "line 7 lacks"));
    assert!(refuses("compile_error!(\"no mana\"); // error: no mana\nuse typo;", "no comment names"));
}
