//! A skippable cutscene with typewriter text. It plays twice: once to the end, and once with the player skipping.

use std::io::{Write, stdout};
use std::thread::sleep;
use std::time::Duration;

use coroutine_runtime::{self as co, Scheduler, Wait, Winner, coroutines};

const FRAME: Duration = Duration::from_millis(16);

#[derive(Default)]
struct Game {
    input_locked: bool,
    skip_pressed: bool,
    hero_name: String,
    guard_x: f32,
    gate_open: bool,
}

#[coroutines]
impl Game {
    #[coroutine]
    fn intro(#[world] &mut self) {
        let scene = Game::gate_scene().finally(Game::end_scene());
        match yield_!(co::race((scene, co::wait_until(|game: &Game| game.skip_pressed)))) {
            Winner::First(()) => println!("(watched to the end)"),
            Winner::Second(()) => println!("(skipped)"),
        }
    }

    #[coroutine]
    fn gate_scene(#[world] &mut self) {
        self.input_locked = true;
        yield_!(say("Guard", "Halt! Who goes there?"));
        yield_!(say(lend!(&self.hero_name), "A courier, with a letter for the queen."));
        let step_aside = co::tween(1.0, |game: &mut Game, t| game.guard_x = 3.0 * t).ease(|t| t * (2.0 - t));
        yield_!(co::all((say("Guard", "Then pass, and be quick."), step_aside)));
    }

    /// Leaves the world as the scene would, however the scene ended.
    #[coroutine]
    fn end_scene(#[world] &mut self) {
        self.guard_x = 3.0;
        self.gate_open = true;
        self.input_locked = false;
    }
}

#[co::coroutine]
fn say(#[lent] speaker: &str, #[lent] line: &str) {
    yield_!(type_out(lend!(speaker), lend!(line)).finally(end_line()));
    yield_!(Wait::Secs(0.3));
}

#[co::coroutine]
fn type_out(#[lent] speaker: &str, #[lent] line: &str) {
    print!("{speaker}: ");
    for letter in line.chars() {
        print!("{letter}");
        let _ = stdout().flush();
        yield_!(Wait::Interval(0.025));
    }
}

#[co::coroutine]
fn end_line() {
    println!();
}

fn play(skip_at_frame: Option<u32>) {
    let (sched, mut game) = (Scheduler::new(), Game { hero_name: "Ada".into(), ..Game::default() });
    let intro = sched.execute_once(Game::intro(), &mut game);
    let mut frame = 0;
    while sched.status(intro).is_some() {
        sleep(FRAME);
        frame += 1;
        game.skip_pressed = skip_at_frame == Some(frame);
        sched.tick(FRAME, &mut game);
    }
    println!("guard at {}, gate open: {}, input locked: {}\n", game.guard_x, game.gate_open, game.input_locked);
}

fn main() {
    play(None);
    play(Some(75));
}
