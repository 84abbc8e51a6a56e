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

    /// See [`Scheduler::save`].
    pub fn save(&self, registry: &Registry<W, K>) -> Result<Save, Error> {
        self.alive()?.save(registry)
    }

    /// See [`Scheduler::load`].
    pub fn load(&self, save: &Save, registry: &Registry<W, K>) -> Result<(), Error> {
        self.alive()?.load(save, registry)
    }

    /// See [`Scheduler::load_with`].
    pub fn load_with(
        &self,
        save: &Save,
        registry: &Registry<W, K>,
        choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, Error> {
        self.alive()?.load_with(save, registry, choose)
    }
}

#[cfg(feature = "std")]
impl crate::scheduler::CoroutineMgr {
    /// See [`Scheduler::save`].
    pub fn save(registry: &Registry) -> Result<Save, Error> {
        Self::handle().save(registry)
    }

    /// See [`Scheduler::load`].
    pub fn load(save: &Save, registry: &Registry) -> Result<(), Error> {
        Self::handle().load(save, registry)
    }

    /// See [`Scheduler::load_with`].
    pub fn load_with(
        save: &Save,
        registry: &Registry,
        choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, Error> {
        Self::handle().load_with(save, registry, choose)
    }
}
