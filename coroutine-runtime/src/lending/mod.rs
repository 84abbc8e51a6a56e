//! Runs a yield whose operand borrows from the parent, through `lend!` or a closure.
//!
//! The state holds no borrow. The macro writes a *lender*: code that makes the borrows again for each resume and each
//! cleanup. It is handed a [`Turn`](turn::Turn) for the operand, and takes that apart as the operand was written.
//!
//! ```text
//! race((shoot(lend!(&mut ammo)), alarm()))                                    what the user wrote
//!
//! nested(race((site::<0, _>(0, shoot(Lent)), site::<1, _>(0, alarm()))))      what is stored
//!
//! turn.branches(Sites::<_, _>::NEW, |ask| match ask {                         the lender
//!     Ask::First(turn) => turn.lend(world, (Some(&mut ammo), ())),
//!     Ask::Second(turn) => turn.resume(world),
//! })
//! ```
//!
//! Only one branch has its turn at a time, so several may borrow the same local.

pub(crate) mod closures;
pub(crate) mod parameters;
pub(crate) mod sites;
pub(crate) mod turn;

use core::marker::PhantomData;
use core::task::Poll;

use crate::combinators::chain::chainable;
use crate::protocol::{Context, Next, Resume, Sealed, ShowsLocals, Suspended, Yieldable, suspended_as};
use turn::{Goal, Turn};

/// A script or its pending state, with a `Tag` that says how the lender runs it.
#[derive(Clone)]
pub struct Tagged<Tag, X> {
    pub(crate) tag: Tag,
    pub(crate) inner: X,
}

impl<Tag, X> Tagged<Tag, X> {
    #[inline]
    fn begin_inner<W>(self, cx: &mut Context<'_>) -> (Tagged<Tag, X::Pending>, Next)
    where
        X: Yieldable<W>,
    {
        let (inner, next) = self.inner.begin(cx);
        (Tagged { tag: self.tag, inner }, next)
    }
}

impl<Tag, X> Sealed for Tagged<Tag, X> {}

impl<Tag, P: Suspended> Suspended for Tagged<Tag, P> {
    suspended_as!(inner);
}

impl<Tag, P: ShowsLocals> ShowsLocals for Tagged<Tag, P> {}

chainable!([Tag, X] Tagged<Tag, X>);

/// Stands for the `resume` of a part that only the lender can run.
fn needs_its_lender() -> ! {
    panic!("a wait or call that borrows was resumed outside the coroutine that yielded it")
}

/// Tags the whole operand, which runs in the world `V` and ends with a `T`.
pub struct Operand<V, T> {
    /// Set from the lender's last turn until the body takes it, in the same resume.
    output: Option<T>,
    is_making_loans: bool,
    world: PhantomData<fn(V)>,
}

impl<V, T> Default for Operand<V, T> {
    #[inline]
    fn default() -> Self {
        Self { output: None, is_making_loans: false, world: PhantomData }
    }
}

impl<V, T> Clone for Operand<V, T> {
    #[inline]
    fn clone(&self) -> Self {
        Self { is_making_loans: self.is_making_loans, ..Self::default() }
    }
}

/// Marks the operand of a yield that has a lender, from the result of its `begin`.
#[inline]
pub(crate) fn lending<V, P: Resume<V>>(inner: P) -> Lending<V, P, P::Output> {
    Tagged { tag: Operand::default(), inner }
}

/// The pending state of such an operand.
pub type Lending<V, P, T> = Tagged<Operand<V, T>, P>;

impl<V, P: Resume<V, Output = T>, T> Lending<V, P, T> {
    /// Hands `lender` a turn to resume the operand or to clean it up. Tells whether it still has to wait.
    #[inline(always)]
    pub fn take_turn(
        &mut self,
        cx: &mut Context<'_>,
        is_cleanup: bool,
        lender: impl FnOnce(Turn<'_, '_, V, P>),
    ) -> bool {
        let Operand { output, is_making_loans, .. } = &mut self.tag;
        let goal = if is_cleanup { Goal::clean_up(is_making_loans) } else { Some(Goal::Resume(&mut *output)) };
        if let Some(goal) = goal {
            lender(Turn { pending: &mut self.inner, cx, goal, position: 0 });
        }
        output.is_none()
    }
}

/// The lender has had its turn by the time the body resumes this.
impl<W, V, P: Suspended, T> Resume<W> for Lending<V, P, T> {
    type Output = T;

    #[inline]
    fn resume(&mut self, _: &mut W, _: &mut Context<'_>) -> Poll<T> {
        Poll::Ready(self.tag.output.take().unwrap_or_else(|| needs_its_lender()))
    }
}
