//! Finds the yield of a save in a function that may have been patched since.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::hashes::{branches, is_anchored, segments, was_reordered};
use super::{Outline, Was};
use crate::save::Error;
use crate::save::value::Value;
use crate::save::wire::{Function as Fingerprint, Yield, key};

/// One function, as it was saved and as it is now.
pub(in crate::save) struct Patch {
    saved: Fingerprint,
    /// Format 1 does not have the Rust names of types.
    has_types: bool,
    now: Outline,
    /// A reason why the nth yield now may not be the nth that was saved, if there is one.
    mismatch: Option<String>,
}

fn find(function: &Fingerprint, label: &str) -> Option<usize> {
    function.yields.iter().position(|site| site.label.as_deref() == Some(label))
}

impl Patch {
    pub(super) fn new(saved: Fingerprint, format: u64, now: Outline) -> Self {
        let mut patch = Self { saved, has_types: format > 1, now, mismatch: None };
        let (before, now) = (patch.saved.yields.len(), patch.now.function.yields.len());
        let is_reordered = || was_reordered(&segments(&patch.saved.code), &segments(&patch.now.function.code));
        patch.mismatch = (before != now)
            .then(|| format!("its number of yields went from {before} to {now}"))
            .or_else(|| (0..before).find_map(|index| patch.mismatch_at(index)))
            .or_else(|| is_reordered().then(|| "its yields were reordered, or a statement moved across one".into()));
        patch
    }

    /// The index, in the code as it is now, of the yield that a save names by label or by number.
    pub(in crate::save) fn locate(&self, site: &Value) -> Result<usize, Error> {
        let saved = match *site {
            Value::Text(ref label) => find(&self.saved, label),
            Value::Unsigned(number) => usize::try_from(number).ok().and_then(|number| number.checked_sub(1)),
            _ => None,
        };
        let Some(index) = saved.filter(|&index| index < self.saved.yields.len()) else {
            return Err(Error::corrupt(format_args!(
                "it stands at a yield that its outline does not list: {}",
                site.describe()
            )));
        };
        let found = self.find_in_new_code(index).map_err(Error::outdated)?;
        if was_reordered(&branches(&self.saved.code, index), &branches(&self.now.function.code, found)) {
            return Err(Error::outdated("the branches that it waits on were reordered; put them back in that order"));
        }
        Ok(found)
    }

    fn find_in_new_code(&self, index: usize) -> Result<usize, String> {
        let label = self.saved.yields[index].label.as_deref();
        let (name, was) = match label {
            Some(label) => (format!("the yield `{label}`"), format!("\"{label}\"")),
            None => (format!("yield {}", index + 1), format!("{}", index + 1)),
        };
        let fix = format!("if that yield is still there, give it `label = \"a new name\", was = {was}`");
        let by_label = label.and_then(|label| find(&self.now.function, label));
        let by_was = || self.renamed().find(|&(old, _)| old == Some(index)).map(|(_, found)| found);
        let (found, is_vouched_for) = match (by_label, by_was(), label) {
            (Some(found), ..) => (found, false),
            (_, Some(found), _) => (found, true),
            (.., Some(label)) => return Err(format!("it no longer has a yield labelled `{label}`; {fix}")),
            _ => {
                let doubt = self.doubt_about(index);
                return doubt.map_or(Ok(index), |doubt| Err(format!("{doubt}; the save is at {name}, so {fix}")));
            }
        };
        match self.other_wait(index, found, is_vouched_for) {
            None => Ok(found),
            Some(change) if self.other_wait(index, found, true).is_some() => Err(format!("{name} {change}")),
            Some(change) => Err(format!("{name} {change}; that may be a type that was renamed, so {fix}")),
        }
    }

    /// The saved index and the present one of each yield whose `was` speaks of this save: one from before its label.
    fn renamed(&self) -> impl Iterator<Item = (Option<usize>, usize)> {
        self.now.renamed.iter().filter(|(label, _)| find(&self.saved, label).is_none()).filter_map(|&(label, was)| {
            let old = match was {
                Was::Number(number) => number.checked_sub(1),
                Was::Label(label) => find(&self.saved, label),
            };
            Some((old, find(&self.now.function, label)?))
        })
    }

    /// A reason why a yield with no label may no longer have this index.
    fn doubt_about(&self, index: usize) -> Option<String> {
        if self.renamed().any(|(old, found)| found == index && old.is_some()) {
            return Some("a `was` says that another yield now has its place".into());
        }
        let (old, new) = (&self.saved, &self.now.function);
        let has_only_grown_after = || {
            new.yields.len() > old.yields.len()
                && (0..=index).all(|index| self.mismatch_at(index).is_none())
                && is_anchored(&segments(&old.code), &segments(&new.code), index)
        };
        self.mismatch.as_ref().filter(|_| !has_only_grown_after()).cloned()
    }

    fn mismatch_at(&self, index: usize) -> Option<String> {
        let change = self.other_wait(index, index, false).map(|change| format!("yield {} {change}", index + 1));
        change.or_else(|| {
            let label = self.saved.yields[index].label.as_ref()?;
            (find(&self.now.function, label)? != index).then(|| format!("the yield labelled `{label}` has moved"))
        })
    }

    /// Says how the present yield `found` waits on something else than the saved one `index` did, if it does.
    ///
    /// If a `was` vouches for it, a type may have been renamed in a way that serde does not show.
    fn other_wait(&self, index: usize, found: usize, is_vouched_for: bool) -> Option<String> {
        let (old, new, types) = (&self.saved.yields[index], &self.now.function.yields[found], &self.now.types[found]);
        let mut are_same = Vec::new();
        let old_outline = key::rename_types(&old.on, |nth, serde| {
            let rust = old.types.get(nth).map_or(serde, String::as_str);
            let rust = (self.has_types && !is_vouched_for).then_some(rust);
            are_same.push(types.get(nth).is_some_and(|now| now.was_saved_as(serde, rust)));
            String::new()
        });
        let is_same = old_outline == key::rename_types(&new.on, |_, _| String::new()) && !are_same.contains(&false);
        let shown = |site: &Yield| {
            let types = if old.on == new.on { &site.types[..] } else { &[] };
            key::rename_types(&site.on, |nth, serde| types.get(nth).map_or(serde, String::as_str).into())
        };
        (!is_same).then(|| format!("waited on `{}`, and now waits on `{}`", shown(old), shown(new)))
    }
}
