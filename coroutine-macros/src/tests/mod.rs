//! Tests of the stages on their own. What the generated code does is tested at the top level.

mod arbitrary;
mod growth;
mod stages;

use proc_macro2::TokenStream;

fn expand(options: &str, function: &str) -> TokenStream {
    crate::expand::expand(options.parse().unwrap(), function.parse().unwrap())
}
