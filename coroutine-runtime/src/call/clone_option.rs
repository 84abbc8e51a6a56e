//! Records in the type of a call whether its function has the `clone` option, so that a snapshot can tell.

use super::{Call, Running, Starter};

/// Marks a call or run of a coroutine that has the `clone` option.
pub struct Cloneable;

/// Marks a call or run of a coroutine that lacks the `clone` option.
pub struct NotCloneable;

macro_rules! rollback_by_option {
    ($type:ident) => {
        impl<S: Starter> $crate::protocol::Rollback for $type<S, $crate::call::Cloneable>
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

        impl<S: Starter> $crate::protocol::Rollback for $type<S, $crate::call::NotCloneable> {
            type Copy = core::convert::Infallible;
            const BLOCKED_BY: Option<&'static str> = Some(S::INFO.name);

            fn capture(&self) -> Option<core::convert::Infallible> {
                None
            }

            fn rebuild(copy: &core::convert::Infallible) -> Self {
                match *copy {}
            }
        }
    };
}

#[cfg(feature = "alloc")]
pub(super) use rollback_by_option;

rollback_by_option!(Call);
rollback_by_option!(Running);
