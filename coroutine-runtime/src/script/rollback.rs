//! Tells a scheduler, which takes any script, which ones it can copy into a snapshot.

use core::convert::Infallible;

use super::{Call, Running, Starter};

/// Marks a call or run of a coroutine that has the `clone` option.
pub struct Cloneable;

/// Marks a call or run of a coroutine that lacks the `clone` option.
pub struct NotCloneable;

/// Implemented by all that a scheduler stores, whether or not it can be copied.
pub trait Rollback: Sized {
    /// What a snapshot holds. Uninhabited if the value cannot be copied.
    type Copy: Send + Sync;

    /// The name of the part that cannot be copied, if there is one.
    const BLOCKED_BY: Option<&'static str>;

    /// A copy, or `None` exactly when [`Self::BLOCKED_BY`] names something.
    fn capture(&self) -> Option<Self::Copy>;

    /// The value that `copy` was made from.
    fn rebuild(copy: &Self::Copy) -> Self;
}

macro_rules! rollback_by_option {
    ($type:ident) => {
        impl<S: Starter> Rollback for $type<S, Cloneable>
        where
            Self: Clone + Send + Sync,
        {
            type Copy = Self;
            const BLOCKED_BY: Option<&'static str> = None;

            fn capture(&self) -> Option<Self> {
                Some(self.clone())
            }

            fn rebuild(copy: &Self) -> Self {
                copy.clone()
            }
        }

        impl<S: Starter> Rollback for $type<S, NotCloneable> {
            type Copy = Infallible;
            const BLOCKED_BY: Option<&'static str> = Some(S::INFO.name);

            fn capture(&self) -> Option<Infallible> {
                None
            }

            fn rebuild(copy: &Infallible) -> Self {
                match *copy {}
            }
        }
    };
}

rollback_by_option!(Call);
rollback_by_option!(Running);
