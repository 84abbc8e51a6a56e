//! Items declared in a block that yields. They move up, to be seen from both sides of each yield.

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Block, Error, Ident, Item, Stmt};

use crate::body::{Table, Yields};
use crate::util::tokens::find_ident;

/// The items that move, and the statements that stay. A macro defined after the last yield stays.
pub fn separate(stmts: Vec<Stmt>) -> (Vec<Item>, Vec<Stmt>) {
    let last_yield = stmts.iter().rposition(Yields::yields).unwrap_or_default();
    let (mut items, mut rest) = (Vec::new(), Vec::new());
    for (index, stmt) in stmts.into_iter().enumerate() {
        match stmt {
            Stmt::Item(item) if index < last_yield || !matches!(item, Item::Macro(_)) => items.push(item),
            stmt => rest.push(stmt),
        }
    }
    (items, rest)
}

/// Rejects an item that, once moved up, would take its name from something that earlier code means by it.
pub fn check(body: &Block, table: &Table) -> syn::Result<()> {
    let mut checker = Checker { table, earlier: Vec::new(), clash: None };
    checker.visit_block(body);
    checker.clash.map_or(Ok(()), |name| {
        let message = format!(
            "`{name}` means something else earlier in this coroutine, and a block that yields cannot shadow an \
             item: give this one another name"
        );
        Err(Error::new(name.span(), message))
    })
}

/// A name in one of two namespaces: a macro and another item may share a name without a clash.
#[derive(Clone, PartialEq)]
enum Name {
    Item(Ident),
    Macro(Ident),
}

struct Checker<'a> {
    table: &'a Table,
    /// The names that earlier code uses and does not itself declare.
    earlier: Vec<Name>,
    clash: Option<Ident>,
}

impl Checker<'_> {
    /// Records a clash if earlier code uses `name`, which an item that moves up declares.
    fn check_clash(&mut self, name: &Name) {
        if self.earlier.contains(name) {
            let (Name::Item(ident) | Name::Macro(ident)) = name;
            self.clash.get_or_insert(ident.clone());
        }
    }
}

impl Visit<'_> for Checker<'_> {
    fn visit_block(&mut self, block: &Block) {
        let has_items = block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_)));
        let last_yield = has_items.then(|| block.stmts.iter().rposition(Yields::yields)).flatten();
        let declared = block.stmts.iter().flat_map(|stmt| match stmt {
            Stmt::Item(item) => names_declared_by(item),
            _ => Vec::new(),
        });
        let mut own: Vec<Name> = declared.map(Name::Item).collect();
        if last_yield.is_some() {
            own.iter().for_each(|name| self.check_clash(name));
        }
        let start = self.earlier.len();
        for (index, stmt) in block.stmts.iter().enumerate() {
            if let Stmt::Item(Item::Macro(syn::ItemMacro { ident: Some(name), .. })) = stmt {
                let name = Name::Macro(name.clone());
                if last_yield.is_some_and(|last| index < last) {
                    self.check_clash(&name);
                }
                self.earlier.push(name.clone());
                own.push(name);
            }
            self.visit_stmt(stmt);
        }
        let inside = self.earlier.split_off(start);
        self.earlier.extend(inside.into_iter().filter(|name| !own.contains(name)));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if let Some(first) = path.segments.first() {
            match self.table.macro_named(&first.ident) {
                Some(call) => {
                    self.earlier.extend(call.mac.path.segments.last().map(|last| Name::Macro(last.ident.clone())));
                    find_ident(call.mac.tokens.to_token_stream(), &mut |ident| {
                        self.earlier.push(Name::Item(ident.clone()));
                        false
                    });
                }
                None => self.earlier.push(Name::Item(first.ident.clone())),
            }
        }
        visit::visit_path(self, path);
    }

    fn visit_pat_ident(&mut self, pat: &syn::PatIdent) {
        self.earlier.push(Name::Item(pat.ident.clone()));
        visit::visit_pat_ident(self, pat);
    }

    fn visit_item(&mut self, _: &Item) {}
}

/// The names that `item` declares, macros aside: those are scoped by position.
pub fn names_declared_by(item: &Item) -> Vec<Ident> {
    match item {
        Item::Const(syn::ItemConst { ident, .. })
        | Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
        | Item::Mod(syn::ItemMod { ident, .. })
        | Item::Static(syn::ItemStatic { ident, .. })
        | Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Trait(syn::ItemTrait { ident, .. })
        | Item::Type(syn::ItemType { ident, .. })
        | Item::Union(syn::ItemUnion { ident, .. }) => vec![ident.clone()],
        Item::Use(import) => {
            let mut imported = Imported(Vec::new());
            imported.visit_item_use(import);
            imported.0
        }
        _ => Vec::new(),
    }
}

struct Imported(Vec<Ident>);

impl Visit<'_> for Imported {
    fn visit_use_name(&mut self, name: &syn::UseName) {
        self.0.push(name.ident.clone());
    }

    fn visit_use_rename(&mut self, rename: &syn::UseRename) {
        self.0.push(rename.rename.clone());
    }
}
