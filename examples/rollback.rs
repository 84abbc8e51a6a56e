//! Rollback netcode in small: an input arrives late, so the game rewinds to its frame and plays forward again.

use coroutine_runtime::{self as co, Error, Scheduler, Snapshot, Time, Wait};

/// How many frames late an input may be.
const WINDOW: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
struct Game {
    log: Vec<String>,
}

#[derive(Clone)]
struct Parry;

#[co::coroutine(clone)]
fn boss(#[world] game: &mut Game, #[time] time: Time) {
    for swing in 1..=3 {
        yield_!(Wait::Frames(4));
        let parried = yield_!(co::timeout(0.1, co::next_event::<Parry>())).is_ok();
        game.log.push(format!("frame {}: swing {swing} {}", time.frame(), if parried { "is parried" } else { "hits" }));
    }
}

struct Session {
    sched: Scheduler<Game>,
    game: Game,
    /// How things stood before each of the last few frames.
    history: [(Snapshot<Game>, Game); WINDOW],
}

impl Session {
    fn new() -> Self {
        let sched = Scheduler::builder().require_clone(true).build();
        sched.spawn(boss());
        Self { sched, game: Game::default(), history: Default::default() }
    }

    fn play(&mut self, frames: std::ops::Range<usize>, parry_at: Option<usize>) -> Result<(), Error> {
        for frame in frames {
            let (snapshot, game) = &mut self.history[frame % WINDOW];
            self.sched.snapshot_into(snapshot)?;
            game.clone_from(&self.game);
            if parry_at == Some(frame) {
                self.sched.emit(Parry);
            }
            self.sched.tick(1.0 / 60.0, &mut self.game);
        }
        Ok(())
    }

    fn rewind(&mut self, frame: usize) -> Result<(), Error> {
        let (snapshot, game) = &self.history[frame % WINDOW];
        self.game.clone_from(game);
        self.sched.restore(snapshot)
    }
}

fn main() -> Result<(), Error> {
    let mut session = Session::new();
    session.play(0..12, None)?;
    println!("predicted: {:?}", session.game.log);

    println!("The other player's parry arrives 6 frames late.");
    session.rewind(6)?;
    session.play(6..40, Some(6))?;
    println!("corrected: {:?}", session.game.log);

    let mut punctual = Session::new();
    punctual.play(0..40, Some(6))?;
    assert_eq!(session.game, punctual.game);
    println!("That is what a game with no lag saw.");
    Ok(())
}
