//! The names of the save format lie in one file, and the fixtures hold every one.
//!
//! `tests/save` checks that those fixtures load and are written again unchanged. So no name can change unnoticed.

use std::collections::BTreeSet;
use std::fs;

use proc_macro2::{TokenStream, TokenTree};
use syn::{Expr, ExprLit, Item, Lit};

use crate::{project_path, sources};

const WIRE: &str = "save/wire.rs";

/// The text of each constant, and the name of each field and variant.
fn format_names(items: &[Item]) -> Vec<String> {
    let names_in = |item: &Item| match item {
        Item::Mod(module) => format_names(&module.content.as_ref().unwrap().1),
        Item::Struct(record) => {
            record.fields.iter().filter_map(|field| Some(field.ident.as_ref()?.to_string())).collect()
        }
        Item::Enum(choice) => choice.variants.iter().map(|variant| variant.ident.to_string()).collect(),
        Item::Const(constant) => match &*constant.expr {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => vec![text.value()],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    items.iter().flat_map(names_in).collect()
}

fn words_in_fixtures() -> BTreeSet<String> {
    let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = entries(project_path("tests/save")).filter(|path| path.is_dir()).flat_map(entries);
    let json: String = paths.filter(|path| path.extension().unwrap() == "json").flat_map(fs::read_to_string).collect();
    json.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)).map(String::from).collect()
}

#[test]
fn every_name_of_the_format_is_in_a_fixture() {
    let source = fs::read_to_string(project_path("coroutine-runtime/src").join(WIRE)).unwrap();
    let (mut names, words) = (format_names(&syn::parse_file(&source).unwrap().items), words_in_fixtures());
    assert!(["map_world", "unstepped", "Never"].iter().all(|sample| names.iter().any(|name| name == sample)));
    names.retain(|name| !words.contains(name));
    assert!(names.is_empty(), "no fixture holds {names:?}: add one for a new name, and never change a released one");
}

/// Whether a `derive` anywhere in `tokens` names one of serde's traits.
fn derives_serde(tokens: TokenStream, in_derive: bool) -> bool {
    let mut follows_derive = false;
    tokens.into_iter().any(|token| {
        let is_derive = matches!(&token, TokenTree::Ident(word) if word == "derive");
        let opens_derive = std::mem::replace(&mut follows_derive, is_derive);
        match token {
            TokenTree::Group(group) => derives_serde(group.stream(), opens_derive),
            TokenTree::Ident(word) => in_derive && (word == "Serialize" || word == "Deserialize"),
            _ => false,
        }
    })
}

/// A derive anywhere else would make that type's private names part of the format.
#[test]
fn only_the_format_s_file_derives_serde() {
    let sources = sources(&project_path("coroutine-runtime/src")).into_iter();
    let deriving = sources.filter(|(_, tokens)| derives_serde(tokens.clone(), false)).map(|(path, _)| path);
    assert_eq!(deriving.collect::<Vec<_>>(), [WIRE]);
}
