//! The state machine behind every coroutine function: its enum `S`, its slots `L`, and closures that hold its code.
//!
//! While the body runs, the enum's fields are moved to the stack and the enum is `Done`. A panic therefore drops them
//! as it would the locals of a plain function.
//!
//! A slot is an `Option` beside the enum, for a local that should not be moved. It is full only while the body runs,
//! or while the enum is at a yield that keeps that local.

use core::mem::needs_drop;
use core::task::Poll;

use super::options::Report;
use super::returns::{BodyFlow, BodyTypes, ReturnCarrier};
use super::spinning;
use crate::call::{Call, Describe, FnStarter, Loans, Machine, Signature, View, Wrapped};
use crate::protocol::{Context, Info, Inspector, Needs, Next, Resume, ShowsLocals, WaitOp};

/// What a coroutine function returns, given the `fn` item that builds its machine.
#[inline]
pub fn call<D: Describe, A, M: Wrapped<Machine: Machine>, F, R>(build: F, args: A) -> Call<FnStarter<D, A, F>, R>
where
    F: Fn(Option<A>) -> M + Copy + Send + Sync + Unpin,
{
    Call::new(FnStarter::new(build), args)
}

/// An operation for the generated closure to apply to the child, whose type only that closure knows.
pub struct Visit<'a, 'cx, W>(ChildOp<'a, 'cx, W>);

enum ChildOp<'a, 'cx, W> {
    Halt { needs_cleanup: &'a mut bool },
    VisitWaits(WaitOp<'a>),
    CleanUp(&'a mut W, &'a mut Context<'cx>),
}

impl<W> Visit<'_, '_, W> {
    /// Applies the operation to `child`.
    #[inline]
    pub fn child<P: Resume<W>>(self, child: &mut P) {
        match self.0 {
            ChildOp::Halt { needs_cleanup } => *needs_cleanup = child.halt(),
            ChildOp::VisitWaits(op) => child.visit_waits(op),
            ChildOp::CleanUp(world, cx) => child.clean_up(world, cx),
        }
    }
}

/// The generated closures, which capture nothing and so have no size. An option that is off is `()`.
#[derive(Clone, Copy)]
pub struct Code<Types, Step, Visitor, Inspect, Cloner = (), Debug = (), Saver = ()> {
    types: Types,
    step: Step,
    visit: Visitor,
    inspect: Inspect,
    clone: Cloner,
    debug: Debug,
    pub(crate) save: Saver,
}

/// Marks the `debug` option.
#[derive(Clone, Copy)]
pub struct WithLocals;

/// A machine that is still being given its options.
pub struct MachineBuilder<S, L, Release, C> {
    state: S,
    slots: L,
    release: Release,
    code: C,
}

/// The closure that holds the body, and the one that runs its yields that borrow.
#[derive(Clone, Copy)]
pub struct Body<Step, Lender = ()>(Step, Lender);

/// Runs the child of a machine with the enum `S` and the slots `L`, if that borrows. `()` is for a body where none does.
pub trait Lend<S, L, N: Needs> {
    const EXISTS: bool;

    /// Resumes the child or cleans it up, and tells whether it still has to wait.
    fn lend(&self, parts: Parts<'_, '_, '_, S, L, N>, cx: &mut Context<'_>, is_cleanup: bool) -> bool;
}

type Parts<'a, 'w, 'l, S, L, N> =
    (&'a mut S, &'a mut L, &'a mut <N as Needs>::View<'w>, &'a mut <N as Needs>::Loans<'l>);

impl<S, L, N: Needs> Lend<S, L, N> for () {
    const EXISTS: bool = false;

    #[inline(always)]
    fn lend(&self, _: Parts<'_, '_, '_, S, L, N>, _: &mut Context<'_>, _: bool) -> bool {
        false
    }
}

impl<S, L, N: Needs, F> Lend<S, L, N> for F
where
    F: Fn(&mut S, &mut L, &mut N::View<'_>, &mut N::Loans<'_>, &mut Context<'_>, bool) -> bool,
{
    const EXISTS: bool = true;

    #[inline(always)]
    fn lend(&self, parts: Parts<'_, '_, '_, S, L, N>, cx: &mut Context<'_>, is_cleanup: bool) -> bool {
        self(parts.0, parts.1, parts.2, parts.3, cx, is_cleanup)
    }
}

/// The parts that every machine has.
///
/// Generated code calls free functions where it can: rustc checks the bounds behind a `Type::function` path twice.
#[inline]
#[expect(clippy::type_complexity, reason = "each closure is a parameter of the same type")]
pub fn machine_builder<S, L, Release, N: Needs, R, X: ReturnCarrier<R>, Step, V, I>(
    types: BodyTypes<N, R, X>,
    state: S,
    slots: L,
    step: Step,
    visit: V,
    release: Release,
    inspect: I,
) -> MachineBuilder<S, L, Release, Code<BodyTypes<N, R, X>, Body<Step>, V, I>>
where
    Step: Fn(&mut S, &mut L, &mut N::View<'_>, &mut N::Loans<'_>, &mut Context<'_>, BodyTypes<N, R, X>) -> X::Carrier,
    V: Fn(&mut S, Visit<'_, '_, N::View<'_>>),
    Release: Fn(&mut S, &mut L, bool),
    I: Fn(&S, &L, &mut Report<'_>),
{
    let code = Code { types, step: Body(step, ()), visit, inspect, clone: (), debug: (), save: () };
    MachineBuilder { state, slots, release, code }
}

impl<S, L, Release, N: Needs, R, X, Step, V, I>
    MachineBuilder<S, L, Release, Code<BodyTypes<N, R, X>, Body<Step>, V, I>>
{
    /// The lender. It comes after the body, from which rustc has then inferred the state.
    #[inline]
    #[expect(clippy::type_complexity, reason = "it changes one parameter of the same type")]
    pub fn lending_by<F>(
        self,
        lender: F,
    ) -> MachineBuilder<S, L, Release, Code<BodyTypes<N, R, X>, Body<Step, F>, V, I>>
    where
        F: Fn(&mut S, &mut L, &mut N::View<'_>, &mut N::Loans<'_>, &mut Context<'_>, bool) -> bool,
    {
        let Self { state, slots, release, code: Code { types, step, visit, inspect, clone, debug, save } } = self;
        let step = Body(step.0, lender);
        MachineBuilder { state, slots, release, code: Code { types, step, visit, inspect, clone, debug, save } }
    }
}

#[expect(clippy::type_complexity, reason = "each option changes one parameter of the same type")]
impl<S, L, Release, T, Step, V, I, C, D, P> MachineBuilder<S, L, Release, Code<T, Step, V, I, C, D, P>> {
    /// The `clone` option.
    #[inline]
    pub fn cloned_by<F: Fn(&S, &L) -> (S, L)>(
        self,
        clone: F,
    ) -> MachineBuilder<S, L, Release, Code<T, Step, V, I, F, D, P>> {
        let Self { state, slots, release, code: Code { types, step, visit, inspect, debug, save, .. } } = self;
        MachineBuilder { state, slots, release, code: Code { types, step, visit, inspect, clone, debug, save } }
    }

    /// The `debug` option.
    #[inline]
    pub fn showing_locals(self) -> MachineBuilder<S, L, Release, Code<T, Step, V, I, C, WithLocals, P>> {
        let Self { state, slots, release, code: Code { types, step, visit, inspect, clone, save, .. } } = self;
        MachineBuilder {
            state,
            slots,
            release,
            code: Code { types, step, visit, inspect, clone, debug: WithLocals, save },
        }
    }

    /// The `save` option.
    #[cfg(feature = "serde")]
    #[inline]
    pub(crate) fn with_saver<F>(self, save: F) -> MachineBuilder<S, L, Release, Code<T, Step, V, I, C, D, F>> {
        let Self { state, slots, release, code: Code { types, step, visit, inspect, clone, debug, .. } } = self;
        MachineBuilder { state, slots, release, code: Code { types, step, visit, inspect, clone, debug, save } }
    }
}

impl<S, L, Release: Fn(&mut S, &mut L, bool), C> MachineBuilder<S, L, Release, C> {
    /// The machine.
    #[inline]
    pub fn build(self) -> GeneratedMachine<S, L, Release, C> {
        GeneratedMachine { state: self.state, slots: self.slots, release: self.release, code: self.code }
    }
}

/// The only [`Machine`].
pub struct GeneratedMachine<S, L, Release: Fn(&mut S, &mut L, bool), C> {
    pub(crate) state: S,
    pub(crate) slots: L,
    release: Release,
    pub(crate) code: C,
}

impl<S, L, Release: Fn(&mut S, &mut L, bool), C> Drop for GeneratedMachine<S, L, Release, C> {
    #[inline]
    fn drop(&mut self) {
        // `release` drops the locals in the order that plain Rust would, which the order of the fields is not.
        if needs_drop::<(S, L)>() {
            (self.release)(&mut self.state, &mut self.slots, false);
        }
    }
}

impl<S, L, Release: Fn(&mut S, &mut L, bool), N: Needs, R, X, Step, V, I, C, D, P> Signature
    for GeneratedMachine<S, L, Release, Code<BodyTypes<N, R, X>, Step, V, I, C, D, P>>
{
    type Needs = N;
    type Output = R;
}

impl<S, L, Release, N: Needs, R, X: ReturnCarrier<R>, Step, Lender: Lend<S, L, N>, V, I, C, D, P> Machine
    for GeneratedMachine<S, L, Release, Code<BodyTypes<N, R, X>, Body<Step, Lender>, V, I, C, D, P>>
where
    Step: Fn(&mut S, &mut L, &mut N::View<'_>, &mut N::Loans<'_>, &mut Context<'_>, BodyTypes<N, R, X>) -> X::Carrier,
    V: Fn(&mut S, Visit<'_, '_, N::View<'_>>),
    Release: Fn(&mut S, &mut L, bool),
    I: Fn(&S, &L, &mut Report<'_>),
{
    #[inline]
    fn resume(
        &mut self,
        info: &'static Info,
        world: &mut View<'_, Self>,
        mut loans: Loans<'_, Self>,
        cx: &mut Context<'_>,
    ) -> Poll<R> {
        let Self { state, slots, code: Code { step: Body(step, lender), types, inspect, .. }, .. } = self;
        // How many children it has begun in this resume. All but the latest have ended at once.
        let mut begun = 0_u64;
        loop {
            if Lender::EXISTS && lender.lend((state, slots, world, &mut loans), cx, false) {
                return Poll::Pending;
            }
            match X::unwrap(step(state, slots, world, &mut loans, cx, *types)) {
                BodyFlow::Continue(Next::Suspend) => return Poll::Pending,
                BodyFlow::Continue(Next::Resume) if begun > 0 && cx.count_instant_yield() => return Poll::Pending,
                BodyFlow::Continue(Next::Resume) => begun += 1,
                BodyFlow::Break(output) => return Poll::Ready(output),
            }
            if const { spinning::WARNS } && begun == spinning::WARN_AFTER && !cx.has_instant_yield_limit() {
                spinning::warn(&|inspector| inspect(state, slots, &mut Report { info, inspector }));
            }
        }
    }

    fn halt(&mut self) -> bool {
        let mut needs_cleanup = false;
        (self.code.visit)(&mut self.state, Visit(ChildOp::Halt { needs_cleanup: &mut needs_cleanup }));
        (self.release)(&mut self.state, &mut self.slots, needs_cleanup);
        needs_cleanup
    }

    fn clean_up(&mut self, world: &mut View<'_, Self>, mut loans: Loans<'_, Self>, cx: &mut Context<'_>) {
        (self.code.visit)(&mut self.state, Visit(ChildOp::CleanUp(world, cx)));
        if Lender::EXISTS {
            self.code.step.1.lend((&mut self.state, &mut self.slots, world, &mut loans), cx, true);
            // This drops what the loans were made from.
            (self.release)(&mut self.state, &mut self.slots, false);
        }
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        (self.code.visit)(&mut self.state, Visit(ChildOp::VisitWaits(op)));
    }

    #[inline]
    fn inspect(&self, info: &'static Info, inspector: &mut dyn Inspector) {
        (self.code.inspect)(&self.state, &self.slots, &mut Report { info, inspector });
    }
}

impl<S, L, Release, T, Step, V, I, C, D, P> Clone for GeneratedMachine<S, L, Release, Code<T, Step, V, I, C, D, P>>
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

impl<S, L, Release, T, Step, V, I, C, P> ShowsLocals
    for GeneratedMachine<S, L, Release, Code<T, Step, V, I, C, WithLocals, P>>
where
    Release: Fn(&mut S, &mut L, bool),
{
}
