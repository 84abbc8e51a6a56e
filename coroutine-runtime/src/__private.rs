//! Everything that generated code names. The macro knows the runtime by this list alone.

pub use crate::call::{Call, Cloneable, Describe, FnStarter, Machine, NotCloneable, Starter, Wrapped};
pub use crate::generated::choice::{
    No, Yes, and, decide, holds, if_no, if_yes, keep_if, kept_value, not, or, probe, undecided,
};
#[cfg(feature = "serde")]
pub use crate::generated::cursor::owned::owned;
pub use crate::generated::cursor::{heads::text_source, views::fresh};
pub use crate::generated::early_release::Witness;
pub use crate::generated::locals::{
    Held, address, assert_not_shadowed, borrow_is_gone, diverge, get, get_mut, put, resumed_after_end, take, tied,
    unreachable, use_borrow,
};
pub use crate::generated::machine::{MachineBuilder, call};
pub use crate::generated::options::{Report, clone_child, clone_kept_if, clone_local, clone_optional};
pub use crate::generated::returns::{BodyTypes, Never, PlainReturn, returns};
pub use crate::generated::stub::{stub, stub_yield};
pub use crate::generated::world_borrow::require_own;
pub use crate::generated::{NEXT_FRAME, Schedules, rarely};
pub use crate::protocol::{Anywhere, Family, In, Info, Needs, Next, NoWorld, PlainWait, ShowsLocals, YieldInfo};
#[cfg(feature = "serde")]
pub use crate::save::{
    codec::{SaveOp, SavedMachine, child_codec, local_codec, types_of},
    function::{DescribeSaved, Function, SavedStarter, make_starter},
    loops::{cursors::require_order, probe_base},
    wire::local as saved_local,
};
pub use crate::{__parse_later as parse_later, yield_};

/// Traits whose methods are chosen by the type of a value, through autoref.
pub mod probes {
    pub use crate::generated::choice::{IsNoReference as _, IsReference as _};
    pub use crate::generated::cursor::heads::{IsNoView as _, IsView as _, KeepsIterator as _};
    pub use crate::generated::early_release::{HasDestructor as _, IsContainer as _, IsPlain as _};
    pub use crate::generated::returns::{Fallible as _, NotFallible as _};
    pub use crate::generated::world_borrow::{IsBorrow as _, IsInError as _, MayBeOwn as _, OwnsItsItems as _};
    #[cfg(feature = "serde")]
    pub use crate::save::loops::{KnownBase as _, OtherBase as _, cursors::NeedsNoCollection as _};
}
