//! The attributes of `coroutine-runtime`. Depend on that crate, which re-exports and documents them.
//!
//! A function passes through `input`, `body`, `lower`, `flow`, `plan` and `emit`, in that order. Each stage borrows
//! what the earlier ones made, and returns a type of its own. In the source repository, `docs/architecture.md`
//! describes them.
#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "rustdoc would append the docs of the attributes here to those in the runtime")]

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

#[proc_macro_attribute]
pub fn coroutine(args: TokenStream, item: TokenStream) -> TokenStream {
    expand::expand(args.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn coroutines(args: TokenStream, item: TokenStream) -> TokenStream {
    container::expand(args.into(), item.into()).into()
}
