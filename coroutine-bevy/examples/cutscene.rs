//! A cutscene that waits on a message, an observer's event, a system and a state, and ends with its state.
//!
//! It has no window: one system plays the player, and the frames run as fast as they can.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use coroutine_bevy::*;
use coroutine_runtime::{self as co, Wait};

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Mode {
    #[default]
    Cutscene,
    Playing,
}

#[derive(Message, Clone)]
struct Confirm;

#[derive(EntityEvent, Clone)]
struct Arrived(Entity);

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Letterbox;

#[co::coroutine]
fn say(#[world] _: &mut World, #[time] time: co::Time, line: &'static str) {
    println!("{:4.1} s  {line}", time.elapsed().as_secs_f32());
    yield_!(next_message::<Confirm>());
}

/// It belongs to the walker, so it would stop if that were despawned.
#[co::coroutine]
fn walk_to(#[world] world: &mut World, #[time] time: co::Time, goal: f32) -> Result {
    let me = world.coroutine_entity().ok_or("start `walk_to` on an entity")?;
    loop {
        let mut position = world.get_mut::<Position>(me).ok_or("a walker needs a position")?;
        position.0 = goal.min(position.0 + 2.0 * time.dt());
        if position.0 == goal {
            world.trigger(Arrived(me));
            return Ok(());
        }
        yield_!();
    }
}

#[co::coroutine]
fn intro(#[world] world: &mut World, guard: Entity) {
    yield_!(Wait::Secs(0.5));
    yield_!(say("Guard: Who goes there?"));
    world.entity_mut(guard).start_coroutine(walk_to(6.0));
    yield_!(wait_until_system(|guard: Single<&Position>| guard.0 > 3.0));
    yield_!(co::all((say("Guard: Stay where you are."), next_trigger_on::<Arrived>(guard))));
    yield_!(say("Guard: Oh, it is you. Go on in."));
    world.resource_mut::<NextState<Mode>>().set(Mode::Playing);
}

#[co::coroutine]
fn remove(#[world] world: &mut World, entity: Entity) {
    world.despawn(entity);
}

#[co::coroutine]
fn game(#[world] world: &mut World) {
    yield_!(wait_until_state(Mode::Playing));
    assert_eq!(world.query::<&Letterbox>().iter(world).count(), 0);
    println!("The letterbox is gone, and the game begins.");
    world.write_message(AppExit::Success);
}

fn set_the_scene(mut commands: Commands) {
    let (guard, letterbox) = (commands.spawn(Position(0.0)).id(), commands.spawn(Letterbox).id());
    // A skip button would only have to leave the state. That stops the script, and runs its cleanup.
    commands.start_coroutine_until_exit(Mode::Cutscene, intro(guard).finally(remove(letterbox)));
    commands.start_coroutine(game());
}

fn press_confirm(mut confirm: MessageWriter<Confirm>) {
    confirm.write(Confirm);
}

fn main() -> AppExit {
    App::new()
        .add_plugins((TimePlugin, bevy_app::ScheduleRunnerPlugin::default(), StatesPlugin, CoroutinePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_state::<Mode>()
        .add_message::<Confirm>()
        .add_systems(OnEnter(Mode::Cutscene), set_the_scene)
        .add_systems(PreUpdate, press_confirm.run_if(bevy_time::common_conditions::on_timer(Duration::from_secs(1))))
        .run()
}
