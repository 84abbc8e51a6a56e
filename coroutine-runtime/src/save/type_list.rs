//! The user's types that a script waits on: its events, mail, conditions and custom waits.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

use super::record::{Persist, SavedValue};
use super::scheduler::MailTypes;
use super::type_name::TypeName;
use super::wire::key;

/// Filled by [`Persist::list_types`].
#[derive(Default)]
pub struct TypeList {
    /// In the order in which a key names them.
    names: Vec<TypeName>,
    pub(super) mail: MailTypes,
    /// Present if it looks into child functions. Holds those that it has entered, since one may yield itself.
    functions: Option<BTreeSet<TypeId>>,
}

impl TypeList {
    /// The types in the key of a script.
    pub(super) fn in_key(list_types: fn(&mut Self)) -> Vec<TypeName> {
        let mut types = Self::default();
        list_types(&mut types);
        types.names
    }

    /// The types that a script can receive, in any of its children.
    pub(super) fn mail_of<C: Persist>() -> MailTypes {
        let mut types = Self { functions: Some(BTreeSet::new()), ..Self::default() };
        C::list_types(&mut types);
        types.mail
    }

    /// What a script is listed under: its key, with a name for each type that tells it from others.
    pub(super) fn name_of<C: Persist>() -> String {
        let types = Self::in_key(C::list_types);
        key::rename_types(&C::key(), |index, name| types.get(index).map_or(name, TypeName::best).into())
    }

    /// Tells whether to look into a function now.
    pub(super) fn enter(&mut self, function: TypeId) -> bool {
        self.functions.as_mut().is_some_and(|functions| functions.insert(function))
    }

    pub(super) fn add<T: SavedValue>(&mut self) {
        self.names.push(TypeName::of::<T>());
    }
}
