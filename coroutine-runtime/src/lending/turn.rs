//! One resume or one cleanup of a part of an operand, which the lender completes with the world and the loans.

use core::mem;
use core::task::Poll;

use crate::call::{Loans, Machine, Running, Signature, Starter};
use crate::combinators::map_world::{Lens, MapWorld};
use crate::protocol::{Anywhere, Context, FoundIn, Info, NoWorld, Resume, WithLoans};

/// The turn of the pending value `P`, which was begun in the world `V`.
///
/// Its methods take any world `W`, since a world that borrows has another lifetime at each resume.
pub struct Turn<'t, 'cx, V, P: Resume<V>> {
    pub(super) pending: &'t mut P,
    pub(super) cx: &'t mut Context<'cx>,
    pub(super) goal: Goal<'t, P::Output>,
    pub(super) position: u16,
}

pub(super) enum Goal<'t, T> {
    /// Holds the place for the result.
    Resume(&'t mut Option<T>),
    /// Holds a flag to clear once the loans are made.
    CleanUp(&'t mut bool),
}

impl<'t, T> Goal<'t, T> {
    /// `None` if making the loans panicked last time. A driver cleans up again after each panic, and would never end.
    #[inline]
    pub(super) fn clean_up(is_making_loans: &'t mut bool) -> Option<Self> {
        (!mem::replace(is_making_loans, true)).then_some(Self::CleanUp(is_making_loans))
    }
}

impl<'t, 'cx, V, P: Resume<V>> Turn<'t, 'cx, V, P> {
    /// Calls `resume` or `clean_up` on `with`, the pending value and the context.
    #[inline(always)]
    pub(super) fn run<X>(
        self,
        with: X,
        resume: impl FnOnce(&mut P, X, &mut Context<'_>) -> Poll<P::Output>,
        clean_up: impl FnOnce(&mut P, X, &mut Context<'_>),
    ) {
        match self.goal {
            Goal::Resume(output) => {
                if let Poll::Ready(value) = resume(self.pending, with, self.cx) {
                    *output = Some(value);
                }
            }
            Goal::CleanUp(is_making_loans) => {
                *is_making_loans = false;
                clean_up(self.pending, with, self.cx);
            }
        }
    }

    /// The same turn, for what `part` picks inside the pending value.
    #[inline(always)]
    pub(super) fn narrow<U, Q: Resume<U, Output = P::Output>>(
        self,
        part: impl FnOnce(&'t mut P) -> &'t mut Q,
    ) -> Turn<'t, 'cx, U, Q> {
        Turn { pending: part(self.pending), cx: self.cx, goal: self.goal, position: self.position }
    }

    /// Where this branch stands in its array or `Vec`.
    #[inline]
    pub fn position(&self) -> u16 {
        self.position
    }

    /// Runs a part that borrows nothing.
    #[inline(always)]
    pub fn resume<W>(self, world: &mut W)
    where
        P: Resume<W, Output = <P as Resume<V>>::Output>,
    {
        self.run(world, <P as Resume<W>>::resume, <P as Resume<W>>::clean_up);
    }

    /// Runs a call with its loans.
    #[inline(always)]
    pub fn lend<W>(self, world: &mut W, loans: Loans<'_, P::Machine>)
    where
        P: TakesLoans<Machine: Machine<Needs: FoundIn<W>, Output = P::Output>>,
    {
        <P::Machine as Signature>::Needs::with_view(
            world,
            #[inline(always)]
            |view| {
                self.run(
                    (view, loans),
                    #[inline(always)]
                    |child, (view, loans), cx| child.machine().resume(P::INFO, view, loans, cx),
                    |child, (view, loans), cx| child.machine().clean_up(view, loans, cx),
                );
            },
        );
    }

    /// Runs a call whose loans are made from the world.
    #[inline(always)]
    pub fn lend_from_world(self, loans: Loans<'_, P::Machine>)
    where
        P: TakesLoans<Machine: Machine<Needs: NeedsNoWorld, Output = P::Output>>,
    {
        self.lend(&mut NoWorld, loans);
    }
}

impl<V, P: Resume<F::Part>, F: Lens<V>> Turn<'_, '_, V, MapWorld<P, F>> {
    /// Runs a `map_world` around a part that borrows. `then` is the lender of that part.
    #[inline]
    pub fn focus<W>(
        self,
        world: &mut W,
        then: impl FnOnce(&mut <F as Lens<W>>::Part, Turn<'_, '_, <F as Lens<V>>::Part, P>),
    ) where
        F: Lens<W>,
    {
        let Turn { pending: MapWorld { inner, lens, .. }, cx, goal, position } = self;
        then(lens.focus(world), Turn { pending: inner, cx, goal, position });
    }
}

/// A call that has started.
#[diagnostic::on_unimplemented(
    message = "`lend!` can only be an argument of a call to a coroutine",
    label = "this is not a `#[coroutine]` function",
    note = "a plain function takes a plain borrow: remove `lend!`"
)]
pub trait TakesLoans {
    /// The type of its state and code.
    type Machine: Machine;

    /// Its function.
    const INFO: &'static Info;

    /// Its state and code.
    fn machine(&mut self) -> &mut Self::Machine;
}

#[diagnostic::do_not_recommend]
impl<S: Starter, R> TakesLoans for Running<S, R> {
    type Machine = S::Machine;
    const INFO: &'static Info = S::INFO;

    #[inline(always)]
    fn machine(&mut self) -> &mut S::Machine {
        &mut self.machine
    }
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<S: Starter, R> TakesLoans for crate::call::BoxedRun<S, R> {
    type Machine = S::Machine;
    const INFO: &'static Info = S::INFO;

    #[inline]
    fn machine(&mut self) -> &mut S::Machine {
        &mut self.0.machine
    }
}

/// What a coroutine needs if it has loans and no `#[world]`.
#[diagnostic::on_unimplemented(
    message = "a child that is lent part of the world cannot have a `#[world]` of its own",
    label = "this would borrow the world twice",
    note = "remove its `#[world]` and `#[scheduler]` parameters, and lend it each part that it needs",
    note = "or pass it an index or an id, and let it find the part in its own world"
)]
pub trait NeedsNoWorld: FoundIn<NoWorld> {}

#[diagnostic::do_not_recommend]
impl<L> NeedsNoWorld for WithLoans<Anywhere, L> where Self: FoundIn<NoWorld> {}
