//! Finds the yield of a save in a function that may have been patched since.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::hashes::{added_lookalikes, branches, is_anchored, segments, version, was_reordered};
use super::{Outline, Was};
use crate::save::Error;
use crate::save::value::Value;
use crate::save::wire::{Function as Fingerprint, Yield, key};

/// One function, as it was saved and as it is now.
pub(in crate::save) struct Patch {
    saved: Fingerprint,
    /// That has neither the Rust names of types nor the blocks around a yield.
    is_format_1: bool,
    now: Outline,
    /// The saved index and the present one of each yield whose `was` speaks of this save.
    renamed: Vec<(usize, usize)>,
    /// A reason why the nth yield now may not be the nth that was saved, if there is one.
    mismatch: Option<String>,
}

fn find(function: &Fingerprint, label: &str) -> Option<usize> {
    function.yields.iter().position(|site| site.label.as_deref() == Some(label))
}

/// A `was` that speaks of this yield in this version alone.
fn in_version(function: &Fingerprint, index: usize) -> String {
    format!("{}@{:08x}", index + 1, version(&function.code))
}

/// Pairs the saved yields with those whose `was` names them. A bare number may mean another version, so it comes last.
fn renamed(saved: &Fingerprint, now: &Outline) -> Vec<(usize, usize)> {
    let is_unlabelled = |&index: &usize| saved.yields.get(index).is_some_and(|site| site.label.is_none());
    let by_name = |was| match was {
        Was::Label(name) => find(saved, name).or_else(|| {
            let index = name.split_once('@')?.0.parse::<usize>().ok()?.checked_sub(1)?;
            (in_version(saved, index) == name).then_some(index)
        }),
        Was::Number(_) => None,
    };
    let by_number = |was| match was {
        Was::Number(number) => number.checked_sub(1).filter(is_unlabelled),
        Was::Label(_) => None,
    };
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for lookup in [&by_name as &dyn Fn(Was) -> Option<usize>, &by_number] {
        for &(label, was) in now.renamed.iter().filter(|(label, _)| find(saved, label).is_none()) {
            let pair = lookup(was).zip(find(&now.function, label));
            let is_new = |new: &(usize, usize)| pairs.iter().all(|pair| pair.0 != new.0 && pair.1 != new.1);
            pairs.extend(pair.filter(is_new));
        }
    }
    pairs
}

impl Patch {
    pub(super) fn new(saved: Fingerprint, format: u64, now: Outline) -> Self {
        let renamed = renamed(&saved, &now);
        let mut patch = Self { saved, is_format_1: format == 1, now, renamed, mismatch: None };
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
        let name = label.map_or_else(|| format!("yield {}", index + 1), |label| format!("the yield `{label}`"));
        let fix = || self.advice(index);
        let by_label = label.and_then(|label| find(&self.now.function, label));
        let by_was = || self.renamed.iter().find(|&&(old, _)| old == index).map(|&(_, found)| found);
        let (found, is_vouched_for) = match (by_label, by_was(), label) {
            (Some(found), ..) => (found, false),
            (_, Some(found), _) => (found, true),
            (.., Some(label)) => return Err(format!("it no longer has a yield labelled `{label}`; {}", fix())),
            _ => {
                let doubt = self.doubt_about(index);
                return doubt.map_or(Ok(index), |doubt| Err(format!("{doubt}; the save is at {name}, so {}", fix())));
            }
        };
        match self.other_wait(index, found, is_vouched_for) {
            None => Ok(found),
            Some(change) if self.other_wait(index, found, true).is_some() => Err(format!("{name} {change}")),
            Some(change) => Err(format!("{name} {change}; that may be a type that was renamed, so {}", fix())),
        }
    }

    /// How to say where the nth saved yield is now.
    fn advice(&self, index: usize) -> String {
        let start = "if that yield is still there, give it `label = \"a new name\", was =";
        match &self.saved.yields[index].label {
            Some(label) => format!("{start} \"{label}\"`"),
            None => format!(
                "{start} {}`, or `was = \"{}\"` if that number meant another yield in another release",
                index + 1,
                in_version(&self.saved, index)
            ),
        }
    }

    /// A reason why a yield with no label may no longer have this index.
    fn doubt_about(&self, index: usize) -> Option<String> {
        if self.renamed.iter().any(|&(_, found)| found == index) {
            return Some("a `was` says that another yield now has its place".into());
        }
        if let Some(mismatch) = &self.mismatch {
            return (!self.has_only_grown_after(index)).then(|| mismatch.clone());
        }
        let (old, new) = (&self.saved.yields[index].inside, &self.now.function.yields[index].inside);
        (old != new && old.replace("else", "if") == new.replace("else", "if"))
            .then(|| "a yield has moved between an `if` and an `else`".into())
    }

    fn has_only_grown_after(&self, index: usize) -> bool {
        let (old, new) = (&self.saved.yields, &self.now.function.yields);
        let (old_code, new_code) = (segments(&self.saved.code), segments(&self.now.function.code));
        // To the hashes, a yield that is added at the end of a block is just like the one after that block.
        let is_in_its_block = || {
            let inside = &new[index].inside;
            let is_elsewhere = |other: usize| other > index && new.get(other).is_some_and(|it| it.inside != *inside);
            if self.is_format_1 {
                inside.is_empty() || !added_lookalikes(&old_code, &new_code, index).into_iter().any(is_elsewhere)
            } else {
                old[index].inside == *inside
            }
        };
        new.len() > old.len()
            && (0..=index).all(|index| self.mismatch_at(index).is_none())
            && is_in_its_block()
            && is_anchored(&old_code, &new_code, index)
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
            let rust = (!self.is_format_1 && !is_vouched_for).then_some(rust);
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
