//! Mailboxes, and waits for mail, in a save.
//!
//! `send` cannot ask for serde's traits, but each `receive` in a script that saves has them. So a script lists the
//! types that it can ever receive, and its mailbox is written and read with that list. A value of any other type could
//! never leave the mailbox, and is left out.
//!
//! Values are filed under their type's Rust name. The name in serde would not tell `Vec<Fire>` from `Vec<Ice>`, or one
//! `transparent` wrapper from another.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

use crate::protocol::without_paths;
use crate::save::Error;
use crate::save::record::{Persist, Reader, SavedValue, Writer};
use crate::save::type_list::TypeList;
use crate::save::type_name::type_name;
use crate::save::value::{Value, ValueError};
use crate::save::wire::{key, script};
use crate::scheduler::mail::{Receive, Receiving, receive};
use crate::scheduler::mailboxes::Mailboxes;

const NAMESAKES: &str = "its script receives another type with the same name and path; rename one of them";

/// The types that one script can receive, in any of its children.
#[derive(Default)]
pub(in crate::save) struct MailTypes {
    types: Vec<MailType>,
}

struct MailType {
    id: TypeId,
    /// Its Rust name without paths and with them, and its name in serde, by which a type that is renamed keeps its
    /// mail.
    names: [String; 3],
    write: fn(&Mailboxes, u32) -> Result<Vec<Value>, ValueError>,
    read: fn(&Value) -> Result<Post, ValueError>,
}

/// Puts a value that was loaded in the mailbox of a slot, which is one of so many.
type Post = Box<dyn FnOnce(&Mailboxes, u32, usize)>;

/// One value that was loaded, and its type.
pub(super) type LoadedMail = (TypeId, Post);

impl MailTypes {
    fn add<T: SavedValue + Clone + Send + Sync + 'static>(&mut self) {
        if self.types.iter().any(|known| known.id == TypeId::of::<T>()) {
            return;
        }
        let path = core::any::type_name::<T>();
        self.types.push(MailType {
            id: TypeId::of::<T>(),
            names: [without_paths(path), path.into(), type_name::<T>()],
            write: |mailboxes, slot| match mailboxes.find::<T>() {
                Some(queues) => queues.borrow().iter(slot).map(Value::of_user_value).collect(),
                None => Ok(Vec::new()),
            },
            read: |value| {
                let value: T = value.read_user_value()?;
                Ok(Box::new(move |mailboxes, slot, slots| mailboxes.push(slot, slots, value)))
            },
        });
    }

    /// The type that a save calls `key`. The first kind of name that any type has decides, and two types mean none.
    fn find(&self, key: &str) -> Option<&MailType> {
        let named = |kind: usize| Vec::from_iter(self.types.iter().filter(|mail| mail.names[kind] == key));
        let found = (0..3).map(named).find(|found| !found.is_empty())?;
        (found.len() == 1).then(|| found[0])
    }

    /// Adds the mailbox of `slot` to the record of its coroutine, unless that holds nothing.
    pub(super) fn write(&self, mailboxes: &Mailboxes, slot: u32, record: &mut Writer<'_>) -> Result<(), Error> {
        let mut lists = Vec::new();
        for mail in &self.types {
            let place = |error: Error| error.at(format_args!("a `{}` in a mailbox", mail.names[0]));
            let values = (mail.write)(mailboxes, slot).map_err(Error::unsaveable).map_err(place)?;
            if !values.is_empty() {
                let key = mail.names[..2].iter().find(|key| self.find(key).is_some_and(|found| found.id == mail.id));
                let key = key.ok_or_else(|| place(Error::unsaveable(NAMESAKES)))?;
                lists.push((Value::text(key.clone()), Value::List(values)));
            }
        }
        if !lists.is_empty() {
            record.put(script::MAIL, Value::Map(lists));
        }
        Ok(())
    }

    pub(super) fn read(&self, record: &mut Reader<'_>) -> Result<Vec<LoadedMail>, Error> {
        let Some(lists) = record.take_optional(script::MAIL) else { return Ok(Vec::new()) };
        let (mut lists, mut loaded) = (Reader::new(record.save, lists)?, Vec::new());
        while let Some(key) = lists.leftover() {
            let values = lists.list(key)?;
            let mail = self.find(key).ok_or_else(|| {
                Error::outdated(format_args!(
                    "its mailbox holds a `{key:.80}`, and it no longer receives exactly one type of that name; if you \
                     renamed the type, give it `#[serde(rename = \"{key:.80}\")]`"
                ))
            })?;
            let misfit =
                |cause| Error::outdated(format_args!("a `{key}` in its mailbox does not fit its type: {cause}"));
            for value in values {
                loaded.push((mail.id, (mail.read)(value).map_err(misfit)?));
            }
        }
        Ok(loaded)
    }
}

impl<T: SavedValue + Clone + Send + Sync + 'static> Persist for Receive<T> {
    fn key() -> String {
        key::call(key::RECEIVE, &[type_name::<T>()])
    }

    fn list_types(types: &mut TypeList) {
        types.add::<T>();
        types.mail.add::<T>();
    }

    fn save(&self, _: &mut Writer<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn load(_: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(receive())
    }
}

/// One that is suspended has waited, so there is nothing to write.
impl<T: SavedValue + Clone + Send + Sync + 'static> Persist for Receiving<T> {
    fn key() -> String {
        Receive::<T>::key()
    }

    fn list_types(types: &mut TypeList) {
        Receive::<T>::list_types(types);
    }

    fn save(&self, _: &mut Writer<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        record.save.waits.borrow_mut().receivers.push(TypeId::of::<T>());
        Ok(Self::new(true))
    }
}
