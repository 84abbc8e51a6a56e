//! The `macro_rules!` macros that this crate exports.

/// Suspends a coroutine until a wait is over or a child has returned, and evaluates to its result.
///
/// | written | waits |
/// | --- | --- |
/// | `yield_!()` | until the next frame |
/// | `yield_!(Wait::Secs(1.0))` | for a [`Wait`](crate::Wait), or anything else [`Yieldable`](crate::Yieldable) |
/// | `yield_!(child())` | for another coroutine, which runs inline |
/// | `yield_!(child(), label = "door")` | the same, with a name by which a save finds this yield |
///
/// It needs no import: [`coroutine`](crate::coroutine) rewrites it. Anywhere else it is a compile error.
#[macro_export]
macro_rules! yield_ {
    ($($operand:tt)*) => {
        ::core::compile_error!(
            "`yield_!` works only in the body of a coroutine, and not through another macro: put \
             `#[coroutine_runtime::coroutine]` on this function, or `#[coroutines]` on its `mod` or `impl` and \
             `#[coroutine]` on it"
        )
    };
}

/// Expands to its input. rustc parses that only when it expands this macro, and so starts again with an empty stack.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse_later {
    ($($code:tt)*) => { $($code)* };
}
