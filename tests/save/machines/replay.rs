//! A game that is rewound or loaded at any frame replays its trace exactly, while holders from before are alive.

use coroutine_runtime::fsm::{Fsm, Goto};
use coroutine_runtime::{Claim, CoroutineId, Group, GroupGuard, Scheduler};

use super::town::{Game, Scripted, Town, errand, villager};
use crate::{Format, seeds};

const FRAMES: usize = 30;

/// Holders from a future that is about to be abandoned. The replay will be given their ids.
struct Leftovers {
    machines: Vec<Fsm<Town, u32>>,
    guards: Vec<GroupGuard<Town>>,
    claims: Vec<(Claim<Group>, Claim<CoroutineId>)>,
}

impl Leftovers {
    fn new(sched: &Scheduler<Town>) -> Self {
        let (town, mut new) = (&mut Town::default(), Self { machines: vec![], guards: vec![], claims: vec![] });
        for owner in 0..3 {
            let mut machine = villager().builder("leftover", owner).scheduler(sched).build(town).unwrap();
            machine.start_at::<Scripted>(town).unwrap();
            new.machines.push(machine);
            new.guards.push(sched.guard(sched.new_group()));
            let group = sched.new_group();
            new.claims.push((sched.claim(group), sched.claim(sched.spawn_in(group, errand(Goto::stay())))));
        }
        new
    }

    /// Has one of them do its worst.
    fn meddle(&mut self, sched: &Scheduler<Town>, rng: &mut fastrand::Rng) {
        assert!(self.guards.iter().all(GroupGuard::is_stale) && self.machines.iter().all(Fsm::is_stale));
        for &(group, id) in &self.claims {
            assert_eq!((sched.resolve(group), sched.resolve(id)), (None, None));
        }
        let town = &mut Town::default();
        self.machines.iter_mut().for_each(|machine| machine.update(0.1, 0.1, town).unwrap());
        assert!(town.trace.is_empty(), "a leftover took a stranger's `Goto`");
        match rng.u8(..8) {
            0 => _ = self.guards.pop(),
            1 => _ = self.machines.pop(),
            2 => _ = self.machines.pop().map(|mut machine| machine.destroy(town)),
            3 => _ = self.machines.pop().map(|mut machine| machine.change_to::<super::town::Idle>(town)),
            _ => {}
        }
    }
}

/// `format` is that of the saves. With none, it goes back by snapshots.
fn check(format: Option<Format>) {
    for seed in seeds() {
        let (mut original, mut moments) = (Game::new(seed), Vec::new());
        for _ in 0..FRAMES {
            moments.push((original.snapshot(), original.save(), original.town.clone()));
            original.frame();
        }
        let (expected, last) = (original.town.clone(), original.snapshot().checksum());

        let (mut stranger, mut rng) = (Game::new(!seed), fastrand::Rng::with_seed(seed));
        for (played, (snapshot, save, town)) in moments.iter().enumerate() {
            let game = if played % 2 == 0 { &mut original } else { &mut stranger };
            let go_back = |game: &mut Game| match format {
                Some(format) => game.load(&format.round_trip(save), town).unwrap(),
                None => game.restore(&snapshot.clone(), town),
            };
            go_back(game);
            let mut leftovers = Leftovers::new(&game.sched);
            (0..rng.u8(..4)).for_each(|_| game.frame());
            go_back(game);
            assert!(Format::Json.write(&game.save()) == Format::Json.write(save), "saving again differs");
            for (snapshot, ..) in &moments[played..] {
                assert_eq!(game.snapshot().checksum(), snapshot.checksum(), "seed {seed}, from frame {played}");
                leftovers.meddle(&game.sched, &mut rng);
                game.frame();
            }
            drop(leftovers);
            let difference = game.town.trace.iter().zip(&expected.trace).find(|(got, want)| got != want);
            assert!(game.town == expected, "seed {seed}, from frame {played}: {difference:#?}");
            assert_eq!(game.snapshot().checksum(), last);
        }
    }
}

#[test]
fn snapshots() {
    check(None);
}

#[test]
fn json_saves() {
    check(Some(Format::Json));
}

#[test]
fn postcard_saves() {
    check(Some(Format::Postcard));
}

#[test]
fn the_state_of_a_machine_and_its_time_change_the_checksum() {
    let mut game = Game::new(0);
    let mut checksums = vec![game.snapshot().checksum()];
    game.mayor.destroy(&mut game.town).unwrap();
    checksums.push(game.snapshot().checksum());
    let mut game = Game::new(0);
    game.mayor.update(0.0625, 0.0625, &mut game.town).unwrap();
    assert!(checksums[0] != checksums[1] && !checksums.contains(&game.snapshot().checksum()));
}
