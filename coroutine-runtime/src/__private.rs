//! Everything that generated code names. The macro knows the runtime by this list alone.

pub use crate::call::{Call, Cloneable, Describe, FnStarter, Machine, NotCloneable, Signature, Starter, Wrapped};
pub use crate::generated::borrow_errors::{
    BorrowsReceiver, IsBorrow, IsCall, IsCopied, IsMutableBorrow, IsNoReference, IsOwner, kept_across_a_yield,
};
pub use crate::generated::choice::{
    No, TypeOf, Yes, and, decide, holds, if_no, if_yes, keep_if, kept_mut, kept_value, not, or, probe, undecided,
};
#[cfg(feature = "serde")]
pub use crate::generated::cursor::owned::owned;
pub use crate::generated::cursor::{heads::text_source, views::fresh};
pub use crate::generated::dead_code::dead_code;
pub use crate::generated::early_release::{Witness, without_field};
pub use crate::generated::in_trait::{Declared, Options};
#[expect(deprecated, reason = "that is how it warns")]
pub use crate::generated::instrumented;
pub use crate::generated::locals::{
    SlotGuard, address, assert_not_shadowed, borrow_is_gone, get, get_mut, release, resumed_after_end, take, tied,
    unreachable, use_borrow,
};
pub use crate::generated::machine::{call, machine_builder};
pub use crate::generated::options::{Report, clone_child, clone_kept_if, clone_local, clone_optional};
pub use crate::generated::returns::{BodyTypes, Never, PlainReturn, returns};
pub use crate::generated::stub::{stub, stub_yield};
pub use crate::generated::{Schedules, next_frame, rarely, reached};
pub use crate::lending::closures::{ClosureType, Made};
pub use crate::lending::parameters::{Accessed, Lent, Loan, LoanArgument, LoanMut};
pub use crate::lending::sites::{Ask, Sites, nested, site, stray_branch};
pub use crate::protocol::WithLoans;
pub use crate::protocol::{Anywhere, Family, In, Info, Needs, NoWorld, PlainWait, ShowsLocals, YieldInfo};
pub use crate::protocol::{Borrowing, Owned};
#[cfg(feature = "serde")]
pub use crate::save::{
    codec::{SaveOp, SavedMachine, child_codec, local_codec, types_of},
    fingerprint::Was,
    function::{DescribeSaved, Function, SaveName, SavedStarter, make_starter, name_in_impl},
    lending::loan_codec,
    loops::{cursors::require_order, probe_base},
    wire::local as saved_local,
};
pub use crate::{__parse_later as parse_later, yield_};

/// Traits whose methods are chosen by the type of a value, through autoref.
pub mod probes {
    pub use crate::generated::borrow_errors::{
        Exception as _, KeepsArguments as _, MayNotKeepArguments as _, Otherwise as _, Rule as _,
    };
    pub use crate::generated::choice::{IsNoReference as _, IsReference as _};
    pub use crate::generated::cursor::heads::{IsNoView as _, IsView as _, KeepsIterator as _};
    pub use crate::generated::returns::{Fallible as _, NotFallible as _};
    pub use crate::lending::closures::{MadeByTheUser as _, TweenOfTheUser as _};
    #[cfg(feature = "serde")]
    pub use crate::save::loops::{KnownBase as _, OtherBase as _, cursors::NeedsNoCollection as _};
}
