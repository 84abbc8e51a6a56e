//! Recognises by name the calls that consume a container or a resource, or take out what it holds.

use syn::{Expr, Ident};

use super::syntax::bare;

/// The first word of each such method of `Option`, `Result`, the collections and std's resources.
const FIRST_WORDS: &[&str] = &[
    "and",
    "bytes",
    "chain",
    "clear",
    "cloned",
    "context",
    "copied",
    "drain",
    "err",
    "expect",
    "extract",
    "filter",
    "flatten",
    "inspect",
    "into",
    "join",
    "lines",
    "map",
    "ok",
    "or",
    "pop",
    "remove",
    "retain",
    "split",
    "take",
    "transpose",
    "truncate",
    "unwrap",
    "unzip",
    "xor",
    "zip",
];
const WHOLE_NAMES: &[&str] = &[
    "is_err_and",
    "is_none_or",
    "is_ok_and",
    "is_some_and",
    "swap_remove",
    "try_into",
    "wait_with_output",
    "with_context",
];

/// Whether the receiver of this method may be left with nothing to drop.
pub fn empties_receiver(method: &Ident) -> bool {
    let name = method.to_string();
    WHOLE_NAMES.contains(&&*name) || name.split('_').next().is_some_and(|word| FIRST_WORDS.contains(&word))
}

/// The `x` of `x.unwrap()`, `x = None`, `mem::take(&mut x)`, `all.append(&mut x)` and the like.
pub fn emptied_by(expr: &Expr) -> Option<&Expr> {
    match bare(expr) {
        Expr::MethodCall(call) if empties_receiver(&call.method) => Some(&call.receiver),
        Expr::MethodCall(call) if call.method == "append" => borrowed(call.args.first()?),
        Expr::Call(call) if ends_in(&call.func, &["take", "replace"]) => borrowed(call.args.first()?),
        Expr::Assign(assign) if ends_in(&assign.right, &["None"]) => Some(&assign.left),
        _ => None,
    }
}

fn borrowed(expr: &Expr) -> Option<&Expr> {
    if let Expr::Reference(borrow) = bare(expr) { Some(&borrow.expr) } else { None }
}

fn ends_in(expr: &Expr, names: &[&str]) -> bool {
    let Expr::Path(path) = bare(expr) else { return false };
    path.path.segments.last().is_some_and(|last| names.iter().any(|name| last.ident == name))
}
