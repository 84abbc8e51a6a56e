//! The loop of a pass.
//!
//! In most turns the coroutine yields for the same pass again or for a timer, or simply finishes. Those turns follow
//! one another in a fast loop, under one `catch_unwind`. Anything else leaves that loop for
//! [`Scheduler::handle_exit`].

use core::mem;

use super::book::Book;
use super::failure::catch;
use super::pool::{Exit, Pool};
use super::{Order, Scheduler, Script};
use crate::generated::rarely;
use crate::protocol::{Context, WorldKind};
use crate::time::Time;

/// Why the fast loop ended.
pub(crate) enum FastLoopExit {
    /// The latest turn needs more than the fast loop does, and has yet to be ended.
    NeedsSlowPath(Exit),
    /// The queue, or one pool's part of it, is done. Holds the link to what comes next.
    Drained(u32),
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Gives everyone in the queue of the pass that has begun their turn.
    pub(super) fn take_turns(&self, world: &mut K::World<'_>, now: &Time) {
        let (order, mut link) = (self.book().order, self.book().cursor());
        loop {
            let Some(first) = self.book().peek(link) else { return };
            let mut cx = Context::new(now, Some(self));
            let loop_exit = catch(|| match order {
                Order::ByStart => self.take_mixed_turns(link, world, &mut cx),
                Order::ByType => self.core.pools.get(first.pool).take_turns(link, self, world, &mut cx),
            });
            link = match loop_exit {
                Ok(FastLoopExit::Drained(link)) => link,
                Ok(FastLoopExit::NeedsSlowPath(exit)) => self.finish_turn(exit, &cx, world),
                Err(cause) => self.finish_turn(Exit::Failed(cause), &cx, world),
            };
        }
    }

    /// The fast loop for start order. It makes one indirect call a turn.
    #[inline(never)]
    fn take_mixed_turns(&self, mut link: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> FastLoopExit {
        let core = &*self.core;
        let mut book = core.shared.book.borrow_mut();
        let mut upcoming = book.peek(link).map(|first| core.pools.get(first.pool));
        while let Some(pool) = upcoming {
            let turn = book.peek(link).expect("it has a pool");
            book.begin_turn(link, turn.every_frame);
            // Read ahead, so that the loads overlap this turn. Any change to the queue meanwhile interrupts the pass.
            (link, upcoming) = (turn.next, book.peek(turn.next).map(|next| core.pools.get(next.pool)));
            drop(book);
            let exit = pool.resume(turn.cell, world, cx);
            book = core.shared.book.borrow_mut();
            if !try_end_turn(&mut book, &exit, cx) {
                return FastLoopExit::NeedsSlowPath(exit);
            }
            // It has nothing to drop here, and forgetting it saves the check.
            mem::forget(exit);
        }
        FastLoopExit::Drained(link)
    }

    /// The fast loop for one pool. It is compiled for each script type, and so makes no indirect call.
    #[inline(always)]
    pub(super) fn take_turns_in<C: Script<W, K>>(
        &self,
        pool: &Pool<W, K, C>,
        mut link: u32,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
    ) -> FastLoopExit {
        let shared = &self.core.shared.book;
        let mut book = shared.borrow_mut();
        let index = book.peek(link).map(|first| first.pool);
        while let Some(turn) = book.peek(link).filter(|turn| Some(turn.pool) == index) {
            book.begin_turn(mem::replace(&mut link, turn.next), turn.every_frame);
            drop(book);
            let exit = pool.step(pool.cell(turn.cell), turn.cell, world, cx);
            book = shared.borrow_mut();
            if !try_end_turn(&mut book, &exit, cx) {
                return FastLoopExit::NeedsSlowPath(exit);
            }
            mem::forget(exit);
        }
        FastLoopExit::Drained(link)
    }

    /// Returns the link to the next turn.
    fn finish_turn(&self, exit: Exit, cx: &Context<'_>, world: &mut K::World<'_>) -> u32 {
        let turn = self.book_mut().leave_turn();
        self.handle_exit(turn, exit, cx, world);
        if self.book().progress.interrupted {
            self.run_pending_cleanups(world);
            self.book_mut().seat_rejoined();
        }
        self.book().cursor()
    }
}

/// Ends the turn that has begun, unless it needs the slow path.
#[inline(always)]
fn try_end_turn(book: &mut Book, exit: &Exit, cx: &Context<'_>) -> bool {
    if matches!(exit, Exit::NextFrame) && !book.progress.needs_check {
        return true;
    }
    rarely();
    match exit {
        // The next turn shares the context, and must not count an `Interval` from this one's deadline.
        _ if cx.interval_deadline.is_some() => false,
        Exit::NextFrame | Exit::Waits => cx.fault.is_none() && book.try_fast_yield(&cx.request),
        Exit::Finished => book.try_fast_finish(),
        Exit::Failed(_) => false,
    }
}
