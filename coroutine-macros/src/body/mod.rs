//! The resolved body: syntax in which yields, macros and locals have been picked out.
//!
//! ```text
//! let hp = 3; println!("{hp} {}", yield_!(roll(hp)));
//! let __co_m0 = 3; __co_x0("{hp} {}", yield roll(__co_m1));
//! ```
//!
//! Each mention of a local and each macro call becomes a placeholder that indexes a [`Table`]. Later stages
//! move and copy syntax freely, and `emit::placeholders` puts the real tokens back at the very end.

mod format;
mod local;
mod macro_bindings;
mod macro_call;
mod macros;
mod patches;
mod recursion;
mod resolve;
mod table;
mod yields;

pub use local::{Local, Origin, Purpose};
pub use macro_call::{MacroCall, MacroKind};
pub use patches::{Patches, is_patch_attribute};
pub use table::{LocalId, Mention, MentionId, Role, Table};
pub use yields::Yields;

use crate::input::signature::{Param, Signature};

pub struct Body {
    /// The parameters, with placeholders in their patterns.
    pub params: Vec<Param>,
    pub block: syn::Block,
    pub table: Table,
}

impl Body {
    pub fn resolve(signature: &Signature, block: &syn::Block) -> syn::Result<Self> {
        let mut block = block.clone();
        let mut table = Table::default();
        let mut params = signature.params.clone();
        let labels = macros::parse_macros(&mut block, &mut table)?;
        resolve::resolve_names(&mut params, &mut block, &mut table)?;
        table.patches.check(&table, &labels)?;
        Ok(Self { params, block, table })
    }
}
