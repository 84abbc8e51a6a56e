//! Waits, clocks and deadlines. Nothing here knows what a coroutine is.
//!
//! ```text
//! Wait ── yielded ──▶ Request ── the driver resolves it ──▶ Alarm ── a combinator merges several ──▶ AlarmSet
//! ```
//!
//! Time is injected and never read from the system. Clocks and deadlines are `i64` nanoseconds, and all arithmetic
//! on them saturates.

mod alarm;
mod alarm_set;
mod clock;
#[cfg(feature = "alloc")]
mod group_clock;
mod nanos;
mod request;
mod view;
mod wait;

pub(crate) use alarm::Alarm;
pub use alarm::Shift;
pub(crate) use alarm_set::AlarmSet;
pub use clock::ClockError;
pub(crate) use clock::{Clock, passes};
#[cfg(feature = "alloc")]
pub(crate) use group_clock::GroupClock;
pub use nanos::Seconds;
#[cfg(feature = "alloc")]
pub(crate) use nanos::nanos_of;
pub(crate) use nanos::{Nanos, slack, to_duration};
pub(crate) use request::{Request, Wakeup};
pub(crate) use view::Pass;
pub use view::Time;
pub use wait::Wait;
