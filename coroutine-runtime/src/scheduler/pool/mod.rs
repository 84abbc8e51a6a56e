//! The states of all coroutines of one type, side by side.

mod copy;
mod set;
mod stable_vec;

use alloc::vec::Vec;
use core::any::Any;
use core::cell::{Cell, Ref, RefCell};
use core::marker::PhantomData;
use core::mem;
use core::task::Poll;

pub(super) use copy::PoolCopy;
pub(crate) use set::Pools;

use self::copy::CapturePool;
use self::stable_vec::StableVec;
use super::book::{NONE, grow};
use super::failure::{Cause, Failures};
use super::id::LIMIT;
use super::script::Conclude;
use super::turns::FastLoopExit;
use super::{Scheduler, Script};
use crate::call::StackFrame;
use crate::protocol::{Context, Info, Inspector, Next, Suspended, WaitOp, WorldKind, Yieldable, halt_on_unwind};
use crate::time::{Request, Shift, Time, Wait};

/// The contents of one cell.
pub(crate) enum CellState<C, P> {
    /// Holds the next free cell.
    Free(u32),
    Unstarted(C),
    Started(P),
}

impl<C, P> Default for CellState<C, P> {
    fn default() -> Self {
        Self::Free(NONE)
    }
}

pub(crate) type PoolCell<W, C> = RefCell<CellState<C, <C as Yieldable<W>>::Pending>>;

/// How a resume of a scheduled coroutine returned.
pub(crate) enum Exit {
    /// It waits for the next frame, and has no fault.
    NextFrame,
    /// It has suspended on what the context holds, or the context has a fault.
    Waits,
    /// Its cell is already free.
    Finished,
    Failed(Cause),
}

impl Exit {
    /// Inlined into each script's resume, where the compiler often knows which wait it yields.
    #[inline(always)]
    fn suspended(cx: &Context<'_>) -> Self {
        match (&cx.request, cx.fault) {
            (Request::Wait(Wait::NextFrame), None) => Self::NextFrame,
            _ => Self::Waits,
        }
    }
}

/// Holds the runs of the script type `C`, and the calls of those that are registered.
pub(crate) struct Pool<W, K: WorldKind<W>, C: Script<W, K>> {
    cells: StableVec<PoolCell<W, C>>,
    /// Cells from this one on are unused, and not on the free list.
    len: Cell<u32>,
    first_free: Cell<u32>,
    calls: RefCell<Calls<C>>,
    kind: PhantomData<fn() -> K>,
}

struct Calls<C> {
    items: Vec<Option<C>>,
    free: Vec<u32>,
    /// Known once one is registered, since other calls need not be `Clone`.
    clone: Option<fn(&C) -> C>,
}

impl<W: 'static, K: WorldKind<W>, C: Script<W, K>> Pool<W, K, C> {
    pub(super) fn new() -> Self {
        let calls = RefCell::new(Calls { items: Vec::new(), free: Vec::new(), clone: None });
        Self { cells: StableVec::new(), len: Cell::new(0), first_free: Cell::new(NONE), calls, kind: PhantomData }
    }

    pub(super) fn reserve(&self, more: u32) {
        self.cells.make_all((self.len.get() + more).min(LIMIT));
    }

    #[inline(always)]
    pub(crate) fn cell(&self, cell: u32) -> &PoolCell<W, C> {
        self.cells.get(cell)
    }

    /// Takes a cell off the free list.
    #[inline(always)]
    pub(super) fn take_cell(&self) -> (u32, &PoolCell<W, C>) {
        if self.first_free.get() == NONE {
            self.add_cell();
        }
        let cell = self.first_free.get();
        let place = self.cells.get(cell);
        let CellState::Free(next) = *place.borrow() else { unreachable!("the free list holds only free cells") };
        self.first_free.set(next);
        (cell, place)
    }

    #[inline]
    pub(crate) fn insert(&self, run: CellState<C, C::Pending>) -> u32 {
        let (cell, place) = self.take_cell();
        *place.borrow_mut() = run;
        cell
    }

    #[cold]
    fn add_cell(&self) {
        let cell = self.len.replace(self.len.get() + 1);
        self.cells.make(cell).replace(CellState::Free(NONE));
        self.first_free.set(cell);
    }

    pub(crate) fn insert_call(&self, call: C, clone: fn(&C) -> C) -> u32 {
        let calls = &mut *self.calls.borrow_mut();
        calls.clone = Some(clone);
        let index = calls.free.pop().unwrap_or_else(|| {
            grow(&mut calls.items);
            calls.items.push(None);
            calls.items.len() as u32 - 1
        });
        calls.items[index as usize] = Some(call);
        index
    }

    /// The registered call at `index`.
    pub(crate) fn call(&self, index: u32) -> Ref<'_, C> {
        Ref::map(self.calls.borrow(), |calls| calls.items[index as usize].as_ref().expect("the call is registered"))
    }

    /// How a registered call is copied for each start, if one has been registered.
    pub(crate) fn call_cloner(&self) -> Option<fn(&C) -> C> {
        self.calls.borrow().clone
    }

    /// Runs `cell`, which lies at `place`, to its next suspension. If it finishes, the cell is freed.
    #[inline(always)]
    pub(super) fn step(
        &self,
        place: &PoolCell<W, C>,
        cell: u32,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
    ) -> Exit {
        if let run @ CellState::Started(_) = &mut *place.borrow_mut() {
            return self.resume_started(run, cell, world, cx);
        }
        self.first_step(cell, world, cx)
    }

    #[inline(always)]
    fn resume_started(
        &self,
        run: &mut CellState<C, C::Pending>,
        cell: u32,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
    ) -> Exit {
        let CellState::Started(pending) = run else { unreachable!("it has started") };
        match halt_on_unwind(
            pending,
            #[inline(always)]
            |pending| C::resume_pending(pending, world, cx),
        ) {
            Poll::Pending => Exit::suspended(cx),
            Poll::Ready(output) => self.conclude(run, cell, output, cx),
        }
    }

    /// It borrows the cell again, so that [`step`](Self::step) can jump here and needs no stack frame.
    #[cold]
    #[inline(never)]
    fn first_step(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Exit {
        let run = &mut *self.cells.get(cell).borrow_mut();
        let CellState::Unstarted(call) = mem::take(run) else { unreachable!("a free cell is never resumed") };
        self.start(call, run, cell, world, cx)
    }

    /// Like [`step`](Self::step), for a call that has yet to be put in its empty cell.
    #[inline(always)]
    pub(super) fn start(
        &self,
        call: C,
        run: &mut CellState<C, C::Pending>,
        cell: u32,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
    ) -> Exit {
        let (pending, next) = call.begin(cx);
        // The cell is empty, and forgetting that saves a call to its destructor.
        mem::forget(mem::replace(run, CellState::Started(pending)));
        if matches!(next, Next::Resume) { self.resume_started(run, cell, world, cx) } else { Exit::suspended(cx) }
    }

    #[inline(always)]
    fn conclude(&self, run: &mut CellState<C, C::Pending>, cell: u32, output: C::Output, cx: &mut Context<'_>) -> Exit {
        if let Err(cause) = output.conclude(cx) {
            return Exit::Failed(cause);
        }
        if cx.fault.is_some() {
            return Exit::Waits;
        }
        // Dropped before the cell joins the free list, since a destructor may start a coroutine or panic.
        *run = CellState::default();
        mem::forget(mem::replace(run, CellState::Free(self.first_free.replace(cell))));
        Exit::Finished
    }

    fn with_started<T: Default>(&self, cell: u32, work: impl FnOnce(&mut C::Pending) -> T) -> T {
        match &mut *self.cells.get(cell).borrow_mut() {
            CellState::Started(pending) => work(pending),
            CellState::Free(_) | CellState::Unstarted(_) => T::default(),
        }
    }
}

/// A pool whose script type is hidden. A panic in the user's code passes through its methods.
pub(crate) trait AnyPool<W, K: WorldKind<W>>: Any + CapturePool<W, K> {
    fn resume(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Exit;

    /// Takes the turn at `link`, and the turns of this pool that follow it.
    fn take_turns(
        &self,
        link: u32,
        scheduler: &Scheduler<W, K>,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
    ) -> FastLoopExit;

    /// Brings a cell into the cache.
    fn prefetch(&self, cell: u32);

    fn halt(&self, cell: u32) -> bool;

    fn clean_up(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>);

    fn shift(&self, cell: u32, shift: &Shift);

    /// The name that a failure of this run is reported under.
    ///
    /// An unstarted run is begun in order to find that, so call this only once the run has ended.
    fn name(&self, cell: u32) -> &'static str;

    /// The name of the script, and the frames of the suspended run in `cell`.
    fn describe(&self, cell: Option<u32>) -> (&'static str, Option<StackFrame>);

    /// Frees a cell, and then drops what it held.
    fn release(&self, cell: u32);

    /// Puts a copy of a registered call in a new cell.
    fn instantiate(&self, call: u32) -> u32;

    fn release_call(&self, call: u32);

    /// Releases every run and call that has a destructor, which may add more.
    fn drop_contents(&self, failures: &Failures);

    /// Forgets what is left after [`drop_contents`](Self::drop_contents). Keeps its memory.
    fn reset(&self);
}

impl<W: 'static, K: WorldKind<W>, C: Script<W, K>> AnyPool<W, K> for Pool<W, K, C> {
    fn resume(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Exit {
        self.step(self.cells.get(cell), cell, world, cx)
    }

    fn take_turns(
        &self,
        link: u32,
        scheduler: &Scheduler<W, K>,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
    ) -> FastLoopExit {
        scheduler.take_turns_in(self, link, world, cx)
    }

    fn prefetch(&self, cell: u32) {
        core::hint::black_box(self.cells.get(cell).try_borrow().is_ok());
    }

    fn halt(&self, cell: u32) -> bool {
        self.with_started(cell, Suspended::halt)
    }

    fn clean_up(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) {
        self.with_started(cell, |pending| C::clean_up_pending(pending, world, cx));
    }

    fn shift(&self, cell: u32, shift: &Shift) {
        self.with_started(cell, |pending| pending.visit_waits(WaitOp::Shift(shift)));
    }

    fn name(&self, cell: u32) -> &'static str {
        let mut names = Names::default();
        let run = &mut *self.cells.get(cell).borrow_mut();
        *run = match mem::take(run) {
            CellState::Unstarted(call) => CellState::Started(call.begin(&mut Context::by_hand(&Time::new())).0),
            other => other,
        };
        if let CellState::Started(pending) = run {
            pending.inspect(&mut names);
        }
        C::NAME.or(names.function).or(names.outermost).unwrap_or("(unnamed)")
    }

    fn describe(&self, cell: Option<u32>) -> (&'static str, Option<StackFrame>) {
        let stack = match cell.and_then(|cell| self.cells.get(cell).try_borrow().ok()).as_deref() {
            Some(CellState::Started(pending)) => StackFrame::collect(|inspector| pending.inspect(inspector)).pop(),
            _ => None,
        };
        (C::NAME.or(stack.as_ref().map(|frame| frame.name)).unwrap_or("(unnamed)"), stack)
    }

    #[inline]
    fn release(&self, cell: u32) {
        let next = self.first_free.replace(cell);
        drop(self.cells.get(cell).replace(CellState::Free(next)));
    }

    fn instantiate(&self, call: u32) -> u32 {
        let clone = self.call_cloner().expect("the call is registered");
        self.insert(CellState::Unstarted(clone(&self.call(call))))
    }

    fn release_call(&self, call: u32) {
        let mut calls = self.calls.borrow_mut();
        calls.free.push(call);
        let call = calls.items[call as usize].take();
        drop(calls);
        drop(call);
    }

    fn drop_contents(&self, failures: &Failures) {
        if !mem::needs_drop::<CellState<C, C::Pending>>() {
            return;
        }
        for cell in 0..self.len.get() {
            if !matches!(*self.cells.get(cell).borrow(), CellState::Free(_)) {
                failures.catch_panic("drop", || _ = self.halt(cell));
                failures.catch_panic("drop", || self.release(cell));
            }
        }
        let calls = self.calls.borrow().items.len();
        for call in 0..calls {
            if self.calls.borrow().items[call].is_some() {
                failures.catch_panic("drop", || self.release_call(call as u32));
            }
        }
    }

    fn reset(&self) {
        self.len.set(0);
        self.first_free.set(NONE);
        let mut calls = self.calls.borrow_mut();
        calls.items.clear();
        calls.free.clear();
    }
}

/// Finds the outermost coroutine function in a run, which may lie inside combinators.
#[derive(Default)]
struct Names {
    outermost: Option<&'static str>,
    function: Option<&'static str>,
}

impl Inspector for Names {
    fn enter(&mut self, name: &'static str) {
        self.outermost.get_or_insert(name);
    }

    fn locate(&mut self, info: &'static Info, _: Option<usize>) {
        self.function.get_or_insert(info.name);
    }
}
