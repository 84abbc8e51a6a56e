//! Finds the source of the conditions in a yield's operand, which the inspector shows. A closure has no other name.

use syn::visit::{self, Visit};
use syn::{Expr, ExprClosure, ExprYield, Item};

use crate::util::syntax;

const WAITS: [&str; 3] = ["wait_until", "wait_while", "wait_for"];

/// A longer condition is cut short, so that it leaves room on its line.
const MAX_CHARS: usize = 100;

/// Each call of one of [`WAITS`] in `operand`, on one line.
pub(super) fn source_of(operand: &Expr) -> Option<String> {
    let mut finder = Finder(Vec::new());
    finder.visit_expr(operand);
    (!finder.0.is_empty()).then(|| finder.0.join(", "))
}

fn without_comment(line: &str) -> &str {
    let mut before_slashes = line.match_indices("//").map(|(start, _)| &line[..start]);
    before_slashes.find(|code| code.matches('"').count() % 2 == 0).unwrap_or(line)
}

struct Finder(Vec<String>);

impl Visit<'_> for Finder {
    fn visit_expr(&mut self, expr: &Expr) {
        let name = syntax::called_name(expr).filter(|name| WAITS.iter().any(|wait| name == wait));
        let (Some(name), Expr::Call(call)) = (name, expr) else { return visit::visit_expr(self, expr) };
        // The arguments hold placeholders by now, so only the file has their text. Another macro's output has none.
        let source = call.paren_token.span.join().source_text().unwrap_or_default();
        let arguments = source.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or("..");
        let code = arguments.lines().map(|line| without_comment(line).trim()).filter(|line| !line.is_empty());
        let mut arguments = code.collect::<Vec<_>>().join(" ");
        if let Some((end, _)) = arguments.char_indices().nth(MAX_CHARS) {
            arguments.replace_range(end.., "..");
        }
        self.0.push(format!("{name}({})", arguments.trim_end_matches(',')));
    }

    fn visit_expr_closure(&mut self, _: &ExprClosure) {}

    fn visit_expr_yield(&mut self, _: &ExprYield) {}

    fn visit_item(&mut self, _: &Item) {}
}
