//! Records in the type of a call whether its function has the `clone` option, so that a snapshot can tell.

use core::convert::Infallible;

use super::{Call, Running, Starter};
use crate::protocol::Rollback;

/// Marks a call or run of a coroutine that has the `clone` option.
pub struct Cloneable;

/// Marks a call or run of a coroutine that lacks the `clone` option.
pub struct NotCloneable;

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
