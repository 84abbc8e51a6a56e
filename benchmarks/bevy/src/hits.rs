//! Each entity waits for an observer's event on itself, and 100 get one in each frame.

use bevy::prelude::*;
use coroutine_benchmarks::Contest;
use coroutine_bevy::{CoroutinePlugin, EntityCoroutineCommands, next_trigger_on};
use coroutine_runtime as co;

use crate::{Count, new_app, populate, rounds};

const FRAMES: usize = 100;

#[derive(EntityEvent, Clone)]
struct Hit(Entity);

#[co::coroutine]
fn take_hits(#[world] world: &mut World, me: Entity) {
    loop {
        yield_!(next_trigger_on::<Hit>(me));
        world.get_mut::<Count>(me).unwrap().0 += 1;
    }
}

fn under_fire(mut app: App, hits: usize, prepare: fn(EntityWorldMut<'_>)) -> impl FnMut() -> u64 {
    let mut targets = Vec::new();
    populate(&mut app, |_, entity| {
        targets.push(entity.id());
        prepare(entity);
    });
    let mut targets = targets.into_iter().cycle();
    app.add_systems(PreUpdate, move |world: &mut World| {
        targets.by_ref().take(hits).for_each(|target| world.trigger(Hit(target)));
    });
    rounds(app, FRAMES)
}

pub fn run() {
    for hits in [0, 100] {
        let (mut observed, mut scripted) = (new_app(), new_app());
        observed.add_observer(|hit: On<Hit>, mut counts: Query<&mut Count>| counts.get_mut(hit.0).unwrap().0 += 1);
        scripted.add_plugins(CoroutinePlugin);
        Contest::new(format!("10,000 that wait for a hit, with {hits} hits a frame"), "frame", FRAMES)
            .with("one observer", under_fire(observed, hits, |_| {}))
            .with(
                "entity scripts",
                under_fire(scripted, hits, |mut entity| _ = entity.start_coroutine(take_hits(entity.id()))),
            )
            .run(30, "one observer");
    }
}
