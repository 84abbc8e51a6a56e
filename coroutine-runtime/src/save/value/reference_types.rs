//! Recognising an engine's ids among the numbers that are saved.
//!
//! A type such as Bevy's `Entity` is written as a bare `u64`, and serde does not pass its name on. What does tell it
//! from any other number is who makes the call: `#[track_caller]` gives the line of its `Serialize` impl. That holds
//! inside any container or wrapper, with no help from the types around it.

use alloc::vec::Vec;
use core::any::type_name;
use core::panic::Location;
use std::sync::{PoisonError, RwLock};

use serde::Serialize;

use super::Value;
use super::build::{Builder, Seen};

type Writer = &'static Location<'static>;

/// Not in a registry, since a task has none.
static WRITERS: RwLock<Vec<Writer>> = RwLock::new(Vec::new());

pub(super) fn writes_references(writer: Writer) -> bool {
    WRITERS.read().unwrap_or_else(PoisonError::into_inner).contains(&writer)
}

fn writer_of(sample: &impl Serialize) -> Option<Writer> {
    let seen = Seen::default();
    let is_number = matches!(sample.serialize(Builder(&seen)), Ok(Value::Unsigned(_) | Value::Reference(_)));
    seen.writer.get().filter(|_| is_number)
}

/// Has every save from now on mark the values of the type of `sample`, for [`Save::map_references`] to find.
///
/// It is for an engine's ids, and holds for the whole process. serde hides one place from it: the fields of an enum's
/// variant, if that enum is under `#[serde(flatten)]` or is the whole content of a variant under `#[serde(tag = ..)]`.
///
/// # Panics
///
/// Unless the type's own `Serialize` impl calls `serialize_u64`, and writes nothing else. A derived one does not.
///
/// [`Save::map_references`]: crate::save::Save::map_references
#[track_caller]
pub fn mark_references<T: Serialize>(sample: &T) {
    let Some(writer) = writer_of(sample).filter(|&writer| Some(writer) != writer_of(&0_u64)) else {
        panic!(
            "a save cannot tell `{}` from other values: its `Serialize` has to call `serialize_u64`",
            type_name::<T>()
        );
    };
    if !writes_references(writer) {
        WRITERS.write().unwrap_or_else(PoisonError::into_inner).push(writer);
    }
}
