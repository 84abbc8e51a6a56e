//! What a coroutine with `#[lent]` parameters asks of its parent.

use core::marker::PhantomData;

use super::{Family, FoundIn, Needs};

/// Needs the world that `N` does, and the loans that the [`Family`] `L` lists.
///
/// The list is nested pairs that start from the last argument, since a caller cannot tell whether there is a receiver.
/// It has an `Option` of a reference for each `#[lent]` parameter, and `()` for each other.
pub struct WithLoans<N, L>(PhantomData<fn(N, L)>);

impl<N: Needs, L: for<'l> Family<'l, Of: Default>> Needs for WithLoans<N, L> {
    type View<'w> = N::View<'w>;
    type Loans<'l> = <L as Family<'l>>::Of;
}

#[diagnostic::do_not_recommend]
impl<W, N: FoundIn<W>, L: for<'l> Family<'l, Of: Default>> FoundIn<W> for WithLoans<N, L> {
    #[inline(always)]
    fn with_view<T>(world: &mut W, work: impl FnOnce(&mut Self::View<'_>) -> T) -> T {
        N::with_view(world, work)
    }
}
