//! Waiting for another coroutine to end.

use core::task::Poll;

use super::{CoroutineId, Outcome, Shared};
use crate::combinators::chain::chainable;
use crate::protocol::rollback::rollback_by_clone;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, WaitOp, Yieldable};
use crate::time::AlarmSet;

/// A wait on an id, in progress.
#[derive(Clone, Copy, Debug)]
pub struct Join {
    pub(crate) target: CoroutineId,
    /// Its subscription, which holds the outcome if the target is freed or restarted before the waiter runs.
    pub(crate) ticket: Option<u32>,
}

rollback_by_clone!(CoroutineId);
rollback_by_clone!(Join);
chainable!([] CoroutineId);

impl Sealed for CoroutineId {}

impl<W> Yieldable<W> for CoroutineId {
    type Output = Outcome;
    type Pending = Join;

    fn begin(self, cx: &mut Context<'_>) -> (Join, Next) {
        (Join { target: self, ticket: None }, Next::unless_stopped(cx))
    }
}

impl ShowsLocals for Join {}

impl Suspended for Join {
    fn visit_waits(&mut self, op: WaitOp<'_>) {
        if let (WaitOp::ListJoins(report), Some(ticket)) = (op, &mut self.ticket) {
            report(ticket);
        }
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("join");
        inspector.local("id", &self.target);
        inspector.depends_on(self.target.0.0);
        inspector.leave();
    }
}

impl<W> Resume<W> for Join {
    type Output = Outcome;

    fn resume(&mut self, _: &mut W, cx: &mut Context<'_>) -> Poll<Outcome> {
        cx.suspend_until(AlarmSet::NEVER);
        self.poll(cx).unwrap_or_else(|reason| {
            cx.fail(reason);
            Poll::Pending
        })
    }
}

impl Join {
    fn poll(&mut self, cx: &Context<'_>) -> Result<Poll<Outcome>, &'static str> {
        let shared = Shared::of(cx).ok_or("it waited on an id, which needs a scheduler to run it")?;
        shared.table.write().poll_join(self.target, &mut self.ticket, cx.path, cx.now().pass)
    }
}
