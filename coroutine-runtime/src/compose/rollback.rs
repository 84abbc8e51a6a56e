//! Snapshots of a combinator that was scheduled directly: it can be copied when each of its parts can.
//!
//! A combinator inside a `clone` coroutine needs none of this. It is cloned with the rest of the state.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::branch::{Branch, Concurrent, Joined};
use super::branches::for_tuples;
use super::finally::{Cleanup, Guarded};
use super::timeout::Timed;
use super::{All, Finally, MapWorld, Race, Timeout};
use crate::script::Rollback;

type Blocker = Option<&'static str>;

const fn first_of(blockers: &[Blocker]) -> Blocker {
    match blockers {
        [] => None,
        [None, rest @ ..] => first_of(rest),
        [first, ..] => *first,
    }
}

/// `None` if `T` cannot be copied, even where the part at fault happens to be absent.
fn allowed<T: Rollback>() -> Option<()> {
    T::BLOCKED_BY.is_none().then_some(())
}

macro_rules! rollback_tuple {
    ($($index:tt $X:ident $T:ident $place:ident),+) => {
        impl<$($X: Rollback),+> Rollback for ($($X,)+) {
            type Copy = ($($X::Copy,)+);
            const BLOCKED_BY: Blocker = first_of(&[$($X::BLOCKED_BY),+]);

            fn capture(&self) -> Option<Self::Copy> {
                Some(($(self.$index.capture()?,)+))
            }

            fn rebuild(copy: &Self::Copy) -> Self {
                ($($X::rebuild(&copy.$index),)+)
            }
        }
    };
}

for_tuples!(rollback_tuple);

impl<X: Rollback, const N: usize> Rollback for [X; N] {
    type Copy = [X::Copy; N];
    const BLOCKED_BY: Blocker = X::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        allowed::<X>()?;
        Some(self.each_ref().map(|item| item.capture().expect("nothing blocks the copy")))
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        copy.each_ref().map(X::rebuild)
    }
}

#[cfg(feature = "alloc")]
impl<X: Rollback> Rollback for Vec<X> {
    type Copy = Vec<X::Copy>;
    const BLOCKED_BY: Blocker = X::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        allowed::<X>()?;
        self.iter().map(X::capture).collect()
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        copy.iter().map(X::rebuild).collect()
    }
}

impl<X: Rollback> Rollback for Option<X> {
    type Copy = Option<X::Copy>;
    const BLOCKED_BY: Blocker = X::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        allowed::<X>()?;
        Some(self.as_ref().and_then(X::capture))
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        copy.as_ref().map(X::rebuild)
    }
}

/// For a struct whose `$part` fields are copied by `Rollback`, and whose `$plain` fields are cloned.
macro_rules! rollback_fields {
    ($type:ident<$($X:ident),+ $(; $Plain:ident)?> { $($part:tt),+ $(; $($plain:ident),+)? }) => {
        impl<$($X: Rollback,)+ $($Plain: Clone + Send + Sync)?> Rollback for $type<$($X,)+ $($Plain)?> {
            type Copy = $type<$($X::Copy,)+ $($Plain)?>;
            const BLOCKED_BY: Blocker = first_of(&[$($X::BLOCKED_BY),+]);

            fn capture(&self) -> Option<Self::Copy> {
                Some($type { $($part: self.$part.capture()?,)+ $($($plain: Clone::clone(&self.$plain)),+)? })
            }

            fn rebuild(copy: &Self::Copy) -> Self {
                Self { $($part: Rollback::rebuild(&copy.$part),)+ $($($plain: Clone::clone(&copy.$plain)),+)? }
            }
        }
    };
}

rollback_fields!(All<B> { 0 });
rollback_fields!(Race<B> { 0 });
rollback_fields!(Concurrent<A> { 0 });
rollback_fields!(Timed<P> { 0 });
rollback_fields!(Timeout<X> { work; limit });
rollback_fields!(Finally<X, C> { body, cleanup });
rollback_fields!(MapWorld<X; F> { inner; lens });
rollback_fields!(Branch<P> { pending; alarm, sits_out });

impl<P: Rollback, T: Clone + Send + Sync> Rollback for Joined<P, T> {
    type Copy = Joined<P::Copy, T>;
    const BLOCKED_BY: Blocker = P::BLOCKED_BY;

    fn capture(&self) -> Option<Self::Copy> {
        match self {
            Self::Waiting(branch) => branch.capture().map(Joined::Waiting),
            Self::Done(output) => allowed::<P>().map(|()| Joined::Done(output.clone())),
        }
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        match copy {
            Joined::Waiting(branch) => Self::Waiting(Branch::rebuild(branch)),
            Joined::Done(output) => Self::Done(output.clone()),
        }
    }
}

impl<P: Rollback, C: Rollback, Q: Rollback> Rollback for Guarded<P, C, Q> {
    type Copy = Guarded<P::Copy, C::Copy, Q::Copy>;
    const BLOCKED_BY: Blocker = first_of(&[P::BLOCKED_BY, C::BLOCKED_BY, Q::BLOCKED_BY]);

    fn capture(&self) -> Option<Self::Copy> {
        allowed::<Self>()?;
        let cleanup = match &self.cleanup {
            Cleanup::Held { call, owed } => Cleanup::Held { call: call.capture()?, owed: *owed },
            Cleanup::Begun(pending) => Cleanup::Begun(pending.capture()?),
            Cleanup::Settled => Cleanup::Settled,
        };
        Some(Guarded { body: self.body.capture()?, cleanup })
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        let cleanup = match &copy.cleanup {
            Cleanup::Held { call, owed } => Cleanup::Held { call: C::rebuild(call), owed: *owed },
            Cleanup::Begun(pending) => Cleanup::Begun(Q::rebuild(pending)),
            Cleanup::Settled => Cleanup::Settled,
        };
        Self { body: Rollback::rebuild(&copy.body), cleanup }
    }
}
