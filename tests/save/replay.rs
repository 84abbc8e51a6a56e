//! A snapshot or a save made at any frame of a random scenario replays the uninterrupted trace exactly.

use coroutine_runtime::save::Registry;
use coroutine_runtime::{self as co, Scheduler, Time, next_event};

use crate::cast::{Stage, frame, opening, registry};
use crate::{Format, seeds};

const FRAMES: usize = 40;

/// At every frame, has `copy` fill a spare scheduler, and plays that one to the end.
fn check(copy: impl Fn(&Scheduler<Stage>, &Scheduler<Stage>)) {
    for seed in seeds() {
        let (sched, mut expected) = opening(seed);
        (0..FRAMES).for_each(|_| frame(&sched, &mut expected));

        let (sched, mut stage) = opening(seed);
        // It has met other types in another order, and is never empty.
        let (used, _) = opening(seed + 1);
        for played in 0..FRAMES {
            let spare = if played % 2 == 0 { &used } else { &Scheduler::new() };
            copy(&sched, spare);
            assert_eq!(spare.inspect(), sched.inspect(), "seed {seed}, frame {played}");
            let mut replayed = stage.clone();
            (played..FRAMES).for_each(|_| frame(spare, &mut replayed));
            let difference = replayed.trace.iter().zip(&expected.trace).find(|(got, want)| got != want);
            assert!(replayed == expected, "seed {seed}, from frame {played}: {difference:#?}");
            frame(&sched, &mut stage);
        }
        assert!(stage == expected, "seed {seed}: copying changed the original");
    }
}

#[test]
fn snapshots() {
    check(|sched, spare| spare.restore(&sched.snapshot().unwrap()).unwrap());
}

fn saves(format: Format) {
    let registry = registry();
    check(|sched, spare| {
        let save = sched.save(&registry).unwrap();
        spare.load(&format.round_trip(&save), &registry).unwrap();
        assert!(format.write(&spare.save(&registry).unwrap()) == format.write(&save), "saving again differs");
    });
}

#[test]
fn json_saves() {
    saves(Format::Json);
}

#[test]
fn postcard_saves() {
    saves(Format::Postcard);
}

#[test]
fn saves_between_the_parts_of_a_frame() {
    let registry = registry();
    for seed in seeds() {
        let [straight, interrupted] = [false, true].map(|reloads| {
            let (sched, mut stage) = opening(seed);
            let between = |stage: &mut Stage| {
                sched.run_cleanups(stage);
                if reloads {
                    sched.load(&sched.save(&registry).unwrap(), &registry).unwrap();
                }
            };
            for _ in 0..FRAMES / 4 {
                frame(&sched, &mut stage);
                sched.begin_frame(0.05);
                for part in [Scheduler::fixed_update, Scheduler::update, Scheduler::update, Scheduler::end_of_frame] {
                    between(&mut stage);
                    part(&sched, &mut stage);
                }
            }
            stage
        });
        assert!(straight == interrupted, "seed {seed}");
    }
}

#[test]
fn a_load_keeps_each_listeners_place_among_the_events() {
    #[co::coroutine(save)]
    fn fickle(#[world] stage: &mut Stage, #[time] time: Time, #[scheduler] sched: &Scheduler<Stage>) {
        loop {
            let heard = match stage.roll(4) {
                0 => yield_!(co::race((next_event::<u8>(), next_event::<u16>()))),
                1 => co::Winner::First(yield_!(co::timeout(stage.any_wait(), next_event())).unwrap_or(0)),
                2 => co::Winner::Second(yield_!(co::timeout(stage.any_wait(), next_event())).unwrap_or(0)),
                _ => {
                    emit_one(sched, stage);
                    continue;
                }
            };
            stage.note(time, heard);
        }
    }

    fn emit_one(sched: &Scheduler<Stage>, stage: &mut Stage) {
        let value = stage.roll(200) as u8 + 1;
        if value.is_multiple_of(2) { sched.emit(value) } else { sched.emit(u16::from(value)) }
    }

    let registry = Registry::new().with(fickle);
    for seed in seeds() {
        let [straight, interrupted] = [false, true].map(|reloads| {
            let (sched, mut stage) = (Scheduler::new(), Stage::default());
            stage.seed = seed;
            (0..2).for_each(|_| _ = sched.execute_once(fickle(), &mut stage));
            for _ in 0..FRAMES {
                (0..stage.roll(3)).for_each(|_| emit_one(&sched, &mut stage));
                if reloads {
                    sched.load(&sched.save(&registry).unwrap(), &registry).unwrap();
                }
                sched.tick(0.033, &mut stage);
            }
            stage
        });
        assert!(straight == interrupted, "seed {seed}");
    }
}
