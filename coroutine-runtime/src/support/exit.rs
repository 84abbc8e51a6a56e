//! How the closure that holds a body returns, so that `?` and `bail!` work in it untouched.
//!
//! | the function returns | the closure returns |
//! | --- | --- |
//! | `Result<T, E>` | `Result<Flow<T>, E>` |
//! | `Option<T>` | `Option<Flow<T>>` |
//! | `ControlFlow<B, T>` | `ControlFlow<B, Flow<T>>` |
//! | any other `T` | `Flow<T>` |

use core::marker::PhantomData;
use core::ops::ControlFlow;
use core::task::Poll;

use crate::script::{Needs, Next, Resume, Yieldable};
use crate::time::Context;

/// The type `!`.
pub type Never = <fn() -> ! as Function>::Output;

/// Gives a name to a function's return type.
pub trait Function {
    /// What it returns.
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}

/// How one call of the closure ends: at a yield, or with the function's result.
pub type Turn<R> = ControlFlow<R, Next>;

/// No macro can make one, so a `return` hidden in a macro is a type error and not a wrong result.
pub struct ReturnHiddenInAMacro<T>(Turn<T>);

type Flow<T> = ReturnHiddenInAMacro<T>;

/// One way to carry an `R`, or a suspension, out of the closure.
pub trait Exit<R> {
    /// What the closure returns.
    type Carrier;

    /// Wraps the outcome of a resume.
    fn wrap(turn: Turn<R>) -> Self::Carrier;

    /// The reverse, which also meets what `?` returned.
    fn unwrap(carrier: Self::Carrier) -> Turn<R>;
}

/// For a type that `?` cannot return.
pub struct PlainExit;

impl<R> Exit<R> for PlainExit {
    type Carrier = Flow<R>;

    #[inline]
    fn wrap(turn: Turn<R>) -> Flow<R> {
        ReturnHiddenInAMacro(turn)
    }

    #[inline]
    fn unwrap(carrier: Flow<R>) -> Turn<R> {
        carrier.0
    }
}

/// For a type that `?` can return.
pub struct TryExit;

macro_rules! try_exit {
    ([$($generics:ident),*] $output:ty => $carrier:ty, $go_on:path, $($stop:tt)*) => {
        impl<$($generics),*> Exit<$output> for TryExit {
            type Carrier = $carrier;

            #[inline]
            fn wrap(turn: Turn<$output>) -> $carrier {
                match turn {
                    Turn::Continue(next) => $go_on(ReturnHiddenInAMacro(Turn::Continue(next))),
                    Turn::Break($go_on(value)) => $go_on(ReturnHiddenInAMacro(Turn::Break(value))),
                    Turn::Break($($stop)*) => $($stop)*,
                }
            }

            #[inline]
            fn unwrap(carrier: $carrier) -> Turn<$output> {
                match carrier {
                    $go_on(flow) => flow.0.map_break($go_on),
                    $($stop)* => Turn::Break($($stop)*),
                }
            }
        }

        impl<$($generics),*> Fallible for Returns<$output> {}
    };
}

try_exit!([T, E] Result<T, E> => Result<Flow<T>, E>, Ok, Err(error));
try_exit!([T] Option<T> => Option<Flow<T>>, Some, None);
try_exit!([B, T] ControlFlow<B, T> => ControlFlow<B, Flow<T>>, ControlFlow::Continue, ControlFlow::Break(value));

/// Carries the return type, so that an alias is seen through and a namesake is not mistaken.
pub struct Returns<R>(PhantomData<R>);

/// The probe for `R`.
pub fn returns<R>() -> Returns<R> {
    Returns(PhantomData)
}

/// Found first.
pub trait Fallible {
    /// The exit for this return type.
    fn __co_exit(&self) -> TryExit {
        TryExit
    }
}

/// Found after one more autoref.
pub trait Infallible {
    /// The exit for this return type.
    fn __co_exit(&self) -> PlainExit {
        PlainExit
    }
}

impl<R> Infallible for &Returns<R> {}

/// Tells the body its world and return types, through methods that need no annotation.
pub struct Run<N, R, X>(PhantomData<fn(N, X) -> R>);

impl<N, R, X> Clone for Run<N, R, X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<N, R, X> Copy for Run<N, R, X> {}

impl<N: Needs, R, X: Exit<R>> Run<N, R, X> {
    /// For the needs `N` and the return type `R`.
    #[inline]
    pub fn new(_exit: X) -> Self {
        Self(PhantomData)
    }

    /// The first half of a `yield_!`.
    #[inline]
    pub fn begin<Y: Yieldable<N::View>>(self, operand: Y, cx: &mut Context<'_>) -> (Y::Pending, Next) {
        operand.begin(cx)
    }

    /// The second half.
    #[inline]
    pub fn resume<P: Resume<N::View>>(
        self,
        child: &mut P,
        world: &mut N::View,
        cx: &mut Context<'_>,
    ) -> Poll<P::Output> {
        child.resume(world, cx)
    }

    /// What the closure returns at a yield.
    #[inline]
    pub fn pause(self, next: Next) -> X::Carrier {
        X::wrap(Turn::Continue(next))
    }

    /// What the closure returns at the end.
    #[inline]
    pub fn finish(self, output: R) -> X::Carrier {
        X::wrap(Turn::Break(output))
    }
}
