//! Tells whether a patched function can go on from where an older version of it was saved.
//!
//! The macro cuts a body with `n` yields into `2n + 1` *places*: the statements before the first yield, that yield,
//! the statements after it, and so on. Each statement and yield is a *mark*, written `shape:exact`. Both halves are
//! hashes of its tokens, and `shape` has the literals and constants blanked. `=` stands for `:` if it holds a string.
//! The mark of a yield is followed by one for each branch of an `all` or a `race` in it, each after a `|`.
//!
//! A mark that only one version has is an edit, and harmless. A mark that both have, in different places, has moved.

use alloc::collections::btree_map::Entry;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::Error;
use super::value::Value;

/// What a save records, once, about each function in it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Outline {
    pub(super) yields: Vec<Yield>,
    /// The marks of each place, separated by spaces.
    pub(super) code: Vec<String>,
    /// The arguments that the body cannot change. While they are kept, a restart can read them from the locals.
    pub(super) constant_arguments: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Yield {
    /// The [key](super::Persist::key) of what it waits on.
    pub(super) on: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) label: Option<String>,
}

impl Outline {
    fn find(&self, label: &str) -> Option<usize> {
        self.yields.iter().position(|site| site.label.as_deref() == Some(label))
    }

    /// Why the nth yield of `self` may not be the nth of `saved`, if there is a doubt.
    fn doubt(&self, saved: &Self) -> Option<String> {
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
        if was_reordered(&saved.places(), &self.places()) {
            return Some("its yields were reordered, or a statement moved across one".into());
        }
        None
    }

    /// The marks of each place, branches aside.
    fn places(&self) -> Vec<&str> {
        self.code.iter().filter_map(|place| place.split('|').next()).collect()
    }

    /// The mark of each branch of the nth yield.
    fn branches(&self, index: usize) -> Vec<&str> {
        self.code.get(2 * index + 1).map_or_else(Vec::new, |place| place.split('|').skip(1).collect())
    }
}

fn was_reordered(old: &[&str], new: &[&str]) -> bool {
    let shapes = moves(old, new, |mark| mark.split([':', '=']).next().unwrap_or(mark));
    let mut marks = moves(old, new, |mark| mark);
    if !shapes.is_empty() || marks.keys().any(|mark| mark.contains('=')) {
        return true;
    }
    // Tuning the waits 1, 2, 3 into 2, 3, 4 seems to move marks too. Only numbers that trade places are no accident.
    loop {
        let filled: BTreeSet<usize> = marks.values().flat_map(|each| each.to.iter().copied()).collect();
        let before = marks.len();
        marks.retain(|_, each| each.from.iter().any(|place| filled.contains(place)));
        if marks.len() == before {
            return before > 0;
        }
    }
}

/// The places that have lost a mark, and those that have gained it.
struct Move {
    from: Vec<usize>,
    to: Vec<usize>,
}

/// The marks, as `view` sees them, that have moved.
fn moves<'a>(old: &[&'a str], new: &[&'a str], view: fn(&str) -> &str) -> BTreeMap<&'a str, Move> {
    let mut gains = BTreeMap::<&str, BTreeMap<usize, isize>>::new();
    for (places, gain) in [(old, -1), (new, 1)] {
        for (place, marks) in places.iter().enumerate() {
            for mark in marks.split_whitespace() {
                *gains.entry(view(mark)).or_default().entry(place).or_default() += gain;
            }
        }
    }
    let as_move = |(mark, places): (&'a str, BTreeMap<usize, isize>)| {
        let with = |sign| places.iter().filter(|(_, gain)| gain.signum() == sign).map(|(&place, _)| place).collect();
        (mark, Move { from: with(-1), to: with(1) })
    };
    gains.into_iter().map(as_move).filter(|(_, each)| !each.from.is_empty() && !each.to.is_empty()).collect()
}

/// One function, as it was saved and as it is now.
pub(super) struct Patch {
    saved: Outline,
    now: Outline,
    doubt: Option<String>,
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
        let found = self.counterpart(index, old)?;
        if was_reordered(&self.saved.branches(index), &self.now.branches(found)) {
            return Err(Error::outdated("the branches that it waits on were reordered"));
        }
        Ok(found)
    }

    fn counterpart(&self, index: usize, old: &Yield) -> Result<usize, Error> {
        let Some(label) = &old.label else {
            return self.doubt.as_ref().map_or(Ok(index), |doubt| Err(Error::outdated(doubt)));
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

/// Stands for one instance of a function: those of a generic one may wait on different things.
pub(super) type Instance = (usize, usize);

/// The outlines of the functions written so far.
#[derive(Default)]
pub(super) struct Outlines {
    seen: BTreeSet<Instance>,
    pub(super) table: BTreeMap<&'static str, Outline>,
}

impl Outlines {
    pub(super) fn add(&mut self, name: &'static str, instance: Instance, now: fn() -> Outline) -> Result<(), Error> {
        if !self.seen.insert(instance) {
            return Ok(());
        }
        match self.table.entry(name) {
            Entry::Vacant(entry) => _ = entry.insert(now()),
            Entry::Occupied(entry) if *entry.get() == now() => {}
            Entry::Occupied(_) => {
                let advice = "two functions have this name; give one `save = \"another name\"`";
                return Err(Error::unsaveable(advice).in_function(name));
            }
        }
        Ok(())
    }
}

/// The outlines in a save, each compared with the code once however many coroutines run it.
#[derive(Default)]
pub(super) struct Patches {
    pub(super) saved: BTreeMap<String, Outline>,
    compared: RefCell<BTreeMap<Instance, Rc<Patch>>>,
}

impl Patches {
    pub(super) fn new(saved: BTreeMap<String, Outline>) -> Self {
        Self { saved, compared: RefCell::default() }
    }

    pub(super) fn get(&self, name: &str, instance: Instance, now: fn() -> Outline) -> Result<Rc<Patch>, Error> {
        if let Some(patch) = self.compared.borrow().get(&instance) {
            return Ok(Rc::clone(patch));
        }
        let saved = self.saved.get(name).ok_or_else(|| Error::corrupt("its outline is missing"))?.clone();
        let now = now();
        let patch = Rc::new(Patch { doubt: now.doubt(&saved), saved, now });
        self.compared.borrow_mut().insert(instance, Rc::clone(&patch));
        Ok(patch)
    }
}
