//! Tells whether a patched function can go on from where an older version of it was saved.
//!
//! The macro cuts a body with `n` yields into `2n + 1` segments: the statements before the first yield, that yield,
//! the statements after it, and so on. It hashes each statement and yield twice, and writes that as `shape:exact`.
//! `shape` leaves out the literals and constants. The hash of a yield is followed by one for each branch of an `all`
//! or a `race` in it. `wire::hashes` has the separators.
//!
//! A hash that only one version has is an edit, which is harmless. A hash that both have, in different segments,
//! means that the statement has moved across a yield.

use alloc::collections::btree_map::Entry;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ptr;

use super::Error;
use super::value::{Text, Value};
use super::wire::hashes::{BRANCH, EXACT, EXACT_WITH_STRING};
use super::wire::{Function as Fingerprint, Yield, frame};

impl Fingerprint {
    fn find(&self, label: &str) -> Option<usize> {
        self.yields.iter().position(|site| site.label.as_deref() == Some(label))
    }

    /// A reason why the nth yield of `self` may not be the nth yield of `saved`, if there is one.
    fn mismatch(&self, saved: &Self) -> Option<String> {
        let (before, now) = (saved.yields.len(), self.yields.len());
        if before != now {
            return Some(format!("its number of yields went from {before} to {now}"));
        }
        for (index, (old, new)) in saved.yields.iter().zip(&self.yields).enumerate() {
            if old.on != new.on {
                return Some(format!("yield {} waited on `{}`, and now waits on `{}`", index + 1, old.on, new.on));
            }
            if let Some(label) = &old.label
                && self.find(label).is_some_and(|found| found != index)
            {
                return Some(format!("the yield labelled `{label}` has moved"));
            }
        }
        if was_reordered(&saved.segments(), &self.segments()) {
            return Some("its yields were reordered, or a statement moved across one".into());
        }
        None
    }

    /// The hashes of each segment, branches aside.
    fn segments(&self) -> Vec<&str> {
        self.code.iter().filter_map(|segment| segment.split(BRANCH).next()).collect()
    }

    /// The hash of each branch of the nth yield.
    fn branches(&self, index: usize) -> Vec<&str> {
        self.code.get(2 * index + 1).map_or_else(Vec::new, |segment| segment.split(BRANCH).skip(1).collect())
    }
}

fn was_reordered(old: &[&str], new: &[&str]) -> bool {
    let shapes = moves(old, new, |hash| hash.split([EXACT, EXACT_WITH_STRING]).next().unwrap_or(hash));
    let mut hashes = moves(old, new, |hash| hash);
    if !shapes.is_empty() || hashes.keys().any(|hash| hash.contains(EXACT_WITH_STRING)) {
        return true;
    }
    // Changing the waits 1, 2, 3 into 2, 3, 4 also seems to move hashes. So count a move only if it is part of a cycle,
    // in which every segment that loses a hash gains another.
    loop {
        let filled: BTreeSet<usize> = hashes.values().flat_map(|each| each.to.iter().copied()).collect();
        let before = hashes.len();
        hashes.retain(|_, each| each.from.iter().any(|segment| filled.contains(segment)));
        if hashes.len() == before {
            return before > 0;
        }
    }
}

/// The segments that have lost a hash, and those that have gained it.
struct Move {
    from: Vec<usize>,
    to: Vec<usize>,
}

/// The hashes, as `view` sees them, that have moved.
fn moves<'a>(old: &[&'a str], new: &[&'a str], view: fn(&str) -> &str) -> BTreeMap<&'a str, Move> {
    let mut gains = BTreeMap::<&str, BTreeMap<usize, isize>>::new();
    for (segments, gain) in [(old, -1), (new, 1)] {
        for (segment, hashes) in segments.iter().enumerate() {
            for hash in hashes.split_whitespace() {
                *gains.entry(view(hash)).or_default().entry(segment).or_default() += gain;
            }
        }
    }
    let as_move = |(hash, segments): (&'a str, BTreeMap<usize, isize>)| {
        let with =
            |sign| segments.iter().filter(|(_, gain)| gain.signum() == sign).map(|(&segment, _)| segment).collect();
        (hash, Move { from: with(-1), to: with(1) })
    };
    gains.into_iter().map(as_move).filter(|(_, each)| !each.from.is_empty() && !each.to.is_empty()).collect()
}

/// One function, as it was saved and as it is now.
pub(super) struct Patch {
    saved: Fingerprint,
    now: Fingerprint,
    mismatch: Option<String>,
}

impl Patch {
    /// The index, in the code as it is now, of the yield that a save names by label or by number.
    pub(super) fn locate(&self, site: &Value) -> Result<usize, Error> {
        let saved = match *site {
            Value::Text(ref label) => self.saved.find(label),
            Value::Unsigned(number) => usize::try_from(number).ok().and_then(|number| number.checked_sub(1)),
            _ => None,
        };
        let Some((index, old)) = saved.and_then(|index| Some((index, self.saved.yields.get(index)?))) else {
            return Err(Error::corrupt(format_args!(
                "it stands at a yield that its outline does not list: {}",
                site.describe()
            )));
        };
        let found = self.find_in_new_code(index, old)?;
        if was_reordered(&self.saved.branches(index), &self.now.branches(found)) {
            return Err(Error::outdated("the branches that it waits on were reordered"));
        }
        Ok(found)
    }

    fn find_in_new_code(&self, index: usize, old: &Yield) -> Result<usize, Error> {
        let Some(label) = &old.label else {
            return self.mismatch.as_ref().map_or(Ok(index), |mismatch| Err(Error::outdated(mismatch)));
        };
        match self.now.find(label).map(|index| (index, &self.now.yields[index].on)) {
            Some((index, on)) if *on == old.on => Ok(index),
            Some((_, on)) => Err(Error::outdated(format_args!(
                "the yield `{label}` waited on `{}`, and now waits on `{on}`",
                old.on
            ))),
            None => Err(Error::outdated(format_args!("it no longer has a yield labelled `{label}`"))),
        }
    }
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
    pub(super) fn add(&mut self, function: Text, instance: Instance, now: fn() -> Fingerprint) -> Result<Text, Error> {
        let unseen = match self.seen.entry((instance, function.clone())) {
            Entry::Occupied(seen) => return Ok(seen.get().clone()),
            Entry::Vacant(unseen) => unseen,
        };
        let (now, mut name, mut ordinal) = (now(), function.clone(), 1);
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
}

/// The fingerprints in a save, each compared with the code once however many coroutines run it.
#[derive(Default)]
pub(super) struct Patches {
    pub(super) saved: BTreeMap<String, Fingerprint>,
    /// By the address of the saved fingerprint, and the instance that loads it.
    compared: RefCell<BTreeMap<(usize, Instance), Rc<Patch>>>,
}

impl Patches {
    pub(super) fn new(saved: BTreeMap<String, Fingerprint>) -> Self {
        Self { saved, compared: RefCell::default() }
    }

    pub(super) fn get(&self, name: &str, instance: Instance, now: fn() -> Fingerprint) -> Result<Rc<Patch>, Error> {
        let saved = self.saved.get(name).ok_or_else(|| Error::corrupt("its outline is missing"))?;
        let pair = (ptr::from_ref(saved).addr(), instance);
        if let Some(patch) = self.compared.borrow().get(&pair) {
            return Ok(Rc::clone(patch));
        }
        let now = now();
        let patch = Rc::new(Patch { mismatch: now.mismatch(saved), saved: saved.clone(), now });
        self.compared.borrow_mut().insert(pair, Rc::clone(&patch));
        Ok(patch)
    }
}
