//! A plain wait, as something to yield.

use core::task::Poll;
use core::time::Duration;

use super::{Next, Resume, Sealed, Suspended, Yieldable};
use crate::time::{Context, Request, Wait, Woken};

impl Sealed for Wait {}

impl<W> Yieldable<W> for Wait {
    type Output = ();
    type Pending = Woken;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Woken, Next) {
        cx.suspend_on(self);
        (Woken, Next::Suspend)
    }
}

impl Sealed for Duration {}

impl<W> Yieldable<W> for Duration {
    type Output = ();
    type Pending = Woken;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Woken, Next) {
        cx.request = Request::Span(self);
        (Woken, Next::Suspend)
    }
}

impl Suspended for Woken {}

impl super::ShowsLocals for Woken {}

impl<W> Resume<W> for Woken {
    type Output = ();

    #[inline]
    fn resume(&mut self, _: &mut W, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }
}

/// Implements [`Rollback`](super::Rollback) for a type that is always `Clone + Send + Sync`.
macro_rules! rollback_by_clone {
    ($type:ty $(, $param:ident)*) => {
        impl<$($param),*> $crate::script::Rollback for $type {
            type Copy = Self;
            const BLOCKED_BY: Option<&'static str> = None;

            fn capture(&self) -> Option<Self> {
                Some(Clone::clone(self))
            }

            fn rebuild(copy: &Self) -> Self {
                Clone::clone(copy)
            }
        }
    };
}

#[cfg(feature = "alloc")]
pub(crate) use rollback_by_clone;

rollback_by_clone!(Wait);
rollback_by_clone!(Duration);
rollback_by_clone!(Woken);
