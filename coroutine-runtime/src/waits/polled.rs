//! What the waits that are polled once a frame have in common.

use core::task::Poll;

use crate::protocol::Context;
use crate::time::Wait;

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

/// Makes a type that implements `Resume` yieldable, as its own pending state. A snapshot refuses it as `$name`.
macro_rules! polled_wait {
    ($name:literal, $type:ident<$($param:ident),+>) => {
        impl<$($param),+> $crate::protocol::Sealed for $type<$($param),+> {}

        impl<W, $($param),+> $crate::protocol::Yieldable<W> for $type<$($param),+>
        where
            Self: $crate::protocol::Resume<W>,
        {
            type Output = <Self as $crate::protocol::Resume<W>>::Output;
            type Pending = Self;

            #[inline]
            fn begin(self, cx: &mut $crate::protocol::Context<'_>) -> (Self, $crate::protocol::Next) {
                (self, $crate::protocol::Next::unless_stopped(cx))
            }
        }

        impl<$($param),+> $crate::protocol::ShowsLocals for $type<$($param),+> {}

        $crate::protocol::rollback::no_rollback!($name, [$($param),+] $type<$($param),+>);
        $crate::combinators::chain::chainable!([$($param),+] $type<$($param),+>);
    };
}

pub(super) use polled_wait;
