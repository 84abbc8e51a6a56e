//! Tuples, arrays and `Vec`s as the branches of `all` and `race`.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::Winner;
use super::branch::{Arms, ArmsIn, Branch, Joined, Turn};
use crate::script::{Inspector, Resume, Suspended, Yieldable};
use crate::time::{Context, Shift};

/// Has the shape of [`Branches`], whatever the world. It seals that trait, and puts the error at the argument.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of branches",
    label = "expected a tuple of 1 to 8 waits or calls, an array or a `Vec`",
    note = "write `all((a(), b()))`; for more than 8 branches, nest tuples in another `all` or `race`"
)]
pub trait BranchSet {}

/// What [`all`](super::all) and [`race`](super::race) take: a tuple of up to 8 things to yield, an array or a `Vec`.
///
/// The trait is sealed.
pub trait Branches<W>: BranchSet {
    /// What `all` evaluates to: the results, in the shape of the branches.
    type Results;
    /// What `race` evaluates to: a [`Winner`] for a tuple, and otherwise the winner's index and its result.
    type Winner;

    #[doc(hidden)]
    type Joining: ArmsIn<W, Output = Self::Results>;
    #[doc(hidden)]
    type Racing: ArmsIn<W, Output = Self::Winner>;

    #[doc(hidden)]
    fn begin_all(self, cx: &mut Context<'_>) -> Self::Joining;
    #[doc(hidden)]
    fn begin_race(self, cx: &mut Context<'_>) -> Self::Racing;
}

macro_rules! tuple_branches {
    ($($index:tt $X:ident $T:ident $place:ident),+) => {
        #[diagnostic::do_not_recommend]
        impl<$($X),+> BranchSet for ($($X,)+) {}

        impl<W, $($X: Yieldable<W>),+> Branches<W> for ($($X,)+) {
            type Results = ($($X::Output,)+);
            type Winner = Winner<$($X::Output),+>;
            type Joining = ($(Joined<$X::Pending, $X::Output>,)+);
            type Racing = ($(Branch<$X::Pending>,)+);

            #[inline]
            fn begin_all(self, cx: &mut Context<'_>) -> Self::Joining {
                ($(Joined::Waiting(Branch::begin(self.$index, cx)),)+)
            }

            #[inline]
            fn begin_race(self, cx: &mut Context<'_>) -> Self::Racing {
                ($(Branch::begin(self.$index, cx),)+)
            }
        }

        impl<$($X: Suspended),+> Suspended for ($($X,)+) {
            fn halt(&mut self) -> bool {
                $(self.$index.halt())|+
            }

            fn shift(&mut self, shift: &Shift) {
                $(self.$index.shift(shift);)+
            }

            fn inspect(&self, inspector: &mut dyn Inspector) {
                $(self.$index.inspect(inspector);)+
            }
        }

        impl<$($X: Suspended, $T),+> Arms for ($(Joined<$X, $T>,)+) {
            const NAME: &'static str = "all";
        }

        impl<W, $($X: Resume<W, Output = $T>, $T),+> ArmsIn<W> for ($(Joined<$X, $T>,)+) {
            type Output = ($($T,)+);

            #[inline]
            fn take_turns(&mut self, turn: &mut Turn<'_, '_, W>) -> Option<Self::Output> {
                let done = $(self.$index.take_turn(turn))&+;
                done.then(|| ($(self.$index.take_result(),)+))
            }

            fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
                $(self.$index.clean_up(world, cx);)+
            }
        }

        impl<$($X: Suspended),+> Arms for ($(Branch<$X>,)+) {
            const NAME: &'static str = "race";
        }

        impl<W, $($X: Resume<W>),+> ArmsIn<W> for ($(Branch<$X>,)+) {
            type Output = Winner<$($X::Output),+>;

            #[inline]
            fn take_turns(&mut self, turn: &mut Turn<'_, '_, W>) -> Option<Self::Output> {
                None$(.or_else(|| self.$index.take_turn(turn).map(Winner::$place)))+
            }

            fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
                $(self.$index.clean_up(world, cx);)+
            }
        }
    };
}

/// Calls `$each!` for every size of tuple. A member is its index, two type names and its place in a [`Winner`].
macro_rules! for_tuples {
    ($each:ident) => {
        for_tuples!($each [] 0 A TA First, 1 B TB Second, 2 C TC Third, 3 D TD Fourth,
            4 E TE Fifth, 5 F TF Sixth, 6 G TG Seventh, 7 H TH Eighth,);
    };
    ($each:ident [$($done:tt)*] $index:tt $X:ident $T:ident $place:ident, $($rest:tt)*) => {
        $each!($($done)* $index $X $T $place);
        for_tuples!($each [$($done)* $index $X $T $place,] $($rest)*);
    };
    ($each:ident [$($done:tt)*]) => {};
}

pub(crate) use for_tuples;

for_tuples!(tuple_branches);

/// `$list!(T)` is the list type, and `$map!(list, f)` and `$map!(mut list, f)` make one list from another.
macro_rules! list_branches {
    ($list:ident, $map:ident $(, const $N:ident)?) => {
        impl<X $(, const $N: usize)?> BranchSet for $list!(X $(, $N)?) {}

        impl<W, X: Yieldable<W> $(, const $N: usize)?> Branches<W> for $list!(X $(, $N)?) {
            type Results = $list!(X::Output $(, $N)?);
            type Winner = (usize, X::Output);
            type Joining = $list!(Joined<X::Pending, X::Output> $(, $N)?);
            type Racing = $list!(Branch<X::Pending> $(, $N)?);

            #[inline]
            fn begin_all(self, cx: &mut Context<'_>) -> Self::Joining {
                $map!(self, |branch| Joined::Waiting(Branch::begin(branch, cx)))
            }

            #[inline]
            fn begin_race(self, cx: &mut Context<'_>) -> Self::Racing {
                $map!(self, |branch| Branch::begin(branch, cx))
            }
        }

        impl<P: Suspended $(, const $N: usize)?> Suspended for $list!(P $(, $N)?) {
            fn halt(&mut self) -> bool {
                self.iter_mut().fold(false, |owes, branch| owes | branch.halt())
            }

            fn shift(&mut self, shift: &Shift) {
                self.iter_mut().for_each(|branch| branch.shift(shift));
            }

            fn inspect(&self, inspector: &mut dyn Inspector) {
                self.iter().for_each(|branch| branch.inspect(inspector));
            }
        }

        impl<P: Suspended, T $(, const $N: usize)?> Arms for $list!(Joined<P, T> $(, $N)?) {
            const NAME: &'static str = "all";
        }

        impl<W, P: Resume<W, Output = T>, T $(, const $N: usize)?> ArmsIn<W> for $list!(Joined<P, T> $(, $N)?) {
            type Output = $list!(T $(, $N)?);

            #[inline]
            fn take_turns(&mut self, turn: &mut Turn<'_, '_, W>) -> Option<Self::Output> {
                let done = self.iter_mut().fold(true, |done, branch| done & branch.take_turn(turn));
                done.then(|| $map!(mut self, Joined::take_result))
            }

            fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
                self.iter_mut().for_each(|branch| branch.clean_up(world, cx));
            }
        }

        impl<P: Suspended $(, const $N: usize)?> Arms for $list!(Branch<P> $(, $N)?) {
            const NAME: &'static str = "race";

            fn is_unwinnable(&self) -> bool {
                self.is_empty()
            }
        }

        impl<W, P: Resume<W> $(, const $N: usize)?> ArmsIn<W> for $list!(Branch<P> $(, $N)?) {
            type Output = (usize, P::Output);

            #[inline]
            fn take_turns(&mut self, turn: &mut Turn<'_, '_, W>) -> Option<Self::Output> {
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
