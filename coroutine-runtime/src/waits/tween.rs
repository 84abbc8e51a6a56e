//! Tweens.

use core::task::Poll;

use super::polled::or_next_frame;
use crate::combinators::chain::chainable;
use crate::protocol::rollback::no_rollback;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, WaitOp, Yieldable};
use crate::time::{Nanos, Seconds, Time, slack};

/// Calls `apply` with the world and the progress, from 0 to exactly 1, over `duration` of scaled time.
///
/// It is called at once with 0, and then in each frame's update pass. The call with 1 comes in the frame in which
/// `Wait::Secs(duration)` would end, and the coroutine goes straight on. A zero or negative duration makes that one
/// call at once, and NaN fails the coroutine. A tween that is stopped stays where it was.
///
/// ```
/// use coroutine_runtime as co;
///
/// #[co::coroutine]
/// fn slide_in(#[world] _x: &mut f32) {
///     yield_!(co::tween(2.0, |x: &mut f32, t| *x = 100.0 * t).ease(|t| t * t));
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut x) = (co::Scheduler::new(), 0.0);
/// sched.execute_once(slide_in(), &mut x);
/// sched.tick(1.0, &mut x);
/// assert_eq!(x, 25.0);
/// sched.tick(1.5, &mut x);
/// assert_eq!(x, 100.0);
/// # }
/// ```
#[inline]
pub fn tween<W, F: FnMut(&mut W, f32)>(duration: impl Seconds, apply: F) -> Tween<F> {
    let span = (!duration.secs().is_nan()).then(|| duration.nanos());
    Tween { apply, easing: Linear, span, real_time: false }
}

/// Made by [`tween`].
#[derive(Clone)]
#[must_use = "this does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct Tween<F, E = Linear> {
    apply: F,
    easing: E,
    /// `None` for NaN.
    span: Option<Nanos>,
    real_time: bool,
}

/// Shapes the progress of a tween.
pub trait Easing {
    fn shape(&self, progress: f32) -> f32;
}

/// Leaves the progress as it is.
#[derive(Clone)]
pub struct Linear;

impl Easing for Linear {
    #[inline]
    fn shape(&self, progress: f32) -> f32 {
        progress
    }
}

impl<E: Fn(f32) -> f32> Easing for E {
    #[inline]
    fn shape(&self, progress: f32) -> f32 {
        self(progress)
    }
}

impl<F, E> Tween<F, E> {
    /// Passes the progress through `easing`, which may overshoot. The ends are exactly 0 and 1 whatever it returns.
    #[inline]
    pub fn ease<Curve: Fn(f32) -> f32>(self, easing: Curve) -> Tween<F, Curve> {
        Tween { apply: self.apply, easing, span: self.span, real_time: self.real_time }
    }

    /// Counts real time, so that the tween plays on at any time scale.
    #[inline]
    pub fn real_time(self) -> Self {
        Self { real_time: true, ..self }
    }

    fn read_clock(&self, now: &Time) -> Nanos {
        if self.real_time { now.real } else { now.scaled }
    }
}

impl<F, E> Sealed for Tween<F, E> {}

impl<W, F: FnMut(&mut W, f32), E: Easing> Yieldable<W> for Tween<F, E> {
    type Output = ();
    type Pending = TweenRun<F, E>;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        if self.span.is_none() {
            cx.fail("it yielded a tween of NaN seconds");
        }
        (TweenRun { tween: self, start: None }, Next::unless_stopped(cx))
    }
}

/// The pending state of a [`Tween`].
#[derive(Clone)]
pub struct TweenRun<F, E> {
    tween: Tween<F, E>,
    /// The clock at the first call.
    start: Option<Nanos>,
}

impl<F, E> ShowsLocals for TweenRun<F, E> {}

impl<F, E> Suspended for TweenRun<F, E> {
    fn visit_waits(&mut self, op: WaitOp<'_>) {
        let WaitOp::Shift(shift) = op else { return };
        let by = if self.tween.real_time { shift.real } else { shift.scaled };
        self.start = self.start.map(|start| start.saturating_add(by));
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("tween");
        inspector.leave();
    }
}

impl<W, F: FnMut(&mut W, f32), E: Easing> Resume<W> for TweenRun<F, E> {
    type Output = ();

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<()> {
        let (now, span) = (self.tween.read_clock(cx.now()), self.tween.span.unwrap_or(0));
        let elapsed = now.saturating_sub(*self.start.get_or_insert(now));
        let done = elapsed >= span - slack(span);
        let progress = match elapsed {
            _ if done => 1.0,
            ..=0 => 0.0,
            _ => self.tween.easing.shape((elapsed as f64 / span as f64) as f32),
        };
        (self.tween.apply)(world, progress);
        or_next_frame(done.then_some(()), cx)
    }
}

no_rollback!("tween", [F, E] Tween<F, E>);
no_rollback!("tween", [F, E] TweenRun<F, E>);
chainable!([F, E] Tween<F, E>);
