//! Lets `all` and `race` be started directly, where their results hold nothing that could be lost.

use alloc::vec::Vec;

use super::failure::Cause;
use super::script::{Conclude, ScriptOutput};
use crate::compose::{NoBranch, Winner, for_tuples};
use crate::support::Never;
use crate::time::Context;

/// A result that says only that something ended.
pub trait Blank {}

impl Blank for () {}
impl Blank for NoBranch {}
impl Blank for Never {}

macro_rules! blank_output {
    ([$($generics:tt)+] $type:ty) => {
        impl<$($generics)+> Blank for $type {}

        #[diagnostic::do_not_recommend]
        impl<$($generics)+> ScriptOutput for $type {}

        #[diagnostic::do_not_recommend]
        impl<$($generics)+> Conclude for $type {
            #[inline]
            fn conclude(self, _: &mut Context<'_>) -> Result<(), Cause> {
                Ok(())
            }
        }
    };
}

macro_rules! blank_tuple {
    ($($index:tt $X:ident $T:ident $place:ident),+) => {
        blank_output!([$($X: Blank),+] ($($X,)+));
    };
}

for_tuples!(blank_tuple);
blank_output!([T: Blank, const N: usize] [T; N]);
blank_output!([T: Blank] Vec<T>);
blank_output!([T: Blank] (usize, T));
blank_output!([A: Blank, B: Blank, C: Blank, D: Blank, E: Blank, F: Blank, G: Blank, H: Blank] Winner<A, B, C, D, E, F, G, H>);
