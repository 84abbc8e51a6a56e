//! `#[cfg]` on each kind of generic parameter.
#![expect(clippy::non_minimal_cfg, reason = "`all()` is the predicate that always holds")]

use coroutine_runtime::{self as co, Step, Time};

#[co::coroutine(clone, save)]
fn without<#[cfg(any())] 'a, #[cfg(any())] P, #[cfg(any())] const N: usize>(
    #[cfg(any())] _probe: &'a [P; N],
    frames: u32,
) -> u32 {
    frames
}

#[co::coroutine]
fn with<#[cfg(all())] 'a, #[cfg(any())] P, #[cfg(all())] T, #[cfg(all())] const N: usize>(
    items: &'a [T; N],
    otherwise: &'a T,
) -> &'a T {
    items.last().unwrap_or(otherwise)
}

#[co::coroutines]
trait Counts {
    #[coroutine]
    fn count<#[cfg(any())] P>(self) -> u32;
}

#[co::coroutines]
impl Counts for u32 {
    #[coroutine]
    fn count<#[cfg(any())] P>(self) -> u32 {
        yield_!(without(self))
    }
}

#[test]
fn a_generic_parameter_is_there_only_if_its_cfg_holds() {
    let time = Time::new();
    assert_eq!(without(3).start().resume(&mut (), &time), Step::Done(3));
    assert_eq!(with::<u8, 2>(&[4, 5], &0).start().resume(&mut (), &time), Step::Done(&5));
    assert_eq!(6.count().start().resume(&mut (), &time), Step::Done(6));
}
