//! A loading screen that never stalls a frame: it reads files on a thread, then spawns a level a slice at a time.
//!
//! The "level" is this directory's source files, with one entity for each word. Pass a directory to load another.

use std::io::{self, Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs, thread};

use coroutine_runtime::{self as co, Scheduler, Wait};

const FRAME: Duration = Duration::from_millis(16);
const SPAWNS_PER_FRAME: usize = 50;

#[derive(Default)]
struct Game {
    status: String,
    entities: Vec<String>,
    failed: bool,
}

fn read_words(directory: &Path) -> io::Result<Vec<String>> {
    let mut words = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_file() {
            words.extend(String::from_utf8_lossy(&fs::read(path)?).split_whitespace().map(str::to_owned));
        }
    }
    Ok(words)
}

#[co::coroutine]
fn load_level(#[world] game: &mut Game, directory: PathBuf) -> io::Result<()> {
    game.status = "reading files".into();
    let reading = co::on_thread(move || read_words(&directory));
    let words = yield_!(co::timeout(Wait::RealSecs(10.0), reading)).map_err(io::Error::other)??;

    let total = words.len();
    for word in words {
        game.entities.push(word);
        if game.entities.len().is_multiple_of(SPAWNS_PER_FRAME) {
            game.status = format!("spawning {} of {total}", game.entities.len());
            yield_!();
        }
    }
    Ok(())
}

#[co::coroutine]
fn spinner(#[world] game: &mut Game) {
    for glyph in ['|', '/', '-', '\\'].into_iter().cycle() {
        print!("\r{glyph} {:40}", game.status);
        let _ = stdout().flush();
        yield_!(Wait::RealSecs(0.1));
    }
}

#[co::coroutine]
fn loading_screen(#[world] game: &mut Game, #[time] time: co::Time, directory: PathBuf) {
    // The spinner never ends by itself, so it lasts exactly as long as the loading.
    let outcome = yield_!(co::race((load_level(directory.clone()), spinner())));
    print!("\r{:42}\r", "");
    if let co::Winner::First(Err(error)) = outcome {
        eprintln!("cannot load {}: {error}", directory.display());
        game.failed = true;
    } else {
        println!("spawned {} entities over {} frames", game.entities.len(), time.frame());
    }
}

fn main() -> ExitCode {
    let own_directory = || Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let directory = env::args_os().nth(1).map_or_else(own_directory, PathBuf::from);

    let (sched, mut game) = (Scheduler::new(), Game::default());
    let screen = sched.execute_once(loading_screen(directory), &mut game);
    while sched.status(screen).is_some() {
        thread::sleep(FRAME);
        sched.tick(FRAME, &mut game);
    }
    ExitCode::from(u8::from(game.failed))
}
