//! Checks that a method in the `impl` of a trait is the coroutine that the trait declares.

/// The options of a coroutine in a trait or in one of its impls.
pub struct Options<const CLONE: bool, const DEBUG: bool, const SAVE: bool>;

/// The bound on a hidden method, which the trait declares and `#[coroutine]` overrides in each `impl`.
#[diagnostic::on_unimplemented(
    message = "this method does not match the coroutine that its trait declares",
    label = "in the trait, `clone` is {CLONE}, `debug` is {DEBUG} and `save` is {SAVE}",
    note = "put `#[coroutines(..)]` with the trait's options on the `impl`, and a bare `#[coroutine]` on the method"
)]
pub trait Declared<const CLONE: bool, const DEBUG: bool, const SAVE: bool> {}

#[diagnostic::do_not_recommend]
impl<const CLONE: bool, const DEBUG: bool, const SAVE: bool> Declared<CLONE, DEBUG, SAVE>
    for Options<CLONE, DEBUG, SAVE>
{
}
