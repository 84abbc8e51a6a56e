//! Finds the variables that a format string captures.

/// The names in `"{name}"`, `"{:width$}"` and `"{:.digits$}"`, each once.
pub fn captured_names(format: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let mut rest = format;
    while let Some((_, after)) = rest.split_once('{') {
        if let Some(after_escape) = after.strip_prefix('{') {
            rest = after_escape;
            continue;
        }
        let Some((argument, spec, after)) = split_placeholder(after) else { break };
        let counts = spec.match_indices('$').map(|(dollar, _)| {
            let word = spec[..dollar].rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
            word.trim_start_matches('0')
        });
        for name in std::iter::once(argument.trim()).chain(counts) {
            let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_alphanumeric() || c == '_' || !c.is_ascii());
            if is_name && !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        rest = after;
    }
    names
}

/// `name:spec}rest` as its three parts.
fn split_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let end = text.find([':', '}'])?;
    let (argument, mut spec) = (&text[..end], &text[end + 1..]);
    if text[end..].starts_with('}') {
        return Some((argument, "", spec));
    }
    // The fill before an alignment may be any character, a brace too.
    if let Some((align, '<' | '^' | '>')) = spec.char_indices().nth(1) {
        spec = &spec[align..];
    }
    let (spec, rest) = spec.split_once('}')?;
    Some((argument, spec, rest))
}

#[cfg(test)]
mod tests {
    use super::captured_names;

    #[test]
    fn finds_arguments_widths_and_precisions() {
        assert_eq!(captured_names("{a} {b:?} {:>w$} {0:.p$} {a:0n$}"), ["a", "b", "w", "p", "n"]);
    }

    #[test]
    fn skips_escapes_positions_and_fills() {
        assert_eq!(captured_names("{{a}} {} {1:2$} {b:}<4} {{{c}}} {"), ["b", "c"]);
    }
}
