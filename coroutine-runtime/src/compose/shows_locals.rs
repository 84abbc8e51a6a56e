//! A `debug` coroutine may yield a combinator when each of its branches shows its locals.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::MapWorld;
use super::branch::{Branch, Concurrent, Joined};
use super::branches::for_tuples;
use super::finally::Guarded;
use super::timeout::Timed;
use crate::script::ShowsLocals;

macro_rules! tuple_shows_locals {
    ($($index:tt $X:ident $T:ident $place:ident),+) => {
        impl<$($X: ShowsLocals),+> ShowsLocals for ($($X,)+) {}
    };
}

for_tuples!(tuple_shows_locals);

impl<P: ShowsLocals, const N: usize> ShowsLocals for [P; N] {}
#[cfg(feature = "alloc")]
impl<P: ShowsLocals> ShowsLocals for Vec<P> {}
impl<P: ShowsLocals> ShowsLocals for Branch<P> {}
impl<P: ShowsLocals, T> ShowsLocals for Joined<P, T> {}
impl<P: ShowsLocals> ShowsLocals for Timed<P> {}
impl<A: ShowsLocals> ShowsLocals for Concurrent<A> {}
impl<P: ShowsLocals, F> ShowsLocals for MapWorld<P, F> {}
// A cleanup never suspends, so it has no locals to show.
impl<P: ShowsLocals, C, Q> ShowsLocals for Guarded<P, C, Q> {}
