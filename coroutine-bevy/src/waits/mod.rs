//! Waits on Bevy's own things.
//!
//! Those that sleep are topics. The first wait on a type of topic builds a bridge, which from then on publishes Bevy's
//! events to every scheduler. Saves hold the Rust names of the topics, so those types cannot be renamed.

pub(crate) mod message;
#[cfg(feature = "state")]
pub(crate) mod state;
pub(crate) mod system;
pub(crate) mod trigger;

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use coroutine_runtime::Scheduler;
use coroutine_runtime::engine::Topic;

use crate::schedulers::Schedulers;

/// The bridge of each type of topic that has been waited on.
#[derive(Default)]
pub(crate) struct Bridges(RefCell<Vec<(TypeId, Bridge)>>);

#[derive(Clone)]
enum Bridge {
    /// An observer publishes each event as it comes.
    Observer,
    /// Publishes the messages that have been written since it was last called.
    Reader(Rc<ReadMessages>),
    /// Publishes what is true now, ahead of each update pass.
    #[cfg(feature = "state")]
    Poll(fn(&World, &Scheduler<World>)),
}

type ReadMessages = dyn Fn(&World, &Schedulers);

impl Bridges {
    /// Holds no borrow between items.
    fn iter(&self) -> impl Iterator<Item = Bridge> {
        (0..).map_while(|index| Some(self.0.borrow().get(index)?.1.clone()))
    }

    fn find<T: Topic>(&self) -> Option<Bridge> {
        self.0.borrow().iter().find(|(topic, _)| *topic == TypeId::of::<T>()).map(|(_, bridge)| bridge.clone())
    }

    /// Adds the bridge of `T` unless it has one, and tells whether it did.
    fn add<T: Topic>(&self, bridge: Bridge) -> bool {
        let is_new = self.find::<T>().is_none();
        self.0.borrow_mut().extend(is_new.then_some((TypeId::of::<T>(), bridge)));
        is_new
    }
}

/// Has `publish` called for each `M` from now on, as the bridge of `T`.
fn connect_reader<T: Topic, M: Message>(world: &World, publish: fn(&M, &Scheduler<World>)) {
    let Some(schedulers) = Schedulers::find(world) else { return };
    if let Some(Bridge::Reader(read)) = schedulers.bridges.find::<T>() {
        // So that the wait which is beginning does not hear what was written before it.
        return read(world, &schedulers);
    }
    let cursor = world.get_resource::<Messages<M>>().map_or_else(MessageCursor::default, Messages::get_cursor_current);
    let cursor = RefCell::new(cursor);
    schedulers.bridges.add::<T>(Bridge::Reader(Rc::new(move |world, schedulers| {
        let Some(messages) = world.get_resource() else { return };
        for message in cursor.borrow_mut().read(messages) {
            schedulers.runners().for_each(|runner| publish(message, &runner.scheduler));
        }
    })));
}

/// Publishes the messages written so far. Bevy drops them after two frames, so this has to be called in each.
pub(crate) fn forward_messages(world: &World) {
    let Some(schedulers) = Schedulers::find(world) else { return };
    for bridge in schedulers.bridges.iter() {
        if let Bridge::Reader(read) = bridge {
            read(world, &schedulers);
        }
    }
}

/// Publishes all that the next update pass of `scheduler` has to hear.
#[cfg_attr(not(feature = "state"), expect(unused_variables, reason = "only a state is polled"))]
pub(crate) fn prepare_update(scheduler: &Scheduler<World>, world: &World) {
    forward_messages(world);
    #[cfg(feature = "state")]
    for bridge in Schedulers::find(world).iter().flat_map(|schedulers| schedulers.bridges.iter()) {
        if let Bridge::Poll(publish) = bridge {
            publish(world, scheduler);
        }
    }
}

/// Fails a script that no bridge would ever reach.
fn assert_bridged(world: &World) {
    assert!(
        Schedulers::running(world).is_some(),
        "a wait on Bevy's events needs one of the plugin's schedulers: start the script with `start_coroutine`"
    );
}

/// Declares a topic whose only field marks a type. Derives would ask their traits of that type too.
macro_rules! marker_topic {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
        pub struct $name<T>(std::marker::PhantomData<fn() -> T>);

        impl<T> $name<T> {
            const THIS: Self = Self(std::marker::PhantomData);
        }

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                Self::THIS
            }
        }
    };
}

use marker_topic;
