//! Fingerprints a body, so that a load can tell a harmless patch from one that moved code across a yield.
//!
//! ```text
//! open(door); yield_!(Wait::Secs(1.0)); say("hi"); close(door);
//!
//! ["open(door)",  "Wait::Secs(1.0)",  "say(\"hi\") close(door)"]     each of the four as `shape:exact`
//! ```
//!
//! A yield on an `all` or a `race` also has a mark for each branch: `whole|first|second`.
//!
//! It reads the tokens that the user wrote and nothing that the lowering chose. Saves hold these hashes, so a change
//! to them leaves old saves loading but blinds the check on them. The runtime's `save/outline.rs` compares them.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::util::tokens::{is_punct, is_word};

/// The marks of the statements before the first yield, of that yield, of the statements after it, and so on.
pub fn places(body: TokenStream) -> Vec<String> {
    let mut outline = Outline::new();
    outline.walk(body, true);
    outline.end_mark();
    outline.places.iter().map(|marks| marks.join(" ")).collect()
}

struct Outline {
    places: Vec<Vec<String>>,
    mark: Mark,
}

/// One statement, or the part of one between braces and yields.
#[derive(Default)]
struct Mark {
    shape: Vec<String>,
    exact: Vec<String>,
    has_string: bool,
}

impl Outline {
    fn new() -> Self {
        Self { places: vec![Vec::new()], mark: Mark::default() }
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
                        self.end_mark();
                        self.walk(group.stream(), true);
                        self.end_mark();
                    }
                    Delimiter::Brace | Delimiter::None => self.walk(group.stream(), split),
                    Delimiter::Parenthesis | Delimiter::Bracket => {
                        self.mark.word("(");
                        self.walk(group.stream(), false);
                        self.mark.word(")");
                    }
                },
                _ if split && is_punct(Some(token), ';') => self.end_mark(),
                _ if is_punct(Some(token), ',') => {}
                (minus, [TokenTree::Literal(_), ..]) if is_punct(Some(minus), '-') => self.mark.exact.push("-".into()),
                (TokenTree::Literal(literal), _) => self.mark.constant(literal.to_string()),
                _ => match token.to_string() {
                    word if is_constant(&word) => self.mark.constant(word),
                    word if word == "else" => {}
                    word => self.mark.word(&word),
                },
            }
        }
    }

    fn yield_site(&mut self, args: TokenStream) {
        let mut args: Vec<_> = args.into_iter().collect();
        let is_label = |pair: &[TokenTree]| pair[0].to_string() == "label" && is_punct(Some(&pair[1]), '=');
        args.truncate(args.windows(2).position(is_label).unwrap_or(args.len()));

        self.end_mark();
        self.walk(args.iter().cloned().collect(), false);
        self.mark.word("yield");
        self.places.push(Vec::new());
        self.end_mark();
        if let Some(mark) = self.places.last_mut().and_then(|place| place.last_mut()) {
            branches(&args).into_iter().for_each(|branch| mark.extend(["|", &branch]));
        }
        self.places.push(Vec::new());
    }

    fn end_mark(&mut self) {
        let Mark { shape, exact, has_string } = std::mem::take(&mut self.mark);
        if let Some(place) = self.places.last_mut()
            && shape.iter().any(|word| word.contains(char::is_alphabetic))
        {
            place.push(format!("{:08x}{}{:08x}", hash(&shape), if has_string { '=' } else { ':' }, hash(&exact)));
        }
    }
}

impl Mark {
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

/// The marks of each branch of every `all` and `race` in `tokens`, outermost first.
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
            found.extend(items.map(branch_mark));
        }
        found.extend(branches(&contents));
    }
    found
}

fn branch_mark(tokens: &[TokenTree]) -> String {
    let mut outline = Outline::new();
    outline.walk(tokens.iter().cloned().collect(), false);
    outline.end_mark();
    outline.places.pop().unwrap_or_default().concat()
}

fn is_constant(word: &str) -> bool {
    let shouts = word.len() > 1 && word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase);
    shouts || word == "true" || word == "false"
}

/// 32-bit FNV-1a. std's hasher may change between releases.
fn hash(words: &[String]) -> u32 {
    words.join(" ").bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(body: &str) -> Vec<String> {
        places(body.parse().unwrap())
    }

    fn shapes(body: &str) -> Vec<Vec<String>> {
        of(body).iter().map(|place| place.split_whitespace().map(|mark| mark[..8].into()).collect()).collect()
    }

    #[test]
    fn each_yield_adds_two_places_and_an_inner_one_comes_first() {
        let counts: Vec<_> = shapes("a(); b(); yield_!(f(yield_!())); if c { d() }").iter().map(Vec::len).collect();
        assert_eq!(counts, [3, 1, 0, 1, 2]);
    }

    #[test]
    fn each_branch_has_a_mark_however_the_list_is_written() {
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
