//! What a blueprint needs to have its machines saved: serde for each of its types, and their names.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::{Any, TypeId};

use super::Error;
use super::record::{SavedValue, read_user_value};
use super::value::{Value, ValueError};
use crate::fsm::data::{Data, DataType, Keeping, Types};
use crate::fsm::{Blueprint, Keeps};
use crate::protocol::without_paths;

/// Marks a [`Blueprint`] whose machines go into saves as well as snapshots.
#[derive(Debug)]
pub enum Saved {}

struct Codec {
    write: fn(&dyn Any) -> Result<Value, ValueError>,
    read: fn(&Value, &str) -> Result<Data, Error>,
}

impl<T: SavedValue + Send + Sync + 'static> Keeping<T> for Saved {
    const CODEC: Option<&'static (dyn Any + Send + Sync)> = Some(&Codec {
        write: |value| Value::of_user_value(value.downcast_ref::<T>().expect("data is filed under its type")),
        read: |value, name| Ok(Box::new(read_user_value::<T>(value, name)?)),
    });
}

impl<W: 'static, O: Clone + Send + Sync + 'static> Blueprint<W, O, Saved>
where
    Saved: Keeps<O>,
{
    /// A blueprint with no states, for machines that go into [saves](crate::Scheduler::save_machines) too. Its owner,
    /// states and values need serde's traits.
    ///
    /// A save knows the blueprint by `name`, and each state and type of value by the name of its type.
    pub fn saved(name: &'static str) -> Self {
        Self::named(name)
    }

    /// Says that older saves have the state or the type of value `T` under another `name`.
    #[must_use]
    pub fn was<T: 'static>(self, name: &'static str) -> Self {
        self.with_old_name(name, Some(TypeId::of::<T>()))
    }

    /// Has a load drop what older saves hold of the state or the type of value called `name`.
    #[must_use]
    pub fn removed(self, name: &'static str) -> Self {
        self.with_old_name(name, None)
    }
}

impl Types {
    pub(super) fn state_types(&self) -> impl Iterator<Item = &DataType> + Clone {
        self.states.iter().map(|(state, _)| state)
    }

    /// Whether a save of a machine with the types of `other` loads with these.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let is_same = |a: &DataType, b: &DataType| a.id == b.id && a.codec.is_some() == b.codec.is_some();
        is_same(&self.owner, &other.owner)
            && other.state_types().all(|state| self.state_types().any(|own| is_same(own, state)))
            && other.values.iter().all(|value| self.values.iter().any(|own| is_same(own, value)))
    }

    /// A name that two of its states, or two of its types of value, would have in a save.
    pub(super) fn repeated_name(&self) -> Option<String> {
        let lists: [Vec<_>; 2] = [self.state_types().collect(), self.values.iter().collect()];
        lists.into_iter().find_map(|list| {
            let names = Vec::from_iter(list.into_iter().map(name_of_type));
            names.iter().enumerate().find(|&(index, name)| names[..index].contains(name)).map(|(_, name)| name.clone())
        })
    }
}

pub(super) fn name_of_type(data: &DataType) -> String {
    without_paths(data.path)
}

/// The index, among some of `types`, of the one that a save calls `name`.
pub(super) fn find_type<'a>(
    types: &Types,
    mut among: impl Iterator<Item = &'a DataType> + Clone,
    name: &str,
) -> Option<usize> {
    let by_name = among.clone().position(|data| name_of_type(data) == name);
    by_name.or_else(|| among.position(|data| types.old_names.contains(&(name, Some(data.id)))))
}

fn codec(data: &DataType) -> Option<&'static Codec> {
    (data.codec? as &dyn Any).downcast_ref()
}

/// A state that is a coroutine holds nothing.
pub(super) fn write_data(data: &DataType, value: &Data) -> Result<Value, Error> {
    let written = codec(data).map_or(Ok(Value::Null), |codec| (codec.write)(&**value));
    written.map_err(|cause| Error::unsaveable(format_args!("a `{}`: {cause}", name_of_type(data))))
}

pub(super) fn read_data(data: &DataType, value: &Value, name: &str) -> Result<Data, Error> {
    (codec(data).expect("its blueprint is a saved one").read)(value, name)
}
