//! Waiting for another coroutine to end.

use core::task::Poll;

use super::book::Answer;
use super::{CoroutineId, Outcome, Shared};
use crate::protocol::rollback::rollback_by_clone;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, Yieldable};
use crate::time::{AlarmSet, Pass};

/// A wait on an id, in progress.
#[derive(Clone, Copy, Debug)]
pub struct Join {
    pub(crate) target: CoroutineId,
    /// Its subscription, which holds the outcome if the target is freed or restarted before the waiter runs.
    pub(crate) ticket: Option<u32>,
}

rollback_by_clone!(CoroutineId);
rollback_by_clone!(Join);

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
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("join");
        inspector.local("id", &self.target);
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
        let book = &mut *shared.book_mut();
        match self.ticket.and_then(|ticket| book.joins.renew(book.current, ticket)) {
            Some(Answer::Ready(outcome)) if cx.now().pass == Pass::Update => return Ok(Poll::Ready(outcome)),
            Some(_) => return Ok(Poll::Pending),
            None => {}
        }
        let Some(target) = book.find(self.target) else { return Ok(Poll::Ready(Outcome::Gone)) };
        if target == book.current {
            return Err("it waited on its own id, and so would have waited for ever");
        }
        if let Some(outcome) = book.entries[target].outcome() {
            return Ok(Poll::Ready(outcome));
        }
        self.ticket = book.join(target);
        Ok(Poll::Pending)
    }
}
