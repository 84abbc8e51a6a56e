//! The saved form of an operand that borrows. Loans and closures are made from the parent's locals, so they add
//! nothing.

use alloc::string::String;
use core::any::Any;
use core::marker::PhantomData;

use super::Error;
use super::codec::LocalCodec;
use super::record::{Persist, Reader, Writer, read_user_value};
use super::type_list::TypeList;
use super::value::Value;
use super::wire::{key, wait};
use crate::combinators::map_world::MapWorld;
use crate::lending::closures::{Foreign, Remade, RemadeCondition, RemadeLens};
use crate::lending::parameters::Lent;
use crate::lending::sites::{Nested, Site};
use crate::lending::{Operand, Tagged};
use crate::waits::condition::WaitUntil;
use crate::waits::tween::{Length, Linear, Progress, Tween, TweenRun};

/// Makes the codec of the argument for a `#[lent]` parameter: nothing for a `lend!`, or the text of a `&'static str`.
///
/// `IS_TEXT` tells whether the parameter is a `&str`. Another reference is refused when the program is built, if it
/// does save that coroutine.
pub fn loan_codec<L: Any, const IS_TEXT: bool>() -> LocalCodec<L> {
    const {
        let is_saved = size_of::<L>() == 0 || IS_TEXT && size_of::<L>() == size_of::<&str>();
        assert!(is_saved, "only a `&str` can be saved in place of a loan: pass any other reference with `lend!(..)`");
    }
    LocalCodec {
        write: |argument| match (argument as &dyn Any).downcast_ref::<&str>() {
            Some(text) => Value::of(text),
            None if size_of::<L>() == 0 => Ok(Value::Null),
            None => Err(serde::ser::Error::custom("a `&mut str` cannot be saved: pass it with `lend!(..)`")),
        },
        read: |value, name| {
            let mut argument = None::<L>;
            if let Some(text) = (&mut argument as &mut dyn Any).downcast_mut::<Option<&str>>() {
                *text = Some(read_user_value(value, name)?);
            } else if let Some(loan) = (&mut argument as &mut dyn Any).downcast_mut() {
                *loan = (*value == Value::Null).then_some(Lent);
            }
            argument.ok_or_else(|| Error::outdated(format_args!("`{name}` is now lent, and was not when it was saved")))
        },
    }
}

/// The tag of a [`Tagged`], which adds nothing to a save.
pub trait SavedTag: Default {
    /// The tag of the value that is about to be loaded.
    fn load(_record: &Reader<'_>) -> Self {
        Self::default()
    }
}

impl<V, T> SavedTag for Operand<V, T> {}
impl<Params> SavedTag for Foreign<Params> {}
impl SavedTag for Nested {}
impl SavedTag for Remade {}

impl<const K: u8> SavedTag for Site<K> {
    fn load(record: &Reader<'_>) -> Self {
        Self::at(record.save.position.get().try_into().unwrap_or(u16::MAX))
    }
}

impl<Tag: SavedTag, X: Persist> Persist for Tagged<Tag, X> {
    fn key() -> String {
        X::key()
    }

    fn list_types(types: &mut TypeList) {
        X::list_types(types);
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.inner.save(record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { tag: Tag::load(record), inner: X::load(record)? })
    }
}

/// The code says which answer ends the wait, so a patch may turn a `wait_until` into a `wait_while`.
#[diagnostic::do_not_recommend]
impl<const UNTIL: bool> Persist for WaitUntil<RemadeCondition<UNTIL>> {
    fn key() -> String {
        key::WAIT_UNTIL.into()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        // Only a user's own function of the one name, which calls the other, gets here.
        record.optional(wait::NEGATED, (self.awaited != UNTIL).then_some(true))
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { condition: RemadeCondition, awaited: record.optional(wait::NEGATED)?.unwrap_or(false) != UNTIL })
    }
}

impl Length {
    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.optional(wait::LENGTH, self.span)?;
        record.optional(wait::REAL_TIME, self.real_time.then_some(true))?;
        record.optional(wait::CARRY_OVER, self.carry_over.then_some(true))
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let span = record.optional(wait::LENGTH)?;
        if span.is_some_and(|span| span < 0) {
            return Err(Error::corrupt("a tween has a negative length"));
        }
        let (real_time, carry_over) = (record.optional(wait::REAL_TIME)?, record.optional(wait::CARRY_OVER)?);
        Ok(Self { span, real_time: real_time.unwrap_or(false), carry_over: carry_over.unwrap_or(false) })
    }
}

#[diagnostic::do_not_recommend]
impl Persist for Tween<Remade> {
    fn key() -> String {
        key::TWEEN.into()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.length.save(record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { apply: Remade, easing: Linear, length: Length::load(record)? })
    }
}

#[diagnostic::do_not_recommend]
impl Persist for TweenRun<Remade, Linear> {
    fn key() -> String {
        key::TWEEN.into()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        self.progress.length.save(record)?;
        record.optional(wait::SINCE, self.progress.start)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        if !record.has(wait::LENGTH) {
            return Err(Error::corrupt("a tween that has begun has no length"));
        }
        let progress = Progress { length: Length::load(record)?, start: record.optional(wait::SINCE)? };
        Ok(Self { apply: Remade, easing: Linear, progress })
    }
}

#[diagnostic::do_not_recommend]
impl<X: Persist, Part> Persist for MapWorld<X, RemadeLens<Part>> {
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
        Ok(Self::new(X::load(record)?, RemadeLens(PhantomData)))
    }
}
