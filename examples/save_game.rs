//! Saves in the middle of a cutscene, and finishes it in a second process.
//!
//! With no arguments it does both, through a temporary file. `save FILE` and `load FILE` each do one half.

use std::error::Error;
use std::path::Path;
use std::process::{self, Command, ExitCode};
use std::{env, fs};

use coroutine_runtime::save::{Registry, Save};
use coroutine_runtime::{Scheduler, Wait, coroutines};
use serde::{Deserialize, Serialize};

const DT: f32 = 0.1;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Game {
    hero_x: u32,
    over: bool,
}

/// The world and its scripts go in one file, so that they cannot drift apart.
#[derive(Serialize, Deserialize)]
struct SaveFile {
    game: Game,
    scripts: Save,
}

#[coroutines(save, debug)]
mod scripts {
    use super::*;

    #[coroutine(save = "cutscene")]
    pub fn cutscene(#[world] game: &mut Game) {
        yield_!(say("Guard: Halt!"));
        let steps = yield_!(walk_to(5), label = "approach");
        yield_!(say(lend!(&format!("Guard: {steps} steps are far enough."))));
        game.over = true;
    }

    #[coroutine]
    fn say(#[lent] line: &str) {
        println!("  {line}");
        yield_!(Wait::Secs(1.0));
    }

    #[coroutine]
    fn walk_to(#[world] game: &mut Game, goal: u32) -> u32 {
        let start = game.hero_x;
        for x in start + 1..=goal {
            game.hero_x = x;
            println!("  The hero steps to {x}.");
            yield_!(Wait::Secs(0.5));
        }
        goal - start
    }
}

/// Only what the scheduler runs directly is listed. Inline children come with their parents.
fn registry() -> Registry<Game> {
    Registry::new().with(scripts::cutscene)
}

fn play_and_save(path: &Path) -> Result<(), Box<dyn Error>> {
    let (sched, mut game) = (Scheduler::new(), Game::default());
    sched.execute_once(scripts::cutscene(), &mut game);
    while game.hero_x < 3 {
        sched.tick(DT, &mut game);
    }
    println!("Saving here:\n{}", sched.inspect());
    let file = SaveFile { game, scripts: sched.save(&registry())? };
    Ok(fs::write(path, serde_json::to_string_pretty(&file)?)?)
}

fn load_and_finish(path: &Path) -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(path)?;
    // Some Windows editors add a byte order mark, which serde_json refuses.
    let SaveFile { mut game, scripts } = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let sched = Scheduler::new();
    sched.load(&scripts, &registry())?;
    println!("Loaded.");
    for _ in 0..600 {
        if game.over {
            println!("The cutscene is over.");
            return Ok(());
        }
        sched.tick(DT, &mut game);
    }
    Err("the cutscene did not end within a minute of game time".into())
}

fn both() -> Result<(), Box<dyn Error>> {
    let path = env::temp_dir().join(format!("save_game_{}.json", process::id()));
    play_and_save(&path)?;
    println!("Starting a second process.");
    let status = Command::new(env::current_exe()?).arg("load").arg(&path).status();
    fs::remove_file(&path)?;
    if status?.success() { Ok(()) } else { Err("the second process failed".into()) }
}

fn main() -> ExitCode {
    let args: Vec<_> = env::args_os().skip(1).collect();
    let result = match &args[..] {
        [] => both(),
        [verb, path] if verb == "save" => play_and_save(path.as_ref()),
        [verb, path] if verb == "load" => load_and_finish(path.as_ref()),
        _ => Err("usage: save_game [save FILE | load FILE]".into()),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
