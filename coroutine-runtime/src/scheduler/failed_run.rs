//! Catching the panic of a run, and finding its name and where it failed.

use alloc::vec::Vec;
use core::mem;

use super::Scheduler;
use super::failure::{Cause, catch};
use super::table::EndedRun;
use crate::protocol::{Context, Info, Inspector, TraceFrame, WorldKind, trace};
use crate::time::Time;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Runs `resume`, which resumes the run in `slot` or, for `None`, takes turns in a queue.
    ///
    /// A run that panics is halted during the unwind, so that the guards of its parents see `panicking()`. Doing that
    /// here, and not in each pool, costs a resume nothing.
    #[inline(always)]
    pub(super) fn catch_resume<T>(&self, slot: Option<u32>, resume: impl FnOnce() -> T) -> Result<T, Cause> {
        let result = catch(
            #[inline(always)]
            || {
                let guard = HaltOnDrop(self, slot);
                let result = resume();
                mem::forget(guard);
                result
            },
        );
        result.map_err(|cause| cause.traced(|| self.core.failures.panic_trace.take()))
    }

    /// It first finds where the panic came from, which the state no longer tells once it is halted.
    #[cold]
    #[inline(never)]
    fn halt_panicked(&self, slot: Option<u32>) {
        let Some(run) = slot.or(self.table().turn_slot()).and_then(|slot| self.table().run_of(slot)) else { return };
        let pools = self.pools();
        let (frames, pool) = (self.trace_of(run.pool, run.cell), pools.get(run.pool));
        if !pool.is_borrowed(run.cell) {
            pool.halt(run.cell);
        }
        // Last, since a destructor may start a coroutine that panics too.
        self.core.failures.panic_trace.set(frames);
    }

    /// The chain of children that has led a run to fail.
    #[cold]
    pub(super) fn trace_of(&self, pool: u16, cell: u32) -> Vec<TraceFrame> {
        let pools = self.pools();
        let (pool, mut frames) = (pools.get(pool), Vec::new());
        if !pool.is_borrowed(cell) {
            pool.with_pending(cell, &mut |pending| trace(pending, &mut |frame| frames.push(frame)));
        }
        frames
    }

    /// The name that a failure of this run is reported under. A call that has not begun is begun to find it.
    #[cold]
    pub(super) fn name_of_ended(&self, ended: EndedRun) -> &'static str {
        let pools = self.pools();
        let pool = pools.get(ended.start.pool());
        let look_inside = || {
            let mut names = Names::default();
            pool.begin(ended.cell, &mut Context::by_hand(&Time::new()));
            pool.with_pending(ended.cell, &mut |pending| pending.inspect(&mut names));
            names.function.or(names.outermost).unwrap_or("(unnamed)")
        };
        pool.name().unwrap_or_else(|| catch(look_inside).unwrap_or("unknown"))
    }
}

struct HaltOnDrop<'a, W: 'static, K: WorldKind<W>>(&'a Scheduler<W, K>, Option<u32>);

impl<W, K: WorldKind<W>> Drop for HaltOnDrop<'_, W, K> {
    /// Inlined, so that the guard is never written to memory.
    #[inline(always)]
    fn drop(&mut self) {
        self.0.halt_panicked(self.1);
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
