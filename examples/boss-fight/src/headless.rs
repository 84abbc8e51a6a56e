//! Plays the fight twice with no window: straight through, and then with pauses, rewinds, saves and loads. Every
//! step of the second run must match the first.

use std::error::Error;
use std::path::Path;
use std::{env, fs, process};

use macroquad::math::{Vec2, vec2};

use crate::arena::{Arena, Controls, PLAYER_SPEED, SIZE};
use crate::fight::Fight;
use crate::flow::{App, Command, GameOver, Input};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Five minutes.
const MAX_FRAMES: u64 = 18_000;
/// A prime, so that interruptions do not keep step with any pattern.
const FRAMES_BETWEEN_INTERRUPTIONS: u64 = 97;

pub fn run() -> Result {
    let save_path = env::temp_dir().join(format!("boss-fight-headless-{}.json", process::id()));
    let result = play_straight(&save_path).and_then(|expected| play_interrupted(&save_path, &expected));
    _ = fs::remove_file(&save_path);
    result
}

/// Returns the arena at every frame.
fn play_straight(save_path: &Path) -> Result<Vec<Arena>> {
    let mut app = launch(save_path, Command::Confirm)?;
    let mut arenas = vec![app.game.fight.arena.clone()];
    while !app.flow.is_in::<GameOver>() {
        if app.game.fight.frame() == MAX_FRAMES {
            return Err(format!("the fight did not end in {MAX_FRAMES} frames").into());
        }
        app.step(autopilot(&app.game.fight))?;
        arenas.push(app.game.fight.arena.clone());
    }
    println!("uninterrupted: {}", outcome(&app.game.fight));
    Ok(arenas)
}

fn play_interrupted(save_path: &Path, expected: &[Arena]) -> Result {
    let mut app = launch(save_path, Command::Confirm)?;
    let mut rounds = 0;
    while !app.flow.is_in::<GameOver>() {
        let frame = app.game.fight.frame();
        if frame == (rounds + 1) * FRAMES_BETWEEN_INTERRUPTIONS {
            interrupt(&mut app, save_path, expected)?;
            rounds += 1;
        }
        let next = app.game.fight.frame() + 1;
        app.step(autopilot(&app.game.fight))?;
        check(&app, next, expected, "a step")?;
    }
    check(&app, expected.len() as u64 - 1, expected, "the last step")?;
    println!("interrupted:   {}", outcome(&app.game.fight));
    println!("Every frame matched, through {rounds} rounds of pause, save, rewind and load.");
    Ok(())
}

fn interrupt(app: &mut App, save_path: &Path, expected: &[Arena]) -> Result {
    let frame = app.game.fight.frame();
    let astray = Input { controls: Controls { direction: Vec2::X, ..Controls::default() }, ..Input::default() };

    app.step(press(Command::Pause))?;
    app.step(press(Command::Save))?;
    hold(app, astray, 5)?;
    check(app, frame, expected, "a pause")?;

    // A wrong turn, and a rewind to before it.
    app.step(press(Command::Pause))?;
    hold(app, astray, 19)?;
    let steps_back = app.game.fight.frame() - frame + 30;
    hold(app, Input { rewind: true, ..Input::default() }, steps_back)?;
    check(app, frame - 30, expected, "a rewind")?;
    for next in frame - 29..=frame {
        app.step(autopilot(&app.game.fight))?;
        check(app, next, expected, "a step after a rewind")?;
    }

    // A new game has nothing but the file to go on.
    *app = launch(save_path, Command::Load)?;
    check(app, frame, expected, "a load")
}

fn launch(save_path: &Path, choice: Command) -> Result<App> {
    let mut app = App::new(save_path.into())?;
    app.step(press(choice))?;
    Ok(app)
}

fn press(command: Command) -> Input {
    Input { command: Some(command), ..Input::default() }
}

fn hold(app: &mut App, input: Input, steps: u64) -> Result {
    Ok((0..steps).try_for_each(|_| app.step(input))?)
}

fn check(app: &App, frame: u64, expected: &[Arena], after: &str) -> Result {
    let fight = &app.game.fight;
    if fight.frame() == frame && expected.get(frame as usize) == Some(&fight.arena) {
        return Ok(());
    }
    Err(format!("after {after}, the runs differ at frame {frame}: {}\n{}", outcome(fight), fight.inspect()).into())
}

fn outcome(fight: &Fight) -> String {
    let Arena { ending, boss, player, .. } = &fight.arena;
    let ending = ending.map_or("Undecided".into(), |ending| format!("{ending:?}"));
    format!("{ending} at frame {}, in phase {}; boss hp {}, lives {}", fight.frame(), boss.phase, boss.hp, player.lives)
}

/// Skips the end of the intro, uses slow motion now and then, and dodges. It remembers nothing, so it needs no rewind.
fn autopilot(fight: &Fight) -> Input {
    let moves = [0.0, -1.0, 1.0].into_iter().flat_map(|x| [0.0, -1.0, 1.0].map(|y| vec2(x, y)));
    let rated = moves.map(|direction| (risk(&fight.arena, direction), direction));
    let direction = rated.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::ZERO, |best| best.1);
    let controls = Controls { direction, fire: true, skip: false, slow: fight.frame() % 600 >= 540 };
    Input { controls, rewind: false, command: (fight.frame() == 220).then_some(Command::Confirm) }
}

/// How near `direction` leads to bullets, and how far from a firing position.
fn risk(arena: &Arena, direction: Vec2) -> f32 {
    let after = |secs: f32| arena.player.position + direction.normalize_or_zero() * PLAYER_SPEED * secs;
    let mut risk = after(0.05).distance(vec2(arena.boss.position.x, SIZE.y - 130.0));
    for secs in [0.03, 0.08, 0.14, 0.2] {
        let player = after(secs);
        let gaps = arena.bullets.iter().map(|bullet| player.distance(bullet.position + bullet.velocity * secs));
        risk += gaps.map(|gap| (20.0 - gap).max(0.0).powi(2) / secs).sum::<f32>();
    }
    risk
}
