//! How a pending value reports where it stands, and what the macro records about a function for that.

use core::fmt::{self, Debug, Display};

/// One coroutine function.
#[derive(Debug)]
pub struct Info {
    /// `name`, or `Type::name` for a method.
    pub name: &'static str,
    /// Its source file.
    pub file: &'static str,
    /// Its yields, in the order they are evaluated.
    pub yields: &'static [YieldInfo],
}

/// One `yield_!`.
#[derive(Debug)]
pub struct YieldInfo {
    /// Its line.
    pub line: u32,
    /// The name given by `yield_!(wait, label = "name")`.
    pub label: Option<&'static str>,
    /// As [`YieldSite::condition`].
    pub condition: Option<&'static str>,
}

/// Where a `yield_!` stands in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct YieldSite {
    /// The file, as `file!()` gives it.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The name given by `yield_!(wait, label = "name")`.
    pub label: Option<&'static str>,
    /// The source of each `wait_until`, `wait_while` and `wait_for` that is written out in the yield, if any is.
    pub condition: Option<&'static str>,
}

impl Info {
    pub(crate) fn site(&self, index: Option<usize>) -> Option<YieldSite> {
        let &YieldInfo { line, label, condition } = self.yields.get(index?)?;
        Some(YieldSite { file: self.file, line, label, condition })
    }
}

impl Display for YieldSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.label.map_or(Ok(()), |label| write!(f, " ({label})"))
    }
}

/// Visits the stack frames of a suspended coroutine, outermost first.
pub trait Inspector {
    /// A coroutine or combinator begins. What follows lies inside it, up to the matching `leave`.
    fn enter(&mut self, _name: &'static str) {}

    /// The coroutine just entered is at `info.yields[index]`, or has not begun.
    fn locate(&mut self, _info: &'static Info, _index: Option<usize>) {}

    /// A kept local of the coroutine just entered, under the `debug` option.
    fn local(&mut self, _name: &'static str, _value: &dyn Debug) {}

    /// The frame last entered ends.
    fn leave(&mut self) {}

    /// A deadline or an id inside a wait, on which its end depends.
    fn depends_on(&mut self, _bits: u64) {}

    /// There is a wait here that the passing of time is sure to end.
    fn ends_in_time(&mut self) {}

    /// Whether it wants to see this branch of a combinator.
    fn visits_branch(&self, _branch: BranchState) -> bool {
        true
    }
}

/// What an [`Inspector`] chooses branches by.
#[derive(Clone, Copy, Debug)]
pub struct BranchState {
    /// Whether it was running when the coroutine failed.
    pub(crate) is_running: bool,
    /// Whether a frame or a pass may wake it.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only a fast-forward asks"))]
    pub(crate) has_alarm: bool,
}

/// Every coroutine function inside this has the `debug` option.
#[diagnostic::on_unimplemented(
    message = "a `debug` coroutine can yield only `debug` coroutines",
    label = "this child does not show its locals",
    note = "give it the option too: `#[coroutine(debug)]`"
)]
pub trait ShowsLocals {}
