//! rustc ignores attributes under `clippy::`, so that one can stand in for `tracing::instrument`.

use coroutine_runtime as co;

#[co::coroutine]
#[clippy::instrument] // warns: deprecated
pub fn door() {
    yield_!();
}

#[co::coroutine]
#[clippy::instrument]
#[allow(deprecated)]
pub fn only_the_call() {
    yield_!();
}
