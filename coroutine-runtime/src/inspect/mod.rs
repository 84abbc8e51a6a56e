//! Where a suspended coroutine stands, as data. Nothing here runs until it is asked for.

mod frame;

pub use frame::{Local, StackFrame, YieldSite};
