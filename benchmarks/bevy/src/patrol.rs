//! Each entity walks for some frames and then rests for some, over and over.

use bevy::prelude::*;
use bevy_defer::{AsyncExtension, AsyncPlugin, AsyncWorld};
use bevy_flurx::prelude::{FlurxPlugin, Reactor, delay, wait};
use coroutine_benchmarks::Contest;
use coroutine_bevy::{CoroutinePlugin, CrowdScript, EntityCoroutineCommands};
use coroutine_runtime::{self as co, Wait};

use crate::{Count, new_app, populate, rounds};

/// Frames. The entities are spread evenly over one period.
#[derive(Clone, Copy)]
struct Route {
    walk: u32,
    rest: u32,
}

impl Route {
    fn period(self) -> u32 {
        self.walk + self.rest
    }

    fn delay_of(self, number: usize) -> u32 {
        1 + number as u32 % self.period()
    }
}

pub fn busy() {
    compare("10,000 that walk in 18 frames of 20", Route { walk: 18, rest: 2 });
}

pub fn resting() {
    compare("10,000 that walk in 2 frames of 100", Route { walk: 2, rest: 98 });
}

fn compare(title: &str, route: Route) {
    let frames = route.period() as usize;
    Contest::new(title, "frame", frames)
        .with("state enum", rounds(state_enum(route), frames))
        .with("entity scripts", rounds(entity_scripts(route), frames))
        .with("crowd scripts", rounds(crowd_scripts(route), frames))
        .with("bevy_defer", rounds(defer(route), frames))
        .with("bevy_flurx", rounds(flurx(route), frames))
        .run(10, "state enum");
}

#[derive(Component)]
enum Patrol {
    Walking(u32),
    Resting(u32),
}

fn state_enum(route: Route) -> App {
    let mut app = new_app();
    app.add_systems(Update, move |mut guards: Query<(&mut Patrol, &mut Count)>| {
        for (mut patrol, mut count) in &mut guards {
            *patrol = match *patrol {
                Patrol::Resting(1) => Patrol::Walking(route.walk),
                Patrol::Resting(left) => Patrol::Resting(left - 1),
                Patrol::Walking(left) => {
                    count.0 += 1;
                    if left == 1 { Patrol::Resting(route.rest) } else { Patrol::Walking(left - 1) }
                }
            };
        }
    });
    populate(&mut app, |number, mut entity| _ = entity.insert(Patrol::Resting(route.delay_of(number))));
    app
}

#[co::coroutine]
fn patrol(#[world] world: &mut World, me: Entity, route: Route, delay: u32) {
    yield_!(Wait::Frames(delay));
    loop {
        for _ in 0..route.walk {
            world.get_mut::<Count>(me).unwrap().0 += 1;
            yield_!();
        }
        yield_!(Wait::Frames(route.rest));
    }
}

fn entity_scripts(route: Route) -> App {
    let mut app = new_app();
    app.add_plugins(CoroutinePlugin);
    populate(&mut app, |number, mut entity| {
        _ = entity.start_coroutine(patrol(entity.id(), route, route.delay_of(number)))
    });
    app
}

#[co::coroutine(clone)]
fn patrol_in_crowd(#[world] count: &mut Mut<'_, Count>, route: Route, delay: u32) {
    yield_!(Wait::Frames(delay));
    loop {
        for _ in 0..route.walk {
            count.0 += 1;
            yield_!();
        }
        yield_!(Wait::Frames(route.rest));
    }
}

fn crowd_scripts(route: Route) -> App {
    let mut app = new_app();
    app.add_systems(Update, CrowdScript::<&mut Count>::tick_all);
    let script = |number| CrowdScript::<&mut Count>::new(patrol_in_crowd(route, route.delay_of(number)));
    populate(&mut app, |number, mut entity| _ = entity.insert(script(number)));
    app
}

fn defer(route: Route) -> App {
    let mut app = new_app();
    app.add_plugins(AsyncPlugin::default_settings());
    populate(&mut app, |number, entity| {
        let me = entity.id();
        entity.into_world_mut().spawn_task(async move {
            AsyncWorld.sleep_frames(route.delay_of(number)).await;
            loop {
                for _ in 0..route.walk {
                    AsyncWorld.run(|world| world.get_mut::<Count>(me).unwrap().0 += 1);
                    AsyncWorld.yield_now().await;
                }
                AsyncWorld.sleep_frames(route.rest).await;
            }
        });
    });
    app
}

fn flurx(route: Route) -> App {
    let mut app = new_app();
    app.add_plugins(FlurxPlugin).update();
    populate(&mut app, |number, mut entity| {
        let me = entity.id();
        let walk = move |mut counts: Query<&mut Count>, mut steps: Local<u32>| {
            counts.get_mut(me).unwrap().0 += 1;
            *steps += 1;
            *steps == route.walk
        };
        entity.insert(Reactor::schedule(move |task| async move {
            task.will(Update, delay::frames().with(route.delay_of(number) as usize)).await;
            loop {
                task.will(Update, wait::until(walk)).await;
                // The delay begins in the frame of the last step.
                task.will(Update, delay::frames().with(route.rest as usize + 1)).await;
            }
        }));
    });
    app
}
