//! State machines in snapshots and saves.

mod patches;
mod refusals;
mod replay;
mod stale;
mod town;

use coroutine_runtime::save::Save;
use serde::{Deserialize, Serialize};

use self::town::{Game, Town, registry};
use crate::Format;
use crate::fixtures::{assert_written_as, read, write_missing};

#[derive(Serialize, Deserialize)]
struct Fixture {
    scheduler: Save,
    town: Town,
    /// The trace of the frames that follow.
    future: Vec<String>,
}

fn future(game: &mut Game) -> Vec<String> {
    game.town.trace.clear();
    (0..8).for_each(|_| game.frame());
    std::mem::take(&mut game.town.trace)
}

/// For each rare name of the format, the first moment whose save has it.
fn fixtures() -> Vec<Fixture> {
    let names = ["\"destroying\"", "\"destroyed\"", "\"goto\":\"Destroy\"", "\"goto\":{", "\"Stay\""];
    let first_with = |name| {
        let mut game = Game::new(1);
        while !serde_json::to_string(&game.save()).unwrap().contains(name) {
            game.frame();
        }
        game.town.trace.clear();
        Fixture { scheduler: game.save(), town: game.town.clone(), future: future(&mut game) }
    };
    names.into_iter().map(first_with).collect()
}

pub fn write_missing_fixtures() {
    write_missing("format-2/machines", &fixtures());
}

#[test]
fn the_fixtures_load_and_are_written_again() {
    for format in Format::BOTH {
        let mut fixtures: Vec<Fixture> = read("format-2/machines", format);
        for fixture in &mut fixtures {
            let mut game = Game::new(0);
            game.load(&fixture.scheduler, &fixture.town).unwrap();
            fixture.scheduler = game.save();
            assert_eq!(future(&mut game), fixture.future);
        }
        assert_written_as("format-2/machines", &fixtures);
    }
}
