//! Tweens.

use core::task::Poll;

use super::polled::or_next_frame;
use crate::combinators::chain::chainable;
use crate::protocol::rollback::no_rollback;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, WaitOp, Yieldable};
use crate::time::{Nanos, Seconds, slack};

/// Calls `apply` with the world and the progress, from 0 to exactly 1, over `duration` of scaled time.
///
/// It is called at once with 0, and then in each frame's update pass. The call with 1 comes in the frame in which
/// `Wait::Secs(duration)` would end, and the coroutine goes straight on. A zero or negative duration makes that one
/// call at once, and NaN fails the coroutine. A tween that is stopped stays where it was.
///
/// If the tween is written out inside the `yield_!`, its closures are made again at each resume, so they borrow locals
/// with no `move`, and it can be saved. One that is stored in a variable first does neither.
///
/// ```
/// use coroutine_runtime as co;
///
/// #[co::coroutine]
/// fn slide_in(#[world] x: &mut f32, to: f32) {
///     yield_!(co::tween(2.0, |x: &mut f32, t| *x = to * t).ease(|t| t * t));
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut x) = (co::Scheduler::new(), 0.0);
/// sched.execute_once(slide_in(100.0), &mut x);
/// sched.tick(1.0, &mut x);
/// assert_eq!(x, 25.0);
/// sched.tick(1.5, &mut x);
/// assert_eq!(x, 100.0);
/// # }
/// ```
#[inline]
pub fn tween<W, F: FnMut(&mut W, f32)>(duration: impl Seconds, apply: F) -> Tween<F> {
    let span = (!duration.secs().is_nan()).then(|| duration.nanos());
    Tween { apply, easing: Linear, length: Length { span, real_time: false } }
}

/// Made by [`tween`].
#[derive(Clone)]
#[must_use = "this does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct Tween<F, E = Linear> {
    pub(crate) apply: F,
    pub(crate) easing: E,
    pub(crate) length: Length,
}

/// How long a tween takes, and on which clock.
#[derive(Clone)]
pub(crate) struct Length {
    /// `None` for NaN.
    pub(crate) span: Option<Nanos>,
    pub(crate) real_time: bool,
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
        Tween { apply: self.apply, easing, length: self.length }
    }

    /// Counts real time, so that the tween plays on at any time scale.
    #[inline]
    pub fn real_time(self) -> Self {
        Self { length: Length { real_time: true, ..self.length }, ..self }
    }

    #[inline]
    pub(crate) fn start(self, cx: &mut Context<'_>) -> TweenRun<F, E> {
        if self.length.span.is_none() {
            cx.fail("it yielded a tween of NaN seconds");
        }
        TweenRun { apply: self.apply, easing: self.easing, progress: Progress { length: self.length, start: None } }
    }
}

impl<F, E> Sealed for Tween<F, E> {}

impl<W, F: FnMut(&mut W, f32), E: Easing> Yieldable<W> for Tween<F, E> {
    type Output = ();
    type Pending = TweenRun<F, E>;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        (self.start(cx), Next::unless_stopped(cx))
    }
}

/// The pending state of a [`Tween`].
#[derive(Clone)]
pub struct TweenRun<F, E> {
    pub(crate) apply: F,
    pub(crate) easing: E,
    pub(crate) progress: Progress,
}

/// How far a tween has come.
#[derive(Clone)]
pub(crate) struct Progress {
    pub(crate) length: Length,
    /// The clock at the first call.
    pub(crate) start: Option<Nanos>,
}

impl Progress {
    /// Calls `apply` with the progress in this frame.
    #[inline]
    pub(crate) fn advance(&mut self, easing: &impl Easing, apply: impl FnOnce(f32), cx: &mut Context<'_>) -> Poll<()> {
        let now = if self.length.real_time { cx.now().real } else { cx.now().scaled };
        let (elapsed, span) = (now.saturating_sub(*self.start.get_or_insert(now)), self.length.span.unwrap_or(0));
        let done = elapsed >= span - slack(span);
        apply(match elapsed {
            _ if done => 1.0,
            ..=0 => 0.0,
            _ => easing.shape((elapsed as f64 / span as f64) as f32),
        });
        or_next_frame(done.then_some(()), cx)
    }
}

impl<F, E> ShowsLocals for TweenRun<F, E> {}

impl<F, E> Suspended for TweenRun<F, E> {
    fn visit_waits(&mut self, op: WaitOp<'_>) {
        let WaitOp::Shift(shift) = op else { return };
        let by = if self.progress.length.real_time { shift.real } else { shift.scaled };
        self.progress.start = self.progress.start.map(|start| start.saturating_add(by));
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
        self.progress.advance(&self.easing, |progress| (self.apply)(world, progress), cx)
    }
}

no_rollback!("tween", [F, E] Tween<F, E>);
no_rollback!("tween", [F, E] TweenRun<F, E>);
chainable!([F, E] Tween<F, E>);
