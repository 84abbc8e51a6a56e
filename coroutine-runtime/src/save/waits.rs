//! The plain waits in a save.

use alloc::string::String;
use core::time::Duration;

use super::{Error, Persist, Reader, Writer};
use crate::time::{Wait, Woken};

/// One key for all of them, so that a patch may swap `Secs` for `Frames`.
const KEY: &str = "wait";

/// Its driver holds the deadline, so there is nothing to write.
impl Persist for Woken {
    fn key() -> String {
        KEY.into()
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
                KEY.into()
            }

            fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
                record.field("wait", self)
            }

            fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
                record.kept("wait")
            }
        }
    )+};
}

persist_before_it_begins!(Wait, Duration);
