//! What every coroutine in a scheduler is doing.

use alloc::vec::Vec;
use core::fmt::{self, Display};

use super::book::{Book, Flags};
use super::{CoroutineId, Group, Scheduler, Status};
use crate::call::StackFrame;
use crate::protocol::WorldKind;
use crate::time::{Alarm, Time, Wait, to_duration};

/// Every coroutine of a scheduler at one moment, made by [`Scheduler::inspect`]. It prints as a tree.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// In start order, after those that were never started.
    pub coroutines: Vec<CoroutineReport>,
}

/// One coroutine in an [`Inspection`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoroutineReport {
    /// Its id.
    pub id: CoroutineId,
    /// The name of its function, or of the combinator at its top.
    pub name: &'static str,
    /// Its status.
    pub status: Status,
    /// Its group.
    pub group: Option<Group>,
    /// What its wait has left. A combinator may have several, and a wait on an id or an event has none.
    pub remaining: Vec<Wait>,
    /// The outermost frame of its run, unless that has not begun, has ended or is executing.
    pub stack: Option<StackFrame>,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Reports on every coroutine, for a debug overlay or a log. It runs no script, and costs nothing until called.
    ///
    /// ```
    /// use coroutine_runtime::{self as co, Scheduler, Wait};
    ///
    /// #[co::coroutine(debug)]
    /// fn countdown(from: u32) {
    ///     yield_!(Wait::Secs(2.0));
    ///     println!("{from}");
    /// }
    ///
    /// let sched = Scheduler::new();
    /// sched.execute_once(countdown(3), &mut ());
    /// let inspection = sched.inspect();
    /// assert_eq!(inspection.coroutines[0].name, "countdown");
    /// assert!(inspection.to_string().ends_with("with from = 3"));
    /// ```
    pub fn inspect(&self) -> Inspection {
        let slots = self.book().in_start_order();
        Inspection { coroutines: slots.into_iter().map(|slot| self.report(slot)).collect() }
    }

    pub(super) fn report(&self, slot: u32) -> CoroutineReport {
        let book = self.book();
        let (id, entry) = (book.id(slot), book.entries[slot]);
        let is_suspended = entry.is_live() && !book.is_executing(slot);
        let remaining = if is_suspended { book.remaining(slot) } else { Vec::new() };
        drop(book);
        let pool = self.core.pools.get(entry.origin.pool());
        let (name, stack) = pool.describe(is_suspended.then(|| entry.cell.get()));
        let status = entry.status().unwrap_or(Status::Stopped);
        CoroutineReport { id, name, status, group: self.group_of(id), remaining, stack }
    }
}

impl Book {
    /// The slots that are in use.
    pub(super) fn in_start_order(&self) -> Vec<u32> {
        let mut slots: Vec<_> = self.used_slots().collect();
        slots.sort_by_key(|&slot| self.entries[slot].origin.serial());
        slots
    }

    fn remaining(&self, slot: u32) -> Vec<Wait> {
        // The deadlines of a paused coroutine hold what they have left.
        let now = if self.entries[slot].flags.any(Flags::PAUSED) { Time::new() } else { self.clock.time };
        let secs = |at: i64, now| to_duration(at.saturating_sub(now)).as_secs_f32();
        let left = |alarm| match alarm {
            Alarm::Never => None,
            Alarm::Always => Some(Wait::NextFrame),
            Alarm::Frame(at) => Some(Wait::until_frame(at, now.frame)),
            Alarm::Scaled(at) => Some(Wait::Secs(secs(at, now.scaled))),
            Alarm::Interval(at) => Some(Wait::Interval(secs(at, now.scaled))),
            Alarm::Real(at) => Some(Wait::RealSecs(secs(at, now.real))),
            Alarm::Fixed => Some(Wait::FixedUpdate),
            Alarm::EndOfFrame => Some(Wait::EndOfFrame),
        };
        self.wakeup(slot).to_vec().into_iter().filter_map(left).collect()
    }
}

impl Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.coroutines.split_first() else { return f.write_str("no coroutines") };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|coroutine| write!(f, "\n{coroutine}"))
    }
}

impl Display for CoroutineReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {:?}", self.id, self.name, self.status)?;
        for (index, wait) in self.remaining.iter().enumerate() {
            f.write_str(if index == 0 { ", waits for " } else { " or " })?;
            match wait {
                Wait::NextFrame => f.write_str("the next frame"),
                Wait::Frames(count) => write!(f, "{count} frames"),
                Wait::Secs(secs) | Wait::Interval(secs) => write!(f, "{secs:.2} s"),
                Wait::RealSecs(secs) => write!(f, "{secs:.2} real s"),
                Wait::FixedUpdate => f.write_str("a fixed pass"),
                Wait::EndOfFrame => f.write_str("the end of the frame"),
            }?;
        }
        StackFrame::write_branches(self.stack.as_slice(), "", f)
    }
}
