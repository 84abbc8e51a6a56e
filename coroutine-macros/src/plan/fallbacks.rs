//! Checks that a load can use each `#[if_missing]`.

use syn::Error;

use super::{Plan, Storage};
use crate::body::{LocalId, Table};

impl Plan<'_> {
    pub(super) fn check_fallbacks(&self, table: &Table) -> syn::Result<()> {
        for (&local, patch) in table.patches.locals.iter().filter(|(_, patch)| patch.if_missing.is_some()) {
            let name = table[local].name();
            for site in
                self.yields.iter().filter(|site| site.kept.iter().any(|&kept| self.stand_ins.real(kept) == local))
            {
                let is_loaded = |used: &LocalId| {
                    site.kept.contains(used) && matches!(self.storage(*used), Storage::Moved | Storage::Slot { .. })
                };
                let message = if site.kept.contains(&local) && self.storage(local) == Storage::Remade {
                    format!("`{name}` is a borrow, which a load makes again: put this on the local that it borrows")
                } else if site.maybe_moved.contains(&local) {
                    format!("a save also lacks `{name}` if it has been moved before a yield: make it an `Option`")
                } else if let Some(&used) = patch.uses.iter().find(|used| !is_loaded(used)) {
                    format!(
                        "a load does not have `{}` at each yield that keeps `{name}`: `#[if_missing]` can use only \
                         owned locals that are kept there too, and not the world",
                        table[used].name()
                    )
                } else {
                    continue;
                };
                return Err(Error::new(patch.span, message));
            }
        }
        Ok(())
    }
}
