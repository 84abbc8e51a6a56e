//! Scripts as components.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::query::QueryData;
use coroutine_runtime::save::{ScriptList, Scripts};

use super::*;

#[derive(Component, Default)]
struct Steps(u32);

#[derive(Component, Default)]
struct Leader(Option<Entity>);

#[derive(QueryData)]
#[query_data(mutable)]
struct Walker {
    steps: &'static mut Steps,
    leader: Option<&'static mut Leader>,
}

type Walk = CrowdScript<Walker>;

#[co::coroutine(clone, save)]
fn walk(#[world] me: &mut WalkerItem<'_, '_>, count: u32, wait: Wait) {
    for _ in 0..count {
        me.steps.0 += 1;
        yield_!(wait);
    }
}

#[co::coroutine(clone)]
fn leap(#[world] me: &mut WalkerItem<'_, '_>) {
    me.steps.0 += 100;
}

fn crowded_app() -> App {
    let mut app = running_app();
    app.add_systems(Update, Walk::tick_all);
    app
}

fn spawn_walker(app: &mut App, script: impl Component) -> Entity {
    app.world_mut().spawn((Steps(0), script)).id()
}

fn steps(app: &App, entity: Entity) -> u32 {
    app.world().get::<Steps>(entity).unwrap().0
}

#[test]
fn each_script_runs_on_its_own_entity_and_is_removed_when_it_ends() {
    let mut app = crowded_app();
    let crowd = Vec::from_iter((0..2000).map(|n| spawn_walker(&mut app, Walk::new(walk(n % 10, Wait::Secs(0.2))))));
    play(&mut app, 9);
    for (n, &entity) in (0..).zip(&crowd) {
        assert_eq!((steps(&app, entity), app.world().get::<Walk>(entity).is_some()), ((n % 10).min(5), n % 10 >= 5));
    }
}

#[test]
fn the_world_may_be_one_component_or_a_tuple() {
    #[co::coroutine(clone)]
    fn alone(#[world] steps: &mut Mut<'_, Steps>) {
        steps.0 = 1;
    }

    #[co::coroutine(clone)]
    fn paired(#[world] me: &mut (Entity, Mut<'_, Steps>, &Leader)) {
        me.1.0 = if me.2.0.is_none() { 2 } else { 0 };
    }

    type Paired = CrowdScript<(Entity, &'static mut Steps, &'static Leader)>;
    let mut app = running_app();
    app.add_systems(Update, (CrowdScript::<&mut Steps>::tick_all, Paired::tick_all));
    let first = spawn_walker(&mut app, CrowdScript::<&mut Steps>::new(alone()));
    let second = app.world_mut().spawn((Steps(0), Leader(None), Paired::new(paired()))).id();
    app.update();
    assert_eq!([first, second].map(|entity| steps(&app, entity)), [1, 2]);
}

#[test]
fn a_disabled_one_pauses_and_a_copy_rewinds() {
    let mut app = crowded_app();
    let entity = spawn_walker(&mut app, Walk::new(walk(3, Wait::FixedUpdate).finally(leap())));
    play(&mut app, 1);
    let copy = app.world().get::<Walk>(entity).unwrap().clone();
    app.world_mut().entity_mut(entity).insert(Disabled);
    play(&mut app, 5);
    app.world_mut().entity_mut(entity).remove::<Disabled>();
    play(&mut app, 2);
    assert_eq!(steps(&app, entity), 3);
    *app.world_mut().get_mut::<Walk>(entity).unwrap() = copy;
    play(&mut app, 9);
    assert_eq!(steps(&app, entity), 105);
}

#[test]
fn a_removal_a_replacement_and_a_despawn_each_run_the_cleanup() {
    let mut app = crowded_app();
    app.add_observer(|on: On<Remove<Steps>>, all: Query<&Steps, Allow<Disabled>>, mut log: ResMut<Log>| {
        log.0.push(all.get(on.entity).unwrap().0.to_string());
    });
    let script = || Walk::new(walk(9, Wait::NextFrame).finally(leap()));
    let [removed, replaced, despawned] = [(); 3].map(|()| spawn_walker(&mut app, script()));
    play(&mut app, 1);
    app.world_mut().entity_mut(removed).remove::<Walk>();
    app.world_mut().entity_mut(replaced).insert(script());
    app.world_mut().entity_mut(despawned).insert(Disabled);
    app.world_mut().despawn(despawned);
    assert_eq!(play(&mut app, 1), ["101"]);
    assert_eq!([removed, replaced].map(|entity| steps(&app, entity)), [101, 102]);
}

#[test]
fn a_failure_ends_one_script_and_goes_to_the_handler() {
    #[co::coroutine(clone)]
    fn trip(#[world] _: &mut WalkerItem<'_, '_>, is_fatal: bool) -> Result {
        yield_!();
        assert!(!is_fatal, "a cliff");
        Err(std::fmt::Error.into())
    }

    type Fallible = CrowdScript<Walker, Result>;
    let mut app = running_app();
    keep_errors(&mut app);
    app.add_systems(Update, Fallible::tick_all);
    let crowd = [false, true].map(|is_fatal| spawn_walker(&mut app, Fallible::new(trip(is_fatal).finally(leap()))));
    play(&mut app, 3);
    let errors = ERRORS.take();
    assert!(errors.len() == 2 && errors.iter().any(BevyError::is::<std::fmt::Error>));
    assert!(
        errors.iter().any(|error| error.to_string().contains(&format!("{} failed: it panicked: a cliff", crowd[1])))
    );
    assert_eq!(
        crowd.map(|entity| (steps(&app, entity), app.world().get::<Fallible>(entity).is_some())),
        [(100, false); 2]
    );
}

#[test]
fn one_is_saved_and_its_entities_are_mapped() {
    #[co::coroutine(clone, save)]
    fn join(#[world] me: &mut WalkerItem<'_, '_>, leader: Entity) {
        yield_!(walk(2, Wait::NextFrame));
        me.leader.as_mut().unwrap().0 = Some(leader);
    }

    struct Listed;

    type Item = WalkerItem<'static, 'static>;
    type AnyItem = co::borrowing!(WalkerItem<'_, '_>);
    impl ScriptList<Item, (), AnyItem> for Listed {
        fn scripts() -> Scripts<Item, (), AnyItem> {
            Scripts::new().with(join)
        }
    }

    type Saved = CrowdScript<Walker, (), Listed>;
    let mut app = App::new();
    app.add_plugins((task_pools(), TimePlugin)).add_systems(Update, Saved::tick_all).init_resource::<Log>();
    let [old, new] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    let original = app.world_mut().spawn((Steps(0), Leader(None), Saved::new(join(old)))).id();
    app.update();
    let mut script: Saved = serde_json::from_value(serde_json::json!(app.world().get::<Saved>(original))).unwrap();
    MapEntities::map_entities(&mut script, &mut (old, new));
    let loaded = app.world_mut().spawn((Steps(1), Leader(None), script)).id();
    play(&mut app, 2);
    assert_eq!((steps(&app, loaded), app.world().get::<Leader>(loaded).unwrap().0), (2, Some(new)));
}
