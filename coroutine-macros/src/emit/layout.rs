//! Turns forward jumps into labelled blocks.
//!
//! Every block opens at the very top, around a `match` that breaks to the one being resumed, and closes where
//! its label or scope ends in the source. Opening a scope early is harmless, and closing it on time makes rustc
//! drop its locals exactly as it would have.
//!
//! ```text
//! { let x; 'resume0: { DISPATCH; x = a(); SUSPEND } RESTORE x; b(x); }
//! ```

use proc_macro2::TokenStream;
use quote::quote;
use syn::Lifetime;

use super::dead_code::may_diverge;

/// rustc's parser overflows its stack on some 700 nested blocks, but starts afresh inside a macro call.
const PARSED_AT_ONCE: usize = 64;

/// Code in two parts: what is entered from above, and what can also be reached by a jump.
#[derive(Default)]
pub struct Split {
    /// Stays where it was written, inside the user's own `if` or `match`. Ends in a jump if there is a tail.
    pub head: TokenStream,
    pub tail: Vec<Piece>,
}

pub enum Piece {
    Code(TokenStream),
    EndLabel(Lifetime),
    /// Holds the declarations that open the scope.
    EndScope(TokenStream),
    /// What comes before may never end, and generated code follows.
    MayDiverge,
}

impl Split {
    pub fn push(&mut self, code: TokenStream) {
        match self.tail.last_mut() {
            None => self.head.extend(code),
            Some(Piece::Code(last)) => last.extend(code),
            Some(_) => self.tail.push(Piece::Code(code)),
        }
    }

    pub fn end_label(&mut self, label: Lifetime) {
        self.tail.push(Piece::EndLabel(label));
    }

    pub fn extend(&mut self, later: Self) {
        self.push(later.head);
        self.tail.extend(later.tail);
    }

    /// Adds `inner`, with its head in braces.
    pub fn append(&mut self, Self { head, tail }: Self) {
        self.extend(Self { head: quote!({ #head };), tail });
    }

    /// Applies `wrap` to the head and to each stretch of the tail.
    pub fn wrap_each(&mut self, wrap: impl Fn(&TokenStream) -> TokenStream) {
        self.head = wrap(&self.head);
        for piece in &mut self.tail {
            if let Piece::Code(code) = piece {
                *code = wrap(code);
            }
        }
    }

    /// The finished statements, with `dispatch` innermost.
    pub fn assemble(self, dispatch: TokenStream) -> TokenStream {
        let mut code = dispatch;
        code.extend(self.head);
        let mut depth = 0;
        for piece in self.tail {
            code = match piece {
                Piece::Code(more) => {
                    code.extend(more);
                    continue;
                }
                Piece::EndLabel(label) => quote!(#label: { #code };),
                Piece::EndScope(declarations) => quote!({ #declarations #code };),
                Piece::MayDiverge => may_diverge(&code),
            };
            depth += 1;
            if depth % PARSED_AT_ONCE == 0 {
                code = quote!(__co::parse_later! { #code });
            }
        }
        code
    }
}
