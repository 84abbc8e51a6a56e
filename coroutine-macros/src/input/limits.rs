//! Refuses input so large or deep that the macro, or rustc after it, would overflow its stack.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::Error;

/// Each yield nests the generated code a few blocks deeper.
pub const MAX_YIELDS: usize = 600;

/// Counts brackets and, as they nest in the syntax tree too, the links of a chain such as `a + b + c`.
pub const MAX_DEPTH: usize = 400;

/// Checks the tokens of one function.
pub fn check(tokens: &TokenStream) -> syn::Result<()> {
    scan(tokens, MAX_YIELDS)
}

/// Checks tokens that may hold many functions.
pub fn check_depth(tokens: &TokenStream) -> syn::Result<()> {
    scan(tokens, usize::MAX)
}

/// Looks at raw tokens, without recursion, since the parser itself recurses.
fn scan(tokens: &TokenStream, max_yields: usize) -> syn::Result<()> {
    let mut yields = 0;
    let mut open = vec![Level::new(tokens.clone(), 0)];
    while let Some(level) = open.last_mut() {
        let Some(token) = level.tokens.next() else {
            open.pop();
            continue;
        };
        let depth = level.depth_at(&token);
        if depth > MAX_DEPTH {
            return Err(too_deep(token.span()));
        }
        match token {
            TokenTree::Group(group) => open.push(Level::new(group.stream(), depth + 2)),
            TokenTree::Ident(ident) if ident == "yield_" => {
                yields += 1;
                if yields > max_yields {
                    let message = format!(
                        "a coroutine may have at most {MAX_YIELDS} yields: move some into a child coroutine, or \
                         loop over a table"
                    );
                    return Err(Error::new(ident.span(), message));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn too_deep(span: Span) -> Error {
    let message = format!(
        "this code nests or chains more than {MAX_DEPTH} levels deep, too much for a coroutine: split it into \
         several statements, or move it into a plain function"
    );
    Error::new(span, message)
}

struct Level {
    tokens: proc_macro2::token_stream::IntoIter,
    base: usize,
    /// Operators and keywords since the statement or list item began.
    chain: usize,
    after_block: bool,
}

impl Level {
    fn new(tokens: TokenStream, base: usize) -> Self {
        Self { tokens: tokens.into_iter(), base, chain: 0, after_block: false }
    }

    fn depth_at(&mut self, token: &TokenTree) -> usize {
        let after_block = std::mem::take(&mut self.after_block);
        match token {
            TokenTree::Punct(punct) if matches!(punct.as_char(), ';' | ',' | '#') => self.chain = 0,
            TokenTree::Punct(punct) if punct.as_char() == ':' || punct.spacing() == proc_macro2::Spacing::Joint => {
                self.chain += usize::from(matches!(punct.as_char(), '!' | '*' | '&' | '-' | '<' | '?'));
            }
            TokenTree::Punct(_) => self.chain += 1,
            TokenTree::Ident(word) if word == "else" || word == "as" => self.chain += 1,
            TokenTree::Ident(_) | TokenTree::Literal(_) if after_block => self.chain = 0,
            TokenTree::Ident(word) => {
                self.chain += usize::from(["return", "break", "if", "match"].iter().any(|keyword| word == keyword));
            }
            TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::Brace => self.after_block = true,
            TokenTree::Group(_) => self.chain += 1,
            TokenTree::Literal(_) => {}
        }
        self.base + self.chain
    }
}
