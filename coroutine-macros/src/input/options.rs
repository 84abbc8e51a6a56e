//! The arguments of `#[coroutine(..)]` and `#[coroutines(..)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Ident, LitStr, Path, parse_quote};

use super::owner::Owner;

pub struct Options {
    pub clone: bool,
    pub debug: bool,
    pub save: bool,
    /// The name in `save = "name"`.
    pub save_name: Option<LitStr>,
    pub runtime: Path,
    /// Known only if `#[coroutines]` has passed it down.
    pub owner: Option<Owner>,
}

impl Options {
    /// The options that could be read, and the first error. A stub still needs the path of the runtime.
    pub fn parse(tokens: TokenStream) -> (Self, syn::Result<()>) {
        let runtime = parse_quote!(::coroutine_runtime);
        let mut options = Self { clone: false, debug: false, save: false, save_name: None, runtime, owner: None };
        let result = syn::meta::parser(|meta| options.read(&meta)).parse2(tokens);
        (options, result)
    }

    fn read(&mut self, meta: &syn::meta::ParseNestedMeta<'_>) -> syn::Result<()> {
        let name = meta.path.get_ident().map(Ident::to_string).unwrap_or_default();
        let has_value = !meta.input.is_empty() && !meta.input.peek(syn::Token![,]);
        match name.as_str() {
            "clone" | "debug" if has_value => return Err(meta.error(format!("`{name}` takes no value"))),
            "clone" => self.clone = true,
            "debug" => self.debug = true,
            "save" => {
                self.save = true;
                if has_value {
                    self.save_name = Some(meta.value()?.parse()?);
                }
            }
            "crate" if has_value => self.runtime = meta.value()?.call(Path::parse_mod_style)?,
            "crate" => return Err(meta.error("`crate` needs the path of the runtime: `crate = my_runtime`")),
            "__owner" => self.owner = Some(meta.value()?.parse()?),
            _ => {
                let name = meta.path.to_token_stream();
                return Err(meta.error(format!(
                    "unknown option `{name}`: the options are `clone`, `save`, `save = \"name\"`, `debug` and \
                     `crate = path`"
                )));
            }
        }
        Ok(())
    }

    /// The path of the runtime's `__private` module, which holds the support code that the output calls.
    pub fn support(&self) -> TokenStream {
        let runtime = &self.runtime;
        quote!(#runtime::__private)
    }
}
