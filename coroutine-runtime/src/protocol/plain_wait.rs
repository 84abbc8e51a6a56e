//! A plain wait, as something to yield.

use core::task::Poll;
use core::time::Duration;

use super::rollback::rollback_by_clone;
use super::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, Yieldable};
use crate::time::{Request, Wait};

/// A plain wait in progress. Its driver holds the deadline, so any resume ends it.
#[derive(Clone, Copy, Debug)]
pub struct PlainWait;

impl Sealed for Wait {}

impl<W> Yieldable<W> for Wait {
    type Output = ();
    type Pending = PlainWait;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (PlainWait, Next) {
        cx.suspend_on(self);
        (PlainWait, Next::Suspend)
    }
}

impl Sealed for Duration {}

impl<W> Yieldable<W> for Duration {
    type Output = ();
    type Pending = PlainWait;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (PlainWait, Next) {
        cx.request = Request::Span(self);
        (PlainWait, Next::Suspend)
    }
}

impl Suspended for PlainWait {
    #[inline]
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.ends_in_time();
    }
}

impl ShowsLocals for PlainWait {}

impl<W> Resume<W> for PlainWait {
    type Output = ();

    #[inline]
    fn resume(&mut self, _: &mut W, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }
}

rollback_by_clone!(Wait);
rollback_by_clone!(Duration);
rollback_by_clone!(PlainWait);
