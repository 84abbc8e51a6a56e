//! The saved form of each combinator. Keys and field names are part of the save format.
//!
//! A branch has a saved form only while it runs or holds its result, so a load cannot make one that has ended.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::branch::{Arms, Branch, Concurrent, Joined};
use super::custom::Asking;
use super::finally::{Cleanup, Guarded};
use super::map_world::ByAsMut;
use super::timeout::Timed;
use super::{All, CustomWait, Finally, MapWorld, Race, Timeout, WaitFor};
use crate::save::{Error, Kept, Persist, Reader, Writer, type_name};

fn ended() -> Error {
    Error::unsaveable("a stopped coroutine still owes a `finally` cleanup; call `run_cleanups` first")
}

impl<P: Persist> Persist for Branch<P> {
    fn key() -> String {
        P::key()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field("due", &self.alarm)?;
        record.optional("unstarted", self.sits_out.then_some(true))?;
        record.child("running", self.pending.as_ref().ok_or_else(ended)?)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let alarm = record.field("due")?;
        let sits_out = record.optional("unstarted")?.unwrap_or(false);
        Ok(Self { pending: Some(record.child("running")?), alarm, sits_out })
    }
}

impl<P: Persist, T: Kept> Persist for Joined<P, T> {
    fn key() -> String {
        P::key()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        match self {
            Self::Waiting(branch) => branch.save(record),
            Self::Done(result) => record.field("result", result),
        }
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        if record.has("result") {
            record.kept("result").map(Self::Done)
        } else {
            Branch::load(record).map(Self::Waiting)
        }
    }
}

impl<P: Persist> Persist for Vec<P> {
    fn key() -> String {
        format!("[{}]", P::key())
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.iter().enumerate().try_for_each(|(index, item)| record.child(index.to_string(), item))
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let names = (0_usize..).map(|index| index.to_string());
        names.map_while(|name| record.has(&name).then(|| record.child(&name))).collect()
    }
}

impl<A: Arms + Persist> Persist for Concurrent<A> {
    fn key() -> String {
        format!("{}({})", A::NAME, A::key())
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.child(A::NAME, &self.0)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        if !record.has(A::NAME) {
            return Err(Error::outdated(format_args!("it now waits on `{}`, and did not when it was saved", A::NAME)));
        }
        let arms: A = record.child(A::NAME)?;
        if arms.is_unwinnable() { Err(Error::corrupt("a `race` has no branches")) } else { Ok(Self(arms)) }
    }
}

impl<P: Persist> Persist for Timed<P> {
    fn key() -> String {
        P::key()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        let (work, timer) = &self.0;
        record.child("work", work)?;
        record.child("limit", timer)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self((record.child("work")?, record.child("limit")?)))
    }
}

fn finally_key<X: Persist, C: Persist>() -> String {
    format!("finally({}, {})", X::key(), C::key())
}

impl<P: Persist, C: Persist, Q> Persist for Guarded<P, C, Q> {
    fn key() -> String {
        finally_key::<P, C>()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        let (Some(body), Cleanup::Held { call, owed }) = (&self.body, &self.cleanup) else { return Err(ended()) };
        record.field("started", owed)?;
        record.child("body", body)?;
        record.child("cleanup", call)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let body = Some(record.child("body")?);
        Ok(Self { body, cleanup: Cleanup::Held { call: record.child("cleanup")?, owed: record.field("started")? } })
    }
}

impl<X: Persist, C: Persist> Persist for Finally<X, C> {
    fn key() -> String {
        finally_key::<X, C>()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.child("body", &self.body)?;
        record.child("cleanup", &self.cleanup)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { body: record.child("body")?, cleanup: record.child("cleanup")? })
    }

    fn rewind(run: &mut Reader<'_>) -> Option<Self> {
        Some(Self { body: run.rewound("body")?, cleanup: run.child("cleanup").ok()? })
    }
}

impl<X: Persist> Persist for Timeout<X> {
    fn key() -> String {
        format!("timeout({})", X::key())
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field("limit", &self.limit)?;
        record.child("work", &self.work)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { limit: record.field("limit")?, work: record.child("work")? })
    }
}

macro_rules! persist_branches {
    ($name:literal, $type:ident) => {
        impl<B: Persist> Persist for $type<B> {
            fn key() -> String {
                format!("{}({})", $name, B::key())
            }

            fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
                record.child($name, &self.0)
            }

            fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
                record.child($name).map(Self)
            }
        }
    };
}

persist_branches!("all", All);
persist_branches!("race", Race);

impl<X: Persist, V> Persist for MapWorld<X, ByAsMut<V>> {
    fn key() -> String {
        format!("map_world({})", X::key())
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.inner.save(record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { inner: X::load(record)?, lens: ByAsMut(PhantomData) })
    }

    fn rewind(run: &mut Reader<'_>) -> Option<Self> {
        Some(Self { inner: X::rewind(run)?, lens: ByAsMut(PhantomData) })
    }
}

impl<C: Kept> Persist for WaitFor<C> {
    fn key() -> String {
        format!("wait_for({})", type_name::<C>())
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field("condition", &self.0)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        record.kept("condition").map(Self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: CustomWait + Kept> Persist for T {
    fn key() -> String {
        format!("custom({})", type_name::<T>())
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field("wait", self)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        record.kept("wait")
    }
}

impl<T: CustomWait + Kept> Persist for Asking<T> {
    fn key() -> String {
        T::key()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.0.save(record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        T::load(record).map(Self)
    }
}
