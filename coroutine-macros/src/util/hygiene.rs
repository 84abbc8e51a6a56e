//! Tells apart equal names that come from different `macro_rules!` expansions.

use proc_macro2::Ident;
use syn::Lifetime;

/// Stable Rust shows a span's hygiene only in its `Debug` text. Where that is absent, names alone decide.
pub fn is_alike(a: &Ident, b: &Ident) -> bool {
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

/// The position, among `around` from the outermost in, of what a `break` or `continue` to `label` leaves.
pub fn jump_target<'a>(label: Option<&Lifetime>, around: impl Iterator<Item = Enclosing<'a>>) -> Option<usize> {
    let closeness = |Enclosing { label: own, is_loop }| match label {
        Some(label) => own.filter(|own| *own == label).map(|own| is_alike(&own.ident, &label.ident)),
        None => is_loop.then_some(true),
    };
    around.enumerate().filter_map(|(depth, each)| Some((closeness(each)?, depth))).max().map(|(_, depth)| depth)
}
