//! One fight: the arena and its scripts, which step, rewind and save together.

use std::collections::VecDeque;
use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process;

use coroutine_runtime::save::{Registry, Save};
use coroutine_runtime::{Inspection, Scheduler, Snapshot};
use serde::{Deserialize, Serialize};

use crate::arena::{Arena, Controls};
use crate::boss::{encounter, intro};

/// The seconds in one step.
pub const STEP: f32 = 1.0 / 60.0;
const REWIND_STEPS: usize = 600;
const SLOW_MOTION: f32 = 0.3;

pub struct Fight {
    pub arena: Arena,
    scripts: Scheduler<Arena>,
    /// How things stood before each of the latest steps.
    history: VecDeque<(Arena, Snapshot<Arena>)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SaveFile {
    arena: Arena,
    scripts: Save,
}

impl Fight {
    pub fn new() -> Self {
        let mut fight = Self::without_scripts(Arena::default());
        fight.scripts.execute_once(encounter(), &mut fight.arena);
        fight
    }

    fn without_scripts(arena: Arena) -> Self {
        Self { arena, scripts: Scheduler::builder().require_clone(true).build(), history: VecDeque::new() }
    }

    pub fn step(&mut self, controls: Controls) {
        if self.history.len() == REWIND_STEPS {
            self.history.pop_front();
        }
        self.history.push_back((self.arena.clone(), self.scripts.snapshot().expect("every script has `clone`")));

        self.arena.controls = controls;
        self.scripts.set_time_scale(if controls.slow { SLOW_MOTION } else { 1.0 }).expect("both scales are valid");
        self.scripts.tick(STEP, &mut self.arena);
        self.arena.advance(self.scripts.time().dt());
    }

    /// Undoes one step, and tells whether there was one to undo.
    pub fn rewind(&mut self) -> bool {
        let Some((arena, snapshot)) = self.history.pop_back() else { return false };
        self.scripts.restore(&snapshot).expect("the snapshot is this scheduler's own");
        self.arena = arena;
        true
    }

    /// How many steps led here.
    pub fn frame(&self) -> u64 {
        self.scripts.time().frame()
    }

    pub fn rewindable_secs(&self) -> f32 {
        self.history.len() as f32 * STEP
    }

    pub fn inspect(&self) -> Inspection {
        self.scripts.inspect()
    }

    pub fn save(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let file = SaveFile { arena: self.arena.clone(), scripts: self.scripts.save(&registry())? };
        let json = serde_json::to_vec(&file)?;
        Ok(replace_file(path, |file| file.write_all(&json))?)
    }

    pub fn load(path: &Path) -> Result<Self, Box<dyn Error>> {
        let SaveFile { arena, scripts } = serde_json::from_slice(&fs::read(path)?)?;
        let fight = Self::without_scripts(arena);
        fight.scripts.load(&scripts, &registry())?;
        Ok(fight)
    }
}

fn registry() -> Registry<Arena> {
    Registry::new().with(encounter).with(intro)
}

/// Writes beside `path` and then renames, so that a crash or a full disk leaves the old file whole.
fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.tmp", process::id()));
    File::create(&draft)
        .and_then(|mut file| write(&mut file).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file_and_no_other() {
        let folder = std::env::temp_dir().join(format!("boss-fight-test-{}", process::id()));
        fs::create_dir(&folder).unwrap();
        let path = folder.join("save.json");
        replace_file(&path, |file| file.write_all(b"old")).unwrap();
        let full_disk = |file: &mut File| file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into()));
        assert!(replace_file(&path, full_disk).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        fs::remove_dir_all(&folder).unwrap();
    }

    #[test]
    fn rewinding_stops_at_the_oldest_step_kept() {
        let mut fight = Fight::new();
        (0..REWIND_STEPS + 5).for_each(|_| fight.step(Controls::default()));
        while fight.rewind() {}
        assert_eq!(fight.frame(), 5);
    }
}
