//! The sizes and auto traits of the public types are promises.

use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

use coroutine_runtime::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use static_assertions::{assert_eq_size, assert_impl_all, assert_not_impl_any, const_assert};

assert_eq_size!(CoroutineId, Group, Wait, u64);
assert_eq_size!(Status, Option<Status>, Outcome, Order, u8);
assert_eq_size!(Scheduler<String>, Handle<String>, usize);
const_assert!(size_of::<Time>() <= 40);

assert_impl_all!(CoroutineId: Copy, Debug, Eq, Ord, Hash, Send, Sync, Serialize, DeserializeOwned);
assert_impl_all!(Group: Copy, Debug, Eq, Ord, Hash, Send, Sync, Serialize, DeserializeOwned);
assert_impl_all!(Time: Copy, Debug, PartialEq, Default, Send, Sync);
assert_impl_all!(Wait: Copy, Debug, PartialEq, Send, Sync);
assert_impl_all!(Status: Copy, Debug, Eq, Send, Sync);
assert_impl_all!(Outcome: Copy, Debug, Eq, Send, Sync);
assert_impl_all!(Order: Copy, Debug, Eq, Default, Send, Sync);
assert_impl_all!(Error: std::error::Error, Copy, PartialEq, Send, Sync);
assert_impl_all!(Failure: std::error::Error);
assert_impl_all!(Snapshot<Rc<()>>: Debug, Default, Send, Sync);
assert_impl_all!(Task<Wait>: Clone, Debug, Send, Sync);
assert_impl_all!(Scheduler<Rc<()>>: Debug, Default);
assert_impl_all!(Handle<Rc<()>>: Clone, Debug, Default);

/// Has no `Debug`, as a closure or a world may not.
#[allow(dead_code, reason = "older compilers do not count an assertion as a use")]
struct Opaque;

// Those that hold no more than a closure, a future or a world print without asking anything of it.
assert_impl_all!((WaitUntil<Opaque>, Tween<Opaque>, WaitFuture<Opaque>, OnThread<Opaque>, &AnyWorld): Debug);
assert_impl_all!((Receive<Opaque>, NextEvent<Opaque>, Borrowing<Opaque>, Erased<Opaque>, SharedErased<Opaque>): Debug);
assert_impl_all!((FastForward, Recipient, TraceFrame, YieldSite): Copy, Debug, Eq, Send, Sync);
#[cfg(feature = "fsm")]
assert_impl_all!((fsm::FsmBuilder<Opaque, Opaque>, fsm::Context<'static, Opaque, Opaque>, fsm::MachineReport): Debug);

assert_not_impl_any!(Scheduler: Send, Sync, Clone);
assert_not_impl_any!(Handle: Send, Sync);
assert_not_impl_any!(GroupGuard: Send, Sync, Clone);
