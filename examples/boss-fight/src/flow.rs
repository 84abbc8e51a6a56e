//! The menu, play and game over, as procedures. Nothing here knows of the window.

use std::path::PathBuf;

use coroutine_runtime::fsm::{Context, Error, Procedures, State};

use crate::arena::Controls;
use crate::fight::{Fight, STEP};

/// The keys of one step.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub controls: Controls,
    pub rewind: bool,
    pub command: Option<Command>,
}

/// What a key does once, when it is pressed.
#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Confirm,
    Back,
    Pause,
    Save,
    Load,
    Overlay,
}

/// The world of the procedures.
pub struct Game {
    pub fight: Fight,
    pub input: Input,
    pub paused: bool,
    pub overlay: bool,
    /// What came of the last save or load, and for how many more seconds it shows.
    pub notice: (String, f32),
    save_path: PathBuf,
}

pub struct Menu;
pub struct Play;
pub struct GameOver;

impl State<Game> for Menu {
    fn update(&mut self, cx: &mut Context<Game>) {
        match cx.world.input.command {
            Some(Command::Confirm) => start_fight(cx),
            Some(Command::Load) => load_fight(cx),
            Some(Command::Back) => cx.destroy_machine(),
            _ => {}
        }
    }
}

impl State<Game> for Play {
    fn update(&mut self, cx: &mut Context<Game>) {
        let Input { controls, rewind, command } = cx.world.input;
        match command {
            Some(Command::Back) => return cx.change_to::<Menu>(),
            Some(Command::Load) => return load_fight(cx),
            Some(Command::Save) => cx.world.save_fight(),
            Some(Command::Pause) => cx.world.paused ^= true,
            _ => {}
        }
        let game = &mut *cx.world;
        if rewind {
            game.fight.rewind();
        } else if !game.paused {
            game.fight.step(Controls { skip: command == Some(Command::Confirm), ..controls });
        }
        if game.fight.arena.ending.is_some() {
            cx.change_to::<GameOver>();
        }
    }

    fn leave(&mut self, cx: &mut Context<Game>, _shutdown: bool) {
        cx.world.paused = false;
    }
}

impl State<Game> for GameOver {
    fn update(&mut self, cx: &mut Context<Game>) {
        match cx.world.input.command {
            Some(Command::Confirm) => start_fight(cx),
            Some(Command::Load) => load_fight(cx),
            Some(Command::Back) => cx.change_to::<Menu>(),
            _ if cx.world.input.rewind && cx.world.fight.rewind() => cx.change_to::<Play>(),
            _ => {}
        }
    }
}

fn start_fight(cx: &mut Context<Game>) {
    cx.world.fight = Fight::new();
    cx.change_to::<Play>();
}

/// A load that fails leaves the present fight as it was.
fn load_fight(cx: &mut Context<Game>) {
    match Fight::load(&cx.world.save_path) {
        Ok(fight) => {
            cx.world.fight = fight;
            cx.world.notice = ("Loaded".into(), 1.5);
            cx.change_to::<Play>();
        }
        Err(error) => cx.world.complain("load", &*error),
    }
}

impl Game {
    fn save_fight(&mut self) {
        match self.fight.save(&self.save_path) {
            Ok(()) => self.notice = ("Saved".into(), 1.5),
            Err(error) => self.complain("save", &*error),
        }
    }

    fn complain(&mut self, verb: &str, error: &dyn std::error::Error) {
        let text = format!("Cannot {verb} {}: {error}", self.save_path.display());
        eprintln!("{text}");
        self.notice = (text, 6.0);
    }
}

/// The whole game, which the window or the headless run steps.
pub struct App {
    pub game: Game,
    pub flow: Procedures<Game>,
}

impl App {
    pub fn new(save_path: PathBuf) -> Result<Self, Error> {
        let (fight, input, notice) = (Fight::new(), Input::default(), Default::default());
        let mut game = Game { fight, input, paused: false, overlay: true, notice, save_path };
        let mut flow = Procedures::new();
        flow.init(Procedures::builder().state(Menu).state(Play).state(GameOver), &mut game)?;
        flow.start_at::<Menu>(&mut game)?;
        Ok(Self { game, flow })
    }

    pub fn step(&mut self, input: Input) -> Result<(), Error> {
        self.game.input = input;
        self.game.overlay ^= input.command == Some(Command::Overlay);
        self.game.notice.1 -= STEP;
        self.flow.update(STEP, STEP, &mut self.game)
    }
}

#[cfg(test)]
mod tests {
    use std::{env, fs, process};

    use super::*;
    use crate::arena::{BOSS_HOME, Ending};

    fn press(app: &mut App, command: Command) {
        app.step(Input { command: Some(command), ..Input::default() }).unwrap();
    }

    fn playing(save_path: PathBuf, steps: u32) -> App {
        let mut app = App::new(save_path).unwrap();
        press(&mut app, Command::Confirm);
        (0..steps).for_each(|_| app.step(Input::default()).unwrap());
        app
    }

    #[test]
    fn skipping_the_intro_puts_the_boss_in_place() {
        let mut app = playing(PathBuf::new(), 10);
        press(&mut app, Command::Confirm);
        let boss = &app.game.fight.arena.boss;
        assert_eq!((boss.phase, boss.position), (1, BOSS_HOME));
    }

    #[test]
    fn a_defeat_can_be_rewound() {
        let mut app = playing(PathBuf::new(), 3600);
        assert!(app.flow.is_in::<GameOver>());
        assert_eq!(app.game.fight.arena.ending, Some(Ending::Defeat));
        app.step(Input { rewind: true, ..Input::default() }).unwrap();
        assert!(app.flow.is_in::<Play>());
        assert_eq!(app.game.fight.arena.player.lives, 1);
    }

    #[test]
    fn a_damaged_save_is_named_and_the_fight_is_kept() {
        let path = env::temp_dir().join(format!("boss-fight-damaged-{}.json", process::id()));
        let mut app = playing(path.clone(), 100);
        press(&mut app, Command::Save);
        let (whole, before) = (fs::read_to_string(&path).unwrap(), app.game.fight.arena.clone());
        for damaged in [&whole[..whole.len() / 2], &whole.replace("encounter", "picnic")] {
            fs::write(&path, damaged).unwrap();
            app.game.notice = Default::default();
            press(&mut app, Command::Load);
            assert!(app.game.notice.0.starts_with(&format!("Cannot load {}", path.display())));
            assert_eq!(app.game.fight.arena, before);
        }
        fs::remove_file(&path).unwrap();
    }
}
