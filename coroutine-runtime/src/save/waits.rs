//! The saved form of each wait that needs no scheduler.

use alloc::string::String;
use core::time::Duration;

use super::Error;
use super::record::{Persist, Reader, SavedValue, Writer};
use super::type_list::TypeList;
use super::type_name::type_name;
use super::wire::{key, wait};
use crate::protocol::PlainWait;
use crate::time::Wait;
use crate::waits::condition::WaitFor;
use crate::waits::custom::{CustomRun, CustomWait};

/// Its driver holds the deadline, so there is nothing to write.
impl Persist for PlainWait {
    fn key() -> String {
        key::WAIT.into()
    }

    fn save(&self, _: &mut Writer<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn load(_: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self)
    }
}

macro_rules! persist_before_it_begins {
    ($($type:ty),+) => {$(
        impl Persist for $type {
            fn key() -> String {
                key::WAIT.into()
            }

            fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
                record.field(wait::VALUE, self)
            }

            fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
                record.user_value(wait::VALUE)
            }
        }
    )+};
}

persist_before_it_begins!(Wait, Duration);

impl<C: SavedValue> Persist for WaitFor<C> {
    fn key() -> String {
        key::call(key::WAIT_FOR, &[type_name::<C>()])
    }

    fn list_types(types: &mut TypeList) {
        types.add::<C>();
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.user_value(wait::CONDITION, &self.0)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        record.user_value(wait::CONDITION).map(Self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: CustomWait + SavedValue> Persist for T {
    fn key() -> String {
        key::call(key::CUSTOM, &[type_name::<T>()])
    }

    fn list_types(types: &mut TypeList) {
        types.add::<T>();
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.user_value(wait::VALUE, self)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        record.user_value(wait::VALUE)
    }
}

impl<T: CustomWait + SavedValue> Persist for CustomRun<T> {
    fn key() -> String {
        T::key()
    }

    fn list_types(types: &mut TypeList) {
        types.add::<T>();
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.0.save(record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        T::load(record).map(Self)
    }
}
