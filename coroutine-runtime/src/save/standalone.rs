//! Saves of one coroutine that no scheduler holds.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::function::SavedStarter;
use super::record::{Persist, SavedValue};
use super::wire::root;
use super::{Error, Save};
use crate::call::{Boxed, Call, Running};
use crate::combinators::all_race::{All, Race};
use crate::combinators::finally::Finally;
use crate::combinators::map_world::{ByAsMut, MapWorld};
use crate::combinators::timeout::Timeout;
use crate::protocol::{WorldKind, Yieldable};
use crate::scheduler::topic::{NextOn, Topic};
use crate::scheduler::{NextEvent, Receive};
use crate::task::Task;
use crate::waits::condition::WaitFor;

impl Save {
    pub(super) fn of<P: Persist>(subject: &'static str, value: &P) -> Result<Self, Error> {
        Self::write(|record| record.child(subject, value))
    }

    pub(super) fn to<P: Persist>(&self, subject: &'static str) -> Result<P, Error> {
        self.read(subject, |record| record.child(subject))
    }
}

impl<S: SavedStarter, R> Running<S, R> {
    /// Saves this coroutine and its inline children. `Serialize` does the same.
    ///
    /// The wait that it last yielded is not part of it: whoever drives it by hand keeps that, and the [`Time`].
    ///
    /// # Errors
    ///
    /// If it has ended, or a kept value fails to serialize.
    ///
    /// [`Time`]: crate::Time
    pub fn save(&self) -> Result<Save, Error> {
        Save::of(root::COROUTINE, self)
    }

    /// Becomes the saved coroutine. `Deserialize` does the same, but gives only the format's own error.
    ///
    /// The type of a running coroutine has no name, so start any call to the same function and load over it.
    ///
    /// # Errors
    ///
    /// If the save is corrupt, outdated or of another function. `self` is then unchanged.
    pub fn load(&mut self, save: &Save) -> Result<(), Error> {
        save.to(root::COROUTINE).map(|loaded| *self = loaded)
    }
}

impl<C: Yieldable<W, Pending: Persist> + Persist, W, K: WorldKind<W>> Task<C, W, K> {
    /// Saves the coroutine, its wait and its clocks. `Serialize` does the same.
    ///
    /// # Errors
    ///
    /// If a kept value fails to serialize, or the coroutine has panicked and was not [stopped](Self::stop).
    pub fn save(&self) -> Result<Save, Error> {
        Save::of(root::TASK, self)
    }

    /// Becomes the saved task. `Deserialize` does the same, but gives only the format's own error.
    ///
    /// It keeps its [limit on instant yields](Self::set_max_instant_yields) if the saved one had none.
    ///
    /// # Errors
    ///
    /// If the save is corrupt, outdated or of another function. `self` is then unchanged.
    pub fn load(&mut self, save: &Save) -> Result<(), Error> {
        let limit = self.max_instant_yields;
        *self = save.to(root::TASK)?;
        self.max_instant_yields = self.max_instant_yields.or(limit);
        Ok(())
    }
}

macro_rules! serde_through_save {
    ($subject:path, [$($generics:tt)*], $type:ty) => {
        impl<$($generics)*> Serialize for $type {
            fn serialize<Out: Serializer>(&self, out: Out) -> Result<Out::Ok, Out::Error> {
                Save::of($subject, self).map_err(ser::Error::custom)?.serialize(out)
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $type {
            fn deserialize<In: Deserializer<'de>>(input: In) -> Result<Self, In::Error> {
                Save::deserialize(input)?.to($subject).map_err(de::Error::custom)
            }
        }
    };
}

serde_through_save!(root::COROUTINE, [S: SavedStarter, R], Running<S, R>);
serde_through_save!(root::CALL, [S: SavedStarter, R], Call<S, R>);
serde_through_save!(root::TASK, [C: Yieldable<W, Pending: Persist> + Persist, W, K: WorldKind<W>], Task<C, W, K>);

// A script that has not begun may be an argument or a local of another.
serde_through_save!(root::CALL, [S: SavedStarter, R], Boxed<S, R>);
serde_through_save!(root::CALL, [B: Persist], All<B>);
serde_through_save!(root::CALL, [B: Persist], Race<B>);
serde_through_save!(root::CALL, [X: Persist], Timeout<X>);
serde_through_save!(root::CALL, [X: Persist, C: Persist], Finally<X, C>);
serde_through_save!(root::CALL, [X: Persist, V], MapWorld<X, ByAsMut<V>>);
serde_through_save!(root::CALL, [C: SavedValue], WaitFor<C>);
serde_through_save!(root::CALL, [E: SavedValue + Clone + Send + Sync + 'static], NextEvent<E>);
serde_through_save!(root::CALL, [T: Topic<Event: SavedValue> + SavedValue], NextOn<T>);
serde_through_save!(root::CALL, [T: SavedValue + Clone + Send + Sync + 'static], Receive<T>);
