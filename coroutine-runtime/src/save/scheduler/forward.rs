//! Saving and loading through a [`Handle`], or the thread's scheduler.

use alloc::vec::Vec;

use super::{Outdated, Recovery, Registry};
use crate::protocol::WorldKind;
use crate::save::{Error, ErrorKind, Save};
use crate::scheduler::{Handle, Scheduler};

impl<W, K: WorldKind<W>> Handle<W, K> {
    pub(in crate::save) fn alive(&self) -> Result<Scheduler<W, K>, Error> {
        self.upgrade()
            .ok_or_else(|| Error::new(ErrorKind::Dropped, "keep it alive for as long as its handles are used"))
    }

    /// Saves every coroutine and the clocks, as a value that serde can write. The world is yours to save.
    ///
    /// # Errors
    ///
    /// If the scheduler has been dropped, or as for [`Scheduler::save`].
    pub fn save(&self, registry: &Registry<W, K>) -> Result<Save, Error> {
        self.alive()?.save(registry)
    }

    /// Replaces every coroutine, and the clocks, with those in `save`. No `finally` cleanup runs.
    ///
    /// # Errors
    ///
    /// If the scheduler has been dropped, or as for [`Scheduler::load`]. Nothing is replaced then.
    pub fn load(&self, save: &Save, registry: &Registry<W, K>) -> Result<(), Error> {
        self.alive()?.load(save, registry)
    }

    /// Like [`load`](Self::load), but asks `choose` what to do with each coroutine whose script has changed or is not
    /// in `registry`. Returns those that were restarted or skipped.
    ///
    /// # Errors
    ///
    /// As for `load`, except for the coroutines that `choose` recovers.
    pub fn load_with(
        &self,
        save: &Save,
        registry: &Registry<W, K>,
        choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, Error> {
        self.alive()?.load_with(save, registry, choose)
    }
}

/// # Save games
#[cfg(feature = "std")]
impl crate::scheduler::CoroutineMgr {
    /// Saves every coroutine, with the clocks, groups, pending events and mail, as a value that serde can write.
    ///
    /// Each script needs the `save` option, and a place in `registry`. The game's own state is yours to save.
    ///
    /// # Errors
    ///
    /// If a coroutine is not in `registry`, or for the other reasons that [`Scheduler::save`] lists.
    ///
    /// # Example
    ///
    /// ```
    /// use coroutine_runtime::save::Registry;
    /// use coroutine_runtime::{self as co, CoroutineMgr, Status, Wait};
    ///
    /// #[co::coroutine(save)]
    /// fn fuse() {
    ///     yield_!(Wait::Secs(2.0));
    /// }
    ///
    /// let registry = Registry::new().with(fuse);
    /// let id = CoroutineMgr::execute_once(fuse());
    /// let json = serde_json::to_string(&CoroutineMgr::save(&registry)?)?;
    ///
    /// CoroutineMgr::stop(id);
    /// CoroutineMgr::load(&serde_json::from_str(&json)?, &registry)?;
    /// assert_eq!(CoroutineMgr::status(id), Some(Status::Running));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(registry: &Registry) -> Result<Save, Error> {
        Self::handle().save(registry)
    }

    /// Replaces every coroutine, and the clocks, with those in `save`. No script runs until the next pass.
    ///
    /// The present coroutines are dropped, and their `finally` cleanups do not run.
    ///
    /// # Errors
    ///
    /// If the save is corrupt, if a script in it has changed or is not in `registry`, or for the other reasons that
    /// [`Scheduler::load`] lists. Nothing is replaced then.
    pub fn load(save: &Save, registry: &Registry) -> Result<(), Error> {
        Self::handle().load(save, registry)
    }

    /// Like [`load`](Self::load), but asks `choose` what to do with each coroutine whose script has changed or is not
    /// in `registry`. Returns those that were restarted or skipped.
    ///
    /// # Errors
    ///
    /// As for `load`, except for the coroutines that `choose` recovers.
    pub fn load_with(
        save: &Save,
        registry: &Registry,
        choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, Error> {
        Self::handle().load_with(save, registry, choose)
    }
}
