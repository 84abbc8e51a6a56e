//! Tells whether a patched function can go on from where an older version of it was saved.

mod hashes;
mod patch;

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ptr;

use self::patch::Patch;
use super::Error;
use super::type_name::TypeName;
use super::value::Text;
use super::wire::{Function as Fingerprint, frame};

/// What saves from before a yield had its label call it: the `was` of `yield_!`.
#[derive(Clone, Copy, Debug)]
pub enum Was {
    /// It had no label. Counts from 1.
    Number(usize),
    /// It had another. Or this is its number in one version alone, as in `2@1f3a9c04`.
    Label(&'static str),
}

/// A function as it is now.
pub(super) struct Outline {
    /// What a save holds of it.
    pub(super) function: Fingerprint,
    /// By yield, the types in its key.
    pub(super) types: Vec<Vec<TypeName>>,
    pub(super) renamed: &'static [(&'static str, Was)],
}

/// Identifies one instance of a function. The instances of a generic function may wait on different things.
pub(super) type Instance = (usize, usize);

/// The fingerprints of the functions written so far.
#[derive(Default)]
pub(super) struct Fingerprints {
    /// The name in `table` of each instance.
    seen: BTreeMap<(Instance, Text), Text>,
    pub(super) table: BTreeMap<Text, Fingerprint>,
}

impl Fingerprints {
    /// Gives the name under which the table holds this instance's fingerprint.
    pub(super) fn add(&mut self, function: Text, instance: Instance, now: fn() -> Outline) -> Result<Text, Error> {
        let unseen = match self.seen.entry((instance, function.clone())) {
            Entry::Occupied(seen) => return Ok(seen.get().clone()),
            Entry::Vacant(unseen) => unseen,
        };
        let (now, mut name, mut ordinal) = (now().function, function.clone(), 1);
        while let Some(other) = self.table.get(&name).filter(|other| **other != now) {
            if other.code != now.code {
                let advice = "two functions have this name; give one `save = \"another name\"`";
                return Err(Error::unsaveable(advice).in_function(&function));
            }
            ordinal += 1;
            name = frame::instance(&function, ordinal).into();
        }
        self.table.insert(name.clone(), now);
        Ok(unseen.insert(name).clone())
    }

    pub(super) fn blocks(&self) -> BTreeMap<&str, Vec<&str>> {
        let nested = self.table.iter().filter(|(_, function)| function.yields.iter().any(|it| !it.inside.is_empty()));
        nested.map(|(name, function)| (&**name, function.yields.iter().map(|it| &*it.inside).collect())).collect()
    }
}

/// The fingerprints in a save, each compared with the code once however many coroutines run it.
#[derive(Default)]
pub(super) struct Patches {
    pub(super) saved: BTreeMap<String, Fingerprint>,
    /// That of the save.
    pub(super) format: u64,
    /// By the address of the saved fingerprint, and the instance that loads it.
    compared: RefCell<BTreeMap<(usize, Instance), Rc<Patch>>>,
}

impl Patches {
    pub(super) fn new(
        mut saved: BTreeMap<String, Fingerprint>,
        blocks: BTreeMap<String, Vec<String>>,
        format: u64,
    ) -> Result<Self, Error> {
        for (name, blocks) in blocks {
            let Some(function) = saved.get_mut(&name).filter(|function| function.yields.len() == blocks.len()) else {
                return Err(Error::corrupt("its outline is missing, or does not fit its `blocks`").in_function(&name));
            };
            function.yields.iter_mut().zip(blocks).for_each(|(site, inside)| site.inside = inside);
        }
        Ok(Self { saved, format, compared: RefCell::default() })
    }

    pub(super) fn get(&self, name: &str, instance: Instance, now: fn() -> Outline) -> Result<Rc<Patch>, Error> {
        let saved = self.saved.get(name).ok_or_else(|| Error::corrupt("its outline is missing"))?;
        let pair = (ptr::from_ref(saved).addr(), instance);
        if let Some(patch) = self.compared.borrow().get(&pair) {
            return Ok(Rc::clone(patch));
        }
        let patch = Rc::new(Patch::new(saved.clone(), self.format, now()));
        self.compared.borrow_mut().insert(pair, Rc::clone(&patch));
        Ok(patch)
    }
}
