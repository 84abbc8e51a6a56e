//! Mailboxes, and waits for mail, in a save.
//!
//! `send` cannot ask for serde's traits, but each `receive` in a script that saves has them. So a script lists the types
//! that it can ever receive, and its mailbox is written and read with that list. A value of any other type could never
//! leave the mailbox, and is left out.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

use crate::save::Error;
use crate::save::record::{Persist, Reader, SavedValue, Writer};
use crate::save::type_name::type_name;
use crate::save::value::{Value, ValueError};
use crate::save::wire::{self, key, script};
use crate::scheduler::mail::{Receive, Receiving, receive};
use crate::scheduler::mailboxes::Mailboxes;

/// The types that one script can receive, in any of its children.
#[derive(Default)]
pub struct MailTypes {
    types: Vec<MailType>,
    /// The functions that have been looked into, since one may yield itself.
    functions: BTreeSet<TypeId>,
}

struct MailType {
    id: TypeId,
    /// Its name in serde, and how many types of the script so far have that name.
    name: (String, usize),
    write: fn(&Mailboxes, u32) -> Result<Vec<Value>, ValueError>,
    read: fn(&Value) -> Result<Post, ValueError>,
}

/// Puts a value that was loaded in the mailbox of a slot, which is one of so many.
type Post = Box<dyn FnOnce(&Mailboxes, u32, usize)>;

/// One value that was loaded, and its type.
pub(super) type LoadedMail = (TypeId, Post);

impl MailTypes {
    pub(super) fn of<C: Persist>() -> Self {
        let mut types = Self::default();
        C::list_mail(&mut types);
        types
    }

    /// Notes that a function is being looked into, and tells whether that is news.
    pub(in crate::save) fn enter(&mut self, function: TypeId) -> bool {
        self.functions.insert(function)
    }

    fn add<T: SavedValue + Clone + Send + Sync + 'static>(&mut self) {
        if self.types.iter().any(|known| known.id == TypeId::of::<T>()) {
            return;
        }
        let name = type_name::<T>();
        let namesakes = self.types.iter().filter(|known| known.name.0 == name).count();
        self.types.push(MailType {
            id: TypeId::of::<T>(),
            name: (name, namesakes + 1),
            write: |mailboxes, slot| match mailboxes.find::<T>() {
                Some(queues) => queues.borrow().iter(slot).map(Value::of).collect(),
                None => Ok(Vec::new()),
            },
            read: |value| {
                let value: T = value.read_user_value()?;
                Ok(Box::new(move |mailboxes, slot, slots| mailboxes.push(slot, slots, value)))
            },
        });
    }

    /// Adds the mailbox of `slot` to the record of its coroutine, unless that holds nothing.
    pub(super) fn write(&self, mailboxes: &Mailboxes, slot: u32, record: &mut Writer<'_>) -> Result<(), Error> {
        let mut lists = Vec::new();
        for mail in &self.types {
            let unsaveable = |cause| Error::unsaveable(cause).at(format_args!("a `{}` in a mailbox", mail.name.0));
            let values = (mail.write)(mailboxes, slot).map_err(unsaveable)?;
            lists.extend((!values.is_empty()).then(|| (Value::text(mail.key()), Value::List(values))));
        }
        if !lists.is_empty() {
            record.put(script::MAIL, Value::Map(lists));
        }
        Ok(())
    }

    pub(super) fn read(&self, record: &mut Reader<'_>) -> Result<Vec<LoadedMail>, Error> {
        let Some(lists) = record.take_optional(script::MAIL) else { return Ok(Vec::new()) };
        let (mut lists, mut loaded) = (Reader::new(record.save, lists)?, Vec::new());
        for (mail, key) in self.types.iter().map(|mail| (mail, mail.key())) {
            let misfit =
                |cause| Error::outdated(format_args!("a `{key}` in its mailbox does not fit its type: {cause}"));
            for value in if lists.has(&key) { lists.list(&key)? } else { &[] } {
                loaded.push((mail.id, (mail.read)(value).map_err(misfit)?));
            }
        }
        match lists.leftover() {
            Some(key) => {
                Err(Error::outdated(format_args!("its mailbox holds a `{key:.80}`, which it no longer receives")))
            }
            None => Ok(loaded),
        }
    }
}

impl MailType {
    fn key(&self) -> String {
        match &self.name {
            (name, 1) => name.clone(),
            (name, ordinal) => wire::local::repeated(name, *ordinal),
        }
    }
}

impl<T: SavedValue + Clone + Send + Sync + 'static> Persist for Receive<T> {
    fn key() -> String {
        key::call(key::RECEIVE, &[type_name::<T>()])
    }

    fn list_mail(types: &mut MailTypes) {
        types.add::<T>();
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

    fn list_mail(types: &mut MailTypes) {
        types.add::<T>();
    }

    fn save(&self, _: &mut Writer<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        record.save.waits.borrow_mut().receivers.push(TypeId::of::<T>());
        Ok(Self::new(true))
    }
}
