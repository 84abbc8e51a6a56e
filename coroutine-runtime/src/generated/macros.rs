//! The `macro_rules!` macros that this crate exports.

/// Suspends a coroutine until a wait is over or a child has returned, and evaluates to its result.
///
/// | written | waits |
/// | --- | --- |
/// | `yield_!()` | until the next frame |
/// | `yield_!(Wait::Secs(1.0))` | for a [`Wait`](crate::Wait), or anything else [`Yieldable`](crate::Yieldable) |
/// | `yield_!(child())` | for another coroutine, which runs inline |
/// | `yield_!(child(), label = "door")` | the same, with a name by which a save finds this yield |
/// | `yield_!(child(), label = "door", was = 2)` | the same, with its number or label in older saves |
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

/// Lends a borrow to a `#[lent]` parameter of the child that is being yielded.
///
/// The child's state never holds the borrow. The parent keeps what it is made from, and makes it again at each resume.
///
/// | written | lends |
/// | --- | --- |
/// | `lend!(&mut ammo)`, `lend!(&party[i].name)` | a place in a local, a loan or a loop's item; `i` is evaluated once |
/// | `lend!(&mut game.player)` | part of the world, to a child that has no `#[world]` |
/// | `lend!(ammo)` | a `#[lent]` parameter, a loop's item or another borrow that is made again |
/// | `lend!(&format!("{gold} gold"))` | a temporary, which lives until the yield ends |
/// | `lend!(game.enemy_mut(id))` | what an accessor returns; it is called again at each resume |
///
/// ```
/// use coroutine_runtime::{self as co, Step, Time};
///
/// #[co::coroutine]
/// fn shoot(#[lent] ammo: &mut u32) {
///     yield_!();
///     *ammo -= 1;
/// }
///
/// #[co::coroutine]
/// fn volley() -> u32 {
///     let mut ammo = 6;
///     yield_!(co::all((shoot(lend!(&mut ammo)), shoot(lend!(&mut ammo)))));
///     ammo
/// }
///
/// let (mut running, mut time) = (volley().start(), Time::new());
/// assert!(matches!(running.resume(&mut (), &time), Step::Yield(_)));
/// time.advance(0.1);
/// assert_eq!(running.resume(&mut (), &time), Step::Done(4));
/// ```
///
/// It needs no import: [`coroutine`](crate::coroutine) rewrites it. Anywhere else it is a compile error.
#[macro_export]
macro_rules! lend {
    ($($borrow:tt)*) => {
        ::core::compile_error!(
            "`lend!` works only in the operand of a `yield_!`, and not through another macro: outside a coroutine, \
             pass a reference that outlives the call"
        )
    };
}

/// Expands to its input. rustc parses that only when it expands this macro, and so starts again with an empty stack.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse_later {
    ($($code:tt)*) => { $($code)* };
}
