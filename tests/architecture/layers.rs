//! Each top-level module uses only those above it in its crate's table, so no two can import each other.

use std::collections::BTreeSet;
use std::fs;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::{project_path, sources};

/// The modules in the first column of the first table under `heading`.
fn documented_layers(heading: &str) -> Vec<String> {
    let page = fs::read_to_string(project_path("docs/architecture.md")).unwrap();
    let section = page.lines().skip_while(|line| *line != heading);
    let rows = section.skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    rows.skip(2).map(|row| row.split('`').nth(1).expect("a row starts with a module").into()).collect()
}

/// The first name after the crate's root, in each path that reaches it from code that lies `depth` modules down.
fn names_from_root(tokens: TokenStream, depth: usize) -> BTreeSet<String> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut names = BTreeSet::new();
    for (at, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = at >= 2 && is_word(&tokens[at - 2], "mod");
            names.extend(names_from_root(group.stream(), depth + usize::from(is_module)));
        }
        let after_supers = (0..depth).try_fold(&tokens[at..], |rest, _| after_segment(rest, "super"));
        if let Some(rest) = after_segment(&tokens[at..], "crate").or(after_supers) {
            names.extend(first_names(&rest[0]));
        }
    }
    names
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

/// What follows `word::`, if `tokens` start with that.
fn after_segment<'a>(tokens: &'a [TokenTree], word: &str) -> Option<&'a [TokenTree]> {
    match tokens {
        [first, TokenTree::Punct(colon), _, rest @ ..] if is_word(first, word) && colon.as_char() == ':' => Some(rest),
        _ => None,
    }
}

/// The name itself or, in `{a::b, c}`, the first of each path.
fn first_names(token: &TokenTree) -> Vec<String> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            let tokens: Vec<_> = group.stream().into_iter().collect();
            let paths = tokens.split(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ','));
            paths.filter_map(<[_]>::first).flat_map(first_names).collect()
        }
        other => vec![other.to_string()],
    }
}

/// `at_root` are the exported macros, which lie there wherever they are defined, and the public names that they expand to.
fn assert_layered(krate: &str, heading: &str, at_root: &[&str]) {
    let layers = documented_layers(heading);
    let mut modules = BTreeSet::new();
    for (path, tokens) in sources(&project_path(krate).join("src")) {
        // Its macros would reach other modules with no path to show for it.
        assert!(!tokens.to_string().contains("macro_use"), "{path}: import a macro by its path");
        let parts: Vec<_> = path.trim_end_matches(".rs").split('/').filter(|part| *part != "mod").collect();
        if ["lib", "tests"].contains(&parts[0]) {
            continue;
        }
        modules.insert(parts[0].to_owned());
        let allowed = || layers.iter().take_while(|layer| *layer != parts[0]).map(String::as_str).chain([parts[0]]);
        for name in names_from_root(tokens, parts.len()) {
            assert!(
                allowed().chain(at_root.iter().copied()).any(|allowed| allowed == name),
                "{krate}/src/{path} uses `crate::{name}`, which is not a module above it in docs/architecture.md"
            );
        }
    }
    assert_eq!(modules, layers.into_iter().collect(), "docs/architecture.md must list each module of {krate}");
}

#[test]
fn the_runtime_is_layered() {
    assert_layered("coroutine-runtime", "## The runtime", &["yield_", "__parse_later", "Borrowing"]);
}

#[test]
fn the_macro_is_layered() {
    assert_layered("coroutine-macros", "## The macro", &[]);
}

#[test]
fn every_way_to_reach_another_module_is_seen() {
    let code = "
        /// A link is no import: [`crate::linked`].
        use crate::a::A;
        use crate::{b::{self, B}, c};
        use super::sibling;
        use super::super::d::*;
        pub(crate) fn f() -> crate::e::E { m!($crate::f::F) }
        mod inner { use super::super::sibling; use super::super::super::g; }
    ";
    assert_eq!(Vec::from_iter(names_from_root(code.parse().unwrap(), 2)), ["a", "b", "c", "d", "e", "f", "g"]);
}
