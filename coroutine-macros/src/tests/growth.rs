use proc_macro2::{TokenStream, TokenTree};

use super::expand;

fn count(tokens: TokenStream) -> usize {
    let size = |token| if let TokenTree::Group(group) = token { 1 + count(group.stream()) } else { 1 };
    tokens.into_iter().map(size).sum()
}

fn size_for(yields: usize) -> usize {
    let step = "let roll = w.roll(); if roll > 3 { total += yield_!(child(roll)); }";
    count(expand(
        "clone",
        &format!("fn f(#[world] w: &mut W) -> u32 {{ let mut total = 0; {} total }}", step.repeat(yields)),
    ))
}

#[test]
fn the_output_grows_in_step_with_the_yields() {
    // Outside rustc, tokens are walked and dropped by recursion, at a test thread's small stack.
    let measure = std::thread::Builder::new().stack_size(64 << 20).spawn(|| (size_for(50), size_for(500)));
    let (small, large) = measure.unwrap().join().unwrap();
    assert!(small > 5000 && large < small * 13, "{small} tokens, then {large}");
}

#[test]
fn input_past_the_limits_is_refused() {
    let bodies = [
        ("yield_!();".repeat(100_000), "at most 600 yields"),
        (format!("{}1{}", "(".repeat(300), ")".repeat(300)), "levels deep"),
        (format!("1{}", " + 1".repeat(100_000)), "levels deep"),
        (format!("{}x", "!".repeat(100_000)), "levels deep"),
        (format!("x{}", ".f()".repeat(100_000)), "levels deep"),
        (format!("{}{{}}", "if a {} else ".repeat(10_000)), "levels deep"),
    ];
    for (body, complaint) in bodies {
        assert!(expand("", &format!("fn f() {{ {body} }}")).to_string().contains(complaint), "{complaint}");
    }
}
