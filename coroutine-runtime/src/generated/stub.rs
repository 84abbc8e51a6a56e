//! Stands in for the machine in an editor, and in a coroutine with a compile error. It type-checks, and never runs.

use core::marker::PhantomData;
use core::task::Poll;

use super::locals::unreachable;
use crate::call::{Loans, Machine, Signature, View};
use crate::protocol::{Context, Info, Inspector, Needs, ShowsLocals, WaitOp, Yieldable};

/// Implements the traits of every option, so that callers get no further errors.
pub struct Stub<N, R>(PhantomData<fn(N) -> R>);

/// Stands for the machine.
pub fn stub<N, R>() -> Stub<N, R> {
    Stub(PhantomData)
}

/// Stands for a `yield_!`.
pub fn stub_yield<N: Needs, Y: Yieldable<N::View<'static>>>(_operand: Y) -> Y::Output {
    unreachable()
}

impl<N, R> Clone for Stub<N, R> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<N, R> ShowsLocals for Stub<N, R> {}

impl<N: Needs, R> Signature for Stub<N, R> {
    type Needs = N;
    type Output = R;
}

impl<N: Needs, R> Machine for Stub<N, R> {
    fn resume(&mut self, _: &'static Info, _: &mut View<'_, Self>, _: Loans<'_, Self>, _: &mut Context<'_>) -> Poll<R> {
        unreachable()
    }

    fn halt(&mut self) -> bool {
        false
    }

    fn clean_up(&mut self, _: &mut View<'_, Self>, _: Loans<'_, Self>, _: &mut Context<'_>) {}

    fn visit_waits(&mut self, _: WaitOp<'_>) {}

    fn inspect(&self, _: &'static Info, _: &mut dyn Inspector) {}
}
