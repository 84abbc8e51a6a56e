//! Writes a loop that yields, and the way into it from a resume.

use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use syn::Lifetime;

use super::Emitter;
use super::dead_code::let_diverge;
use super::layout::Split;
use super::resume::{collect_yields, resume_label};
use crate::body::LocalId;
use crate::lower::Remake;
use crate::lower::ir::Scope;
use crate::plan::Storage;

impl Emitter<'_> {
    /// Hands `local` to the head of a loop. A borrow is made again there, since its owner may move too.
    fn carry(&self, local: LocalId) -> TokenStream {
        let name = self.name(local);
        match self.plan.remake(local) {
            Some(Remake::Borrow { .. }) => quote!(__co::use_borrow(#name);),
            None if self.plan.storage(local) != Storage::StandIn => self.send("__co_head", local.0, &name),
            _ => {
                let (store, stored) = (self.store_by_choice(local), self.derived_name(local, "kept"));
                let send = self.plan.has_field(local).then(|| self.send("__co_head", local.0, &stored));
                quote!(#store #send)
            }
        }
    }

    /// A real `loop`, with a dispatch of its own at the top.
    ///
    /// ```text
    /// 'enter: { 'resume0: { ..; break 'enter } LANDING; }
    /// loop { 'resume0: { match at { 0 => break 'resume0, _ => {} } .. SUSPEND } LANDING; .. }
    /// ```
    pub(super) fn emit_loop(&self, index: usize, body: &Scope, out: &mut Split) {
        let plan = &self.plan.loops[&index];
        let enter = Lifetime::new(&format!("'__co_enter{index}"), Span::call_site());
        let carry: TokenStream = plan.carried.iter().rev().map(|local| self.carry(*local)).collect();
        let mut points = Vec::new();
        collect_yields(body, &mut points);

        let mut arrival = carry.clone();
        for point in &points {
            out.push(self.unlinted(quote!(#arrival break #enter;)));
            out.end_label(resume_label(point.index));
            let depth = self.plan.yields[point.index].loops.iter().position(|around| *around == index);
            out.push(self.run_child(point, depth.unwrap_or_default()));
            arrival = self.landing(point, depth.unwrap_or_default());
        }
        out.push(self.unlinted(arrival));
        out.end_label(enter);

        let arms = points.iter().map(|point| {
            let (number, label) = (Literal::usize_unsuffixed(point.index), resume_label(point.index));
            quote!(#number => break #label,)
        });
        let restore_carried = self.restore_from(&plan.carried, |local| self.receive("__co_head", local.0));
        let dispatch = self.unlinted(quote!(match __co_at { #(#arms)* _ => {} } #restore_carried));
        let mut body = self.scope(body);
        if !carry.is_empty() {
            let_diverge(&mut body);
        }
        let (body, carry) = (body.assemble(dispatch), self.unlinted(carry));
        out.push(quote!(#[allow(clippy::never_loop)] loop { #body #carry };));
    }
}
