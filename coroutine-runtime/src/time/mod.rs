//! Waits, clocks, and what a driver lends to one resume.
//!
//! ```text
//! Wait ── yielded ──▶ Context ── the driver resolves it ──▶ Alarm ── a combinator merges several ──▶ Wakes
//! ```
//!
//! Time is injected and never read from the system. Clocks and deadlines are `i64` nanoseconds, and all arithmetic
//! on them saturates.

mod alarm;
mod clock;
mod context;
mod nanos;
mod view;
mod wait;

pub use alarm::Shift;
pub(crate) use alarm::{Alarm, Wakes};
pub(crate) use clock::Clock;
pub use clock::ClockError;
pub(crate) use context::Request;
pub use context::{Context, Woken};
#[cfg(feature = "alloc")]
pub(crate) use context::{EventWaits, Host};
pub use nanos::Seconds;
pub(crate) use nanos::{Nanos, slack, to_duration};
pub(crate) use view::Pass;
pub use view::Time;
pub use wait::Wait;
