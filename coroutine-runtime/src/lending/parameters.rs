//! The two ends of a loan: what a call is passed for a `#[lent]` parameter, and how its body gets the reference.

/// What `lend!(..)` passes to the call. The reference itself comes with each resume.
#[derive(Clone, Copy, Debug)]
pub struct Lent;

/// The argument for a `#[lent]` parameter, which the state holds.
///
/// A `&mut` is refused when the program is built, if it does clone that coroutine.
pub trait LoanArgument {
    /// A clone.
    fn duplicate(&self) -> Self;
}

impl LoanArgument for Lent {
    #[inline]
    fn duplicate(&self) -> Self {
        Self
    }
}

impl<T: ?Sized> LoanArgument for &T {
    #[inline]
    fn duplicate(&self) -> Self {
        self
    }
}

impl<T: ?Sized> LoanArgument for &mut T {
    fn duplicate(&self) -> Self {
        const { panic!("a coroutine that holds a `&mut` cannot be cloned: pass it with `lend!(..)`") }
    }
}

/// An argument for `#[lent] name: &T`: a `lend!(..)`, or a reference that outlives the coroutine.
#[diagnostic::on_unimplemented(
    message = "a `#[lent]` parameter of type `&{T}` cannot take a `{Self}`",
    label = "expected `lend!(&..)`, or a `&'static {T}`"
)]
pub trait Loan<T: ?Sized>: LoanArgument {
    /// The reference, for a resume that was lent none.
    fn get(&self) -> &T;
}

/// The same, for `#[lent] name: &mut T`.
#[diagnostic::on_unimplemented(
    message = "a `#[lent]` parameter of type `&mut {T}` cannot take a `{Self}`",
    label = "expected `lend!(&mut ..)`"
)]
pub trait LoanMut<T: ?Sized>: LoanArgument {
    /// The reference, for a resume that was lent none.
    fn get_mut(&mut self) -> &mut T;
}

#[cold]
fn not_lent() -> ! {
    panic!("a call with a `lend!` argument was resumed without its loan: yield the call itself, and no wrapper of it")
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Loan<T> for Lent {
    #[inline]
    fn get(&self) -> &T {
        not_lent()
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> LoanMut<T> for Lent {
    #[inline]
    fn get_mut(&mut self) -> &mut T {
        not_lent()
    }
}

macro_rules! references {
    ($($trait:ident::$get:ident($($mut:ident)?) [$($generics:tt)*] $from:ty => $to:ty;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $trait<$to> for $from {
            #[inline]
            fn $get(&$($mut)? self) -> &$($mut)? $to {
                &$($mut)? **self
            }
        }
    )+};
}

references! {
    Loan::get() [T: ?Sized] &T => T;
    Loan::get() [T: ?Sized] &mut T => T;
    Loan::get() [T, const N: usize] &[T; N] => [T];
    LoanMut::get_mut(mut) [T: ?Sized] &mut T => T;
    LoanMut::get_mut(mut) [T, const N: usize] &mut [T; N] => [T];
}

#[cfg(feature = "alloc")]
references! {
    Loan::get() [] &alloc::string::String => str;
    Loan::get() [T] &alloc::vec::Vec<T> => [T];
    LoanMut::get_mut(mut) [T] &mut alloc::vec::Vec<T> => [T];
}

/// What an accessor inside `lend!` may return.
#[diagnostic::on_unimplemented(
    message = "`lend!` would make this `{Self}` again at each resume",
    label = "a call that `lend!` borrows a part of has to return a reference",
    note = "give the value a name with `let`, and lend from that"
)]
pub trait Reference {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Reference for &T {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Reference for &mut T {}

/// The result of an accessor.
pub struct Accessed<R>(pub R);

impl<R> Accessed<R> {
    /// Checks it. With the bound on an argument, rustc would advise borrowing that, which defeats the check.
    #[inline]
    pub fn reference(self) -> R
    where
        R: Reference,
    {
        self.0
    }
}
