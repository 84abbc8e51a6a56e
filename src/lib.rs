//! Owns the top-level `tests` and `examples`, and compiles the code in the README and the docs.
//!
//! The tutorial is a series of edits, not of whole programs, so `tests/docs` builds that page.

#[cfg(all(doctest, feature = "fsm"))]
#[doc = include_str!("../docs/state-machines.md")]
mod state_machines {}

#[cfg(doctest)]
#[doc = include_str!("../docs/scheduler.md")]
mod scheduler {}

#[cfg(doctest)]
#[doc = include_str!("../docs/actors.md")]
mod actors {}

#[cfg(doctest)]
#[doc = include_str!("../docs/borrowing.md")]
mod borrowing {}

#[cfg(doctest)]
#[doc = include_str!("../docs/waits.md")]
mod waits {}

#[cfg(doctest)]
#[doc = include_str!("../docs/from-unity.md")]
mod from_unity {}

#[cfg(doctest)]
#[doc = include_str!("../docs/saving.md")]
mod saving {}

#[cfg(doctest)]
#[doc = include_str!("../docs/rollback.md")]
mod rollback {}

#[cfg(doctest)]
#[doc = include_str!("../docs/patches.md")]
mod patches {}

#[cfg(doctest)]
#[doc = include_str!("../docs/traits.md")]
mod traits {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/language.md")]
mod language {}

#[cfg(doctest)]
#[doc = include_str!("../docs/tools.md")]
mod tools {}
