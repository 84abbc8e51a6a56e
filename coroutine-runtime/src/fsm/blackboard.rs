//! Values that the states of one machine share.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::any::{Any, type_name};
use core::fmt;

use super::Error;

/// Named values of any type, which outlive a machine's changes of state.
///
/// A name keeps the type it was first set with, until it is removed. Only that first `set` allocates.
///
/// ```
/// use coroutine_runtime::fsm::Blackboard;
///
/// let mut board = Blackboard::new();
/// board.set("score", 10_u32)?;
/// *board.get_mut::<u32>("score")? += 5;
/// assert!(board.get::<f32>("score").is_err());
/// assert_eq!(board.remove::<u32>("score")?, 15);
/// assert!(!board.has("score"));
/// # Ok::<(), coroutine_runtime::fsm::Error>(())
/// ```
#[derive(Default)]
pub struct Blackboard {
    values: BTreeMap<Box<str>, NamedValue>,
}

struct NamedValue {
    value: Box<dyn Any>,
    type_name: &'static str,
}

impl Blackboard {
    /// An empty blackboard.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a value of any type has this name.
    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// The value of this name. Fails if there is none, or it is not a `T`.
    pub fn get<T: 'static>(&self, name: &str) -> Result<&T, Error> {
        let NamedValue { value, type_name } = self.values.get(name).ok_or_else(|| missing(name))?;
        value.downcast_ref().ok_or_else(|| mismatch::<T>(name, type_name))
    }

    /// The value of this name, to change in place. Fails if there is none, or it is not a `T`.
    pub fn get_mut<T: 'static>(&mut self, name: &str) -> Result<&mut T, Error> {
        let NamedValue { value, type_name } = self.values.get_mut(name).ok_or_else(|| missing(name))?;
        value.downcast_mut().ok_or_else(|| mismatch::<T>(name, type_name))
    }

    /// Adds or replaces a value. Fails, and keeps the old one, if that is not a `T`.
    pub fn set<T: 'static>(&mut self, name: &str, value: T) -> Result<(), Error> {
        if self.has(name) {
            *self.get_mut(name)? = value;
        } else {
            self.insert(name.into(), Box::new(value), type_name::<T>());
        }
        Ok(())
    }

    /// Takes a value out. Fails if there is none, or it is not a `T`, and then it stays.
    pub fn remove<T: 'static>(&mut self, name: &str) -> Result<T, Error> {
        self.get::<T>(name)?;
        let value = self.values.remove(name).and_then(|stored| stored.value.downcast().ok());
        value.map(|boxed| *boxed).ok_or_else(|| missing(name))
    }

    pub(super) fn insert(&mut self, name: Box<str>, value: Box<dyn Any>, type_name: &'static str) {
        self.values.insert(name, NamedValue { value, type_name });
    }

    /// The name, the value and the name of the type of each.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &dyn Any, &'static str)> {
        self.values.iter().map(|(name, stored)| (&**name, &*stored.value, stored.type_name))
    }
}

fn missing(name: &str) -> Error {
    Error::MissingValue { name: name.into() }
}

fn mismatch<T>(name: &str, stored: &'static str) -> Error {
    Error::TypeMismatch { name: name.into(), stored, requested: type_name::<T>() }
}

impl fmt::Debug for Blackboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.values.iter().map(|(name, stored)| (name, stored.type_name))).finish()
    }
}
