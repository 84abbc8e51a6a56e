//! The names of types, as saves and checksums use them.

use alloc::string::String;

/// Reduces what `core::any::type_name` gives to the part that compilers agree on: no paths, lifetimes or spaces.
///
/// Released saves depend on it.
pub(crate) fn without_paths(name: &str) -> String {
    let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':' | '\'' | '{' | '}');
    let pieces = name.split_inclusive(|c| !is_in_path(c)).map(|piece| match piece.strip_prefix('\'') {
        Some(lifetime) => lifetime.trim_start_matches(is_in_path).trim_start_matches(','),
        None => piece.rsplit("::").next().unwrap_or(piece),
    });
    pieces.map(str::trim).collect::<String>().replace("<>", "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_type_keeps_only_its_own_names() {
        for (full, short) in [
            ("game::cave::Bat", "Bat"),
            ("game::Pack<alloc::vec::Vec<(game::Bat, [u8; 2])>, 3>", "Pack<Vec<(Bat,[u8;2])>,3>"),
            ("game::Line<'_, game::Word<'_>, &str>", "Line<Word,&str>"),
            ("game::main::{{closure}}::Bat", "Bat"),
        ] {
            assert_eq!(super::without_paths(full), short);
        }
    }
}
