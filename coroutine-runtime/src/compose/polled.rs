//! The shared shape of waits that are asked once a frame.

use core::task::Poll;

use crate::time::{Context, Wait};

/// Ends the wait with `answer`, or asks again next frame.
#[inline]
pub(super) fn or_next_frame<T>(answer: Option<T>, cx: &mut Context<'_>) -> Poll<T> {
    match answer {
        Some(output) => Poll::Ready(output),
        None => {
            cx.suspend_on(Wait::NextFrame);
            Poll::Pending
        }
    }
}

/// Makes a type that implements `Resume` yieldable, as its own pending state. Inspectors show it as `$name`.
macro_rules! polled_wait {
    ($name:literal, $type:ident<$($param:ident),+>) => {
        impl<$($param),+> $crate::script::Sealed for $type<$($param),+> {}

        impl<W, $($param),+> $crate::script::Yieldable<W> for $type<$($param),+>
        where
            Self: $crate::script::Resume<W>,
        {
            type Output = <Self as $crate::script::Resume<W>>::Output;
            type Pending = Self;

            #[inline]
            fn begin(self, cx: &mut $crate::time::Context<'_>) -> (Self, $crate::script::Next) {
                (self, $crate::script::Next::unless_stopped(cx))
            }
        }

        impl<$($param),+> $crate::script::Suspended for $type<$($param),+> {
            fn inspect(&self, inspector: &mut dyn $crate::script::Inspector) {
                inspector.enter($name);
                inspector.leave();
            }
        }

        impl<$($param),+> $crate::script::ShowsLocals for $type<$($param),+> {}

        no_rollback!($name, [$($param),+] $type<$($param),+>);
    };
}

/// Implements `Rollback` for a type that holds the user's closure or value, and cannot tell whether that is `Clone`.
///
/// This only matters where the type is scheduled directly. Inside a `clone` coroutine it is cloned like any local.
macro_rules! no_rollback {
    ($name:expr, [$($generics:tt)+] $type:ty) => {
        impl<$($generics)+> $crate::script::Rollback for $type {
            type Copy = core::convert::Infallible;
            const BLOCKED_BY: Option<&'static str> = Some($name);

            fn capture(&self) -> Option<Self::Copy> {
                None
            }

            fn rebuild(copy: &Self::Copy) -> Self {
                match *copy {}
            }
        }
    };
}
