//! Plays a game through the sync test of ggrs, which rewinds and replays in every frame.

mod game;

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};

use coroutine_runtime::fsm::Snapshot;
use ggrs::{GgrsRequest, SessionBuilder};

use crate::game::{Arena, Game, SLOW, STRIKE, STUN};

const FRAMES: u32 = 1_000;
const PLAYERS: usize = 2;
const ROLLBACK_FRAMES: usize = 7;

struct Netcode;

impl ggrs::Config for Netcode {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = (Arena, Snapshot<Arena>);
    type Address = ();
}

impl Game {
    fn snapshot(&self) -> Result<Snapshot<Arena>, Box<dyn Error>> {
        Ok(self.sched.snapshot_machines(&[&self.flow, &self.orcs])?)
    }

    /// A snapshot's checksum covers where each script and machine stands. The world is ours to add.
    fn checksum(&self, snapshot: &Snapshot<Arena>) -> u128 {
        let mut world = DefaultHasher::new();
        self.arena.hash(&mut world);
        u128::from(world.finish()) << 64 | u128::from(snapshot.checksum())
    }

    fn handle(&mut self, request: GgrsRequest<Netcode>) -> Result<(), Box<dyn Error>> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let snapshot = self.snapshot()?;
                let checksum = self.checksum(&snapshot);
                cell.save(frame, Some((self.arena.clone(), snapshot)), Some(checksum));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let (arena, snapshot) = cell.load().ok_or("ggrs asked for a frame that was never saved")?;
                self.sched.restore_machines(&snapshot, &mut [&mut self.flow, &mut self.orcs])?;
                self.arena = arena;
            }
            GgrsRequest::AdvanceFrame { inputs } => self.step(inputs.into_iter().map(|(buttons, _)| buttons))?,
        }
        Ok(())
    }
}

/// Stands in for a gamepad.
fn buttons(frame: u32, player: usize) -> u8 {
    let periods = [(STRIKE, 19), (SLOW, 83), (STUN, 61)];
    periods.into_iter().filter(|(_, period)| frame.is_multiple_of(period + 4 * player as u32)).map(|(bit, _)| bit).sum()
}

/// `meddle` is called after each request, with the number of the frame.
fn sync_test(mut meddle: impl FnMut(&Game, u32)) -> Result<Game, Box<dyn Error>> {
    let builder = SessionBuilder::<Netcode>::new().with_num_players(PLAYERS)?;
    let (mut session, mut game) =
        (builder.with_check_distance(ROLLBACK_FRAMES).start_synctest_session()?, Game::new()?);
    for frame in 0..FRAMES {
        (0..PLAYERS).try_for_each(|player| session.add_local_input(player, buttons(frame, player)))?;
        for request in session.advance_frame()? {
            game.handle(request)?;
            meddle(&game, frame);
        }
    }
    Ok(game)
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = sync_test(|_, _| {})?;
    let Arena { waves, kills, wounds, spells, .. } = game.arena;
    println!("{FRAMES} frames in sync: {waves} waves, {kills} kills, {wounds} wounds and {spells} spells");
    println!("checksum {:016x}", game.snapshot()?.checksum());
    Ok(())
}

#[cfg(test)]
mod tests {
    use coroutine_runtime::Wait;
    use ggrs::GgrsError;

    use super::*;

    #[test]
    fn it_ends_as_a_game_with_no_rollback_does() {
        let (mut has_had_mail, mut has_been_slowed) = (false, false);
        let watch = |game: &Game, _| {
            for script in game.sched.inspect().coroutines {
                has_had_mail |= script.mail > 0;
                has_been_slowed |= script.group.and_then(|group| game.sched.group_time_scale(group)) == Some(0.35);
            }
        };
        let (rewound, mut straight) = (sync_test(watch).unwrap(), Game::new().unwrap());
        (0..FRAMES).for_each(|frame| straight.step((0..PLAYERS).map(|player| buttons(frame, player))).unwrap());
        let [found, expected] = [&rewound, &straight].map(|game| game.checksum(&game.snapshot().unwrap()));
        assert_eq!(found, expected);
        let arena = rewound.arena;
        assert!(has_had_mail && has_been_slowed && arena.kills > 9 && arena.wounds > 9, "{arena:?}");
    }

    /// The world is the same in both runs, so only the snapshot's checksum can tell.
    #[test]
    fn a_script_that_is_started_in_one_replay_alone_is_a_desync() {
        let meddle = |game: &Game, frame| _ = (frame == 500).then(|| game.sched.spawn(Wait::Secs(9.0)));
        let error = sync_test(meddle).err().unwrap();
        assert!(
            matches!(error.downcast_ref(), Some(GgrsError::MismatchedChecksum { current_frame: 501, .. })),
            "{error}"
        );
    }
}
