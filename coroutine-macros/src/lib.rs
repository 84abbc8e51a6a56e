//! The attributes of `coroutine-runtime`. Depend on that crate, which re-exports and documents them.
//!
//! One function goes through these stages, one way only:
//!
//! | stage | makes |
//! | --- | --- |
//! | `fragments`, `options`, `limits`, `cfg`, `signature` | a function that can be handled |
//! | `body` | syntax in which yields, macros and locals are picked out |
//! | `lower` | a tree in which each yield is a statement |
//! | `flow` | its control-flow graph, and what holds at each point |
//! | `plan` | what each yield keeps, and where |
//! | `emit` | tokens |
#![forbid(unsafe_code)]

mod body;
mod container;
mod emit;
mod expand;
mod flow;
mod input;
mod lower;
mod plan;
mod save_format;
#[cfg(test)]
mod tests;
mod util;

use proc_macro::TokenStream;

/// Use it through `coroutine-runtime`, which documents it.
#[proc_macro_attribute]
pub fn coroutine(args: TokenStream, item: TokenStream) -> TokenStream {
    expand::expand(args.into(), item.into()).into()
}

/// Use it through `coroutine-runtime`, which documents it.
#[proc_macro_attribute]
pub fn coroutines(args: TokenStream, item: TokenStream) -> TokenStream {
    container::expand(args.into(), item.into()).into()
}
