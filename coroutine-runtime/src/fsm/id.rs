//! The handle of a managed machine.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

/// Names one machine, whose owner is an `O`, to the [`FsmManager`](super::FsmManager) that created it.
///
/// A manager never gives out an id twice, so an old one cannot reach a new machine. Ids sort in the order of creation.
///
/// A restore or a load of the manager rewinds its ids too. Keep them in the world, which rewinds with it.
pub struct FsmId<O = ()> {
    pub(crate) serial: u64,
    owner: PhantomData<fn() -> O>,
}

impl<O> FsmId<O> {
    pub(crate) fn new(serial: u64) -> Self {
        Self { serial, owner: PhantomData }
    }
}

// Derives would ask the same traits of the owner.
impl<O> Clone for FsmId<O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O> Copy for FsmId<O> {}

impl<O> PartialEq for FsmId<O> {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl<O> Eq for FsmId<O> {}

impl<O> PartialOrd for FsmId<O> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<O> Ord for FsmId<O> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.serial.cmp(&other.serial)
    }
}

impl<O> Hash for FsmId<O> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.serial.hash(hasher);
    }
}

impl<O> fmt::Debug for FsmId<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FsmId({})", self.serial)
    }
}
