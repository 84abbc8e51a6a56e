//! Tweens.

use core::fmt;
use core::task::Poll;

use super::polled::or_next_frame;
use crate::combinators::chain::chainable;
use crate::protocol::rollback::no_rollback;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, WaitOp, Yieldable};
use crate::time::{Nanos, Seconds, slack, to_duration};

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
    Tween { apply, easing: Linear, length: Length { span, real_time: false, carry_over: false } }
}

/// Made by [`tween`]. `F` is its closure, and `E` the curve that [`ease`](Self::ease) sets.
#[derive(Clone)]
#[must_use = "this does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct Tween<F, E = Linear> {
    pub(crate) apply: F,
    pub(crate) easing: E,
    pub(crate) length: Length,
}

impl<F, E> fmt::Debug for Tween<F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Length { span, real_time, carry_over } = &self.length;
        f.debug_struct("Tween")
            .field("duration", &span.map(to_duration))
            .field("real_time", real_time)
            .field("carry_over", carry_over)
            .finish_non_exhaustive()
    }
}

/// How long a tween takes, on which clock, and from when.
#[derive(Clone)]
pub(crate) struct Length {
    /// `None` for NaN.
    pub(crate) span: Option<Nanos>,
    pub(crate) real_time: bool,
    pub(crate) carry_over: bool,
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

    /// Counts from the deadline of the tween or [`Interval`](crate::Wait::Interval) that ended straight before it on
    /// the same clock, if one did, and not from the frame in which that ended.
    ///
    /// Tweens in a row then take the sum of their durations, at any frame rate. The first call may be past 0, and a
    /// tween that the leftover time covers ends at once. An `Interval` that follows counts from this one's deadline.
    ///
    /// ```
    /// use coroutine_runtime::{self as co, Task};
    ///
    /// #[co::coroutine]
    /// fn walk(#[world] x: &mut f32) {
    ///     for tile in [0.0, 1.0] {
    ///         yield_!(co::tween(1.0, |x: &mut f32, t| *x = tile + t).carry_over());
    ///     }
    /// }
    ///
    /// let (mut task, mut x) = (Task::new(walk()), 0.0);
    /// task.start(&mut x);
    /// task.tick(1.25, &mut x);
    /// assert_eq!(x, 1.25);
    /// ```
    #[inline]
    pub fn carry_over(self) -> Self {
        Self { length: Length { carry_over: true, ..self.length }, ..self }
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
    /// The reading of the clock that it counts from, once it has been called.
    pub(crate) start: Option<Nanos>,
}

impl Progress {
    /// Calls `apply` with the progress in this frame.
    #[inline]
    pub(crate) fn advance(&mut self, easing: &impl Easing, apply: impl FnOnce(f32), cx: &mut Context<'_>) -> Poll<()> {
        let Length { span, real_time, carry_over } = self.length;
        let (now, span) = (if real_time { cx.now().real } else { cx.now().scaled }, span.unwrap_or(0));
        let start = *self.start.get_or_insert_with(|| {
            // A wait may end a little early, and counting from beyond `now` would let that add up to a frame.
            carry_over.then(|| last_deadline(real_time, cx)).flatten().map_or(now, |deadline| deadline.min(now))
        });
        let elapsed = now.saturating_sub(start);
        let done = elapsed >= span - slack(span);
        if done {
            let deadline = start.saturating_add(span);
            cx.last.tween = Some((deadline, real_time));
            // The deadline of an `Interval` allows for rounding.
            cx.last.interval =
                (carry_over && !real_time).then_some(deadline.saturating_sub(slack(span))).or(cx.last.interval);
        }
        apply(match elapsed {
            _ if done => 1.0,
            ..=0 => 0.0,
            _ => easing.shape((elapsed as f64 / span as f64) as f32),
        });
        or_next_frame(done.then_some(()), cx)
    }
}

/// The deadline of the tween or the `Interval` that has just ended, if that was on the same clock.
#[inline]
fn last_deadline(real_time: bool, cx: &Context<'_>) -> Option<Nanos> {
    let last = cx.last.tween.or_else(|| Some((cx.last_interval()?, false)));
    last.filter(|&(_, was_real_time)| was_real_time == real_time).map(|(deadline, _)| deadline)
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
        inspector.ends_in_time();
        let Progress { start, length } = &self.progress;
        start.iter().chain(&length.span).for_each(|nanos| inspector.depends_on(nanos.cast_unsigned()));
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
