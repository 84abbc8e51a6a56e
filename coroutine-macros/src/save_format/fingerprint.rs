//! Fingerprints a body, so that a load can tell a harmless patch from one that moved code across a yield.
//!
//! ```text
//! open(door); yield_!(Wait::Secs(1.0)); say("hi"); close(door);
//!
//! ["open(door)",  "Wait::Secs(1.0)",  "say(\"hi\") close(door)"]     each of the four as `shape:exact`
//! ```
//!
//! A yield on an `all` or a `race` also has a hash for each branch: `whole|first|second`.
//!
//! It reads the tokens that the user wrote and nothing that the lowering chose. The runtime's
//! `save/fingerprint` compares the hashes. If they changed, old saves would load, but with no check of their code.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::util::tokens::{is_punct, is_word};

/// The hashes of the statements before the first yield, of that yield, of the statements after it, and so on.
pub fn segments(body: TokenStream) -> Vec<String> {
    let mut fingerprint = Fingerprint::new();
    fingerprint.walk(body, true);
    fingerprint.end_statement();
    fingerprint.segments.iter().map(|hashes| hashes.join(" ")).collect()
}

struct Fingerprint {
    segments: Vec<Vec<String>>,
    statement: Statement,
}

/// One statement, or the part of one between braces and yields.
#[derive(Default)]
struct Statement {
    shape: Vec<String>,
    exact: Vec<String>,
    has_string: bool,
}

impl Fingerprint {
    fn new() -> Self {
        Self { segments: vec![Vec::new()], statement: Statement::default() }
    }

    fn walk(&mut self, tokens: TokenStream, split: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = &tokens[..];
        while let [token, after @ ..] = rest {
            rest = after;
            match (token, after) {
                (TokenTree::Ident(name), [bang, TokenTree::Group(args), after @ ..])
                    if name == "yield_" && is_punct(Some(bang), '!') =>
                {
                    self.yield_site(args.stream());
                    rest = after;
                }
                // Attributes, and the doc comments that become them, do nothing at run time.
                (hash, [TokenTree::Group(attribute), after @ ..])
                    if is_punct(Some(hash), '#') && attribute.delimiter() == Delimiter::Bracket =>
                {
                    rest = after;
                }
                (TokenTree::Group(group), _) => match group.delimiter() {
                    // rustfmt adds and removes braces, so they are never hashed.
                    Delimiter::Brace if split => {
                        self.end_statement();
                        self.walk(group.stream(), true);
                        self.end_statement();
                    }
                    Delimiter::Brace | Delimiter::None => self.walk(group.stream(), split),
                    Delimiter::Parenthesis | Delimiter::Bracket => {
                        self.statement.word("(");
                        self.walk(group.stream(), false);
                        self.statement.word(")");
                    }
                },
                _ if split && is_punct(Some(token), ';') => self.end_statement(),
                _ if is_punct(Some(token), ',') => {}
                (minus, [TokenTree::Literal(_), ..]) if is_punct(Some(minus), '-') => {
                    self.statement.exact.push("-".into())
                }
                (TokenTree::Literal(literal), _) => self.statement.constant(literal.to_string()),
                _ => match token.to_string() {
                    word if is_constant(&word) => self.statement.constant(word),
                    word if word == "else" => {}
                    word => self.statement.word(&word),
                },
            }
        }
    }

    fn yield_site(&mut self, args: TokenStream) {
        let mut args: Vec<_> = args.into_iter().collect();
        let is_label = |pair: &[TokenTree]| pair[0].to_string() == "label" && is_punct(Some(&pair[1]), '=');
        args.truncate(args.windows(2).position(is_label).unwrap_or(args.len()));

        self.end_statement();
        self.walk(args.iter().cloned().collect(), false);
        self.statement.word("yield");
        self.segments.push(Vec::new());
        self.end_statement();
        if let Some(hashed) = self.segments.last_mut().and_then(|segment| segment.last_mut()) {
            branches(&args).into_iter().for_each(|branch| hashed.extend(["|", &branch]));
        }
        self.segments.push(Vec::new());
    }

    fn end_statement(&mut self) {
        let Statement { shape, exact, has_string } = std::mem::take(&mut self.statement);
        if let Some(segment) = self.segments.last_mut()
            && shape.iter().any(|word| word.contains(char::is_alphabetic))
        {
            segment.push(format!("{:08x}{}{:08x}", hash(&shape), if has_string { '=' } else { ':' }, hash(&exact)));
        }
    }
}

impl Statement {
    fn word(&mut self, word: &str) {
        self.shape.push(word.into());
        self.exact.push(word.into());
    }

    fn constant(&mut self, text: String) {
        self.has_string |= text.contains('"');
        self.shape.push("_".into());
        self.exact.push(text);
    }
}

/// The hashes of each branch of every `all` and `race` in `tokens`, outermost first.
fn branches(tokens: &[TokenTree]) -> Vec<String> {
    let inside = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.stream().into_iter().collect(),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        // Those of a yield in the operand are that yield's own.
        if is_punct(tokens[..index].last(), '!') && is_word(tokens[..index].iter().nth_back(1), "yield_") {
            continue;
        }
        let contents: Vec<TokenTree> = inside(token);
        if ["all", "race"].iter().any(|name| is_word(tokens[..index].last(), name)) {
            // The tuple, the array, or the brackets of `vec![..]`.
            let list = contents.iter().map(inside).rfind(|list| !list.is_empty()).unwrap_or_default();
            let items = list.split(|token| is_punct(Some(token), ',')).filter(|item| !item.is_empty());
            found.extend(items.map(branch_hash));
        }
        found.extend(branches(&contents));
    }
    found
}

fn branch_hash(tokens: &[TokenTree]) -> String {
    let mut fingerprint = Fingerprint::new();
    fingerprint.walk(tokens.iter().cloned().collect(), false);
    fingerprint.end_statement();
    fingerprint.segments.pop().unwrap_or_default().concat()
}

fn is_constant(word: &str) -> bool {
    let is_screaming_case =
        word.len() > 1 && word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase);
    is_screaming_case || word == "true" || word == "false"
}

/// 32-bit FNV-1a. std's hasher may change between releases.
fn hash(words: &[String]) -> u32 {
    words.join(" ").bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(body: &str) -> Vec<String> {
        segments(body.parse().unwrap())
    }

    fn shapes(body: &str) -> Vec<Vec<String>> {
        of(body).iter().map(|segment| segment.split_whitespace().map(|hashed| hashed[..8].into()).collect()).collect()
    }

    #[test]
    fn each_yield_adds_two_segments_and_an_inner_one_comes_first() {
        let counts: Vec<_> = shapes("a(); b(); yield_!(f(yield_!())); if c { d() }").iter().map(Vec::len).collect();
        assert_eq!(counts, [3, 1, 0, 1, 2]);
    }

    #[test]
    fn each_branch_has_a_hash_however_the_list_is_written() {
        let branches = |body: &str| of(body)[1].split('|').skip(1).map(String::from).collect::<Vec<_>>();
        let pair = branches("yield_!(co::race((a(1), b(2))))");
        assert!(pair.len() == 2 && pair[0] != pair[1]);
        for body in ["yield_!(all([a(1), b(2),],))", "yield_!(timeout(1.0, race(vec![a(1), b(2)])))"] {
            assert_eq!(branches(body), pair, "{body}");
        }
    }

    #[test]
    fn layout_comments_and_labels_change_nothing() {
        let plain = of("let x = f(1, |v| v); yield_!(g(x)); yield_!();");
        let dressed =
            "/// Doc.\nlet x = f(\n1,\n|v| { v },\n); // why\nyield_!(g(x), label = \"a\"); yield_!(label = \"b\");";
        assert_eq!(plain, of(dressed));
    }

    #[test]
    fn constants_change_the_exact_hash_alone() {
        let (old, new) = ("f(1, true); yield_!(Secs(0.5));", "f(-2, false); yield_!(Secs(DELAY));");
        assert_eq!(shapes(old), shapes(new));
        assert_ne!(of(old), of(new));
    }
}
