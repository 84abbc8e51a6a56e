//! Place expressions, such as `a.b[i]`, taken apart into a root and a path.

use syn::{Expr, Member, UnOp};

use super::syntax::{bare, bare_mut};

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

/// The same, to be changed.
pub fn root_mut(expr: &mut Expr) -> &mut Expr {
    match bare_mut(expr) {
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) => root_mut(inner),
        other => other,
    }
}

/// Whether there is an index between `place` and its root.
pub fn has_index(place: &Expr) -> bool {
    match bare(place) {
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) => has_index(inner),
        other => matches!(other, Expr::Index(_)),
    }
}

/// The fields from the root of `place` up to its first index: `b` and `c` for `(*a.b).c[i].d`.
pub fn fields_before_an_index(place: &Expr) -> Vec<Projection> {
    match bare(place) {
        Expr::Field(field) => {
            let mut fields = fields_before_an_index(&field.base);
            fields.extend((!has_index(&field.base)).then(|| Projection::Field(field.member.clone())));
            fields
        }
        Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) => fields_before_an_index(inner),
        _ => Vec::new(),
    }
}

/// `path` without its dereferences, which the user may leave unwritten.
pub fn without_derefs(path: &[Projection]) -> Vec<Projection> {
    path.iter().filter(|projection| **projection != Projection::Deref).cloned().collect()
}
