//! Recognises std's views and adaptors in the head of a `for` loop, by their names alone.

use syn::{Expr, ExprMethodCall};

use crate::util::syntax;

/// A method that borrows a collection or a string, and iterates over it.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// Its items are borrows, found by their index.
    Items {
        is_mut: bool,
    },
    Bytes,
    Characters,
    /// Its items are pieces of a string.
    Pieces,
}

/// A method of `Iterator` that the runtime's cursors have too.
#[derive(Clone, Copy, PartialEq)]
pub enum Adaptor {
    Rev,
    Enumerate,
    /// It takes a number, and passes some items on.
    Count,
    /// It takes a closure, and passes some items on.
    Test,
    /// It makes new values, by a closure or by copying.
    Change,
    Scan,
    Flatten,
    Cycle,
    Zip,
    Chain,
}

pub fn as_view(call: &ExprMethodCall) -> Option<View> {
    let view = match (call.method.to_string().as_str(), call.args.len()) {
        ("iter" | "keys" | "values", 0) | ("windows" | "chunks" | "chunks_exact" | "rchunks" | "rchunks_exact", 1) => {
            View::Items { is_mut: false }
        }
        ("iter_mut" | "values_mut", 0)
        | ("chunks_mut" | "chunks_exact_mut" | "rchunks_mut" | "rchunks_exact_mut", 1) => View::Items { is_mut: true },
        ("bytes", 0) => View::Bytes,
        ("chars" | "char_indices", 0) => View::Characters,
        ("lines" | "split_whitespace" | "split_ascii_whitespace", 0)
        | ("split" | "split_inclusive" | "split_terminator" | "rsplit" | "rsplit_terminator", 1)
        | ("splitn" | "rsplitn", 2) => View::Pieces,
        _ => return None,
    };
    let is_repeatable = |arg: &Expr| match syntax::bare(arg) {
        Expr::Reference(borrow) => borrow.mutability.is_none(),
        other => !matches!(other, Expr::Closure(_)),
    };
    call.args.iter().all(is_repeatable).then_some(view)
}

pub fn as_adaptor(call: &ExprMethodCall) -> Option<Adaptor> {
    Some(match (call.method.to_string().as_str(), call.args.len()) {
        _ if call.turbofish.is_some() => return None,
        ("rev", 0) => Adaptor::Rev,
        ("enumerate", 0) => Adaptor::Enumerate,
        ("step_by" | "skip" | "take", 1) => Adaptor::Count,
        ("filter" | "inspect" | "take_while" | "skip_while", 1) => Adaptor::Test,
        ("copied" | "cloned", 0) | ("map" | "filter_map" | "map_while" | "flat_map", 1) => Adaptor::Change,
        ("scan", 2) => Adaptor::Scan,
        ("flatten", 0) => Adaptor::Flatten,
        ("cycle", 0) => Adaptor::Cycle,
        ("zip", 1) => Adaptor::Zip,
        ("chain", 1) => Adaptor::Chain,
        _ => return None,
    })
}

/// Whether `call` is an adaptor that only counts items, and so can be saved around any iterator that can.
pub fn only_counts(call: &ExprMethodCall) -> bool {
    matches!(as_adaptor(call), Some(Adaptor::Rev | Adaptor::Enumerate | Adaptor::Count))
}

/// What is left of `head` without the adaptors that `is_skipped` accepts.
pub fn under(head: &Expr, is_skipped: fn(&ExprMethodCall) -> bool) -> &Expr {
    match syntax::bare(head) {
        Expr::MethodCall(call) if is_skipped(call) => under(&call.receiver, is_skipped),
        base => base,
    }
}

/// The same, to be changed.
pub fn under_mut(head: &mut Expr, is_skipped: fn(&ExprMethodCall) -> bool) -> &mut Expr {
    let head = syntax::bare_mut(head);
    if !matches!(head, Expr::MethodCall(call) if is_skipped(call)) {
        return head;
    }
    match head {
        Expr::MethodCall(call) => under_mut(&mut call.receiver, is_skipped),
        base => base,
    }
}

/// Whether `head` is a range, whose items have no destructor.
pub fn is_over_numbers(head: &Expr) -> bool {
    matches!(under(head, |call| call.method == "rev" || call.method == "step_by"), Expr::Range(_))
}
