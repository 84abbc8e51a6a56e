//! The model's groups: each question walks up through the parents, and each frame adds to every clock.

use std::iter::successors;

use super::State;
use crate::stage::{PARENTS, Who};

#[derive(Clone, Copy)]
pub struct Group {
    parent: Option<usize>,
    pub paused: bool,
    pub holds: u32,
    pub halves: i64,
    /// Its rate in this frame, and its reading. A group that has been removed has no clock.
    clock: Option<(f64, f64)>,
}

impl State {
    /// Makes a new group for the scenario to use at `index`.
    pub fn make_group(&mut self, index: usize) {
        let parent = PARENTS[index].map(|parent| self.groups[parent]);
        self.groups[index] = self.all_groups.len();
        self.all_groups.push(Group { parent, paused: false, holds: 0, halves: 2, clock: Some(self.clock_of(parent)) });
    }

    /// Cuts a group off from those around it. Its members stay as frozen as they were, until it is forgotten.
    pub fn close_group(&mut self, root: usize) {
        for group in (0..self.all_groups.len()).filter(|&group| self.is_within(group, root)).collect::<Vec<_>>() {
            (self.all_groups[group].paused, self.all_groups[group].clock) = (self.is_frozen(group), None);
        }
        self.all_groups[root].parent = None;
    }

    /// Lets go of whoever has outlived a closed group.
    pub fn forget_group(&mut self, root: usize) {
        self.members(root).into_iter().for_each(|who| self.co(who).group = None);
    }

    /// A group, and those around it.
    fn outwards(&self, group: usize) -> impl Iterator<Item = usize> {
        successors(Some(group), |&inner| self.all_groups[inner].parent)
    }

    fn is_within(&self, group: usize, root: usize) -> bool {
        self.outwards(group).any(|outer| outer == root)
    }

    pub fn members(&self, root: usize) -> Vec<Who> {
        let members = self.all.iter().filter(|(_, co)| co.group.is_some_and(|group| self.is_within(group, root)));
        members.map(|(&who, _)| who).collect()
    }

    pub fn is_frozen(&self, group: usize) -> bool {
        self.outwards(group).map(|outer| self.all_groups[outer]).any(|outer| outer.paused || outer.holds > 0)
    }

    /// The rate in this frame, and the reading.
    pub fn clock_of(&self, group: Option<usize>) -> (f64, f64) {
        group.and_then(|group| self.all_groups[group].clock).unwrap_or((1.0, self.elapsed as f64))
    }

    pub fn advance_groups(&mut self) {
        for group in self.groups {
            let rate: f64 = self.outwards(group).map(|outer| self.all_groups[outer].halves as f64 / 2.0).product();
            self.all_groups[group].clock = Some((rate, self.clock_of(Some(group)).1 + rate * self.dt as f64));
        }
    }
}
