//! What the syntax of a value shows of it: that it is constant, small, newly made, or a borrow of the world.

use syn::{Expr, Type, UnOp};

use super::{Lowerer, Size};
use crate::body::{LocalId, MacroKind, Origin};
use crate::input::signature::Lent;
use crate::util::{place, syntax};

/// Beside the primitive ones.
const SMALL_TYPES: &[&str] = &["String", "Vec", "VecDeque", "Box", "Rc", "Arc", "Duration", "CoroutineId", "Wait"];

impl Lowerer {
    /// Whether `expr` gives the same value, with no effect, whenever it is evaluated.
    pub(super) fn is_constant(&self, expr: &Expr) -> bool {
        match syntax::bare(expr) {
            Expr::Lit(_) | Expr::Const(_) | Expr::Infer(_) | Expr::Macro(_) => true,
            Expr::Path(_) => self.table.local_in(expr).is_none() && self.table.macro_in(expr).is_none(),
            Expr::Unary(e) => !matches!(e.op, UnOp::Deref(_)) && matches!(*e.expr, Expr::Lit(_)),
            Expr::Array(e) => e.elems.iter().all(|element| self.is_constant(element)),
            Expr::Tuple(e) => e.elems.iter().all(|element| self.is_constant(element)),
            Expr::Repeat(e) => self.is_constant(&e.expr),
            Expr::Reference(e) => self.is_constant(&e.expr),
            Expr::Range(e) => e.start.iter().chain(&e.end).all(|bound| self.is_constant(bound)),
            _ => false,
        }
    }

    pub(super) fn size_of(&self, ty: Option<&Type>, init: Option<&Expr>) -> Size {
        let is_small = |segment: &syn::PathSegment| {
            syntax::PRIMITIVE_TYPES.iter().chain(SMALL_TYPES).any(|name| segment.ident == name)
        };
        match (ty.map(syntax::bare_type), init.map(syntax::bare)) {
            (Some(Type::Array(_)), _) | (None, Some(Expr::Repeat(_))) => Size::Array,
            (Some(Type::Reference(_) | Type::FnPtr(_)), _) => Size::Small,
            (Some(Type::Path(ty)), _) if ty.path.segments.last().is_some_and(is_small) => Size::Small,
            (None, Some(Expr::Lit(_) | Expr::Reference(_) | Expr::Cast(_) | Expr::Binary(_) | Expr::Range(_))) => {
                Size::Small
            }
            (None, Some(Expr::Unary(e))) if !matches!(e.op, UnOp::Deref(_)) => Size::Small,
            (None, Some(Expr::Call(call))) => match (&*call.func, self.table.macro_in(&call.func)) {
                (_, Some(mac)) if mac.kind != MacroKind::Unknown => Size::Small,
                (Expr::Path(function), _) if function.path.segments.iter().any(is_small) => Size::Small,
                _ => Size::Unknown,
            },
            (None, Some(init)) => match self.table.local_in(init) {
                Some(source) if self.facts[source].size == Size::Small => Size::Small,
                _ => Size::Unknown,
            },
            _ => Size::Unknown,
        }
    }

    /// The place that `expr` borrows, if it is `&place`, or a chain of calls that starts `place.iter()` or the like.
    pub(super) fn borrowed_place<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        const BORROWING: &[&str] = &["iter", "iter_mut", "keys", "values", "values_mut", "chars", "windows", "chunks"];
        const ADAPTORS: &[&str] = &["enumerate", "rev", "skip", "take", "step_by", "zip", "filter", "map", "copied"];
        match syntax::bare(expr) {
            Expr::Reference(borrow) => Some(&borrow.expr),
            Expr::MethodCall(call) if BORROWING.iter().any(|name| call.method == name) => Some(&call.receiver),
            Expr::MethodCall(call) if ADAPTORS.iter().any(|name| call.method == name) => {
                self.borrowed_place(&call.receiver)
            }
            _ => None,
        }
    }

    /// Whether `expr` is sure to borrow the world. `iter` does not count, since it may return an owned value.
    pub(super) fn borrows_world(&self, expr: &Expr) -> bool {
        let is_world = |place: &Expr| {
            let root = self.table.local_in(place::root(place));
            root.is_some_and(|root| self.table[root].origin == Origin::Lent(Lent::World))
        };
        match syntax::bare(expr) {
            Expr::Reference(borrow) => is_world(&borrow.expr),
            Expr::MethodCall(call) if call.method == "iter_mut" => is_world(&call.receiver),
            other => matches!(other, Expr::Path(_)) && is_world(other),
        }
    }

    /// If `value` is a chain of calls on the world, records that each local in `bound` comes from the world.
    pub(super) fn record_world_origin(&mut self, value: &Expr, bound: &[LocalId]) {
        if self.leads_to_world(value) && !matches!(syntax::bare(value), Expr::Field(_) | Expr::Index(_)) {
            bound.iter().for_each(|local| self.facts[*local].comes_from_world = true);
        }
    }

    /// Whether `place` is `world.field`. A longer path may lead through a `'static` reference.
    pub(super) fn is_world_field(&self, place: &Expr) -> bool {
        let (root, fields) = place::split_fields(place);
        let is_world = |root: LocalId| self.table[root].origin == Origin::Lent(Lent::World);
        fields.len() == 1 && self.table.local_in(root).is_some_and(is_world)
    }

    fn leads_to_world(&self, expr: &Expr) -> bool {
        match place::root(expr) {
            Expr::MethodCall(call) => self.leads_to_world(&call.receiver),
            Expr::Try(syn::ExprTry { expr, .. }) | Expr::Reference(syn::ExprReference { expr, .. }) => {
                self.leads_to_world(expr)
            }
            Expr::Call(call) if self.table.macro_in(&call.func).is_none() => {
                let is_lent = |arg: &&Expr| matches!(syntax::bare(arg), Expr::Path(_) | Expr::Reference(_));
                call.args.iter().filter(is_lent).any(|arg| self.leads_to_world(arg))
            }
            root => self.table.local_in(root).is_some_and(|local| {
                let facts = &self.facts[local];
                self.table[local].origin == Origin::Lent(Lent::World) || facts.comes_from_world || facts.borrows_world
            }),
        }
    }

    /// Whether `expr` makes a new value that may have a destructor, and is no place.
    pub(super) fn makes_new_value(&self, expr: &Expr) -> bool {
        match syntax::bare(expr) {
            Expr::Call(call) => self.table.macro_in(&call.func).is_none() && !matches!(*call.func, Expr::Verbatim(_)),
            other => {
                matches!(other, Expr::MethodCall(_) | Expr::Struct(_) | Expr::Try(_)) || self.is_moved_local(other)
            }
        }
    }

    /// Whether `&expr` may be a `'static` reference, as `&Some(1)` is.
    pub(super) fn may_be_promoted(&self, expr: &Expr) -> bool {
        match syntax::bare(expr) {
            Expr::Call(call) => {
                let Expr::Path(function) = &*call.func else { return false };
                function.path.segments.last().is_some_and(|last| syntax::is_capitalised(&last.ident))
                    && call.args.iter().all(|arg| self.may_be_promoted(arg))
            }
            Expr::Struct(e) => e.fields.iter().all(|field| self.may_be_promoted(&field.expr)),
            Expr::Array(e) => e.elems.iter().all(|element| self.may_be_promoted(element)),
            Expr::Tuple(e) => e.elems.iter().all(|element| self.may_be_promoted(element)),
            Expr::Binary(e) => self.may_be_promoted(&e.left) && self.may_be_promoted(&e.right),
            Expr::Cast(e) => self.may_be_promoted(&e.expr),
            Expr::Reference(e) => self.may_be_promoted(&e.expr),
            other => self.is_constant(other),
        }
    }
}

/// Whether `expr` spells out a variant of `Wait`.
pub(super) fn is_plain_wait(expr: &Expr) -> bool {
    const VARIANTS: &[&str] = &["NextFrame", "Frames", "Secs", "RealSecs", "Interval", "FixedUpdate", "EndOfFrame"];
    let path = match syntax::bare(expr) {
        Expr::Call(call) => syntax::bare(&call.func),
        other => other,
    };
    let Expr::Path(path) = path else { return false };
    let mut names = path.path.segments.iter().rev().map(|segment| &segment.ident);
    names.next().is_some_and(|name| VARIANTS.iter().any(|variant| name == variant))
        && names.next().is_some_and(|name| name == "Wait")
}
