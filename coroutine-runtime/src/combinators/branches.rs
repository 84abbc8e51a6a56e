//! Tuples, arrays and `Vec`s as the branches of `all` and `race`.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::branch::{AllBranch, Branch, BranchContext, PendingBranches, ResumeBranches};
use super::winner::Winner;
use crate::protocol::{Context, Resume, Suspended, Yieldable, for_tuples};

/// A tuple, an array or a `Vec`, whatever it holds. It seals [`Branches`].
///
/// `all` and `race` ask for it so that a wrong argument is reported at that argument, and not at the yield.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of branches",
    label = "expected a tuple of 1 to 8 waits or calls, an array or a `Vec`",
    note = "write `all((a(), b()))`; for more than 8 branches, nest tuples in another `all` or `race`"
)]
pub trait BranchSet {}

/// What [`all`](crate::all) and [`race`](crate::race) take: a tuple of up to 8 things to yield, an array or a `Vec`.
///
/// The trait is sealed.
pub trait Branches<W>: BranchSet {
    /// What `all` evaluates to: the results, in the shape of the branches.
    type Results;
    /// What `race` evaluates to: a [`Winner`] for a tuple, and otherwise the winner's index and its result.
    type Winner;

    #[doc(hidden)]
    type Joining: ResumeBranches<W, Output = Self::Results>;
    #[doc(hidden)]
    type Racing: ResumeBranches<W, Output = Self::Winner>;

    #[doc(hidden)]
    fn begin_all(self, cx: &mut Context<'_>) -> Self::Joining;
    #[doc(hidden)]
    fn begin_race(self, cx: &mut Context<'_>) -> Self::Racing;
}

macro_rules! tuple_branches {
    ($($index:tt $X:ident $T:ident $ordinal:ident),+) => {
        #[diagnostic::do_not_recommend]
        impl<$($X),+> BranchSet for ($($X,)+) {}

        impl<W, $($X: Yieldable<W>),+> Branches<W> for ($($X,)+) {
            type Results = ($($X::Output,)+);
            type Winner = Winner<$($X::Output),+>;
            type Joining = ($(AllBranch<$X::Pending, $X::Output>,)+);
            type Racing = ($(Branch<$X::Pending>,)+);

            #[inline]
            fn begin_all(self, cx: &mut Context<'_>) -> Self::Joining {
                ($(AllBranch::Waiting(Branch::begin(self.$index, cx)),)+)
            }

            #[inline]
            fn begin_race(self, cx: &mut Context<'_>) -> Self::Racing {
                ($(Branch::begin(self.$index, cx),)+)
            }
        }

        impl<$($X: Suspended, $T),+> PendingBranches for ($(AllBranch<$X, $T>,)+) {
            const NAME: &'static str = "all";
        }

        impl<W, $($X: Resume<W, Output = $T>, $T),+> ResumeBranches<W> for ($(AllBranch<$X, $T>,)+) {
            type Output = ($($T,)+);

            #[inline]
            fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output> {
                let done = $(self.$index.take_turn(turn))&+;
                done.then(|| ($(self.$index.take_result(),)+))
            }

            fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
                $(self.$index.clean_up(world, cx);)+
            }
        }

        impl<$($X: Suspended),+> PendingBranches for ($(Branch<$X>,)+) {
            const NAME: &'static str = "race";
        }

        impl<W, $($X: Resume<W>),+> ResumeBranches<W> for ($(Branch<$X>,)+) {
            type Output = Winner<$($X::Output),+>;

            #[inline]
            fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output> {
                None$(.or_else(|| self.$index.take_turn(turn).map(Winner::$ordinal)))+
            }

            fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
                $(self.$index.clean_up(world, cx);)+
            }
        }
    };
}

for_tuples!(tuple_branches);

/// `$list!(T)` is the list type, and `$map!(list, f)` and `$map!(mut list, f)` make one list from another.
macro_rules! list_branches {
    ($list:ident, $map:ident $(, const $N:ident)?) => {
        impl<X $(, const $N: usize)?> BranchSet for $list!(X $(, $N)?) {}

        impl<W, X: Yieldable<W> $(, const $N: usize)?> Branches<W> for $list!(X $(, $N)?) {
            type Results = $list!(X::Output $(, $N)?);
            type Winner = (usize, X::Output);
            type Joining = $list!(AllBranch<X::Pending, X::Output> $(, $N)?);
            type Racing = $list!(Branch<X::Pending> $(, $N)?);

            #[inline]
            fn begin_all(self, cx: &mut Context<'_>) -> Self::Joining {
                $map!(self, |branch| AllBranch::Waiting(Branch::begin(branch, cx)))
            }

            #[inline]
            fn begin_race(self, cx: &mut Context<'_>) -> Self::Racing {
                $map!(self, |branch| Branch::begin(branch, cx))
            }
        }

        impl<P: Suspended, T $(, const $N: usize)?> PendingBranches for $list!(AllBranch<P, T> $(, $N)?) {
            const NAME: &'static str = "all";
        }

        impl<W, P: Resume<W, Output = T>, T $(, const $N: usize)?> ResumeBranches<W>
            for $list!(AllBranch<P, T> $(, $N)?)
        {
            type Output = $list!(T $(, $N)?);

            #[inline]
            fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output> {
                let done = self.iter_mut().fold(true, |done, branch| done & branch.take_turn(turn));
                done.then(|| $map!(mut self, AllBranch::take_result))
            }

            fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
                self.iter_mut().for_each(|branch| branch.clean_up(world, cx));
            }
        }

        impl<P: Suspended $(, const $N: usize)?> PendingBranches for $list!(Branch<P> $(, $N)?) {
            const NAME: &'static str = "race";

            fn is_unwinnable(&self) -> bool {
                self.is_empty()
            }
        }

        impl<W, P: Resume<W> $(, const $N: usize)?> ResumeBranches<W> for $list!(Branch<P> $(, $N)?) {
            type Output = (usize, P::Output);

            #[inline]
            fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output> {
                self.iter_mut().enumerate().find_map(|(index, branch)| Some((index, branch.take_turn(turn)?)))
            }

            fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
                self.iter_mut().for_each(|branch| branch.clean_up(world, cx));
            }
        }
    };
}

macro_rules! array_of {
    ($item:ty, $N:ident) => {
        [$item; $N]
    };
}

macro_rules! map_array {
    (mut $list:expr, $f:expr) => {
        $list.each_mut().map($f)
    };
    ($list:expr, $f:expr) => {
        $list.map($f)
    };
}

list_branches!(array_of, map_array, const N);

#[cfg(feature = "alloc")]
macro_rules! vec_of {
    ($item:ty) => { Vec<$item> };
}

#[cfg(feature = "alloc")]
macro_rules! map_vec {
    (mut $list:expr, $f:expr) => {
        $list.iter_mut().map($f).collect()
    };
    ($list:expr, $f:expr) => {
        $list.into_iter().map($f).collect()
    };
}

#[cfg(feature = "alloc")]
list_branches!(vec_of, map_vec);
