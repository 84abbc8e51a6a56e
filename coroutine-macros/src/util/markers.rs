//! Finds the keywords and signs in a type or a pattern that tell how it borrows, such as `&`, `mut` and lifetimes.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Pat, Type};

/// What a type or a pattern contains, at any depth.
#[derive(Default)]
pub struct Markers {
    /// The number of `&` types or `&` patterns.
    pub references: usize,
    pub lifetimes: usize,
    pub has_mut: bool,
    pub has_impl_trait: bool,
}

impl Markers {
    pub fn of_type(ty: &Type) -> Self {
        let mut markers = Self::default();
        markers.visit_type(ty);
        markers
    }

    pub fn of_pattern(pat: &Pat) -> Self {
        let mut markers = Self::default();
        markers.visit_pat(pat);
        markers
    }
}

impl Visit<'_> for Markers {
    fn visit_type(&mut self, ty: &Type) {
        match ty {
            Type::Reference(reference) => {
                self.references += 1;
                self.has_mut |= reference.mutability.is_some();
            }
            Type::Ptr(pointer) => self.has_mut |= matches!(pointer.mutability, syn::PointerMutability::Mut(_)),
            Type::ImplTrait(_) => self.has_impl_trait = true,
            _ => {}
        }
        visit::visit_type(self, ty);
    }

    fn visit_pat(&mut self, pat: &Pat) {
        match pat {
            Pat::Reference(reference) => {
                self.references += 1;
                self.has_mut |= reference.mutability.is_some();
            }
            Pat::Ident(binding) => self.has_mut |= binding.mutability.is_some(),
            _ => {}
        }
        visit::visit_pat(self, pat);
    }

    fn visit_lifetime(&mut self, _: &syn::Lifetime) {
        self.lifetimes += 1;
    }

    /// The arguments of a macro are not parsed, so each keyword or sign among them is taken at face value.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        for token in tokens.clone() {
            match token {
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Punct(punct) => {
                    self.references += usize::from(punct.as_char() == '&');
                    self.lifetimes += usize::from(punct.as_char() == '\'');
                }
                TokenTree::Ident(word) => {
                    self.has_mut |= word == "mut";
                    self.has_impl_trait |= word == "impl";
                }
                TokenTree::Literal(_) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use syn::parse::Parser;

    use super::*;

    fn of_type(ty: &str) -> Markers {
        Markers::of_type(&syn::parse_str(ty).unwrap())
    }

    fn of_pattern(pat: &str) -> Markers {
        Markers::of_pattern(&Pat::parse_single.parse_str(pat).unwrap())
    }

    #[test]
    fn keywords_are_found_at_any_depth_and_inside_macros() {
        assert!(of_type("Option<&mut u8>").has_mut && of_type("alias!(&mut u8)").has_mut);
        assert!(of_type("Vec<impl Copy>").has_impl_trait);
        assert!(of_pattern("Some((_, mut x))").has_mut && of_pattern("pair!(mut x)").has_mut);
        let markers = of_type("&'a Frame<'b>");
        assert_eq!((markers.references, markers.lifetimes), (1, 2));
    }

    #[test]
    fn names_and_literals_are_not_keywords() {
        let markers = of_type("door_impl::azimut::Door");
        assert!(!markers.has_mut && !markers.has_impl_trait);
        let markers = of_pattern(r#"Link { azimut: angle, text: "& mut x", sign: '&' }"#);
        assert!(!markers.has_mut && markers.references == 0);
    }
}
