//! The executors that ours is compared with, behind one interface.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use futures::task::LocalSpawnExt;

use crate::DT;

thread_local! {
    /// The futures' world. A constant thread-local is the cheapest shared state that they can have.
    static TOTAL: Cell<u64> = const { Cell::new(0) };
    /// The frame of whichever executor is running.
    static FRAME: Cell<u64> = const { Cell::new(0) };
}

pub fn add_to_total(amount: u64) {
    TOTAL.set(TOTAL.get().wrapping_add(amount));
}

pub fn take_total() -> u64 {
    TOTAL.take()
}

fn now() -> f64 {
    FRAME.get() as f64 * f64::from(DT)
}

pub trait Executor: 'static {
    fn new() -> Self;

    /// Adds a future. It has reached its first wait by the time the next frame begins.
    fn start(&mut self, future: impl Future<Output = ()> + 'static);

    fn frame(&mut self);

    fn next_frame() -> impl Future {
        let mut waited = false;
        poll_fn(move |_| if std::mem::replace(&mut waited, true) { Poll::Ready(()) } else { Poll::Pending })
    }

    fn sleep(secs: f32) -> impl Future;
}

/// Polls every boxed future every frame, as macroquad does.
pub struct Scan {
    futures: Vec<Pin<Box<dyn Future<Output = ()>>>>,
    frame: u64,
}

impl Scan {
    /// Starts a future that does not end, in place of the one at `index`. That is the cheapest way for a scan to stop
    /// one.
    pub fn put(&mut self, index: usize, future: impl Future<Output = ()> + 'static) {
        self.start(future);
        if index < self.futures.len() - 1 {
            drop(self.futures.swap_remove(index));
        }
    }
}

impl Executor for Scan {
    fn new() -> Self {
        Self { futures: Vec::new(), frame: 0 }
    }

    fn start(&mut self, future: impl Future<Output = ()> + 'static) {
        FRAME.set(self.frame);
        let mut future = Box::pin(future);
        if future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            self.futures.push(future);
        }
    }

    fn frame(&mut self) {
        self.frame += 1;
        FRAME.set(self.frame);
        let mut cx = Context::from_waker(Waker::noop());
        self.futures.retain_mut(|future| future.as_mut().poll(&mut cx).is_pending());
    }

    fn sleep(secs: f32) -> impl Future {
        let due = FRAME.get() + (secs / DT) as u64 + 1;
        poll_fn(move |_| if FRAME.get() >= due { Poll::Ready(()) } else { Poll::Pending })
    }
}

impl Executor for koryto::Koryto {
    fn new() -> Self {
        Self::new()
    }

    fn start(&mut self, future: impl Future<Output = ()> + 'static) {
        if self.active_coroutines() == 0 {
            // Sets the delta that the first poll subtracts.
            self.poll_coroutines(DT);
        }
        self.start_and_poll(future);
    }

    fn frame(&mut self) {
        self.poll_coroutines(DT);
    }

    fn next_frame() -> impl Future {
        koryto::yield_frame()
    }

    /// Its wait counts the frame in which it begins.
    fn sleep(secs: f32) -> impl Future {
        koryto::wait_seconds(secs + DT)
    }
}

/// What a game adds to a waker executor: a list for the next frame, and a heap of timers.
#[derive(Default)]
pub struct Reactor {
    next_frame: Vec<Waker>,
    timers: BinaryHeap<Timer>,
}

struct Timer(f64, Waker);

impl Ord for Timer {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Timer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Timer {}

/// An executor that polls only what has been woken.
pub trait WakerPool: 'static {
    fn new() -> Self;
    fn spawn(&mut self, future: impl Future<Output = ()> + 'static);
    fn run_woken(&mut self);
    fn reactor<T>(work: impl FnOnce(&mut Reactor) -> T) -> T;
}

macro_rules! own_reactor {
    () => {
        fn reactor<T>(work: impl FnOnce(&mut Reactor) -> T) -> T {
            thread_local!(static REACTOR: RefCell<Reactor> = RefCell::default());
            REACTOR.with_borrow_mut(work)
        }
    };
}

impl WakerPool for futures::executor::LocalPool {
    fn new() -> Self {
        Self::new()
    }

    fn spawn(&mut self, future: impl Future<Output = ()> + 'static) {
        self.spawner().spawn_local(future).expect("the pool is alive");
    }

    fn run_woken(&mut self) {
        self.run_until_stalled();
    }

    own_reactor!();
}

impl WakerPool for async_executor::LocalExecutor<'static> {
    fn new() -> Self {
        Self::new()
    }

    fn spawn(&mut self, future: impl Future<Output = ()> + 'static) {
        Self::spawn(self, future).detach();
    }

    fn run_woken(&mut self) {
        while self.try_tick() {}
    }

    own_reactor!();
}

pub struct Woken<P> {
    pool: P,
    frame: u64,
    has_new: bool,
}

/// Suspends once, after handing its waker to `register`.
fn wake_by<P: WakerPool>(register: impl Fn(&mut Reactor, Waker)) -> impl Future {
    let mut waited = false;
    poll_fn(move |cx| {
        if std::mem::replace(&mut waited, true) {
            return Poll::Ready(());
        }
        P::reactor(|reactor| register(reactor, cx.waker().clone()));
        Poll::Pending
    })
}

impl<P: WakerPool> Executor for Woken<P> {
    fn new() -> Self {
        P::reactor(std::mem::take);
        Self { pool: P::new(), frame: 0, has_new: false }
    }

    fn start(&mut self, future: impl Future<Output = ()> + 'static) {
        self.pool.spawn(future);
        self.has_new = true;
    }

    fn frame(&mut self) {
        if std::mem::take(&mut self.has_new) {
            FRAME.set(self.frame);
            self.pool.run_woken();
        }
        self.frame += 1;
        FRAME.set(self.frame);
        P::reactor(|reactor| {
            reactor.next_frame.drain(..).for_each(Waker::wake);
            while reactor.timers.peek().is_some_and(|timer| timer.0 <= now()) {
                reactor.timers.pop().expect("it was just seen").1.wake();
            }
        });
        self.pool.run_woken();
    }

    fn next_frame() -> impl Future {
        wake_by::<P>(|reactor, waker| reactor.next_frame.push(waker))
    }

    fn sleep(secs: f32) -> impl Future {
        wake_by::<P>(move |reactor, waker| reactor.timers.push(Timer(now() + f64::from(secs), waker)))
    }
}
