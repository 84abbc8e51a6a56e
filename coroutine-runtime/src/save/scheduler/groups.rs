//! Groups, in a save.

use alloc::collections::BTreeSet;

use crate::save::{Error, wire};
use crate::scheduler::Group;
use crate::scheduler::claim::Epoch;
use crate::scheduler::id::Key;
use crate::scheduler::image::GroupImage;
use crate::time::{Clock, GroupClock, Time};

pub(super) fn to_wire(group: &GroupImage) -> wire::Group {
    let clock = |GroupClock { changed_in, old_rate, since, reading, .. }| wire::GroupClock {
        frame: changed_in,
        rate_in_frame: old_rate,
        scaled: since,
        reading,
    };
    wire::Group {
        id: group.id.0.0,
        paused: group.paused,
        parent: group.parent.map(|parent| parent.0.0),
        owner: group.owner.map(wire::Reference),
        holds: Some(group.holds).filter(|&holds| holds > 0),
        scale: Some(group.scale).filter(|&scale| scale != 1.0),
        clock: group.clock.map(clock),
        machine: None,
        #[cfg(feature = "fsm")]
        goto: group.result.is_some().then(|| crate::save::goto::to_wire(group.result)),
        #[cfg(not(feature = "fsm"))]
        goto: None,
    }
}

pub(super) fn from_wire(saved: wire::Group) -> GroupImage {
    let clock = |wire::GroupClock { frame, rate_in_frame, scaled, reading }| GroupClock {
        rate: rate_in_frame,
        changed_in: frame,
        old_rate: rate_in_frame,
        since: scaled,
        reading,
    };
    GroupImage {
        id: Group(Key(saved.id)),
        parent: saved.parent.map(|parent| Group(Key(parent))),
        owner: saved.owner.map(|owner| owner.0),
        paused: saved.paused,
        holds: saved.holds.unwrap_or(0),
        scale: saved.scale.unwrap_or(1.0),
        clock: saved.clock.map(clock),
        birth: Epoch::NEVER,
        #[cfg(feature = "fsm")]
        result: saved.goto.and_then(crate::save::goto::from_wire),
    }
}

/// Checks the groups of a scheduler whose clocks read `now`, and returns their ids.
pub(super) fn check(groups: &[GroupImage], now: &Time) -> Result<BTreeSet<Group>, Error> {
    let is_reachable = |clock: GroupClock| {
        (0..=now.frame).contains(&clock.changed_in)
            && (0..=now.scaled).contains(&clock.since)
            && clock.reading >= 0
            && (0.0..=GroupClock::MAX_RATE).contains(&clock.old_rate)
    };
    let mut earlier = BTreeSet::new();
    for GroupImage { id, parent, owner, scale, clock, .. } in groups {
        let corrupt = |detail: &str| Err(Error::corrupt(format_args!("the group {:?} {detail}", id.0)));
        // This also rules out a cycle.
        if parent.is_some_and(|parent| !earlier.contains(&parent)) {
            return corrupt("has a parent that is not listed before it");
        }
        if parent.is_some() && owner.is_some() {
            return corrupt("has both a parent and an owner");
        }
        if Clock::check_scale(*scale).is_err() {
            return corrupt("has a scale that is negative or not finite");
        }
        if !clock.is_none_or(is_reachable) {
            return corrupt("has a clock that is negative, not a number, or set in the future");
        }
        earlier.insert(*id);
    }
    Ok(earlier)
}
