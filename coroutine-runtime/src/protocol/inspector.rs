//! How a pending value reports where it stands, and what the macro records about a function for that.

use core::fmt::Debug;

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
}

/// Every coroutine function inside this has the `debug` option.
#[diagnostic::on_unimplemented(
    message = "a `debug` coroutine can yield only `debug` coroutines",
    label = "this child does not show its locals",
    note = "give it the option too: `#[coroutine(debug)]`"
)]
pub trait ShowsLocals {}
