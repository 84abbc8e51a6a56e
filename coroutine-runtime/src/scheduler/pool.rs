//! The states of all coroutines of one type, side by side.

use alloc::vec::Vec;
use core::any::Any;
use core::cell::{Cell, RefCell};
use core::mem;
use core::task::Poll;

use super::book::{NONE, grow};
use super::failure::{Cause, Failures};
use super::id::LIMIT;
use super::inspect::InspectPool;
use super::script::Conclude;
use super::snapshot::CopyPool;
use super::stable_vec::StableVec;
use super::turns::Streak;
use super::{Scheduler, Script};
use crate::script::{HaltOnUnwind, Info, Inspector, Next, Resume, Suspended, Yieldable};
use crate::time::{Context, Request, Shift, Time, Wait};

/// The contents of one cell.
pub(super) enum Run<C, P> {
    /// Holds the next free cell.
    Free(u32),
    Unstarted(C),
    Started(P),
}

impl<C, P> Default for Run<C, P> {
    fn default() -> Self {
        Self::Free(NONE)
    }
}

pub(super) type Place<W, C> = RefCell<Run<C, <C as Yieldable<W>>::Pending>>;

/// How a resume came back.
pub(super) enum Exit {
    /// It waits for the next frame, and has no fault.
    NextFrame,
    /// The context tells for what, unless it has a fault.
    Waits,
    /// Its cell is already free.
    Finished,
    Failed(Cause),
}

impl Exit {
    /// Asked in the script's own code, where the compiler often knows the answer.
    #[inline(always)]
    fn suspended(cx: &Context<'_>) -> Self {
        match (&cx.request, cx.fault) {
            (Request::Wait(Wait::NextFrame), None) => Self::NextFrame,
            _ => Self::Waits,
        }
    }
}

#[inline(always)]
fn resume_guarded<W, P: Resume<W>>(pending: &mut P, world: &mut W, cx: &mut Context<'_>) -> Poll<P::Output> {
    let guard = HaltOnUnwind(pending);
    let poll = guard.0.resume(world, cx);
    mem::forget(guard);
    poll
}

/// Holds the runs of the script type `C`, and the calls of those that are registered.
pub(super) struct Pool<W, C: Script<W>> {
    pub(super) cells: StableVec<Place<W, C>>,
    /// Cells from this one on are unused, and not on the free list.
    pub(super) len: Cell<u32>,
    pub(super) first_free: Cell<u32>,
    pub(super) calls: RefCell<Calls<C>>,
}

pub(super) struct Calls<C> {
    pub(super) items: Vec<Option<C>>,
    pub(super) free: Vec<u32>,
    /// Known once one is registered, since other calls need not be `Clone`.
    pub(super) clone: Option<fn(&C) -> C>,
}

impl<W: 'static, C: Script<W>> Pool<W, C> {
    pub(super) fn new() -> Self {
        let calls = RefCell::new(Calls { items: Vec::new(), free: Vec::new(), clone: None });
        Self { cells: StableVec::new(), len: Cell::new(0), first_free: Cell::new(NONE), calls }
    }

    pub(super) fn reserve(&self, more: u32) {
        self.cells.make_all((self.len.get() + more).min(LIMIT));
    }

    /// Takes a cell off the free list.
    #[inline(always)]
    pub(super) fn take_cell(&self) -> (u32, &Place<W, C>) {
        if self.first_free.get() == NONE {
            self.add_cell();
        }
        let cell = self.first_free.get();
        let place = self.cells.get(cell);
        let Run::Free(next) = *place.borrow() else { unreachable!("the free list holds only free cells") };
        self.first_free.set(next);
        (cell, place)
    }

    #[inline]
    pub(super) fn insert(&self, run: Run<C, C::Pending>) -> u32 {
        let (cell, place) = self.take_cell();
        *place.borrow_mut() = run;
        cell
    }

    #[cold]
    fn add_cell(&self) {
        let cell = self.len.replace(self.len.get() + 1);
        self.cells.make(cell).replace(Run::Free(NONE));
        self.first_free.set(cell);
    }

    pub(super) fn insert_call(&self, call: C, clone: fn(&C) -> C) -> u32 {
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

    /// Runs `cell`, which lies at `place`, to its next suspension. If it finishes, the cell is freed.
    #[inline(always)]
    pub(super) fn step(&self, place: &Place<W, C>, cell: u32, world: &mut W, cx: &mut Context<'_>) -> Exit {
        if let run @ Run::Started(_) = &mut *place.borrow_mut() {
            return self.go_on(run, cell, world, cx);
        }
        self.first_step(cell, world, cx)
    }

    #[inline(always)]
    fn go_on(&self, run: &mut Run<C, C::Pending>, cell: u32, world: &mut W, cx: &mut Context<'_>) -> Exit {
        let Run::Started(pending) = run else { unreachable!("it has started") };
        match resume_guarded(pending, world, cx) {
            Poll::Pending => Exit::suspended(cx),
            Poll::Ready(output) => self.conclude(run, cell, output, cx),
        }
    }

    /// Borrows the cell anew, so that [`step`](Self::step) has nothing left to do and needs no stack frame.
    #[cold]
    #[inline(never)]
    fn first_step(&self, cell: u32, world: &mut W, cx: &mut Context<'_>) -> Exit {
        let run = &mut *self.cells.get(cell).borrow_mut();
        let Run::Unstarted(call) = mem::take(run) else { unreachable!("a free cell is never resumed") };
        self.start(call, run, cell, world, cx)
    }

    /// Like [`step`](Self::step), for a call that has yet to be put in its empty cell.
    #[inline(always)]
    pub(super) fn start(
        &self,
        call: C,
        run: &mut Run<C, C::Pending>,
        cell: u32,
        world: &mut W,
        cx: &mut Context<'_>,
    ) -> Exit {
        let (pending, next) = call.begin(cx);
        // The cell is empty, and forgetting that saves a call to its destructor.
        mem::forget(mem::replace(run, Run::Started(pending)));
        if matches!(next, Next::Resume) { self.go_on(run, cell, world, cx) } else { Exit::suspended(cx) }
    }

    #[inline(always)]
    fn conclude(&self, run: &mut Run<C, C::Pending>, cell: u32, output: C::Output, cx: &mut Context<'_>) -> Exit {
        if let Err(cause) = output.conclude(cx) {
            return Exit::Failed(cause);
        }
        if cx.fault.is_some() {
            return Exit::Waits;
        }
        // Dropped before the cell joins the free list, since a destructor may start a coroutine or panic.
        *run = Run::default();
        mem::forget(mem::replace(run, Run::Free(self.first_free.replace(cell))));
        Exit::Finished
    }

    fn with_started<T: Default>(&self, cell: u32, work: impl FnOnce(&mut C::Pending) -> T) -> T {
        match &mut *self.cells.get(cell).borrow_mut() {
            Run::Started(pending) => work(pending),
            Run::Free(_) | Run::Unstarted(_) => T::default(),
        }
    }
}

/// A pool whose script type is hidden. A panic in the user's code passes through its methods.
pub(super) trait AnyPool<W>: Any + CopyPool<W> + InspectPool {
    fn resume(&self, cell: u32, world: &mut W, cx: &mut Context<'_>) -> Exit;

    /// Takes the turn at `link`, and the turns of this pool that follow it.
    fn take_turns(&self, link: u32, scheduler: &Scheduler<W>, world: &mut W, cx: &mut Context<'_>) -> Streak;

    /// Brings a cell into the cache.
    fn prefetch(&self, cell: u32);

    fn halt(&self, cell: u32) -> bool;

    fn clean_up(&self, cell: u32, world: &mut W, cx: &mut Context<'_>);

    fn shift(&self, cell: u32, shift: &Shift);

    /// The name that a failure of this run is reported under. It begins the run if need be, so ask only at its end.
    fn name(&self, cell: u32) -> &'static str;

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

impl<W: 'static, C: Script<W>> AnyPool<W> for Pool<W, C> {
    fn resume(&self, cell: u32, world: &mut W, cx: &mut Context<'_>) -> Exit {
        self.step(self.cells.get(cell), cell, world, cx)
    }

    fn take_turns(&self, link: u32, scheduler: &Scheduler<W>, world: &mut W, cx: &mut Context<'_>) -> Streak {
        scheduler.take_turns_in(self, link, world, cx)
    }

    fn prefetch(&self, cell: u32) {
        core::hint::black_box(self.cells.get(cell).try_borrow().is_ok());
    }

    fn halt(&self, cell: u32) -> bool {
        self.with_started(cell, Suspended::halt)
    }

    fn clean_up(&self, cell: u32, world: &mut W, cx: &mut Context<'_>) {
        self.with_started(cell, |pending| pending.clean_up(world, cx));
    }

    fn shift(&self, cell: u32, shift: &Shift) {
        self.with_started(cell, |pending| pending.shift(shift));
    }

    fn name(&self, cell: u32) -> &'static str {
        let mut names = Names::default();
        let run = &mut *self.cells.get(cell).borrow_mut();
        *run = match mem::take(run) {
            Run::Unstarted(call) => Run::Started(call.begin(&mut Context::by_hand(&Time::new())).0),
            other => other,
        };
        if let Run::Started(pending) = run {
            pending.inspect(&mut names);
        }
        C::NAME.or(names.function).or(names.outermost).unwrap_or("(unnamed)")
    }

    #[inline]
    fn release(&self, cell: u32) {
        let next = self.first_free.replace(cell);
        drop(self.cells.get(cell).replace(Run::Free(next)));
    }

    fn instantiate(&self, call: u32) -> u32 {
        let calls = self.calls.borrow();
        let (call, clone) = calls.items[call as usize].as_ref().zip(calls.clone).expect("the call is registered");
        self.insert(Run::Unstarted(clone(call)))
    }

    fn release_call(&self, call: u32) {
        let mut calls = self.calls.borrow_mut();
        calls.free.push(call);
        let call = calls.items[call as usize].take();
        drop(calls);
        drop(call);
    }

    fn drop_contents(&self, failures: &Failures) {
        if !mem::needs_drop::<Run<C, C::Pending>>() {
            return;
        }
        for cell in 0..self.len.get() {
            if !matches!(*self.cells.get(cell).borrow(), Run::Free(_)) {
                failures.shield("drop", || _ = self.halt(cell));
                failures.shield("drop", || self.release(cell));
            }
        }
        let calls = self.calls.borrow().items.len();
        for call in 0..calls {
            if self.calls.borrow().items[call].is_some() {
                failures.shield("drop", || self.release_call(call as u32));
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
