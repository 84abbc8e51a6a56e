//! Ten thousand villagers, each with a script as a component, run in parallel.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use coroutine_bevy::CrowdScript;
use coroutine_runtime::{self as co, Wait};

const VILLAGERS: u32 = 10_000;

#[derive(Component, Default)]
struct Position(f32);

#[derive(Component, Default)]
struct Water(u32);

/// What each script may touch.
#[derive(QueryData)]
#[query_data(mutable)]
struct Villager {
    position: &'static mut Position,
    water: &'static mut Water,
}

#[co::coroutine(clone)]
fn walk_to(#[world] me: &mut VillagerItem<'_, '_>, #[time] time: co::Time, goal: f32) {
    while me.position.0 != goal {
        yield_!();
        let reach = 4.0 * time.dt();
        me.position.0 = goal.clamp(me.position.0 - reach, me.position.0 + reach);
    }
}

#[co::coroutine(clone)]
fn fetch_water(#[world] me: &mut VillagerItem<'_, '_>, well: f32) {
    for _ in 0..2 {
        yield_!(walk_to(well));
        yield_!(Wait::Secs(0.5));
        yield_!(walk_to(0.0));
        me.water.0 += 1;
    }
}

fn settle(mut commands: Commands) {
    commands.spawn_batch((0..VILLAGERS).map(|number| {
        (Position::default(), Water::default(), CrowdScript::<Villager>::new(fetch_water((1 + number % 5) as f32)))
    }));
}

/// A script's component is removed when it ends.
fn count_when_done(busy: Query<&CrowdScript<Villager>>, water: Query<&Water>, mut exit: MessageWriter<AppExit>) {
    if busy.is_empty() {
        let buckets: u32 = water.iter().map(|water| water.0).sum();
        assert_eq!(buckets, 2 * VILLAGERS);
        println!("{VILLAGERS} villagers have fetched {buckets} buckets.");
        exit.write(AppExit::Success);
    }
}

fn main() -> AppExit {
    App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, bevy_app::ScheduleRunnerPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .add_systems(Startup, settle)
        .add_systems(Update, (CrowdScript::<Villager>::tick_all, count_when_done).chain())
        .run()
}
