//! Waits for work that goes on outside the frame.

mod future;
#[cfg(feature = "std")]
mod thread;

#[cfg(feature = "alloc")]
pub use future::wait_future;
pub use future::{WaitFuture, wait_unpin_future};
#[cfg(feature = "std")]
pub use thread::{OnThread, on_thread};
