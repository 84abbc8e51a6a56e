//! Telling a coroutine or a group from a later one that has been given its id.
//!
//! A restore or a load hands ids out again, so that a replay gets the same ones. Between two of those, which is one
//! *epoch*, no id is handed out twice. So an id and the epoch of its birth name one thing for ever. The table holds the
//! births, and a snapshot with it. A save cannot, since two machines have to write the same one.

use alloc::collections::BTreeMap;
use core::cell::{Cell, RefCell};
use core::sync::atomic::{AtomicUsize, Ordering};

use super::on_demand::OnDemand;
use super::{Group, Recipient, Scheduler};
use crate::protocol::WorldKind;

/// A span of one scheduler's life with no restore or load. No two in a process are equal, since a snapshot may go from
/// one scheduler to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Epoch(usize);

impl Epoch {
    /// The birth of nothing.
    pub(crate) const NEVER: Self = Self(0);
    #[cfg(feature = "fsm")]
    pub(crate) const LAST: Self = Self(usize::MAX);

    fn next() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        #[cfg(not(target_has_atomic = "ptr"))]
        let number = NEXT.load(Ordering::Relaxed);
        #[cfg(not(target_has_atomic = "ptr"))]
        NEXT.store(number.wrapping_add(1), Ordering::Relaxed);
        #[cfg(target_has_atomic = "ptr")]
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        Self(number)
    }
}

/// A [`CoroutineId`](super::CoroutineId) or a [`Group`], for a holder that may outlive a restore or a load.
///
/// Those hand ids out again, so a bare id that was kept through one may name a stranger. A claim never does:
/// [`Scheduler::resolve`] gives its id only while that names what it named in [`Scheduler::claim`].
///
/// It means nothing in another process. Leave it out of saves and checksums: save the id, and claim that after the
/// load.
///
/// ```
/// use coroutine_runtime::{Scheduler, Wait};
///
/// let sched: Scheduler = Scheduler::new();
/// let before = sched.snapshot()?;
/// let mine = sched.claim(sched.spawn(Wait::Secs(1.0)));
/// let (id, after) = (sched.resolve(mine), sched.snapshot()?);
///
/// sched.restore(&before)?;
/// let stranger = sched.spawn(Wait::Secs(2.0));
/// assert_eq!((id, sched.resolve(mine)), (Some(stranger), None));
///
/// sched.restore(&after)?;
/// assert_eq!(sched.resolve(mine), id);
/// # Ok::<(), coroutine_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim<T> {
    pub(crate) id: T,
    pub(crate) birth: Epoch,
}

impl Claim<Group> {
    pub(crate) const NONE: Self = Self { id: Group::NONE, birth: Epoch::NEVER };
}

/// What a scheduler knows of the holders outside it. A restore leaves this as it is, since it leaves them too.
pub(super) struct Holders {
    pub(super) epoch: Cell<Epoch>,
    /// Its first epoch, which no other scheduler has.
    pub(super) identity: Epoch,
    pub(super) replacements: Cell<u64>,
    /// For each group that was given a guard after a restore or a load, the epoch of the latest.
    pub(super) guards: OnDemand<RefCell<BTreeMap<Claim<Group>, Epoch>>>,
    #[cfg(feature = "serde")]
    pub(super) saves: RefCell<super::own_saves::OwnSaves>,
}

impl Holders {
    pub(super) fn new() -> Self {
        let identity = Epoch::next();
        Self {
            epoch: Cell::new(identity),
            identity,
            replacements: Cell::new(0),
            guards: OnDemand::default(),
            #[cfg(feature = "serde")]
            saves: RefCell::default(),
        }
    }

    pub(super) fn begin_epoch(&self) {
        self.epoch.set(Epoch::next());
        self.replacements.update(|count| count + 1);
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Makes a [`Claim`] on what a coroutine's or a group's id names now. If that is nothing, it is stale at once.
    ///
    /// Claim a coroutine when you start it. A snapshot or a save from before its first claim counts as not holding it.
    pub fn claim<T: Copy + Into<Recipient>>(&self, id: T) -> Claim<T> {
        let mut table = self.table_mut();
        if table.birth(id.into()).is_none() {
            table.set_birth(id.into(), self.epoch());
        }
        Claim { id, birth: table.birth(id.into()).unwrap_or(Epoch::NEVER) }
    }

    /// The id of a [`Claim`], or `None` if that is stale.
    ///
    /// It is stale once its coroutine is freed or its group removed, and after a restore or a load that does not bring
    /// back that very one. Only an unedited save that this scheduler wrote can, and it remembers the last 64.
    pub fn resolve<T: Copy + Into<Recipient>>(&self, claim: Claim<T>) -> Option<T> {
        (self.table().birth(claim.id.into()) == Some(claim.birth)).then_some(claim.id)
    }

    pub(crate) fn epoch(&self) -> Epoch {
        self.core.holders.epoch.get()
    }
}
