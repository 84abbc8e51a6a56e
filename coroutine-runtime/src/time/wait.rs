//! The plain waits.

/// When a coroutine goes on. Yielding one evaluates to `()`.
///
/// A wait that is a whole number of frames long takes exactly that many frames. A zero or negative wait is the next
/// frame, an infinite one is for ever, and NaN fails the coroutine. A [`Duration`](core::time::Duration) may be
/// yielded too, and counts as [`Secs`](Self::Secs).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wait {
    /// In the next frame's update pass, whichever pass yielded.
    NextFrame,
    /// That many frames on. Zero counts as one.
    Frames(u32),
    /// In the first later frame by which that much scaled time has passed.
    Secs(f32),
    /// Like [`Secs`](Self::Secs), ignoring the time scale.
    RealSecs(f32),
    /// Like [`Secs`](Self::Secs), but straight after another `Interval` it counts from that one's deadline, so a
    /// loop does not drift. It is never more than one period behind.
    Interval(f32),
    /// In the next fixed pass to begin.
    FixedUpdate,
    /// In the next end-of-frame pass to begin.
    EndOfFrame,
}

impl Wait {
    /// The wait that ends in `frame`, or in the next one if that has come.
    pub(crate) fn until_frame(frame: i64, now: i64) -> Self {
        match frame.saturating_sub(now) {
            ..=1 => Self::NextFrame,
            count => Self::Frames(count.try_into().unwrap_or(u32::MAX)),
        }
    }
}
