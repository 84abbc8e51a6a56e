//! How the closure that holds a body returns, so that `?` and `bail!` work in it untouched.
//!
//! | the function returns | the closure returns |
//! | --- | --- |
//! | `Result<T, E>` | `Result<Hidden<T>, E>` |
//! | `Option<T>` | `Option<Hidden<T>>` |
//! | `ControlFlow<B, T>` | `ControlFlow<B, Hidden<T>>` |
//! | any other `T` | `Hidden<T>` |

use core::marker::PhantomData;
use core::mem;
use core::ops::ControlFlow;
use core::task::Poll;

use crate::lending::{Lending, lending};
use crate::protocol::{Context, Needs, Next, Resume, Yieldable};

/// The type `!`.
pub type Never = <fn() -> ! as ReturnType>::Output;

/// Gives a name to a function's return type.
pub trait ReturnType {
    /// What it returns.
    type Output;
}

impl<T> ReturnType for fn() -> T {
    type Output = T;
}

/// How one call of the closure ends: at a yield, or with the function's result.
pub type BodyFlow<R> = ControlFlow<R, Next>;

/// What the closure returns, around a [`BodyFlow`].
///
/// The user's macros cannot make one, so a `return` hidden in a macro is a type error that shows this name, and not a
/// wrong result.
pub struct ReturnHiddenInAMacro<T>(BodyFlow<T>);

type Hidden<T> = ReturnHiddenInAMacro<T>;

/// One way to carry an `R`, or a suspension, out of the closure.
pub trait ReturnCarrier<R> {
    /// What the closure returns.
    type Carrier;

    /// Wraps the outcome of a resume.
    fn wrap(flow: BodyFlow<R>) -> Self::Carrier;

    /// The reverse. It also takes what a `?` in the body returned.
    fn unwrap(carrier: Self::Carrier) -> BodyFlow<R>;
}

/// For a type that `?` cannot return.
pub struct PlainReturn;

impl<R> ReturnCarrier<R> for PlainReturn {
    type Carrier = Hidden<R>;

    #[inline]
    fn wrap(flow: BodyFlow<R>) -> Hidden<R> {
        ReturnHiddenInAMacro(flow)
    }

    #[inline]
    fn unwrap(carrier: Hidden<R>) -> BodyFlow<R> {
        carrier.0
    }
}

/// For a type that `?` can return.
pub struct TryReturn;

macro_rules! try_return {
    ([$($generics:ident),*] $output:ty => $carrier:ty, $go_on:path, $($stop:tt)*) => {
        impl<$($generics),*> ReturnCarrier<$output> for TryReturn {
            type Carrier = $carrier;

            #[inline]
            fn wrap(flow: BodyFlow<$output>) -> $carrier {
                match flow {
                    BodyFlow::Continue(next) => $go_on(ReturnHiddenInAMacro(BodyFlow::Continue(next))),
                    BodyFlow::Break($go_on(value)) => $go_on(ReturnHiddenInAMacro(BodyFlow::Break(value))),
                    BodyFlow::Break($($stop)*) => $($stop)*,
                }
            }

            #[inline]
            fn unwrap(carrier: $carrier) -> BodyFlow<$output> {
                match carrier {
                    $go_on(flow) => flow.0.map_break($go_on),
                    $($stop)* => BodyFlow::Break($($stop)*),
                }
            }
        }

        impl<$($generics),*> Fallible for Returns<$output> {}
    };
}

try_return!([T, E] Result<T, E> => Result<Hidden<T>, E>, Ok, Err(error));
try_return!([T] Option<T> => Option<Hidden<T>>, Some, None);
try_return!([B, T] ControlFlow<B, T> => ControlFlow<B, Hidden<T>>, ControlFlow::Continue, ControlFlow::Break(value));

/// Carries the return type for method lookup to choose by.
///
/// The macro cannot go by the type's name: `Result` may be the user's own type, and an alias may hide std's.
pub struct Returns<R>(PhantomData<R>);

/// The probe for `R`.
pub fn returns<R>() -> Returns<R> {
    Returns(PhantomData)
}

/// Method lookup tries this first: `?` can return the type.
pub trait Fallible {
    /// The `ReturnCarrier` for this return type.
    fn __co_carrier(&self) -> TryReturn {
        TryReturn
    }
}

/// Method lookup falls back to this, after one more autoref.
pub trait NotFallible {
    /// The `ReturnCarrier` for this return type.
    fn __co_carrier(&self) -> PlainReturn {
        PlainReturn
    }
}

impl<R> NotFallible for &Returns<R> {}

/// Carries the world `N`, the return type `R` and the `ReturnCarrier` `X` into the closure that holds the body.
///
/// Generated code calls its methods, so it does not have to spell those types at each yield.
pub struct BodyTypes<N, R, X>(PhantomData<fn(N, X) -> R>);

impl<N, R, X> Clone for BodyTypes<N, R, X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<N, R, X> Copy for BodyTypes<N, R, X> {}

impl<N: Needs, R, X: ReturnCarrier<R>> BodyTypes<N, R, X> {
    /// For the needs `N` and the return type `R`.
    #[inline]
    pub fn new(_carrier: X) -> Self {
        Self(PhantomData)
    }

    /// Begins the operand of a `yield_!`.
    #[inline]
    pub fn begin<Y: Yieldable<N::View<'static>>>(self, operand: Y, cx: &mut Context<'_>) -> (Y::Pending, Next) {
        operand.begin(cx)
    }

    /// Begins an operand that borrows, for the lender to run.
    #[inline]
    #[expect(clippy::type_complexity, reason = "it is the result of `begin`, tagged")]
    pub fn begin_lending<Y: Yieldable<N::View<'static>>>(
        self,
        operand: Y,
        cx: &mut Context<'_>,
    ) -> (Lending<N::View<'static>, Y::Pending, Y::Output>, Next) {
        let (pending, next) = operand.begin(cx);
        (lending(pending), next)
    }

    /// Resumes what either began, and gives its result if it has ended.
    #[inline]
    pub fn resume<'w, P: Resume<N::View<'w>>>(
        self,
        child: &mut P,
        world: &mut N::View<'w>,
        cx: &mut Context<'_>,
    ) -> Option<P::Output> {
        match child.resume(world, cx) {
            Poll::Ready(output) => Some(output),
            Poll::Pending => None,
        }
    }

    /// Stores the state of a yield, and gives what the closure returns there.
    #[inline]
    pub fn suspend_in<S>(self, state: &mut S, suspended: S, next: Next) -> X::Carrier {
        // The fields of the old state have been moved out.
        mem::forget(mem::replace(state, suspended));
        X::wrap(BodyFlow::Continue(next))
    }

    /// What the closure returns while a child has not ended.
    #[inline]
    pub fn suspend(self) -> X::Carrier {
        X::wrap(BodyFlow::Continue(Next::Suspend))
    }

    /// What the closure returns at the end.
    #[inline]
    pub fn finish(self, output: R) -> X::Carrier {
        X::wrap(BodyFlow::Break(output))
    }
}
