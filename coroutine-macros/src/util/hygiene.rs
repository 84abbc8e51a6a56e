//! Tells apart equal names that come from different `macro_rules!` expansions.

use proc_macro2::Ident;
use syn::Lifetime;

/// Whether two identifiers come from the same expansion.
///
/// Stable Rust shows a span's hygiene only in its `Debug` text. If that has none, all identifiers count as the same.
pub fn has_same_hygiene(a: &Ident, b: &Ident) -> bool {
    let context = |ident: &Ident| {
        let text = format!("{:?}", ident.span());
        text.starts_with('#').then(|| text.split(' ').next().unwrap_or_default().to_owned())
    };
    context(a) == context(b)
}

/// A loop or a labelled block.
pub struct Enclosing<'a> {
    pub label: Option<&'a Lifetime>,
    pub is_loop: bool,
}

/// The index of the loop or block that a `break` or `continue` to `label` means. `around` starts with the outermost.
pub fn jump_target<'a>(label: Option<&Lifetime>, around: impl Iterator<Item = Enclosing<'a>>) -> Option<usize> {
    let closeness = |Enclosing { label: own, is_loop }| match label {
        Some(label) => own.filter(|own| *own == label).map(|own| has_same_hygiene(&own.ident, &label.ident)),
        None => is_loop.then_some(true),
    };
    around.enumerate().filter_map(|(depth, each)| Some((closeness(each)?, depth))).max().map(|(_, depth)| depth)
}
