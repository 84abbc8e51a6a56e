//! The trait for a user's own wait.

use core::any::type_name;
use core::task::Poll;

use super::polled::or_next_frame;
use crate::protocol::rollback::no_rollback;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, Yieldable};
use crate::time::Time;

/// A wait of your own. Implement this, and the type can be yielded and combined like any other wait.
///
/// It is asked at once, and then in each frame's update pass while the coroutine is not paused. Stopping the
/// coroutine drops it. It works in a `clone` coroutine if it is `Clone + Send + Sync`, and in a `save` coroutine if
/// it has serde's traits.
///
/// ```
/// use coroutine_runtime::{self as co, CustomWait, Time};
///
/// struct Input {
///     keys: Vec<char>,
///     answer: Option<char>,
/// }
///
/// struct AnyKey;
///
/// impl CustomWait for AnyKey {
///     type World = Input;
///     type Output = char;
///
///     fn poll(&mut self, input: &mut Input, _: Time) -> Option<char> {
///         input.keys.pop()
///     }
/// }
///
/// #[co::coroutine]
/// fn ask(#[world] input: &mut Input) {
///     input.answer = Some(yield_!(AnyKey));
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut input) = (co::Scheduler::new(), Input { keys: Vec::new(), answer: None });
/// sched.execute_once(ask(), &mut input);
/// input.keys.push('y');
/// sched.tick(0.1, &mut input);
/// assert_eq!(input.answer, Some('y'));
/// # }
/// ```
pub trait CustomWait {
    /// The world it looks at, or [`AnyWorld`] if it needs none.
    type World: ?Sized;
    /// What `yield_!` evaluates to.
    type Output;

    /// The result if the wait is over, or `None` to be asked again next frame.
    fn poll(&mut self, world: &mut Self::World, time: Time) -> Option<Self::Output>;
}

/// The [`CustomWait::World`] of a wait that needs no world, and so can be yielded by any coroutine.
pub type AnyWorld = Unseen<[()]>;

/// [`AnyWorld`] is unsized and a coroutine's world never is, so the two impls of [`ViewOf`] cannot overlap.
#[derive(Debug)]
pub struct Unseen<T: ?Sized>(T);

/// A wait that asks for the world `Self` can run in the world `W`.
#[diagnostic::on_unimplemented(
    message = "this wait needs the world `{Self}`, not `{W}`",
    note = "if the world here is `NoWorld`, add a `#[world]` parameter to the coroutine that yields it",
    note = "a wait that needs no world says `type World = AnyWorld`"
)]
pub trait ViewOf<W> {
    fn lend<T>(world: &mut W, to: impl FnOnce(&mut Self) -> T) -> T;
}

impl<W> ViewOf<W> for W {
    #[inline]
    fn lend<T>(world: &mut W, to: impl FnOnce(&mut W) -> T) -> T {
        to(world)
    }
}

impl<W> ViewOf<W> for AnyWorld {
    #[inline]
    fn lend<T>(_: &mut W, to: impl FnOnce(&mut Self) -> T) -> T {
        to(&mut Unseen([]))
    }
}

impl<T: CustomWait> Sealed for T {}

#[diagnostic::do_not_recommend]
impl<W, T: CustomWait<World: ViewOf<W>>> Yieldable<W> for T {
    type Output = T::Output;
    type Pending = CustomRun<T>;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (CustomRun<T>, Next) {
        (CustomRun(self), Next::unless_stopped(cx))
    }
}

/// The pending state of a [`CustomWait`].
#[derive(Clone)]
pub struct CustomRun<T>(pub(crate) T);

impl<T> ShowsLocals for CustomRun<T> {}

impl<T> Suspended for CustomRun<T> {
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter(type_name::<T>());
        inspector.leave();
    }
}

impl<W, T: CustomWait<World: ViewOf<W>>> Resume<W> for CustomRun<T> {
    type Output = T::Output;

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<T::Output> {
        or_next_frame(T::World::lend(world, |view| self.0.poll(view, cx.time())), cx)
    }
}

no_rollback!("CustomWait", [T: CustomWait] T);
no_rollback!("CustomWait", [T] CustomRun<T>);
