//! `#[coroutine]`: runs the stages for one function, and falls back to a stub at the first error.

use proc_macro2::TokenStream;
use syn::{Block, Error};

use crate::body::Body;
use crate::input::{Function, Input};
use crate::plan::Plan;
use crate::{emit, input, lower};

pub fn expand(args: TokenStream, item: TokenStream) -> TokenStream {
    match input::read(&args, item) {
        Input::Valid(function, block) => {
            run_stages(&function, &block).unwrap_or_else(|error| stub_with_error(&function, error))
        }
        Input::Required(function) => emit::stub(&function),
        Input::Invalid(function, error) => stub_with_error(&function, error),
        Input::Finished(output) => output,
    }
}

fn run_stages(function: &Function, block: &Block) -> syn::Result<TokenStream> {
    let body = Body::resolve(&function.signature, block)?;
    body.reject_recursion(function)?;
    let lowered = lower::lower(&body, &function.options, &function.signature)?;
    let plan = Plan::make(&lowered, function.signature.may_hold_mutable_borrows)?;
    Ok(emit::emit(function, &lowered, &plan))
}

fn stub_with_error(function: &Function, error: Error) -> TokenStream {
    let mut output = emit::stub(function);
    output.extend(error.into_compile_error());
    output
}
