//! The chain of inline children that leads to a failure.

use core::fmt::{self, Display};

use super::{BranchState, Info, Inspector, Suspended, YieldSite};

/// One coroutine function or combinator on the way to a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceFrame {
    /// The name of the function, or of a combinator or a wait.
    pub name: &'static str,
    /// The yield that it was at. `None` for a combinator or a wait, and for a function that panicked between two
    /// yields.
    pub site: Option<YieldSite>,
}

impl Display for TraceFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.site.map_or(Ok(()), |site| write!(f, " at {site}"))
    }
}

/// Hands `each` the frames of a pending value that has just failed, outermost first. It runs none of the user's code.
pub(crate) fn trace(failed: &dyn Suspended, each: &mut dyn FnMut(TraceFrame)) {
    let mut tracer = Tracer { innermost: None, each };
    failed.inspect(&mut tracer);
    tracer.innermost.into_iter().for_each(tracer.each);
}

struct Tracer<'a> {
    /// It is handed on once nothing more can be said of it.
    innermost: Option<TraceFrame>,
    each: &'a mut dyn FnMut(TraceFrame),
}

impl Inspector for Tracer<'_> {
    fn enter(&mut self, name: &'static str) {
        self.innermost.replace(TraceFrame { name, site: None }).into_iter().for_each(&mut self.each);
    }

    fn locate(&mut self, info: &'static Info, index: Option<usize>) {
        self.innermost.iter_mut().for_each(|frame| frame.site = info.site(index));
    }

    fn visits_branch(&self, branch: BranchState) -> bool {
        branch.is_running
    }
}

/// Panics for a broken rule, in a driver that has no failure handler.
#[cold]
pub(super) fn raise(reason: &str, failed: &dyn Suspended) -> ! {
    struct Lines<'a>(&'a dyn Suspended);

    impl Display for Lines<'_> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            let mut result = Ok(());
            trace(self.0, &mut |frame| result = result.and_then(|()| write!(f, "\n  in {frame}")));
            result
        }
    }

    panic!("a coroutine failed: {reason}{}", Lines(failed))
}
