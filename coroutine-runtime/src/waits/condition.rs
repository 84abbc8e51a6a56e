//! Waits for something to be true of the world.

use core::any::type_name;
use core::fmt;
use core::task::Poll;

use super::polled::{or_next_frame, polled_wait};
use crate::protocol::{Context, Inspector, Resume, Suspended};

/// Waits until `condition` is true. It is checked at once, and then in each frame's update pass.
///
/// A condition that already holds costs no frame. Write the type of the closure's parameter, as in
/// `|game: &Game|`.
///
/// A closure that is written out inside the `yield_!` is made again at each resume, so it borrows locals with no
/// `move`, and can be saved. One that is stored in a variable first does neither.
///
/// ```
/// use coroutine_runtime as co;
///
/// struct Arena {
///     enemies: u32,
///     gate_open: bool,
/// }
///
/// #[co::coroutine]
/// fn guard_gate(#[world] arena: &mut Arena, spared: u32) {
///     yield_!(co::wait_until(|arena: &Arena| arena.enemies <= spared));
///     arena.gate_open = true;
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut arena) = (co::Scheduler::new(), Arena { enemies: 1, gate_open: false });
/// sched.execute_once(guard_gate(0), &mut arena);
/// arena.enemies = 0;
/// sched.tick(0.1, &mut arena);
/// assert!(arena.gate_open);
/// # }
/// ```
#[inline]
pub fn wait_until<W, F: FnMut(&W) -> bool>(condition: F) -> WaitUntil<F> {
    WaitUntil { condition, awaited: true }
}

/// Waits until `condition` is false. Otherwise the same as [`wait_until`].
#[inline]
pub fn wait_while<W, F: FnMut(&W) -> bool>(condition: F) -> WaitUntil<F> {
    WaitUntil { condition, awaited: false }
}

/// Made by [`wait_until`] and [`wait_while`].
#[derive(Clone)]
#[must_use = "this does nothing until it is yielded with `yield_!`"]
pub struct WaitUntil<F> {
    pub(crate) condition: F,
    pub(crate) awaited: bool,
}

impl<F> WaitUntil<F> {
    /// Ends the wait if `answer` is the one awaited.
    #[inline]
    pub(crate) fn poll(&self, answer: bool, cx: &mut Context<'_>) -> Poll<()> {
        or_next_frame((answer == self.awaited).then_some(()), cx)
    }

    fn name(&self) -> &'static str {
        if self.awaited { "wait_until" } else { "wait_while" }
    }
}

impl<F> fmt::Debug for WaitUntil<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(..)", self.name())
    }
}

impl<F> Suspended for WaitUntil<F> {
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter(self.name());
        // Only a function has a name to show. The yield shows the source of a closure, or of this crate's stand-in.
        let name = type_name::<F>();
        if !(name.contains("{{closure}}") || name.starts_with(env!("CARGO_CRATE_NAME"))) {
            inspector.local("condition", &format_args!("{name}"));
        }
        inspector.leave();
    }
}

polled_wait!("wait_until", WaitUntil<F>);

impl<W, F: FnMut(&W) -> bool> Resume<W> for WaitUntil<F> {
    type Output = ();

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<()> {
        let answer = (self.condition)(world);
        self.poll(answer, cx)
    }
}

/// A question about the world `W`, as a value. See [`wait_for`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a condition on the world `{W}`",
    note = "implement `Condition<{W}>` for it; for a closure, use `wait_until`"
)]
pub trait Condition<W> {
    /// Whether the wait is over.
    fn holds(&self, world: &W) -> bool;
}

/// [`wait_until`] with a value in place of the closure.
///
/// With serde's derives, a condition can be saved even as a local or an argument, which a closure cannot.
///
/// ```
/// use coroutine_runtime::{self as co, Condition};
///
/// struct Boss {
///     hp: u32,
/// }
///
/// struct HpBelow(u32);
///
/// impl Condition<Boss> for HpBelow {
///     fn holds(&self, boss: &Boss) -> bool {
///         boss.hp < self.0
///     }
/// }
///
/// #[co::coroutine]
/// fn second_wind(#[world] boss: &mut Boss) {
///     yield_!(co::wait_for(HpBelow(10)));
///     boss.hp += 50;
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut boss) = (co::Scheduler::new(), Boss { hp: 5 });
/// sched.execute_once(second_wind(), &mut boss);
/// assert_eq!(boss.hp, 55);
/// # }
/// ```
#[inline]
pub fn wait_for<C>(condition: C) -> WaitFor<C> {
    WaitFor(condition)
}

/// Made by [`wait_for`].
#[derive(Clone, Debug)]
#[must_use = "this does nothing until it is yielded with `yield_!`"]
pub struct WaitFor<C>(pub(crate) C);

polled_wait!("wait_for", WaitFor<C>);

impl<C> Suspended for WaitFor<C> {
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("wait_for");
        inspector.local("condition", &format_args!("{}", type_name::<C>()));
        inspector.leave();
    }
}

impl<W, C: Condition<W>> Resume<W> for WaitFor<C> {
    type Output = ();

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<()> {
        or_next_frame(self.0.holds(world).then_some(()), cx)
    }
}
