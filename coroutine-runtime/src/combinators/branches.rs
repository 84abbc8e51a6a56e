//! Tuples and arrays as the branches of `all` and `race`. `branch_vec.rs` has the `Vec`s.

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

impl<X, const N: usize> BranchSet for [X; N] {}

impl<W, X: Yieldable<W>, const N: usize> Branches<W> for [X; N] {
    type Results = [X::Output; N];
    type Winner = (usize, X::Output);
    type Joining = [AllBranch<X::Pending, X::Output>; N];
    type Racing = [Branch<X::Pending>; N];

    #[inline]
    fn begin_all(self, cx: &mut Context<'_>) -> Self::Joining {
        self.map(|branch| AllBranch::Waiting(Branch::begin(branch, cx)))
    }

    #[inline]
    fn begin_race(self, cx: &mut Context<'_>) -> Self::Racing {
        self.map(|branch| Branch::begin(branch, cx))
    }
}

impl<P: Suspended, T, const N: usize> PendingBranches for [AllBranch<P, T>; N] {
    const NAME: &'static str = "all";
}

impl<W, P: Resume<W, Output = T>, T, const N: usize> ResumeBranches<W> for [AllBranch<P, T>; N] {
    type Output = [T; N];

    #[inline]
    fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output> {
        let done = self.iter_mut().fold(true, |done, branch| done & branch.take_turn(turn));
        done.then(|| self.each_mut().map(AllBranch::take_result))
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        self.iter_mut().for_each(|branch| branch.clean_up(world, cx));
    }
}

impl<P: Suspended, const N: usize> PendingBranches for [Branch<P>; N] {
    const NAME: &'static str = "race";

    fn is_unwinnable(&self) -> bool {
        N == 0
    }
}

impl<W, P: Resume<W>, const N: usize> ResumeBranches<W> for [Branch<P>; N] {
    type Output = (usize, P::Output);

    #[inline]
    fn take_turns(&mut self, turn: &mut BranchContext<'_, '_, W>) -> Option<Self::Output> {
        self.iter_mut().enumerate().find_map(|(index, branch)| Some((index, branch.take_turn(turn)?)))
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        self.iter_mut().for_each(|branch| branch.clean_up(world, cx));
    }
}
