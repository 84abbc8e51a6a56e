//! Tuples and arrays pass each operation on to their items, so that a combinator can hold its parts in them.
//! A `Vec` or an `Option` passes on only a rollback.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::rollback::{first_blocker, require_copyable};
use super::{Inspector, Rollback, ShowsLocals, Suspended, WaitOp};

/// Calls `$each!` once for every size of tuple, from 1 to 8.
///
/// For each item it passes the index, two names for type parameters, and the ordinal as `Winner` spells it.
macro_rules! for_tuples {
    ($each:ident) => {
        for_tuples!($each [] 0 A TA First, 1 B TB Second, 2 C TC Third, 3 D TD Fourth,
            4 E TE Fifth, 5 F TF Sixth, 6 G TG Seventh, 7 H TH Eighth,);
    };
    ($each:ident [$($done:tt)*] $index:tt $X:ident $T:ident $ordinal:ident, $($rest:tt)*) => {
        $each!($($done)* $index $X $T $ordinal);
        for_tuples!($each [$($done)* $index $X $T $ordinal,] $($rest)*);
    };
    ($each:ident [$($done:tt)*]) => {};
}

pub(crate) use for_tuples;

macro_rules! tuple_impls {
    ($($index:tt $X:ident $T:ident $ordinal:ident),+) => {
        impl<$($X: Suspended),+> Suspended for ($($X,)+) {
            fn halt(&mut self) -> bool {
                $(self.$index.halt())|+
            }

            fn visit_waits(&mut self, op: WaitOp<'_>) {
                $(self.$index.visit_waits(op);)+
            }

            fn inspect(&self, inspector: &mut dyn Inspector) {
                $(self.$index.inspect(inspector);)+
            }
        }

        impl<$($X: ShowsLocals),+> ShowsLocals for ($($X,)+) {}

        impl<$($X: Rollback),+> Rollback for ($($X,)+) {
            type Copy = ($($X::Copy,)+);
            const BLOCKED_BY: Option<&'static str> = first_blocker(&[$($X::BLOCKED_BY),+]);

            fn capture(&self) -> Option<Self::Copy> {
                Some(($(self.$index.capture()?,)+))
            }

            fn rebuild(copy: &Self::Copy) -> Self {
                ($($X::rebuild(&copy.$index),)+)
            }
        }
    };
}

for_tuples!(tuple_impls);

impl<P: Suspended, const N: usize> Suspended for [P; N] {
    fn halt(&mut self) -> bool {
        self.iter_mut().fold(false, |needs_cleanup, item| needs_cleanup | item.halt())
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        self.iter_mut().for_each(|item| item.visit_waits(op));
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        self.iter().for_each(|item| item.inspect(inspector));
    }
}

impl<P: ShowsLocals, const N: usize> ShowsLocals for [P; N] {}

impl<X: Rollback, const N: usize> Rollback for [X; N] {
    type Copy = [X::Copy; N];
    const BLOCKED_BY: Option<&'static str> = X::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        require_copyable::<X>()?;
        Some(self.each_ref().map(|item| item.capture().expect("nothing blocks the copy")))
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        copy.each_ref().map(X::rebuild)
    }
}

#[cfg(feature = "alloc")]
impl<X: Rollback> Rollback for Vec<X> {
    type Copy = Vec<X::Copy>;
    const BLOCKED_BY: Option<&'static str> = X::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        require_copyable::<X>()?;
        self.iter().map(X::capture).collect()
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        copy.iter().map(X::rebuild).collect()
    }
}

impl<X: Rollback> Rollback for Option<X> {
    type Copy = Option<X::Copy>;
    const BLOCKED_BY: Option<&'static str> = X::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        require_copyable::<X>()?;
        Some(self.as_ref().and_then(X::capture))
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        copy.as_ref().map(X::rebuild)
    }
}
