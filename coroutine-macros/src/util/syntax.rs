//! Questions about expressions, patterns and types that syntax alone can answer.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, BinOp, Expr, Ident, Pat, Type};

use super::tokens::generated_at;

/// Takes `expr`, leaving an empty node.
pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

/// `expr` without parentheses, visible or left by `macro_rules!`.
pub fn bare(mut expr: &Expr) -> &Expr {
    while let Expr::Paren(syn::ExprParen { expr: inner, .. }) | Expr::Group(syn::ExprGroup { expr: inner, .. }) = expr {
        expr = inner;
    }
    expr
}

pub fn bare_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => bare_mut(expr),
        _ => expr,
    }
}

/// [`bare_mut`], for a value that may be swapped for a name. `unused_parens` would then object to the parentheses.
pub fn bare_unlinted(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(syn::ExprParen { paren_token, expr, .. }) => {
            *paren_token = syn::token::Paren(generated_at(paren_token.span.join()));
            bare_unlinted(expr)
        }
        Expr::Group(group) => bare_unlinted(&mut group.expr),
        _ => expr,
    }
}

pub const PRIMITIVE_TYPES: &[&str] = &[
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128",
    "usize",
];

/// Whether `ty` is `()`, a number, a `bool` or a `char`. Those have no destructor, and `?` cannot return them.
pub fn is_primitive(ty: &Type) -> bool {
    match bare_type(ty) {
        Type::Tuple(tuple) => tuple.elems.is_empty(),
        Type::Path(ty) => ty.path.get_ident().is_some_and(|name| PRIMITIVE_TYPES.contains(&name.to_string().as_str())),
        _ => false,
    }
}

pub fn bare_type(mut ty: &Type) -> &Type {
    while let Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) = ty {
        ty = elem;
    }
    ty
}

pub fn as_name(expr: &Expr) -> Option<&Ident> {
    match bare(expr) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// The name of the function or method that `expr` calls.
pub fn called_name(expr: &Expr) -> Option<&Ident> {
    match bare(expr) {
        Expr::MethodCall(call) => Some(&call.method),
        Expr::Call(call) => match bare(&call.func) {
            Expr::Path(function) => function.path.segments.last().map(|last| &last.ident),
            _ => None,
        },
        _ => None,
    }
}

/// The `name` of a pattern that is only `name` or `mut name`.
pub fn as_simple_binding(pat: &Pat) -> Option<&Ident> {
    match pat {
        Pat::Ident(pat) if pat.by_ref.is_none() && pat.subpat.is_none() => Some(&pat.ident),
        _ => None,
    }
}

/// Whether a name is capitalised. By convention it then means a constant or a variant, not a local or a function.
pub fn is_capitalised(name: &Ident) -> bool {
    name.unraw().to_string().starts_with(char::is_uppercase)
}

pub fn is_comparison(op: &BinOp) -> bool {
    matches!(op, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_))
}

pub fn is_lazy(op: &BinOp) -> bool {
    matches!(op, BinOp::And(_) | BinOp::Or(_))
}

pub fn is_compound_assignment(op: &BinOp) -> bool {
    matches!(
        op,
        BinOp::AddAssign(_)
            | BinOp::SubAssign(_)
            | BinOp::MulAssign(_)
            | BinOp::DivAssign(_)
            | BinOp::RemAssign(_)
            | BinOp::BitXorAssign(_)
            | BinOp::BitAndAssign(_)
            | BinOp::BitOrAssign(_)
            | BinOp::ShlAssign(_)
            | BinOp::ShrAssign(_)
    )
}

/// The left side of each `=`, `+=` and the like among the nodes that `visit` walks.
pub fn assignment_targets<'a>(visit: impl FnOnce(&mut dyn Visit<'a>)) -> Vec<&'a Expr> {
    struct Targets<'a>(Vec<&'a Expr>);
    impl<'a> Visit<'a> for Targets<'a> {
        fn visit_expr(&mut self, expr: &'a Expr) {
            match expr {
                Expr::Assign(assign) => self.0.push(&assign.left),
                Expr::Binary(update) if is_compound_assignment(&update.op) => self.0.push(&update.left),
                _ => {}
            }
            visit::visit_expr(self, expr);
        }
    }
    let mut targets = Targets(Vec::new());
    visit(&mut targets);
    targets.0
}

/// The operands of a chain of `&&`.
pub fn conjuncts(expr: Expr) -> Vec<Expr> {
    match expr {
        Expr::Binary(syn::ExprBinary { op: BinOp::And(_), left, right, .. }) => {
            let mut all = conjuncts(*left);
            all.push(*right);
            all
        }
        other => vec![other],
    }
}

/// The tokens of `pat`, with what follows the `..` of each slice pattern reversed: rustc binds those from the end.
pub fn in_binding_order(pat: &Pat) -> TokenStream {
    struct Reverse;
    impl VisitMut for Reverse {
        fn visit_pat_slice_mut(&mut self, slice: &mut syn::PatSlice) {
            visit_mut::visit_pat_slice_mut(self, slice);
            let mut elems: Vec<Pat> = std::mem::take(&mut slice.elems).into_iter().collect();
            if let Some(rest) = elems.iter().position(is_rest) {
                elems[rest + 1..].reverse();
            }
            slice.elems = elems.into_iter().collect();
        }
    }
    fn is_rest(pat: &Pat) -> bool {
        matches!(pat, Pat::Rest(_))
            || matches!(pat, Pat::Ident(syn::PatIdent { subpat: Some((_, pat)), .. }) if is_rest(pat))
    }
    let mut pat = pat.clone();
    Reverse.visit_pat_mut(&mut pat);
    pat.into_token_stream()
}

/// A match arm's pattern and guard.
pub fn split_guard(pat: Pat) -> (Pat, Option<Expr>) {
    match pat {
        Pat::Guard(guarded) => (*guarded.pat, Some(*guarded.guard)),
        pat => (pat, None),
    }
}

pub fn attrs_mut(expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
    macro_rules! own_attrs {
        ($($variant:ident)*) => {
            match expr {
                // The attributes of a statement such as `a = b;` are parsed onto its leftmost operand.
                Expr::Assign(syn::ExprAssign { attrs, left, .. })
                | Expr::Binary(syn::ExprBinary { attrs, left, .. })
                | Expr::Cast(syn::ExprCast { attrs, expr: left, .. }) => {
                    if attrs.is_empty() { attrs_mut(left) } else { Some(attrs) }
                }
                $(Expr::$variant(e) => Some(&mut e.attrs),)*
                _ => None,
            }
        };
    }
    own_attrs!(
        Array Async Await Block Break Call Closure Const Continue Field ForLoop Group If Index Let
        Lit Loop Macro Match MethodCall Paren Path Range RawAddr Reference Repeat Return Struct Try Tuple Unary
        Unsafe While Yield
    )
}
