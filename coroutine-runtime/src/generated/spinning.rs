//! The warning for a loop whose yields all end at once, which would otherwise freeze the game with no word.

use crate::protocol::{Info, Inspector, TraceFrame};

pub(super) const WARNS: bool = cfg!(all(debug_assertions, feature = "std"));

/// How many yields in a row one function makes before the warning.
pub(super) const WARN_AFTER: u64 = 100_000;

/// Prints the warning, once for each function. `inspect` reports where that stands.
#[cold]
pub(super) fn warn(inspect: &dyn Fn(&mut dyn Inspector)) {
    let mut outermost = Outermost(None);
    inspect(&mut outermost);
    #[cfg(feature = "std")]
    outermost.0.inspect(print_once);
}

#[cfg(feature = "std")]
fn print_once(frame: &TraceFrame) {
    static WARNED: std::sync::Mutex<std::vec::Vec<TraceFrame>> = std::sync::Mutex::new(std::vec::Vec::new());

    let function = |frame: &TraceFrame| (frame.name, frame.site.map(|site| site.file));
    let mut warned = WARNED.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    if warned.iter().all(|earlier| function(earlier) != function(frame)) {
        warned.push(*frame);
        std::eprintln!(
            "warning: coroutine {frame} has yielded {WARN_AFTER} times in one turn, and each yield ended at once, so \
             the frame cannot go on; add a `yield_!()` to its loop, or set `max_instant_yields` to fail it"
        );
    }
}

struct Outermost(Option<TraceFrame>);

impl Inspector for Outermost {
    fn locate(&mut self, info: &'static Info, index: Option<usize>) {
        self.0.get_or_insert(TraceFrame { name: info.name, site: info.site(index) });
    }
}
