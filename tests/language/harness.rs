//! The harness has to fail each case that is wrong, and for the right reason.

use std::path::Path;

use crate::differential::{self, Case, Suite};

/// The name of a case, its body, and a part of the fault that it must get.
///
/// `plain()` tells the two forms apart, by the name of the module that each is compiled in.
const CASES: &[(&str, &str, Option<&str>)] = &[
    ("agrees", "yield_!(); traced(1);", None),
    ("prints_another_line", "yield_!(); traced(plain());", Some("eval false")),
    ("does_not_compile", "yield_!(); missing();", Some("E0425")),
    ("declared_panic", "// panics: out of\n yield_!(); fail(\"out of mana\");", None),
    ("declared_panic_with_crlf", "// panics: out of mana\r\n yield_!(); fail(\"out of mana\");", None),
    ("undeclared_panic", "yield_!(); fail(\"typo\");", Some("declares: typo")),
    ("undeclared_panic_in_a_line", "print!(\"so far\"); fail(\"typo\");", Some("declares: typo")),
    ("undeclared_caught_panic", "let _ = std::panic::catch_unwind(|| fail(\"typo\"));", Some("declares: typo")),
    ("another_panic", "// panics: out of mana\n yield_!(); fail(\"typo\");", Some("declares: typo")),
    ("missing_panic", "// panics: out of mana\n yield_!();", Some("never came: out of mana")),
    (
        "panics_differ",
        "// panics: out of\n fail(if plain() { \"out of mana\" } else { \"out of time\" });",
        Some("coroutine: -- panicked: out of time"),
    ),
    (
        "only_the_coroutine_panics",
        "// panics: out of\n if !plain() { fail(\"out of mana\") }",
        Some("coroutine: -- panicked: out of mana"),
    ),
    (
        "only_plain_rust_panics",
        "// panics: out of\n if plain() { fail(\"out of mana\") }",
        Some("plain:     -- panicked: out of mana"),
    ),
];

const HELPERS: &str = r#"
#[allow(dead_code)] fn plain() -> bool { module_path!().contains("plain_") }
#[allow(dead_code)] fn fail(message: &str) { panic!("{message}") }
"#;

#[test]
fn a_case_passes_only_if_both_forms_agree_and_panic_as_it_declares() {
    let source = |body| format!("{HELPERS}#[co::coroutine]\nfn entry() {{\n{body}\n}}");
    let cases: Vec<Case> =
        CASES.iter().map(|&(name, body, _)| Case { name: name.into(), source: source(body) }).collect();
    let suite = Suite { prelude: "", agree: |plain, coroutine| plain == coroutine, cases_in_a_program: cases.len() };
    let faults = differential::find_faults(&suite, &cases, &Path::new(env!("CARGO_TARGET_TMPDIR")).join("harness"));
    for &(name, _, expected) in CASES {
        let found: Vec<&str> = faults.iter().filter(|fault| fault.case == name).map(|fault| &*fault.what).collect();
        match expected {
            Some(part) => assert!(matches!(found[..], [what] if what.contains(part)), "{name}: {found:?}"),
            None => assert!(found.is_empty(), "{name}: {found:?}"),
        }
    }
}
