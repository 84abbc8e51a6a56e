//! Waiting for a `Future`.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::fmt;
use core::pin::Pin;
use core::task::{self, Poll, Waker};

use super::polled::polled_wait;
use crate::protocol::{Context, Inspector, Resume, Suspended};
use crate::time::Wait;

/// Waits for any future, and evaluates to its output. The future is pinned on the heap.
///
/// It is polled at once and then in each frame's update pass, on the scheduler's thread, so it must not block.
/// Stopping the coroutine drops it, and a panic in it fails the coroutine.
///
/// ```
/// use coroutine_runtime as co;
///
/// async fn fetch_high_score() -> u32 {
///     9000
/// }
///
/// #[co::coroutine]
/// fn show_high_score(#[world] shown: &mut u32) {
///     *shown = yield_!(co::wait_future(fetch_high_score()));
/// }
///
/// let mut shown = 0;
/// co::Scheduler::new().execute_once(show_high_score(), &mut shown);
/// assert_eq!(shown, 9000);
/// ```
///
/// # With tokio
///
/// Spawn a future that needs tokio, such as a socket or a timer, and wait for its join handle. Wrap the handle in
/// `tokio::task::coop::unconstrained`, as in `wait_future(unconstrained(tokio::spawn(download())))`.
///
/// The wrapper matters when the game loop is itself async code, as under `#[tokio::main]`. Tokio lets a task finish 128
/// operations, and then reports every other as pending until the task awaits. A loop that only ticks never does, so
/// without the wrapper the 129th wait never ends.
///
/// A current-thread runtime runs its tasks only while the game loop awaits. There, also call
/// `tokio::task::yield_now().await` once a frame. Stopping the coroutine drops the handle, and the task runs on.
#[cfg(feature = "alloc")]
pub fn wait_future<F: IntoFuture>(future: F) -> WaitFuture<Pin<Box<F::IntoFuture>>> {
    WaitFuture(Box::pin(future.into_future()))
}

/// Like `wait_future`, for a future that is `Unpin`. It is stored in the coroutine, so this needs no allocator.
#[inline]
pub fn wait_unpin_future<F: Future + Unpin>(future: F) -> WaitFuture<F> {
    WaitFuture(future)
}

/// Made by `wait_future` and [`wait_unpin_future`].
#[derive(Clone)]
#[must_use = "this does nothing until it is yielded with `yield_!`"]
pub struct WaitFuture<F>(F);

polled_wait!("wait_future", WaitFuture<F>);

impl<F> fmt::Debug for WaitFuture<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("wait_future(..)")
    }
}

impl<F> Suspended for WaitFuture<F> {
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("wait_future");
        inspector.leave();
    }
}

impl<W, F: Future + Unpin> Resume<W> for WaitFuture<F> {
    type Output = F::Output;

    fn resume(&mut self, _: &mut W, cx: &mut Context<'_>) -> Poll<F::Output> {
        // The next frame polls it whether or not it asks, so there is nothing for a waker to do.
        let poll = Pin::new(&mut self.0).poll(&mut task::Context::from_waker(Waker::noop()));
        if poll.is_pending() {
            cx.suspend_on(Wait::NextFrame);
        }
        poll
    }
}
