//! Each `compile_fail` block of the README and the docs gives the error that it names, and no other.
//!
//! Rustdoc accepts any error there, even a typo. So such a block is a whole list of items, with no hidden lines, and
//! the line that fails has a comment `// error: <the start of the message>`.

mod compiler;

use std::fs;
use std::path::Path;

use compiler::Diagnostic;

#[test]
fn each_failing_example_gives_the_error_that_it_names() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    let mut checked = 0;
    for page in pages.chain([root.join("README.md")]) {
        for block in failing_blocks(&fs::read_to_string(&page).unwrap()) {
            check(&block, "page").unwrap_or_else(|fault| panic!("{}: {fault}", page.display()));
            checked += 1;
        }
    }
    assert!(checked > 0, "no page has a `compile_fail` block");
}

/// Each begins with blank lines, so that its lines have the numbers that they have in the page.
fn failing_blocks(page: &str) -> Vec<String> {
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    let fences = page.lines().enumerate().filter(|(_, line)| is_fence(line) && line.contains("compile_fail"));
    let block = |fence: usize| {
        let lines: Vec<&str> = page.lines().skip(fence + 1).take_while(|line| !is_fence(line)).collect();
        "\n".repeat(fence + 1) + &lines.join("\n")
    };
    fences.map(|(fence, _)| block(fence)).collect()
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
        let [block] = &failing_blocks(&page.replace('\n', "\r\n"))[..] else { panic!("expected one block") };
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
