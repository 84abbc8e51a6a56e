//! Events that come from the world, each for those who wait on one subject.

use alloc::vec::Vec;
use core::any::{Any, TypeId, type_name};
use core::cell::RefCell;
use core::fmt;
use core::task::Poll;

use super::channels::Channels;
use super::table::Run;
use super::{NextEvent, Scheduler, next_event};
use crate::combinators::chain::chainable;
use crate::protocol::rollback::rollback_by_clone;
use crate::protocol::{
    Context, EventKind, IdMap, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, TopicType, WaitOp, Yieldable,
};
use crate::time::Shift;

/// A subject of an engine's own events, such as the hits on one entity. A script sleeps on it with [`next_on`].
///
/// ```
/// use coroutine_runtime::engine::{Topic, next_on};
/// use coroutine_runtime::{self as co, Scheduler};
///
/// #[derive(Clone)]
/// struct KeyPress(char);
///
/// impl Topic for KeyPress {
///     type World = Vec<char>;
///     type Event = ();
///
///     fn key(&self) -> u64 {
///         self.0.into()
///     }
/// }
///
/// #[co::coroutine]
/// fn echo(#[world] typed: &mut Vec<char>, key: char) {
///     yield_!(next_on(KeyPress(key)));
///     typed.push(key);
/// }
///
/// let (sched, mut typed) = (Scheduler::new(), Vec::new());
/// sched.execute_once(echo('y'), &mut typed);
/// sched.execute_once(echo('n'), &mut typed);
/// sched.publish(&KeyPress('n'), &());
/// sched.tick(0.1, &mut typed);
/// assert_eq!(typed, ['n']);
/// ```
pub trait Topic: Clone + Send + Sync + 'static {
    /// The world that its events come from.
    type World: 'static;
    /// What a wait on it evaluates to.
    type Event: Clone + Send + Sync + 'static;

    /// Tells the topics of this type apart: two with the same key are the same topic. A save does not hold it.
    fn key(&self) -> u64;

    /// Makes sure that the world [publishes](Scheduler::publish) on the topics of this type from now on.
    ///
    /// It is called as each wait begins, and by [`Scheduler::connect_topics`].
    fn connect(_world: &mut Self::World) {}

    /// What a wait that begins now evaluates to, if it need not sleep.
    fn at_once(&self, _world: &Self::World) -> Option<Self::Event> {
        None
    }

    /// Replaces the ids of the engine's objects in it, for [`Scheduler::restore_mapped`].
    fn map_references(&mut self, _map: &dyn Fn(u64) -> u64) {}
}

/// What the channel of a type of topic holds. A load works out the key from the topic again.
pub(crate) type Published<T> = (T, <T as Topic>::Event);

/// Sleeps, at no cost a frame, until an event is [published](Scheduler::publish) on `topic`, and evaluates to it.
///
/// It saves if the topic and its event have serde's traits.
pub fn next_on<T: Topic>(topic: T) -> NextOn<T> {
    NextOn { topic, wait: next_event() }
}

/// The wait made by [`next_on`].
#[derive(Clone)]
#[must_use = "a wait does nothing until it is yielded with `yield_!`"]
pub struct NextOn<T: Topic> {
    pub(crate) topic: T,
    pub(crate) wait: NextEvent<Published<T>>,
}

impl<W> Scheduler<W> {
    /// Like [`emit`](Self::emit), for those who wait on `topic`. Waits on other topics are not woken.
    ///
    /// If nobody waits on it, nothing is cloned or kept.
    pub fn publish<T: Topic<World = W>>(&self, topic: &T, event: &T::Event) {
        let key = topic.key();
        if self.table().has_listeners(EventKind::of::<Published<T>>(key)) {
            self.emit_with_key(key, (topic.clone(), event.clone()));
        }
    }

    /// Calls [`Topic::connect`] for each type of topic that is waited on. Call it after a load into another world.
    pub fn connect_topics(&self, world: &mut W) {
        self.topic_types().into_iter().for_each(|topic| (topic.connect)(world));
    }

    /// Maps the topics that are waited on, and those of their pending events.
    pub(super) fn map_topics(&self, map: IdMap<'_>) {
        self.topic_types().into_iter().for_each(|topic| (topic.map_pending)(&self.core.shared.channels, map));
        for run in self.listeners() {
            self.visit_waits(run, WaitOp::MapTopics(map));
            // The old subscriptions go at its next yield.
            self.visit_waits(run, WaitOp::ListEvents(&|kind, _| _ = self.table_mut().listen(run.slot, kind)));
            // A long list of branches then forgets what it has noted of those.
            self.shift(run.slot, &Shift::default());
        }
    }

    fn topic_types(&self) -> Vec<TopicType> {
        let found = RefCell::new(Vec::<TopicType>::new());
        let note = |topic: TopicType| {
            let is_new = found.borrow().iter().all(|known| known.type_id != topic.type_id);
            found.borrow_mut().extend(is_new.then_some(topic));
        };
        self.listeners().into_iter().for_each(|run| self.visit_waits(run, WaitOp::ListTopics(&note)));
        found.take()
    }

    /// The suspended runs that may be waiting on a topic.
    fn listeners(&self) -> Vec<Run> {
        let table = self.table();
        let slots =
            table.used_slots().filter(|&slot| table.has_signal_subscriptions(slot) && !table.is_executing(slot));
        slots.filter_map(|slot| table.run_of(slot)).collect()
    }
}

impl<T: Topic> fmt::Debug for NextOn<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "next_on::<{}>(..)", type_name::<T>())
    }
}

rollback_by_clone!(NextOn<T>, T: Topic);
chainable!([T: Topic] NextOn<T>);

impl<T: Topic> Sealed for NextOn<T> {}

impl<T: Topic> Yieldable<T::World> for NextOn<T> {
    type Output = T::Event;
    type Pending = Self;

    fn begin(self, cx: &mut Context<'_>) -> (Self, Next) {
        (self, Next::unless_stopped(cx))
    }
}

impl<T: Topic> ShowsLocals for NextOn<T> {}

impl<T: Topic> Suspended for NextOn<T> {
    fn visit_waits(&mut self, op: WaitOp<'_>) {
        match (op, self.wait.since) {
            (WaitOp::ListEvents(report), Some(since)) => report(EventKind::of::<Published<T>>(self.topic.key()), since),
            (WaitOp::ListTopics(report), _) => {
                report(TopicType { type_id: TypeId::of::<T>(), connect: connect::<T>, map_pending: map_pending::<T> })
            }
            (WaitOp::MapTopics(map), _) => self.topic.map_references(map),
            _ => {}
        }
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("next_on");
        inspector.local("topic", &format_args!("{}", type_name::<T>()));
        inspector.leave();
    }
}

/// Under `map_world` the topic is of a part of the world, which only a resume can find.
fn connect<T: Topic>(world: &mut dyn Any) {
    world.downcast_mut().into_iter().for_each(T::connect);
}

fn map_pending<T: Topic>(channels: &dyn Any, map: IdMap<'_>) {
    let Some(channel) = channels.downcast_ref().and_then(Channels::find::<Published<T>>) else { return };
    for emitted in channel.pending.borrow_mut().iter_mut() {
        emitted.event.0.map_references(map);
        emitted.key = emitted.event.0.key();
    }
}

impl<T: Topic> Resume<T::World> for NextOn<T> {
    type Output = T::Event;

    fn resume(&mut self, world: &mut T::World, cx: &mut Context<'_>) -> Poll<T::Event> {
        if self.wait.since.is_none() {
            T::connect(world);
            if let Some(event) = self.topic.at_once(world) {
                return Poll::Ready(event);
            }
        }
        self.wait.poll(self.topic.key(), cx).map(|(_, event)| event)
    }
}
