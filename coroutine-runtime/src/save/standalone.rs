//! Saves of one coroutine that no scheduler holds.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::function::SavedStarter;
use super::{Error, Persist, Save};
use crate::script::{Call, Running, Yieldable};
use crate::task::Task;

impl Save {
    pub(crate) fn of<P: Persist>(subject: &'static str, value: &P) -> Result<Self, Error> {
        Self::write(|root| root.child(subject, value))
    }

    pub(crate) fn to<P: Persist>(&self, subject: &'static str) -> Result<P, Error> {
        self.read(subject, |root| root.child(subject))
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
        Save::of("coroutine", self)
    }

    /// Becomes the saved coroutine. `Deserialize` does the same, but gives only the format's own error.
    ///
    /// The type of a running coroutine has no name, so start any call to the same function and load over it.
    ///
    /// # Errors
    ///
    /// If the save is corrupt, outdated or of another function. `self` is then unchanged.
    pub fn load(&mut self, save: &Save) -> Result<(), Error> {
        save.to("coroutine").map(|loaded| *self = loaded)
    }
}

impl<C: Yieldable<W, Pending: Persist> + Persist, W> Task<C, W> {
    /// Saves the coroutine, its wait and its clocks. `Serialize` does the same.
    ///
    /// # Errors
    ///
    /// If a kept value fails to serialize, or the coroutine has panicked and was not [stopped](Self::stop).
    pub fn save(&self) -> Result<Save, Error> {
        Save::of("task", self)
    }

    /// Becomes the saved task. `Deserialize` does the same, but gives only the format's own error.
    ///
    /// # Errors
    ///
    /// If the save is corrupt, outdated or of another function. `self` is then unchanged.
    pub fn load(&mut self, save: &Save) -> Result<(), Error> {
        save.to("task").map(|loaded| *self = loaded)
    }
}

macro_rules! serde_through_save {
    ($subject:literal, [$($generics:tt)*], $type:ty) => {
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

serde_through_save!("coroutine", [S: SavedStarter, R], Running<S, R>);
serde_through_save!("call", [S: SavedStarter, R], Call<S, R>);
serde_through_save!("task", [C: Yieldable<W, Pending: Persist> + Persist, W], Task<C, W>);
