use quote::ToTokens;

use crate::body::Body;
use crate::input::options::Options;
use crate::input::signature::Signature;
use crate::lower::ir::Step;
use crate::lower::{Lowered, lower};
use crate::plan::{Plan, Storage};

fn signature_and_body(function: &str) -> (Signature, syn::Block) {
    let function: syn::ItemFn = syn::parse_str(function).unwrap();
    let (signature, read) = Signature::read(&function.sig, &Options::parse(Default::default()).0);
    read.unwrap();
    (signature, *function.block)
}

fn lowered(body: &str) -> Lowered {
    let (signature, block) = signature_and_body(&format!("fn f(#[world] w: &mut W) {{ {body} }}"));
    lower(&Body::resolve(&signature, &block).unwrap(), &Options::parse(quote::quote!()).0, &signature).unwrap()
}

/// For each yield, the names that it keeps: `[name]` in a slot, `name?` as an `Option`, `&name` made again,
/// and `(name)` in a stand-in.
fn kept(body: &str) -> Vec<String> {
    let lowered = lowered(body);
    let plan = Plan::make(&lowered, false).unwrap();
    let describe = |&local| match (plan.storage(local), lowered.table[local].name()) {
        (Storage::Moved, name) => name,
        (Storage::Optional, name) => format!("{name}?"),
        (Storage::Slot { .. }, name) => format!("[{name}]"),
        (Storage::Remade, name) => format!("&{name}"),
        (Storage::StandIn, _) => format!("({})", lowered.table[plan.stand_ins.real(local)].name()),
    };
    plan.yields.iter().map(|site| site.kept.iter().map(describe).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn the_signature_names_what_the_arguments_leave_anonymous() {
    let (signature, _) = signature_and_body("fn f(#[world] w: &mut W, a: &str, b: impl Copy) -> &str {}");
    assert_eq!(signature.generics.to_token_stream().to_string(), "< '__arg0 , __Impl1 : Copy >");
    assert_eq!(signature.output.to_token_stream().to_string(), "& '__arg0 str");
}

#[test]
fn a_shadowed_name_is_a_local_of_its_own() {
    let (signature, block) = signature_and_body(r#"fn f(x: u8) { let x = x + 1; println!("{x}"); y(); }"#);
    let Body { block, table, .. } = Body::resolve(&signature, &block).unwrap();
    let locals: Vec<_> = table.mentions_within(block.to_token_stream()).iter().map(|id| table[*id].local.0).collect();
    assert_eq!(locals, [1, 0, 1]);
    assert!(table.free_names.contains("y"));
}

#[test]
fn operands_are_evaluated_before_the_yield_that_follows_them() {
    let steps = lowered("call(first(), yield_!(child()), last());").scope.steps;
    assert!(matches!(steps[..], [Step::Let(_), Step::Yield(_), Step::Plain(_), Step::Unit(..)]));
}

#[test]
fn a_yield_keeps_what_is_used_later_and_guards() {
    let body = "let (a, b, _g, never) = make(); see(&a, &b); yield_!(); see(&a); yield_!();";
    assert_eq!(kept(body), ["a _g never", "_g never"]);
}

#[test]
fn each_local_is_stored_as_its_uses_allow() {
    assert_eq!(kept("let _g = make(); if w.early { drop(_g) } yield_!();"), ["_g?"]);
    assert_eq!(kept("let n = 0; let r = &n; let big = [0; 9]; yield_!(); see(r, big[0]);"), ["n &r [big]"]);
    assert_eq!(kept("let big = [0; 9]; unknown!(big); yield_!(); see(big[0]);"), ["big"]);
}

#[test]
fn a_local_that_only_a_borrow_needs_has_a_stand_in() {
    assert_eq!(kept("let v = vec![1]; let r = &v[at()]; yield_!(); see(r);"), ["(v) (operand) &r"]);
    assert_eq!(kept("let v = 1; if let Some(r) = &v { yield_!(); see(r, v); }"), ["v &r"]);
}
