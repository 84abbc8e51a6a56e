//! A script as a component, which sees only its own entity and so can run in parallel.

#[cfg(feature = "serde")]
mod saved;

use std::any::{Any, type_name};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::error::BevyError;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryData};
use bevy_ecs::system::{IntoResult, RunSystemError};
use bevy_ecs::world::DeferredWorld;
use bevy_time::Time;
use coroutine_runtime::{AnyScript, Borrowing, RunsIn, Task};

use crate::error::Report;

/// The world of a crowd's script, at the lifetime `'a`.
type Item<'a, D> = <D as QueryData>::Item<'a, 'a>;
type Kind<D> = Borrowing<for<'a> fn(&'a ()) -> Item<'a, D>>;
type CrowdTask<D, T, L> = Task<AnyScript<L, Item<'static, D>, T, Kind<D>>, Item<'static, D>, Kind<D>>;

/// A script whose world is its own entity's item of the query `D`. The system [`tick_all`](Self::tick_all) runs them.
///
/// The script needs the `clone` option, and returns `T`, which is `()` or Bevy's `Result`. It has no scheduler, and so
/// cannot wait on an id, an event or mail. With the feature `serde` and a
/// `save::ScriptList` as `L`, the component has serde's traits and `MapEntities`.
///
/// When the script ends, the component is removed. Removing or replacing the component, or despawning the entity, stops
/// the script and runs its `finally` cleanups, provided that the entity still matches `D`. Assigning to it does not.
///
/// ```
/// use bevy_app::prelude::*;
/// use bevy_ecs::prelude::*;
/// use bevy_ecs::query::QueryData;
/// use coroutine_bevy::CrowdScript;
/// use coroutine_runtime as co;
///
/// #[derive(Component)]
/// struct Height(u32);
///
/// #[derive(QueryData)]
/// #[query_data(mutable)]
/// struct Bird {
///     height: &'static mut Height,
/// }
///
/// #[co::coroutine(clone)]
/// fn climb(#[world] bird: &mut BirdItem<'_, '_>, speed: u32) {
///     loop {
///         bird.height.0 += speed;
///         yield_!();
///     }
/// }
///
/// let mut app = App::new();
/// app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin))
///     .add_systems(Update, CrowdScript::<Bird>::tick_all);
/// let bird = app.world_mut().spawn((Height(0), CrowdScript::<Bird>::new(climb(2)))).id();
/// (0..3).for_each(|_| app.update());
/// assert_eq!(app.world().get::<Height>(bird).unwrap().0, 6);
/// ```
#[derive(Component)]
#[component(on_add = prepare_cleanups::<D>, on_discard = Self::stop)]
pub struct CrowdScript<D: IterQueryData + 'static, T: IntoResult<()> + 'static = (), L: 'static = ()> {
    /// `None` once it has been stopped.
    task: Option<CrowdTask<D, T, L>>,
}

impl<D: IterQueryData + 'static, T: IntoResult<()> + 'static, L: 'static> CrowdScript<D, T, L> {
    /// Wraps a call. Its body first runs in the next [`tick_all`](Self::tick_all).
    pub fn new<X>(script: X) -> Self
    where
        X: RunsIn<Item<'static, D>, Kind<D>, Output = T, Pending: Clone + Send + Sync + 'static>,
        X: Clone + Send + Sync + 'static,
    {
        Self { task: Some(Task::of(script)) }
    }

    /// A system that runs one frame of each such script whose entity matches `D`, with `par_iter_mut`.
    ///
    /// The frame is as long as the delta of `Res<Time>`, and has the passes that a
    /// [`SchedulerPlugin`](crate::SchedulerPlugin)'s has. A script that fails ends alone, and the error handler is told
    /// when this system's commands are applied.
    pub fn tick_all(mut crowd: Query<(Entity, &mut Self, D)>, time: Res<Time>, mut commands: Commands) {
        let ended = Mutex::new(Vec::new());
        Self::tick_each(crowd.reborrow(), time.delta(), &|entity, errors| {
            ended.lock().unwrap_or_else(PoisonError::into_inner).push((entity, errors));
        });
        let mut ended = ended.into_inner().unwrap_or_else(PoisonError::into_inner);
        // The order of the threads must not reach the world.
        ended.sort_unstable_by_key(|&(entity, _)| entity);
        for (entity, errors) in ended {
            commands.queue(move |world: &mut World| {
                // Another system may have given the entity a new script since.
                if world.get::<Self>(entity).is_some_and(|script| script.task.is_none()) {
                    world.entity_mut(entity).remove::<Self>();
                }
                Self::report(entity, errors, world);
            });
        }
    }

    /// An item has two lifetimes, and a world has one, so the query's have to be the same.
    fn tick_each<'a>(
        crowd: Query<'a, 'a, (Entity, &mut Self, D)>,
        dt: Duration,
        on_end: &(impl Fn(Entity, Vec<BevyError>) + Sync),
    ) {
        crowd.par_iter_inner().for_each(|(entity, mut script, mut item)| {
            let Some(task) = &mut script.task else { return on_end(entity, Vec::new()) };
            // A step of zero is refused, and such a frame has no fixed pass whatever the step is.
            _ = task.set_fixed_step(dt);
            let error = match catch_unwind(AssertUnwindSafe(|| task.tick(dt, &mut item))) {
                Ok(None) if !task.is_done() => return,
                Ok(result) => match result.map(IntoResult::into_result) {
                    Some(Err(RunSystemError::Failed(error))) => Some(error),
                    _ => None,
                },
                Err(payload) => Some(panic_error(payload)),
            };
            let failed_cleanups = script.task.take().into_iter().flat_map(|task| Self::clean_up(task, &mut item));
            on_end(entity, error.into_iter().chain(failed_cleanups).collect());
        });
    }

    /// Runs every cleanup, and returns the errors of those that panic.
    fn clean_up(mut task: CrowdTask<D, T, L>, item: &mut Item<'_, D>) -> Vec<BevyError> {
        std::iter::from_fn(|| catch_unwind(AssertUnwindSafe(|| task.stop(item))).err().map(panic_error)).collect()
    }

    fn stop(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(task) = world.get_mut::<Self>(entity).and_then(|mut script| script.task.take()) else { return };
        let Some(mut state) = world.get_resource_mut::<CleanupQuery<D>>().and_then(|mut kept| kept.0.take()) else {
            return;
        };
        let errors =
            state.query_mut(world.reborrow()).get_inner(entity).map(|mut item| Self::clean_up(task, &mut item));
        world.resource_mut::<CleanupQuery<D>>().0 = Some(state);
        if let Some(errors) = errors.ok().filter(|errors| !errors.is_empty()) {
            world.commands().queue(move |world: &mut World| Self::report(entity, errors, world));
        }
    }

    fn report(entity: Entity, errors: Vec<BevyError>, world: &World) {
        let place = || format!("the crowd script of the entity {entity} failed");
        errors.into_iter().for_each(|error| Report::of_script(type_name::<Self>(), place(), error).hand_to(world));
    }
}

fn panic_error(payload: Box<dyn Any + Send>) -> BevyError {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| Some(payload.downcast_ref::<String>()?));
    format!("it panicked: {}", text.unwrap_or("a value that is not a string")).into()
}

/// How a hook, which cannot make a query, gets the item of an entity. It is taken out while in use.
#[derive(Resource)]
struct CleanupQuery<D: QueryData + 'static>(Option<QueryState<D>>);

fn prepare_cleanups<D: QueryData + 'static>(mut world: DeferredWorld, _: HookContext) {
    if world.contains_resource::<CleanupQuery<D>>() {
        return;
    }
    world.commands().queue(|world: &mut World| {
        if !world.contains_resource::<CleanupQuery<D>>() {
            // Without the default filters, it finds a disabled entity too.
            let unfiltered = world.try_resource_scope(|world, _: Mut<DefaultQueryFilters>| world.query::<D>());
            let state = unfiltered.unwrap_or_else(|| world.query());
            world.insert_resource(CleanupQuery(Some(state)));
        }
    });
}

impl<D: IterQueryData + 'static, T: IntoResult<()> + 'static, L: 'static> Clone for CrowdScript<D, T, L> {
    fn clone(&self) -> Self {
        Self { task: self.task.clone() }
    }
}

impl<D: IterQueryData + 'static, T: IntoResult<()> + 'static, L: 'static> fmt::Debug for CrowdScript<D, T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CrowdScript").field(&self.task).finish()
    }
}
