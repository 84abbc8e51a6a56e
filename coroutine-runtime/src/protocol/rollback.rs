//! Tells a scheduler which of its scripts it can copy into a snapshot.
//!
//! A scheduler accepts scripts that are not `Clone`, so it cannot ask for that bound. Only what is scheduled directly
//! goes through this trait. A wait or combinator inside a `clone` coroutine is cloned with the rest of the state.

/// Implemented by all that a scheduler stores, whether or not it can be copied.
pub trait Rollback: Sized {
    /// What a snapshot holds: `Self`, unless the value cannot be copied.
    type Copy: Send + Sync;

    /// The name of the part that cannot be copied, if there is one.
    const BLOCKED_BY: Option<&'static str>;

    /// A copy, or `None` exactly when [`Self::BLOCKED_BY`] names something.
    fn capture(&self) -> Option<Self::Copy>;

    /// The value that `copy` was made from.
    fn rebuild(copy: &Self::Copy) -> Self;
}

/// The first name among the [`Rollback::BLOCKED_BY`] of several parts.
pub(crate) const fn first_blocker(blockers: &[Option<&'static str>]) -> Option<&'static str> {
    match blockers {
        [] => None,
        [None, rest @ ..] => first_blocker(rest),
        [first, ..] => *first,
    }
}

/// `None` if `T` cannot be copied, even where the part at fault happens to be absent.
pub(crate) fn require_copyable<T: Rollback>() -> Option<()> {
    T::BLOCKED_BY.is_none().then_some(())
}

/// Implements [`Rollback`] for a type that is always `Clone + Send + Sync`.
macro_rules! rollback_by_clone {
    ($type:ty $(, $param:ident $(: $bound:path)?)*) => {
        impl<$($param $(: $bound)?),*> $crate::protocol::Rollback for $type {
            type Copy = Self;
            const BLOCKED_BY: Option<&'static str> = None;

            fn capture(&self) -> Option<Self> {
                Some(Clone::clone(self))
            }

            fn rebuild(copy: &Self) -> Self {
                Clone::clone(copy)
            }
        }
    };
}

/// Implements [`Rollback`] for a struct whose `$part` fields are copied by `Rollback`, and whose `$plain` fields are
/// cloned.
macro_rules! rollback_by_fields {
    ($type:ident<$($X:ident),+ $(; $Plain:ident)?> { $($part:tt),+ $(; $($plain:ident),+)? }) => {
        const _: () = {
            use $crate::protocol::rollback::{Rollback, first_blocker};

            impl<$($X: Rollback,)+ $($Plain: Clone + Send + Sync)?> Rollback for $type<$($X,)+ $($Plain)?> {
                type Copy = $type<$($X::Copy,)+ $($Plain)?>;
                const BLOCKED_BY: Option<&'static str> = first_blocker(&[$($X::BLOCKED_BY),+]);

                fn capture(&self) -> Option<Self::Copy> {
                    Some($type { $($part: self.$part.capture()?,)+ $($($plain: Clone::clone(&self.$plain)),+)? })
                }

                fn rebuild(copy: &Self::Copy) -> Self {
                    Self { $($part: Rollback::rebuild(&copy.$part),)+ $($($plain: Clone::clone(&copy.$plain)),+)? }
                }
            }
        };
    };
}

/// Implements [`Rollback`] for a type that holds the user's closure or value, and cannot tell whether that is `Clone`.
/// A snapshot refuses it under `$name`.
macro_rules! no_rollback {
    ($name:expr, [$($generics:tt)+] $type:ty) => {
        impl<$($generics)+> $crate::protocol::Rollback for $type {
            type Copy = core::convert::Infallible;
            const BLOCKED_BY: Option<&'static str> = Some($name);

            fn capture(&self) -> Option<Self::Copy> {
                None
            }

            fn rebuild(copy: &Self::Copy) -> Self {
                match *copy {}
            }
        }
    };
}

impl Rollback for core::convert::Infallible {
    type Copy = Self;
    const BLOCKED_BY: Option<&'static str> = None;

    fn capture(&self) -> Option<Self> {
        match *self {}
    }

    fn rebuild(copy: &Self) -> Self {
        *copy
    }
}

pub(crate) use {no_rollback, rollback_by_clone, rollback_by_fields};
