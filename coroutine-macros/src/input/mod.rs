//! Reads and checks the attribute's input, without looking at what the body means.

mod cfg;
pub mod fragments;
mod function;
mod limits;
pub mod loans;
pub mod options;
pub mod owner;
mod save_check;
pub mod signature;
mod world;

use proc_macro2::TokenStream;
use syn::{Block, Error, ItemFn};

pub use function::Function;
use options::Options;
use signature::Signature;

/// What the input turned out to be.
pub enum Input {
    /// A function and its parsed body, for the later stages.
    Valid(Function, Block),
    /// A trait's method that has no body.
    Required(Function),
    /// A function with an error. It can still be emitted as a stub, so that its callers compile.
    Invalid(Function, Error),
    /// Output that needs no later stage: two copies for rustc to choose from by `#[cfg]`, or an error with no stub.
    Finished(TokenStream),
}

/// Reads the arguments of `#[coroutine]` and the item under it.
pub fn read(args: &TokenStream, item: TokenStream) -> Input {
    let mut item = fragments::make_explicit(item);
    let (options, options_read) = Options::parse(args.clone());
    let (header, body) = match function::split_off_body(&item, &options) {
        Ok(parts) => parts,
        Err(error) => {
            item.extend(error.into_compile_error());
            return Input::Finished(item);
        }
    };
    let (signature, signature_read) = Signature::read(&header.sig, &options);
    let Some(body) = body else {
        let copies = cfg::split(&header, false, &options.runtime, args);
        let function = Function::required(header, signature, options);
        return match (options_read, copies) {
            (Ok(()), Some(copies)) => Input::Finished(copies),
            (read, _) => match read.and_then(|()| save_check::check(&function)).and(signature_read) {
                Ok(()) => Input::Required(function),
                Err(error) => Input::Invalid(function, error),
            },
        };
    };
    let within_limits = limits::check(&body.stream());
    let mut function = Function::new(header, &body, within_limits.is_ok(), signature, options);
    let can_be_saved = save_check::check(&function);
    // A stub that kept the option would draw further errors from rustc.
    function.options.save &= can_be_saved.is_ok();
    let source: ItemFn = match options_read.and(within_limits).and_then(|()| syn::parse2(item)) {
        Ok(source) => source,
        Err(error) => return Input::Invalid(function, can_be_saved.err().unwrap_or(error)),
    };
    // This comes before an error in the signature, which may lie in a parameter that a `#[cfg]` removes.
    if let Some(copies) = cfg::split(&source, true, &function.options.runtime, args) {
        return Input::Finished(copies);
    }
    if let Err(error) = can_be_saved.and(signature_read) {
        return Input::Invalid(function, error);
    }
    function.inner_attrs = source.attrs.into_iter().filter_map(function::inner_as_outer).collect();
    Input::Valid(function, *source.block)
}
