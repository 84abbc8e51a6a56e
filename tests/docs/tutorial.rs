//! Follows the tutorial as a reader would, in an empty folder.
//!
//! A `console` block is a terminal session, which is run and compared. Any other block is an edit, and the line above
//! it says which, in one of the forms that [`edit`] lists.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::markdown::{Block, Page};
use crate::{TUTORIAL, project_path};

/// Where the page has the reader put this repository.
const CHECKOUT: &str = "../coroutines";
/// How the game's prompt ends. The rest of such a line is what the player types.
const PROMPT: &str = "] > ";

#[test]
fn the_tutorial_works_word_for_word() {
    let mut folder = scratch("games");
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    // `cargo new` adds its crate to the nearest workspace, which must not be this repository's.
    fs::write(folder.join("Cargo.toml"), "[workspace]\nresolver = \"3\"\n").unwrap();

    for block in Page::read(&project_path(TUTORIAL)).blocks {
        println!("following {}", block.place);
        if block.info != "console" {
            edit(&folder, &block);
            continue;
        }
        for session in block.lines.chunk_by(|_, next| !next.starts_with("$ ")) {
            match session[0].split(' ').collect::<Vec<_>>()[..] {
                ["$", "cd", name] => folder = enter_crate(folder.join(name)),
                ["$", "cargo", ref args @ ..] => run_cargo(&folder, args, &session[1..]),
                _ => panic!("unknown command: {}", session[0]),
            }
        }
    }
    assert!(folder.join("dragon.json").exists(), "the tutorial ends with a saved game");
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial").join(name)
}

/// Makes the crate stand alone, as the reader's does, and pins the dependencies that are already fetched.
fn enter_crate(folder: PathBuf) -> PathBuf {
    let manifest = folder.join("Cargo.toml");
    fs::write(&manifest, format!("[workspace]\n{}", fs::read_to_string(&manifest).unwrap())).unwrap();
    fs::copy(project_path("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    folder
}

fn edit(folder: &Path, block: &Block) {
    let caption: Vec<_> = block.caption.split('`').collect();
    let path = folder.join(caption.get(1).expect("the line above an edit names its file"));
    assert_eq!(path.exists(), caption[0] != "Create ", "only `Create` is for a new file");
    let old = if path.exists() { fs::read_to_string(&path).unwrap() } else { String::new() };
    let mut lines: Vec<_> = old.lines().collect();
    let mut new: Vec<_> = block.lines.iter().map(String::as_str).collect();

    let replaced = match caption[..] {
        ["Create " | "Replace all of ", _, ":"] => 0..lines.len(),
        ["Add to the end of ", _, ":"] => {
            new.insert(0, "");
            lines.len()..lines.len()
        }
        ["In ", _, ", add below the line ", text, ":"] => {
            let at = only(&lines, |line| line == text);
            at + 1..at + 1
        }
        ["In ", _, ", replace the line ", text, ":"] => {
            let at = only(&lines, |line| line == text);
            at..at + 1
        }
        ["In ", _, ", replace the function ", name, " and its attribute:"] => {
            let at = only(&lines, |line| line.contains(&format!("fn {name}(")));
            let closing = format!("{}}}", lines[at].strip_suffix(lines[at].trim_start()).unwrap());
            at - 1..at + lines[at..].iter().position(|line| *line == closing).unwrap() + 1
        }
        _ => panic!("unknown kind of edit: {}", block.caption),
    };
    lines.splice(replaced, new);
    let checkout = env!("CARGO_MANIFEST_DIR").replace('\\', "/");
    fs::write(path, lines.join("\n").replace(CHECKOUT, &checkout) + "\n").unwrap();
}

/// The index of the line that an edit names. With two such lines, a reader could not tell which is meant.
fn only(lines: &[&str], is_named: impl Fn(&str) -> bool) -> usize {
    let found: Vec<_> = (0..lines.len()).filter(|&at| is_named(lines[at].trim())).collect();
    assert_eq!(found.len(), 1, "an edit must name exactly one line of:\n{}", lines.join("\n"));
    found[0]
}

fn run_cargo(folder: &Path, args: &[&str], session: &[String]) {
    // Only a terminal echoes what is typed, so that is no part of the output.
    let (mut typed, mut expected) = (String::new(), String::new());
    for line in session {
        let (shown, input) = line.split_at(line.find(PROMPT).map_or(line.len(), |at| at + PROMPT.len()));
        expected += shown;
        if input.is_empty() { expected += "\n" } else { typed += &format!("{input}\n") }
    }
    fs::write(scratch("input"), typed).unwrap();

    let output = Command::new(env!("CARGO"))
        .args(args)
        .current_dir(folder)
        // The build outlives the crate, so that a second run of this test finds the dependencies built.
        .envs([("CARGO_TARGET_DIR", scratch("target")), ("CARGO_BUILD_BUILD_DIR", scratch("target"))])
        .envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_TERM_COLOR", "never")])
        .stdin(File::open(scratch("input")).unwrap())
        .output()
        .unwrap();
    let (printed, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && !log.contains("warning"), "an error or a warning:\n{log}\n{printed}");
    assert!(comparable(&printed) == comparable(&expected), "the page has:\n{expected}\nbut it printed:\n{printed}");
}

/// The lines of some output, without the time that tests took, and with `/` in paths on Windows too.
fn comparable(output: &str) -> Vec<String> {
    output.trim().lines().map(|line| line.split("; finished in").next().unwrap().replace('\\', "/")).collect()
}
