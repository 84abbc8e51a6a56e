//! Each diagnostic, as the user sees it. `TRYBUILD=overwrite cargo test --test ui` writes the expected text anew.

#[test]
fn diagnostics_are_pinned() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
