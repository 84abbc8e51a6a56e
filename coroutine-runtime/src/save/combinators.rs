//! The saved form of each combinator.
//!
//! A branch has a saved form only while it runs or holds its result, so a load cannot make one that has ended.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Error;
use super::record::{Persist, Reader, SavedValue, Writer};
use super::type_list::TypeList;
use super::wire::{combinator as field, key};
use crate::combinators::all_race::{All, Race};
use crate::combinators::branch::{AllBranch, Branch, BranchesRun, PendingBranches};
use crate::combinators::branch_vec::BranchVec;
use crate::combinators::finally::{Cleanup, Finally, FinallyRun};
use crate::combinators::map_world::{ByAsMut, MapWorld};
use crate::combinators::timeout::{Timeout, TimeoutBranches};
use crate::protocol::for_tuples;

fn ended() -> Error {
    Error::unsaveable("a stopped coroutine still owes a `finally` cleanup; call `run_cleanups` first")
}

impl<P: Persist> Persist for Branch<P> {
    fn key() -> String {
        P::key()
    }

    fn list_types(types: &mut TypeList) {
        P::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field(field::DUE, &self.alarm)?;
        record.optional(field::UNSTARTED, self.skip_first_turn.then_some(true))?;
        record.child(field::RUNNING, self.pending.as_ref().ok_or_else(ended)?)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let alarm = record.field(field::DUE)?;
        let skip_first_turn = record.optional(field::UNSTARTED)?.unwrap_or(false);
        Ok(Self::new(Some(record.child(field::RUNNING)?), alarm, skip_first_turn))
    }
}

impl<P: Persist, T: SavedValue> Persist for AllBranch<P, T> {
    fn key() -> String {
        P::key()
    }

    fn list_types(types: &mut TypeList) {
        P::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        match self {
            Self::Waiting(branch) => branch.save(record),
            Self::Done(result) => record.user_value(field::RESULT, result),
        }
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        if record.has(field::RESULT) {
            record.user_value(field::RESULT).map(Self::Done)
        } else {
            Branch::load(record).map(Self::Waiting)
        }
    }
}

/// The branches of a combinator in progress, which tell by their type which combinator it is.
pub trait BranchesOf {
    /// Its word in a key, which is also the field that holds the branches.
    const WORD: &'static str;
}

impl<P> BranchesOf for Branch<P> {
    const WORD: &'static str = key::RACE;
}

impl<P, T> BranchesOf for AllBranch<P, T> {
    const WORD: &'static str = key::ALL;
}

impl<P> BranchesOf for TimeoutBranches<P> {
    const WORD: &'static str = key::TIMEOUT;
}

impl<A: PendingBranches + BranchesOf + Persist> Persist for BranchesRun<A> {
    fn key() -> String {
        key::call(A::WORD, &[A::key()])
    }

    fn list_types(types: &mut TypeList) {
        A::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.child(A::WORD, &self.0)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        if !record.has(A::WORD) {
            return Err(Error::outdated(format_args!("it now waits on `{}`, and did not when it was saved", A::WORD)));
        }
        let branches: A = record.child(A::WORD)?;
        if branches.is_unwinnable() { Err(Error::corrupt("a `race` has no branches")) } else { Ok(Self(branches)) }
    }
}

impl<P: Persist> Persist for TimeoutBranches<P> {
    fn key() -> String {
        P::key()
    }

    fn list_types(types: &mut TypeList) {
        P::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        let (work, timer) = &self.0;
        record.child(field::WORK, work)?;
        record.child(field::LIMIT, timer)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self((record.child(field::WORK)?, record.child(field::LIMIT)?)))
    }
}

fn finally_key<X: Persist, C: Persist>() -> String {
    key::call(key::FINALLY, &[X::key(), C::key()])
}

impl<P: Persist, C: Persist, Q> Persist for FinallyRun<P, C, Q> {
    fn key() -> String {
        finally_key::<P, C>()
    }

    fn list_types(types: &mut TypeList) {
        P::list_types(types);
        C::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        let (Some(body), Cleanup::Unstarted { call, body_started }) = (&self.body, &self.cleanup) else {
            return Err(ended());
        };
        record.field(field::STARTED, body_started)?;
        record.child(field::BODY, body)?;
        record.child(field::CLEANUP, call)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let body = Some(record.child(field::BODY)?);
        Ok(Self {
            body,
            cleanup: Cleanup::Unstarted {
                call: record.child(field::CLEANUP)?,
                body_started: record.field(field::STARTED)?,
            },
        })
    }
}

impl<X: Persist, C: Persist> Persist for Finally<X, C> {
    fn key() -> String {
        finally_key::<X, C>()
    }

    fn list_types(types: &mut TypeList) {
        X::list_types(types);
        C::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.child(field::BODY, &self.body)?;
        record.child(field::CLEANUP, &self.cleanup)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { body: record.child(field::BODY)?, cleanup: record.child(field::CLEANUP)? })
    }

    fn recover_call(run: &mut Reader<'_>) -> Option<Self> {
        Some(Self { body: run.recovered_call(field::BODY)?, cleanup: run.child(field::CLEANUP).ok()? })
    }
}

impl<X: Persist> Persist for Timeout<X> {
    fn key() -> String {
        key::call(key::TIMEOUT, &[X::key()])
    }

    fn list_types(types: &mut TypeList) {
        X::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field(field::LIMIT, &self.limit)?;
        record.child(field::WORK, &self.work)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { limit: record.field(field::LIMIT)?, work: record.child(field::WORK)? })
    }
}

macro_rules! persist_branches {
    ($word:path, $type:ident) => {
        impl<B: Persist> Persist for $type<B> {
            fn key() -> String {
                key::call($word, &[B::key()])
            }

            fn list_types(types: &mut TypeList) {
                B::list_types(types);
            }

            fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
                record.child($word, &self.0)
            }

            fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
                record.child($word).map(Self)
            }
        }
    };
}

persist_branches!(key::ALL, All);
persist_branches!(key::RACE, Race);

impl<X: Persist, V> Persist for MapWorld<X, ByAsMut<V>> {
    fn key() -> String {
        key::call(key::MAP_WORLD, &[X::key()])
    }

    fn list_types(types: &mut TypeList) {
        X::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.inner.save(record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        X::load(record).map(Self::by_as_mut)
    }

    fn recover_call(run: &mut Reader<'_>) -> Option<Self> {
        X::recover_call(run).map(Self::by_as_mut)
    }
}

fn save_items(items: &[impl Persist], record: &mut Writer<'_>) -> Result<(), Error> {
    items.iter().enumerate().try_for_each(|(index, item)| record.child(index.to_string(), item))
}

fn load_item<P: Persist>(record: &mut Reader<'_>, index: usize) -> Result<P, Error> {
    record.save.position.set(index);
    record.child(&index.to_string())
}

impl<P: Persist> Persist for Vec<P> {
    fn key() -> String {
        key::list(&P::key())
    }

    fn list_types(types: &mut TypeList) {
        P::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        save_items(self, record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        (0_usize..).map_while(|index| record.has(&index.to_string()).then(|| load_item(record, index))).collect()
    }
}

impl<P: Persist> Persist for BranchVec<P> {
    fn key() -> String {
        Vec::<P>::key()
    }

    fn list_types(types: &mut TypeList) {
        P::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.items.save(record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Vec::load(record).map(Self::new)
    }
}

impl<P: BranchesOf> BranchesOf for BranchVec<P> {
    const WORD: &'static str = P::WORD;
}

#[diagnostic::do_not_recommend]
impl<P: Persist, const N: usize> Persist for [P; N] {
    fn key() -> String {
        key::array(&P::key(), N)
    }

    fn list_types(types: &mut TypeList) {
        P::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        save_items(self, record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let items = (0..N).map(|index| load_item(record, index)).collect::<Result<Vec<P>, _>>()?;
        Ok(items.try_into().unwrap_or_else(|_| unreachable!("exactly N were read")))
    }
}

impl<P: BranchesOf, const N: usize> BranchesOf for [P; N] {
    const WORD: &'static str = P::WORD;
}

macro_rules! persist_tuple {
    ($($index:tt $type:ident $T:ident $ordinal:ident),+) => {
        #[diagnostic::do_not_recommend]
        impl<$($type: Persist),+> Persist for ($($type,)+) {
            fn key() -> String {
                key::tuple(&[$($type::key()),+])
            }

            fn list_types(types: &mut TypeList) {
                $($type::list_types(types);)+
            }

            fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
                $(record.child(stringify!($index), &self.$index)?;)+
                Ok(())
            }

            fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
                Ok(($(record.child(stringify!($index))?,)+))
            }
        }

        impl<$($type: BranchesOf),+> BranchesOf for ($($type,)+) {
            const WORD: &'static str = [$($type::WORD),+][0];
        }
    };
}

for_tuples!(persist_tuple);
