//! What a save calls the `impl` of a trait: `<Twice<_> as Enemy>`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Generics, Ident, Path, Type};

/// The type and the trait as they are written, less what a patch may change freely: layout, lifetimes and the names of
/// the `impl`'s parameters.
pub fn impl_name(generics: &Generics, ty: &Type, implemented: &Path) -> String {
    let params = generics.type_params().map(|param| &param.ident);
    let params: Vec<_> = params.chain(generics.const_params().map(|param| &param.ident)).collect();
    let spell = |tokens| {
        let mut text = String::new();
        write(tokens, &params, &mut text);
        text.replace("<>", "")
    };
    format!("<{} as {}>", spell(ty.to_token_stream()), spell(implemented.to_token_stream()))
}

/// rustc's own printing of tokens changes between versions.
fn write(tokens: TokenStream, params: &[&Ident], text: &mut String) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Punct(quote) if quote.as_char() == '\'' => {
                tokens.next();
                tokens.next_if(|next| matches!(next, TokenTree::Punct(comma) if comma.as_char() == ','));
            }
            TokenTree::Punct(punct) => {
                // rustfmt adds a trailing comma to a list that it breaks into lines.
                if punct.as_char() == '>' && text.ends_with(',') {
                    text.pop();
                }
                text.push(punct.as_char());
            }
            TokenTree::Literal(literal) => text.push_str(&literal.to_string()),
            TokenTree::Ident(ident) => {
                if text.ends_with(|last: char| last.is_alphanumeric() || last == '_') {
                    text.push(' ');
                }
                text.push_str(&if params.contains(&&ident) { "_".into() } else { ident.unraw().to_string() });
            }
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                write(group.stream(), params, text);
                text.push_str(close);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_names_are_frozen() {
        for (header, name) in [
            ("impl Enemy for Bat", "<Bat as Enemy>"),
            ("impl<E: Enemy, const N: usize> Enemy for Pack<E, N,>", "<Pack<_,_> as Enemy>"),
            ("impl ai::Cast<Fire, 3> for (cave::Bat, [u8; 2])", "<(cave::Bat,[u8;2]) as ai::Cast<Fire,3>>"),
            ("impl Say<'static> for Line<'static, &'static dyn r#Text>", "<Line<&dyn Text> as Say>"),
        ] {
            let item: syn::ItemImpl = syn::parse_str(&format!("{header} {{}}")).unwrap();
            assert_eq!(super::impl_name(&item.generics, &item.self_ty, &item.trait_.unwrap().0), name);
        }
    }
}
