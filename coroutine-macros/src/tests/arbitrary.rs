//! The macro never panics, and what it emits parses, whatever function it is given.

use fastrand::Rng;
use proc_macro2::{TokenStream, TokenTree};

use crate::util::tokens::{find_ident, regroup};

/// In each form, `E` stands for an expression, `B` a block, `P` a pattern and `S` a statement.
const EXPRESSIONS: &[&str] = &[
    "yield_!(E)",
    "yield_!()",
    "yield_!(E)",
    "f(E, E)",
    "(E).m(E)",
    "(E).0",
    "(E).f",
    "(E)[E]",
    "(E) + (E)",
    "((E) < (E))",
    "(E) && (E)",
    "(E) || (E)",
    "&(E)",
    "&mut (E)",
    "*(E)",
    "-(E)",
    "(E)?",
    "((E) as u8)",
    "[E, E]",
    "[E; 2]",
    "(E, E)",
    "(T { a, b: E, ..(E) })",
    "((E)..(E))",
    "(a = E)",
    "((E) = E)",
    "((E) += E)",
    "B",
    "unsafe B",
    "'l: B",
    "if (E) B",
    "if (E) B else B",
    "if let P = (E) B else if (E) B",
    "if let P = (E) && (E) && let P = (E) B",
    "match (E) { P => E, P if E => E, P => B }",
    "match (E) {}",
    "loop B",
    "'l: loop B",
    "while (E) B",
    "while let P = (E) B",
    "for P in (E) B",
    "for P in &a B",
    "for P in b.f.iter_mut().enumerate().rev() B",
    "for P in a.chars().step_by(E) B",
    "(break)",
    "(break 'l E)",
    "(break E)",
    "(continue)",
    "(continue 'l)",
    "(return)",
    "(return E)",
    "(|P| E)",
    "(move || E)",
    "async B",
    "const B",
    "println!(\"{a} {:b$}\", E, k = E)",
    "vec![E, E]",
    "vec![E; E]",
    "assert!(E)",
    "assert!()",
    "assert!(E, \"{}\", E)",
    "debug_assert_eq!(E, E, \"{}\", E)",
    "assert_ne!(E)",
    "write!(E, \"{self}\", E)",
    "panic!(E)",
    "unknown!(a, b.c \"{_g}\")",
    "local!()",
    "Wait::Secs(E)",
];
const LEAVES: &[&str] =
    &["a", "b", "_g", "w", "self", "1", "\"s\"", "K", "r#type", "a.f", "&a", "&mut b.f", "yield_!()"];
const PATTERNS: &[&str] = &[
    "a",
    "mut b",
    "_g",
    "_",
    "ref a",
    "r#type",
    "K",
    "(P, P)",
    "&(P)",
    "[P, ..]",
    "Some(P)",
    "T { a, b: P, .. }",
    "(P | P)",
    "b @ (P)",
    "1..=3",
    "pat!()",
];
const STATEMENTS: &[&str] = &[
    "let P = E;",
    "let P = E;",
    "let a;",
    "let P: T = E;",
    "let P = (E) else B;",
    "#[keep] let P = E;",
    "E;",
    "E;",
    "E;",
    "#[allow(unused)] f(E);",
    "#[cfg(x)] let P = E;",
    "fn f() {}",
    "use m::*;",
    "struct T;",
    ";",
    "macro_rules! local { () => { a + b } }",
    "unknown! { a }",
    "drop(_g);",
];
const HEADERS: &[&str] = &[
    "fn f()",
    "fn f(#[world] w: &mut W, a: u8, mut b: [u8; 9]) -> Option<u8>",
    "fn f<T>(P: T, _g: &T) -> !",
    "pub fn f(&self, #[time] w: Time, P: impl Fn(&u8)) -> impl Copy",
    "fn f(#[world] &mut self, #[scheduler] _: &S)",
    "async unsafe fn f(#[world] P: W, self: Box<Self>)",
];
const OPTIONS: &[&str] =
    &["", "clone, debug", "save", "save = \"name\", crate = a::b", "save = 1", "clone(", "__owner = impl<T> A<T> {}"];

fn pick<'a>(rng: &mut Rng, forms: &[&'a str]) -> &'a str {
    forms[rng.usize(..forms.len())]
}

fn fill(rng: &mut Rng, form: &str, depth: u32) -> String {
    let letters: Vec<char> = form.chars().collect();
    let mut text = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let in_word = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|c| c.is_alphanumeric());
        let form = match letter {
            _ if in_word(index.checked_sub(1)) || in_word(Some(index + 1)) => None,
            'E' if depth == 0 || rng.u8(..4) == 0 => Some(pick(rng, LEAVES)),
            'E' => Some(pick(rng, EXPRESSIONS)),
            'P' => Some(pick(rng, if depth == 0 { &PATTERNS[..7] } else { PATTERNS })),
            'B' => Some(if depth == 0 { "{}" } else { pick(rng, &["{ S }", "{ S E }", "{ S S S }", "{ E }"]) }),
            'S' if form.starts_with('{') => Some(pick(rng, STATEMENTS)),
            _ => None,
        };
        match form {
            Some(form) => text += &fill(rng, form, depth.saturating_sub(1)),
            None => text.push(letter),
        }
    }
    text
}

/// Drops, repeats or swaps a token here and there, as a half-typed function has.
fn damage(rng: &mut Rng, tokens: TokenStream) -> TokenStream {
    let mut out: Vec<TokenTree> = Vec::new();
    for token in tokens {
        match (rng.u8(..120), &token) {
            (0, _) => {}
            (1, _) => out.extend([token.clone(), token]),
            (2, _) => out.insert(out.len().saturating_sub(1), token),
            (_, TokenTree::Group(group)) => out.push(regroup(group, damage(rng, group.stream()))),
            _ => out.push(token),
        }
    }
    out.into_iter().collect()
}

#[test]
fn any_function_expands_without_a_panic() {
    let cases = std::env::var("ARBITRARY_FUNCTIONS").map_or(1500, |count| count.parse().unwrap());
    let mut lowered = 0;
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let header = pick(rng, HEADERS);
        let source = fill(rng, header, 2) + &fill(rng, "{ S S S E }", 4);
        let options: TokenStream = pick(rng, OPTIONS).parse().unwrap_or_default();
        let mut function: TokenStream = source.parse().unwrap();
        if seed % 4 == 0 {
            function = damage(rng, function);
        }
        let shown = format!("seed {seed}: {function}");
        let expand = || {
            crate::container::expand(options.clone(), quote::quote!(mod m { #[coroutine] #function }));
            crate::expand::expand(options.clone(), function.clone())
        };
        let output = std::panic::catch_unwind(std::panic::AssertUnwindSafe(expand)).expect(&shown);
        if find_ident(output.clone(), &mut |ident| ident == "machine_builder").is_some() {
            lowered += 1;
            let is_placeholder =
                |name: &str| name.strip_prefix("__co_").is_some_and(|rest| rest[1..].parse::<u32>().is_ok());
            assert_eq!(find_ident(output.clone(), &mut |ident| is_placeholder(&ident.to_string())), None, "{shown}");
            syn::parse2::<syn::File>(output).expect(&shown);
        }
    }
    assert!(lowered > cases / 10, "only {lowered} functions got through every stage");
}
