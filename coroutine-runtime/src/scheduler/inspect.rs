//! What every coroutine in a scheduler is doing.

use alloc::vec::Vec;
use core::fmt::{self, Display};

use super::table::Table;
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
    /// What its wait has left. A combinator may have several, and a wait on an id, an event or mail has none.
    pub remaining: Vec<Wait>,
    /// How many values wait in its mailbox.
    pub mail: usize,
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
        let slots = self.table().in_start_order();
        Inspection { coroutines: slots.into_iter().map(|slot| self.report(slot)).collect() }
    }

    pub(super) fn report(&self, slot: u32) -> CoroutineReport {
        let table = self.table();
        let (id, group, status) = (table.id(slot), table.group_of(slot), table.status(slot).unwrap_or(Status::Stopped));
        let suspended = table.run_of(slot).filter(|_| !table.is_executing(slot));
        let remaining = suspended.map_or(Vec::new(), |_| remaining(&table, slot, status));
        let pools = self.pools();
        let (pool, mail, mut stack) = (pools.get(table.start_of(slot).pool()), table.mailbox_len(slot), None);
        drop(table);
        if let Some(run) = suspended.filter(|run| !pool.is_borrowed(run.cell)) {
            pool.with_pending(run.cell, &mut |pending| {
                stack = StackFrame::collect(|inspector| pending.inspect(inspector)).pop();
            });
        }
        let name = pool.name().or(stack.as_ref().map(|frame| frame.name)).unwrap_or("(unnamed)");
        CoroutineReport { id, name, status, group, remaining, mail, stack }
    }
}

fn remaining(table: &Table, slot: u32, status: Status) -> Vec<Wait> {
    // The deadlines of a paused coroutine hold what they have left.
    let now = if status == Status::Paused { Time::new() } else { table.now_of(slot) };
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
    table.wakeup(slot).to_vec().into_iter().filter_map(left).collect()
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
        if self.mail > 0 {
            write!(f, ", {} unread", self.mail)?;
        }
        StackFrame::write_branches(self.stack.as_slice(), "", f)
    }
}
