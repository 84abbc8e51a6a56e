//! Place expressions, such as `a.b[i]`, taken apart into a root and a path.

use syn::{Expr, Member, UnOp};

use super::syntax::bare;

/// One step from a place to a part of it.
#[derive(Clone, PartialEq, Eq)]
pub enum Projection {
    Field(Member),
    Deref,
    /// Any index. The macro cannot tell two indices apart.
    Index,
}

/// The fields along `path`, in order.
pub fn members(path: &[Projection]) -> impl Iterator<Item = &Member> {
    path.iter().filter_map(|projection| match projection {
        Projection::Field(member) => Some(member),
        Projection::Deref | Projection::Index => None,
    })
}

/// Whether, of two paths from one root, one leads to a part of the other or both to the same place.
pub fn overlap(a: &[Projection], b: &[Projection]) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

/// Splits `a.b.c` into `a` and the fields `b` and `c`. An index or a dereference ends the path.
pub fn split_fields(expr: &Expr) -> (&Expr, Vec<Projection>) {
    match bare(expr) {
        Expr::Field(field) => {
            let (root, mut path) = split_fields(&field.base);
            path.push(Projection::Field(field.member.clone()));
            (root, path)
        }
        root => (root, Vec::new()),
    }
}

/// What `expr` is a field, element or referent of: `a` for `*a.b[i]`.
pub fn root(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Field(field) => root(&field.base),
        Expr::Index(index) => root(&index.expr),
        Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => root(expr),
        other => other,
    }
}
