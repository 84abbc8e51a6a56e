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
mod nanos;
mod request;
mod view;
mod wait;

pub(crate) use alarm::Alarm;
pub use alarm::Shift;
pub(crate) use alarm_set::AlarmSet;
pub(crate) use clock::Clock;
pub use clock::ClockError;
pub use nanos::Seconds;
pub(crate) use nanos::{Nanos, slack, to_duration};
pub(crate) use request::{Request, Wakeup};
pub(crate) use view::Pass;
pub use view::Time;
pub use wait::Wait;
