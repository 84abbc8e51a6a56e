//! Compares the hashes of two versions of a body.
//!
//! The macro cuts a body with `n` yields into `2n + 1` segments: the statements before the first yield, that yield,
//! the statements after it, and so on. It hashes each statement and yield twice, and writes that as `shape:exact`.
//! `shape` leaves out the literals and constants. The hash of a yield is followed by one for each branch of an `all`
//! or a `race` in it. `wire::hashes` has the separators.
//!
//! A hash that only one version has is an edit, which is harmless. A hash that both have, in different segments,
//! means that the statement has moved across a yield.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use crate::save::value::binary;
use crate::save::wire::hashes::{BRANCH, EXACT, EXACT_WITH_STRING};

/// The hashes of each segment, branches aside.
pub(super) fn segments(code: &[String]) -> Vec<&str> {
    code.iter().filter_map(|segment| segment.split(BRANCH).next()).collect()
}

/// The hash of each branch of the nth yield.
pub(super) fn branches(code: &[String], index: usize) -> Vec<&str> {
    code.get(2 * index + 1).map_or_else(Vec::new, |segment| segment.split(BRANCH).skip(1).collect())
}

fn shape(hash: &str) -> &str {
    hash.split([EXACT, EXACT_WITH_STRING]).next().unwrap_or(hash)
}

/// The indices of the yields in `new` that have the shape of the nth in `old`, if there are more of those than before.
pub(super) fn added_lookalikes(old: &[&str], new: &[&str], index: usize) -> Vec<usize> {
    let saved = old.get(2 * index + 1).map(|hash| shape(hash));
    let [before, now] = [old, new].map(|segments| {
        let yields = segments.iter().skip(1).step_by(2).enumerate();
        Vec::from_iter(yields.filter(|(_, hash)| Some(shape(hash)) == saved).map(|(index, _)| index))
    });
    if now.len() > before.len() { now } else { Vec::new() }
}

/// Tells one version of a body from another. Users write it in a `was`, so it must never change.
pub(super) fn version(code: &[String]) -> u32 {
    u64::from_le_bytes(binary::checksum(code.join("\n").as_bytes())) as u32
}

/// Whether the nth yield is sure to be the same one in both, though `new` has more yields.
pub(super) fn is_anchored(old: &[&str], new: &[&str], index: usize) -> bool {
    let end = 2 * index + 2;
    let Some(((old_head, old_tail), (new_head, new_tail))) = old.split_at_checked(end).zip(new.split_at_checked(end))
    else {
        return false;
    };
    if old_head == new_head {
        return true;
    }
    // How many of the yields in `segments` look like the saved one.
    let alike = |segments: &[&str], view: fn(&str) -> &str| {
        segments.iter().skip(1).step_by(2).filter(|hash| view(hash) == view(old[end - 1])).count()
    };
    // None that was added could be taken for it.
    let stands_out = |view: fn(&str) -> &str| {
        view(old[end - 1]) == view(new[end - 1])
            && alike(old_head, view) == alike(new_head, view)
            && alike(new, view) <= alike(old, view)
    };
    let is_edited_in_place = || stands_out(shape) && alike(new, |hash| hash) < alike(old, |hash| hash);
    // Where the later yields cut the rest does not matter to this save.
    let (old_rest, new_rest) = (old_tail.join(" "), new_tail.join(" "));
    (stands_out(|hash| hash) || is_edited_in_place())
        && !was_reordered(&[old_head, &[&old_rest]].concat(), &[new_head, &[&new_rest]].concat())
}

pub(super) fn was_reordered(old: &[&str], new: &[&str]) -> bool {
    let shapes = moves(old, new, shape);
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
