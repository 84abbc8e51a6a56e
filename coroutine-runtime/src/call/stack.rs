//! The tree of a coroutine's inline children.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display};

use super::{Running, Starter};
use crate::protocol::{Info, Inspector, Suspended, YieldSite};

/// One coroutine function or combinator in progress, and those inside it.
///
/// It prints as a tree, a line a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackFrame {
    /// The name of the function, or of a combinator such as `race`.
    pub name: &'static str,
    /// The yield that it is suspended at. `None` for a combinator, and before the start or after the end.
    pub site: Option<YieldSite>,
    /// What it keeps across that yield. Empty without the `debug` option.
    pub locals: Vec<Local>,
    /// The inline child that it waits for, or the live branches of a combinator.
    pub children: Vec<StackFrame>,
}

/// A local or argument that is kept across a yield.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Local {
    /// Its name in the source.
    pub name: &'static str,
    /// Its `Debug` text.
    pub value: String,
}

impl StackFrame {
    fn new(name: &'static str) -> Self {
        Self { name, site: None, locals: Vec::new(), children: Vec::new() }
    }

    /// The frames that `walk` reports, side by side if there are several.
    pub(crate) fn collect(walk: impl FnOnce(&mut dyn Inspector)) -> Vec<Self> {
        let mut collector = Collector { open: Vec::new(), outermost: Vec::new() };
        walk(&mut collector);
        collector.outermost
    }

    /// Writes `frames` as branches, each on a new line that starts with `indent`.
    pub(crate) fn write_branches(frames: &[Self], indent: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, frame) in frames.iter().enumerate() {
            let (branch, below) = if index + 1 == frames.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            write!(f, "\n{indent}{branch}")?;
            frame.write(&format!("{indent}{below}"), f)?;
        }
        Ok(())
    }

    fn write(&self, indent: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        if let Some(site) = &self.site {
            write!(f, " at {site}")?;
        }
        if let Some(condition) = self.site.and_then(|site| site.condition) {
            write!(f, " on `{condition}`")?;
        }
        for (index, Local { name, value }) in self.locals.iter().enumerate() {
            write!(f, "{} {name} = {value}", if index == 0 { " with" } else { "," })?;
        }
        Self::write_branches(&self.children, indent, f)
    }
}

impl Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write("", f)
    }
}

impl<S: Starter, R> Running<S, R> {
    /// Where this coroutine and its inline children stand.
    pub fn stack(&self) -> StackFrame {
        StackFrame::collect(|inspector| self.inspect(inspector)).pop().unwrap_or(StackFrame::new(S::INFO.name))
    }
}

struct Collector {
    open: Vec<StackFrame>,
    outermost: Vec<StackFrame>,
}

impl Inspector for Collector {
    fn enter(&mut self, name: &'static str) {
        self.open.push(StackFrame::new(name));
    }

    fn locate(&mut self, info: &'static Info, index: Option<usize>) {
        if let Some(frame) = self.open.last_mut() {
            frame.site = info.site(index);
        }
    }

    fn local(&mut self, name: &'static str, value: &dyn Debug) {
        if let Some(frame) = self.open.last_mut() {
            frame.locals.push(Local { name, value: format!("{value:?}") });
        }
    }

    fn leave(&mut self) {
        let frame = self.open.pop();
        self.open.last_mut().map_or(&mut self.outermost, |parent| &mut parent.children).extend(frame);
    }
}

/// Prints [`Running::stack`].
impl<S: Starter, R> Debug for Running<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.stack(), f)
    }
}
