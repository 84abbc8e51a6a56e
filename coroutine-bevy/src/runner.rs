//! One scheduler, and what makes each of its resumes look like the run of a system.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use bevy_ecs::prelude::*;
use coroutine_runtime::{Failure, Scheduler, SchedulerBuilder};

use crate::change_ticks::ChangeTicks;
use crate::error;
use crate::scheduler::Label;
use crate::ties::Ties;

pub(crate) struct Runner {
    pub(crate) label: Label,
    pub(crate) scheduler: Scheduler<World>,
    pub(crate) ties: Ties,
    /// The count of restores and loads that the world has been told of.
    replacements: Cell<u64>,
    pub(crate) activity: Rc<Activity>,
}

/// What the schedulers of one world share, since a script of one may start a script in another.
#[derive(Default)]
pub(crate) struct Activity {
    /// The script that is innermost on the call stack.
    pub(crate) running: Cell<Option<RunningScript>>,
    pub(crate) ticks: ChangeTicks,
    /// They wait here because a scheduler's handler has no world, and so cannot find Bevy's.
    failures: RefCell<VecDeque<Failure>>,
    /// The same for the plugin's own errors, while a script is running.
    errors: RefCell<VecDeque<error::Report>>,
}

#[derive(Clone, Copy)]
pub(crate) struct RunningScript {
    pub(crate) tag: u16,
    pub(crate) entity: Option<Entity>,
}

/// Goes back to the script further out, however the inner one ends.
struct Outer<'a>(&'a Activity, Option<RunningScript>);

impl Drop for Outer<'_> {
    fn drop(&mut self) {
        self.0.running.set(self.1);
    }
}

impl Runner {
    pub(crate) fn new(label: Label, builder: SchedulerBuilder<World>, activity: &Rc<Activity>) -> Self {
        let (scheduler, shared) = (builder.tag(label.tag).build(), Rc::clone(activity));
        scheduler.on_failure(move |failure| shared.failures.borrow_mut().push_back(failure));
        let shared = Rc::clone(activity);
        scheduler.around_resume(move |resumption, world, resume| {
            let script = RunningScript { tag: label.tag, entity: resumption.owner.and_then(Entity::try_from_bits) };
            let _outer = Outer(&shared, shared.running.replace(Some(script)));
            shared.ticks.run_since(resumption.stamp, world, resume)
        });
        Self { label, scheduler, ties: Ties::default(), replacements: Cell::new(0), activity: Rc::clone(activity) }
    }

    /// Lends `work` the scheduler beside the world that holds it, and then reports what failed.
    pub(crate) fn scope<T>(&self, world: &mut World, work: impl FnOnce(&Self, &mut World) -> T) -> T {
        self.follow_replacement(world);
        let result = work(self, world);
        self.follow_replacement(world);
        // Bevy's handler may panic, which inside a script would fail that script too.
        if self.activity.running.get().is_none() {
            while let Some(report) = self.activity.next_report() {
                report.hand_to(world);
            }
        }
        result
    }

    /// A restore or a load can be made on the scheduler alone, so the world catches up here.
    fn follow_replacement(&self, world: &mut World) {
        let replacements = self.scheduler.replacements();
        if self.replacements.replace(replacements) != replacements {
            self.scheduler.connect_topics(world);
            self.check_ties(world);
        }
    }
}

impl Activity {
    /// Has the world's error handler called as the outermost [`Runner::scope`] ends.
    pub(crate) fn report(&self, report: error::Report) {
        self.errors.borrow_mut().push_back(report);
    }

    fn next_report(&self) -> Option<error::Report> {
        let failure = self.failures.borrow_mut().pop_front();
        failure.map(error::Report::of_failure).or_else(|| self.errors.borrow_mut().pop_front())
    }
}
