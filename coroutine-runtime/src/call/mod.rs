//! What a coroutine function returns, and the state that it has once it is started.

#[cfg(feature = "alloc")]
mod boxed;
mod clone_option;
mod machine;
mod running;
#[cfg(feature = "alloc")]
mod stack;
mod starter;

use core::fmt;
use core::marker::PhantomData;

#[cfg(feature = "alloc")]
pub use boxed::Boxed;
#[cfg(feature = "alloc")]
pub(crate) use boxed::BoxedRun;
pub use clone_option::{Cloneable, NotCloneable};
pub use machine::{Loans, Machine, Signature, View};
pub use running::{Running, Step};
#[cfg(feature = "alloc")]
pub use stack::{Local, StackFrame};
pub use starter::{Describe, FnStarter, Starter, Wrapped};

use crate::combinators::chain::chainable;
use crate::protocol::{Context, FoundIn, Next, Sealed, Yieldable};

/// A coroutine function and its arguments, ready to start. Nothing has run yet.
///
/// Yield it from another coroutine, hand it to a scheduler, or [`start`](Self::start) it and drive it by hand.
/// It is `Clone` when the arguments are.
///
/// The macro fills in both type parameters, and you never write them. `S` stands for the function, and `R` says whether
/// that has the `clone` option. To take a call as an argument or return one, write `impl Script<World>` or
/// `impl Yieldable<World>`. To keep one in a field, [erase](Self::erased) it.
#[must_use = "a coroutine does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct Call<S: Starter, R = NotCloneable> {
    pub(crate) starter: S,
    pub(crate) args: S::Args,
    rollback: PhantomData<R>,
}

/// The return type of the coroutine function in a [`Call<S>`] or a [`Running<S>`].
pub type OutputOf<S> = <<S as Starter>::Machine as Signature>::Output;

impl<S: Starter, R> Call<S, R> {
    #[inline]
    pub(crate) fn new(starter: S, args: S::Args) -> Self {
        Self { starter, args, rollback: PhantomData }
    }

    /// Builds the state, to be driven by hand. The body first runs at the first [`Running::resume`].
    #[inline]
    pub fn start(self) -> Running<S, R> {
        Running::new(self.starter.build(Some(self.args)))
    }

    /// The name of the coroutine function.
    pub fn name(&self) -> &'static str {
        S::INFO.name
    }
}

impl<S: Starter<Args: Clone>, R> Clone for Call<S, R> {
    fn clone(&self) -> Self {
        Self::new(self.starter, self.args.clone())
    }
}

impl<S: Starter, R> fmt::Debug for Call<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(..)", S::INFO.name)
    }
}

impl<S: Starter, R> Sealed for Call<S, R> {}

impl<W, S: Starter<Machine: Machine<Needs: FoundIn<W>>>, R> Yieldable<W> for Call<S, R> {
    type Output = OutputOf<S>;
    type Pending = Running<S, R>;
    const NAME: Option<&'static str> = Some(S::INFO.name);

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        (self.start(), Next::unless_stopped(cx))
    }
}

chainable!([S: Starter, R] Call<S, R>);
