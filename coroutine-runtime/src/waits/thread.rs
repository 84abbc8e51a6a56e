//! Waiting for a thread.

use core::fmt;
use core::task::Poll;
use std::thread::{self, JoinHandle};
use std::{io, panic};

use super::polled::or_next_frame;
use crate::combinators::chain::chainable;
use crate::protocol::rollback::no_rollback;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, Yieldable};

const NO_THREADS: &str = "`on_thread` could not start a thread, since this target has none; do the work in the \
                          coroutine, a little each frame, or use `wait_future`";

/// Runs `work` on a new thread, and evaluates to its result in the first update pass that finds it finished.
///
/// The thread starts when the coroutine reaches this wait, which always takes at least one frame. A panic in `work`
/// fails the coroutine with the same payload. A thread cannot be killed: if the coroutine is stopped, the thread
/// runs on and its result is dropped.
///
/// On a target with no threads, such as WebAssembly, `work` is dropped and the coroutine fails. A
/// scheduler gives that failure to its [handler](crate::Scheduler::on_failure), even where a panic would abort.
///
/// To wait for a thread that is already running, yield its [`JoinHandle`].
///
/// ```
/// use coroutine_runtime as co;
///
/// #[co::coroutine]
/// fn bake(#[world] total: &mut u64) {
///     *total = yield_!(co::on_thread(|| (1..=1000).sum()));
/// }
///
/// let (sched, mut total) = (co::Scheduler::new(), 0);
/// let id = sched.execute_once(bake(), &mut total);
/// while sched.status(id).is_some() {
///     sched.tick(1.0 / 60.0, &mut total);
/// }
/// assert_eq!(total, 500_500);
/// ```
pub fn on_thread<T: Send + 'static, F: FnOnce() -> T + Send + 'static>(work: F) -> OnThread<F> {
    OnThread(work)
}

/// Made by [`on_thread`].
#[derive(Clone)]
#[must_use = "the thread does not start until this is yielded with `yield_!`"]
pub struct OnThread<F>(F);

impl<F> fmt::Debug for OnThread<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("on_thread(..)")
    }
}

/// The pending state of [`OnThread`] and of a [`JoinHandle`].
pub struct ThreadRun<F, T> {
    unstarted: Option<F>,
    thread: Option<JoinHandle<T>>,
}

impl<F> Sealed for OnThread<F> {}

impl<W, T: Send + 'static, F: FnOnce() -> T + Send + 'static> Yieldable<W> for OnThread<F> {
    type Output = T;
    type Pending = ThreadRun<F, T>;

    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        (ThreadRun { unstarted: Some(self.0), thread: None }, Next::unless_stopped(cx))
    }
}

impl<T> Sealed for JoinHandle<T> {}

impl<W, T: Send + 'static> Yieldable<W> for JoinHandle<T> {
    type Output = T;
    type Pending = ThreadRun<fn() -> T, T>;

    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        (ThreadRun { unstarted: None, thread: Some(self) }, Next::unless_stopped(cx))
    }
}

impl<F, T> ShowsLocals for ThreadRun<F, T> {}

impl<F, T> Suspended for ThreadRun<F, T> {
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("on_thread");
        inspector.leave();
    }
}

impl<W, T: Send + 'static, F: FnOnce() -> T + Send + 'static> Resume<W> for ThreadRun<F, T> {
    type Output = T;

    fn resume(&mut self, _: &mut W, cx: &mut Context<'_>) -> Poll<T> {
        let finished = self.thread.take_if(|thread| thread.is_finished());
        if let Some(work) = self.unstarted.take() {
            match thread::Builder::new().spawn(work) {
                Ok(thread) => self.thread = Some(thread),
                // Not a panic, which would abort the whole program on WebAssembly.
                Err(error) if error.kind() == io::ErrorKind::Unsupported => cx.fail(NO_THREADS),
                Err(error) => panic!("`on_thread` could not start a thread: {error}"),
            }
        }
        let result = finished.map(|thread| thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        or_next_frame(result, cx)
    }
}

no_rollback!("on_thread", [F] OnThread<F>);
no_rollback!("on_thread", [T] JoinHandle<T>);
no_rollback!("on_thread", [F, T] ThreadRun<F, T>);
chainable!([F] OnThread<F>);
