//! Waiting for a message.

use std::any::type_name;

use bevy_ecs::prelude::*;
use coroutine_runtime::engine::{NextOn, Topic, next_on};

use super::{assert_bridged, connect_reader, marker_topic};

/// Sleeps until an `M` is written, and evaluates to it. It saves if `M` has serde's traits.
///
/// It hears what is written after it begins, in the next update pass. A loop around it misses none, however many a
/// frame has. A script that is paused in that pass misses them.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use coroutine_bevy::next_message;
/// use coroutine_runtime as co;
///
/// #[derive(Message, Clone)]
/// struct Coins(u32);
///
/// #[co::coroutine]
/// fn collect(#[world] _: &mut World, mut missing: u32) {
///     while missing > 0 {
///         let Coins(count) = yield_!(next_message());
///         missing = missing.saturating_sub(count);
///     }
/// }
/// ```
///
/// The script fails if the app has no `add_message::<M>()`.
pub fn next_message<M: Message + Clone>() -> NextOn<MessageTopic<M>> {
    next_on(MessageTopic::THIS)
}

marker_topic! {
    /// What [`next_message`] waits on.
    MessageTopic
}

impl<M: Message + Clone> Topic for MessageTopic<M> {
    type World = World;
    type Event = M;

    fn key(&self) -> u64 {
        0
    }

    fn connect(world: &mut World) {
        connect_reader::<Self, M>(world, |message, scheduler| scheduler.publish(&Self::THIS, message));
    }

    fn at_once(&self, world: &World) -> Option<M> {
        assert_bridged(world);
        let name = type_name::<M>();
        assert!(world.contains_resource::<Messages<M>>(), "nothing can write a `{name}`: call `add_message` for it");
        None
    }
}
