//! All the schedulers of one world.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

use bevy_app::{App, Last};
use bevy_ecs::prelude::*;
use coroutine_runtime::SchedulerBuilder;

use crate::disabling::WatchedComponents;
use crate::observers::Lasting;
use crate::runner::{Activity, Runner, RunningScript};
use crate::scheduler::Label;
use crate::waits::Bridges;
use crate::{Coroutines, MainScheduler, SchedulerLabel};

#[derive(Default)]
pub(crate) struct Schedulers {
    runners: RefCell<Vec<Rc<Runner>>>,
    pub(crate) activity: Rc<Activity>,
    pub(crate) bridges: Bridges,
    pub(crate) watched: WatchedComponents,
}

impl Schedulers {
    /// Adds the scheduler `L` to an app. The caller adds the systems that tick it.
    pub(crate) fn add<L: SchedulerLabel>(app: &mut App, builder: SchedulerBuilder<World>) {
        let schedulers = Self::find(app.world()).unwrap_or_else(|| {
            #[cfg(feature = "serde")]
            crate::save::mark_entities();
            let schedulers = Rc::<Self>::default();
            app.register_disabling_component::<Lasting>();
            app.insert_non_send(Rc::clone(&schedulers)).add_systems(Last, keep_up.ambiguous_with_all());
            schedulers
        });
        let label = Label::of::<L>();
        if let Some(other) = schedulers.with_tag(label.tag) {
            let (ours, theirs, tag) = (label.name, other.label.name, label.tag);
            assert!(ours != theirs, "the scheduler `{ours}` has two plugins: remove one");
            panic!("the schedulers `{theirs}` and `{ours}` both have the tag {tag}: give one another `TAG`");
        }
        let runner = Rc::new(Runner::new(label, builder, &schedulers.activity));
        schedulers.runners.borrow_mut().push(Rc::clone(&runner));
        app.insert_non_send(Coroutines::<L>::new(runner));
    }

    pub(crate) fn find(world: &World) -> Option<Rc<Self>> {
        world.get_non_send::<Rc<Self>>().cloned()
    }

    /// Like [`find`](Self::find), but only from inside one of their scripts, which it returns too.
    pub(crate) fn running(world: &World) -> Option<(Rc<Self>, RunningScript)> {
        let schedulers = Self::find(world)?;
        schedulers.activity.running.get().map(|script| (schedulers, script))
    }

    /// Holds no borrow between items.
    pub(crate) fn runners(&self) -> impl Iterator<Item = Rc<Runner>> {
        (0..).map_while(|index| self.runners.borrow().get(index).cloned())
    }

    pub(crate) fn with_tag(&self, tag: u16) -> Option<Rc<Runner>> {
        self.runners().find(|runner| runner.label.tag == tag)
    }

    /// [`Runner::scope`], for the scheduler with this label.
    pub(crate) fn scope<T>(label: Label, world: &mut World, work: impl FnOnce(&Runner, &mut World) -> T) -> T {
        let runner = Self::find(world).and_then(|schedulers| schedulers.with_tag(label.tag));
        match runner.filter(|runner| runner.label.type_id == label.type_id) {
            Some(runner) => runner.scope(world, work),
            None if label.type_id == TypeId::of::<MainScheduler>() => {
                panic!("to run coroutines, add `CoroutinePlugin` to the app, or name a scheduler with `in_scheduler`")
            }
            None => panic!("to run coroutines in it, add `SchedulerPlugin::<{}>` to the app", label.name),
        }
    }

    /// [`Runner::scope`], for each scheduler in turn.
    pub(crate) fn for_each(world: &mut World, work: impl Fn(&Runner, &mut World)) {
        let Some(schedulers) = Self::find(world) else { return };
        schedulers.runners().for_each(|runner| runner.scope(world, &work));
    }
}

/// What has to be done in every frame, even if no scheduler is ticked in it.
fn keep_up(world: &mut World) {
    let Some(schedulers) = Schedulers::find(world) else { return };
    schedulers.activity.ticks.widen(world.change_tick());
    Schedulers::for_each(world, |_, _| {});
    crate::waits::forward_messages(world);
}
