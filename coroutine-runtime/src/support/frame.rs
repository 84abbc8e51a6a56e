//! The machine behind every coroutine function: its enum `S`, its slots `L`, and closures that hold its code.
//!
//! The enum is `Done` while the body runs, with its fields unpacked onto the stack, so a panic drops them as it
//! would a function's locals. A slot is full only while the enum is at a yield that keeps it, or the body runs.

#[cfg(feature = "serde")]
use core::marker::PhantomData;
use core::mem::needs_drop;
use core::task::Poll;

use super::Report;
use super::exit::{Exit, Run, Turn};
#[cfg(feature = "serde")]
use crate::save::generated::{Error, SavedMachine, Transfer};
use crate::script::{Call, Describe, Entry, Info, Inspector, Machine, Needs, Next, Resume, ShowsLocals, Wrapped};
use crate::time::{Context, Shift};

/// What a coroutine function returns, given the `fn` item that builds its machine.
#[inline]
pub fn call<D: Describe, A, M: Wrapped, F, R>(build: F, args: A) -> Call<Entry<D, A, F>, R>
where
    F: Fn(Option<A>) -> M + Copy + Send + Sync + Unpin,
{
    Call::new(Entry::new(build), args)
}

/// Something to do to the child, whichever type it has.
pub struct Visit<'a, 'cx, W>(Errand<'a, 'cx, W>);

enum Errand<'a, 'cx, W> {
    Halt { owes_cleanups: &'a mut bool },
    Shift(&'a Shift),
    CleanUp(&'a mut W, &'a mut Context<'cx>),
}

impl<W> Visit<'_, '_, W> {
    /// Does it.
    #[inline]
    pub fn child<P: Resume<W>>(self, child: &mut P) {
        match self.0 {
            Errand::Halt { owes_cleanups } => *owes_cleanups = child.halt(),
            Errand::Shift(shift) => child.shift(shift),
            Errand::CleanUp(world, cx) => child.clean_up(world, cx),
        }
    }
}

/// The closures, all of no size. An option that is off is `()`.
#[derive(Clone, Copy)]
pub struct Code<Types, Step, Visitor, Inspect, Cloner = (), Debug = (), Saver = ()> {
    run: Types,
    step: Step,
    visit: Visitor,
    inspect: Inspect,
    clone: Cloner,
    debug: Debug,
    save: Saver,
}

/// Marks the `debug` option.
#[derive(Clone, Copy)]
pub struct WithLocals;

/// A machine that is still being given its options.
pub struct Blueprint<S, L, Release, C> {
    state: S,
    slots: L,
    release: Release,
    code: C,
}

impl<S, L, Release, N: Needs, R, X: Exit<R>, Step, V, I> Blueprint<S, L, Release, Code<Run<N, R, X>, Step, V, I>>
where
    Step: Fn(&mut S, &mut L, &mut N::View, &mut Context<'_>, Run<N, R, X>) -> X::Carrier,
    V: Fn(&mut S, Visit<'_, '_, N::View>),
    Release: Fn(&mut S, &mut L, bool),
    I: Fn(&S, &L, &mut Report<'_>),
{
    /// The parts that every machine has.
    #[inline]
    pub fn new(run: Run<N, R, X>, state: S, slots: L, step: Step, visit: V, release: Release, inspect: I) -> Self {
        Self { state, slots, release, code: Code { run, step, visit, inspect, clone: (), debug: (), save: () } }
    }
}

#[expect(clippy::type_complexity, reason = "each option changes one parameter of the same type")]
impl<S, L, Release, T, Step, V, I, C, D, P> Blueprint<S, L, Release, Code<T, Step, V, I, C, D, P>> {
    /// The `clone` option.
    #[inline]
    pub fn cloned_by<F: Fn(&S, &L) -> (S, L)>(
        self,
        clone: F,
    ) -> Blueprint<S, L, Release, Code<T, Step, V, I, F, D, P>> {
        let Self { state, slots, release, code: Code { run, step, visit, inspect, debug, save, .. } } = self;
        Blueprint { state, slots, release, code: Code { run, step, visit, inspect, clone, debug, save } }
    }

    /// The `debug` option.
    #[inline]
    pub fn showing_locals(self) -> Blueprint<S, L, Release, Code<T, Step, V, I, C, WithLocals, P>> {
        let Self { state, slots, release, code: Code { run, step, visit, inspect, clone, save, .. } } = self;
        Blueprint { state, slots, release, code: Code { run, step, visit, inspect, clone, debug: WithLocals, save } }
    }

    /// The `save` option, for a function whose arguments are `A`.
    #[cfg(feature = "serde")]
    #[inline]
    pub fn saved_by<A, F>(self, _: PhantomData<A>, save: F) -> Blueprint<S, L, Release, Code<T, Step, V, I, C, D, F>>
    where
        F: Fn(Transfer<'_, '_, '_, S, L, A>) -> Result<(), Error>,
    {
        let Self { state, slots, release, code: Code { run, step, visit, inspect, clone, debug, .. } } = self;
        Blueprint { state, slots, release, code: Code { run, step, visit, inspect, clone, debug, save } }
    }
}

impl<S, L, Release: Fn(&mut S, &mut L, bool), C> Blueprint<S, L, Release, C> {
    /// The machine.
    #[inline]
    pub fn build(self) -> Frame<S, L, Release, C> {
        Frame { state: self.state, slots: self.slots, release: self.release, code: self.code }
    }
}

/// The only [`Machine`].
pub struct Frame<S, L, Release: Fn(&mut S, &mut L, bool), C> {
    state: S,
    slots: L,
    release: Release,
    code: C,
}

impl<S, L, Release: Fn(&mut S, &mut L, bool), C> Drop for Frame<S, L, Release, C> {
    #[inline]
    fn drop(&mut self) {
        // Left to themselves, the fields would drop in the order of their layout.
        if needs_drop::<(S, L)>() {
            (self.release)(&mut self.state, &mut self.slots, false);
        }
    }
}

impl<S, L, Release, N: Needs, R, X: Exit<R>, Step, V, I, C, D, P> Machine
    for Frame<S, L, Release, Code<Run<N, R, X>, Step, V, I, C, D, P>>
where
    Step: Fn(&mut S, &mut L, &mut N::View, &mut Context<'_>, Run<N, R, X>) -> X::Carrier,
    V: Fn(&mut S, Visit<'_, '_, N::View>),
    Release: Fn(&mut S, &mut L, bool),
    I: Fn(&S, &L, &mut Report<'_>),
{
    type Needs = N;
    type Output = R;

    #[inline]
    fn resume(&mut self, world: &mut N::View, cx: &mut Context<'_>) -> Poll<R> {
        loop {
            match X::unwrap((self.code.step)(&mut self.state, &mut self.slots, world, cx, self.code.run)) {
                Turn::Continue(Next::Suspend) => return Poll::Pending,
                Turn::Continue(Next::Resume) => {}
                Turn::Break(output) => return Poll::Ready(output),
            }
        }
    }

    fn halt(&mut self) -> bool {
        let mut owes_cleanups = false;
        (self.code.visit)(&mut self.state, Visit(Errand::Halt { owes_cleanups: &mut owes_cleanups }));
        (self.release)(&mut self.state, &mut self.slots, owes_cleanups);
        owes_cleanups
    }

    fn clean_up(&mut self, world: &mut N::View, cx: &mut Context<'_>) {
        (self.code.visit)(&mut self.state, Visit(Errand::CleanUp(world, cx)));
    }

    fn shift(&mut self, shift: &Shift) {
        (self.code.visit)(&mut self.state, Visit(Errand::Shift(shift)));
    }

    fn inspect(&self, info: &'static Info, inspector: &mut dyn Inspector) {
        (self.code.inspect)(&self.state, &self.slots, &mut Report { info, inspector });
    }
}

impl<S, L, Release, T, Step, V, I, C, D, P> Clone for Frame<S, L, Release, Code<T, Step, V, I, C, D, P>>
where
    Release: Fn(&mut S, &mut L, bool) + Copy,
    Code<T, Step, V, I, C, D, P>: Copy,
    C: Fn(&S, &L) -> (S, L),
{
    #[inline]
    fn clone(&self) -> Self {
        let (state, slots) = (self.code.clone)(&self.state, &self.slots);
        Self { state, slots, release: self.release, code: self.code }
    }
}

impl<S, L, Release, T, Step, V, I, C, P> ShowsLocals for Frame<S, L, Release, Code<T, Step, V, I, C, WithLocals, P>> where
    Release: Fn(&mut S, &mut L, bool)
{
}

#[cfg(feature = "serde")]
impl<A, S, L, Release, T, Step, V, I, C, D, P> SavedMachine<A> for Frame<S, L, Release, Code<T, Step, V, I, C, D, P>>
where
    Release: Fn(&mut S, &mut L, bool),
    P: Fn(Transfer<'_, '_, '_, S, L, A>) -> Result<(), Error> + Copy,
{
    type State = S;
    type Slots = L;
    type Code = P;

    fn parts(&self) -> (P, &S, &L) {
        (self.code.save, &self.state, &self.slots)
    }

    fn parts_mut(&mut self) -> (P, &mut S, &mut L) {
        (self.code.save, &mut self.state, &mut self.slots)
    }
}
