//! The scheduler as a running coroutine reaches it, through its context.

use core::any::{Any, type_name};
use core::ops::Range;

use super::Scheduler;
use super::table::Waking;
use crate::generated::Schedules;
use crate::protocol::{Context, Host, WaitOp, WorldKind};
use crate::time::{Nanos, Shift, Time};

impl<W, K: WorldKind<W>> Host for Scheduler<W, K> {
    #[inline]
    fn is_stopped(&self) -> bool {
        self.core.shared.table.is_stopped()
    }

    fn interval_deadline(&self) -> Option<Nanos> {
        self.table().interval_deadline()
    }

    fn leave_branch(&self, depth: u32) {
        self.waking_if_listening().inspect(|waking| waking.leave_branch(&self.core.shared.table, depth));
    }

    fn join_branches(&self, depth: u32, visit_losers: &mut dyn FnMut(WaitOp<'_>)) {
        self.waking_if_listening().inspect(|waking| waking.join_branches(&self.core.shared.table, depth, visit_losers));
    }

    fn skip_branches(&self, paths: Range<u64>, answered: &mut dyn FnMut(u64)) -> Option<u64> {
        let mut table = self.table_mut();
        // A fast-forward delivers answers and events with no pass, and so cannot tell which branches they are for.
        if self.core.shared.forward_horizon.get().is_some() && table.has_signal_subscriptions(table.executing()?) {
            return None;
        }
        table.skip_branches(paths, answered)
    }

    fn own_clocks(&self) -> (Time, Shift) {
        let table = self.table();
        let slot = table.executing().expect("a turn is under way");
        (table.now_of(slot), table.lead_of(slot))
    }

    fn shared(&self) -> &dyn Any {
        &self.core.shared
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    #[inline]
    fn waking_if_listening(&self) -> Option<&'static dyn Waking> {
        if self.core.shared.table.is_turn_plain() { None } else { self.table().waking_if_listening() }
    }
}

impl<W: 'static, K: WorldKind<W>> Schedules for Scheduler<W, K> {
    type World = W;
    type Kind = K;
    type Needs = K::Needs;
}

impl<'a> Context<'a> {
    /// The scheduler that is running this coroutine, for a `#[scheduler]` parameter.
    #[inline]
    #[track_caller]
    pub fn scheduler<W, K: WorldKind<W>>(&self) -> &'a Scheduler<W, K> {
        match self.host.and_then(|host| (host as &dyn Any).downcast_ref()) {
            Some(scheduler) => scheduler,
            None => no_scheduler(type_name::<W>(), self.host.is_some()),
        }
    }
}

#[cold]
#[track_caller]
fn no_scheduler(world: &str, hosted: bool) -> ! {
    let found = if hosted { "a scheduler of another world, through `map_world`" } else { "hand or by a `Task`" };
    panic!("a coroutine with a `#[scheduler]` parameter needs a `Scheduler<{world}>`, but this one is run by {found}")
}
