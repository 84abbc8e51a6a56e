//! Closures that are made again at each resume.
//!
//! The yield calls `wait_until`, `tween` or `map_world` as it was written, and then takes the closure out of the
//! result. The macro knows those functions by name alone, so method lookup checks the result's type. If that is not
//! ours, or holds another closure, the function was the user's own, and its result is left as it is.

use core::marker::PhantomData;
use core::task::Poll;

use super::turn::Turn;
use super::{Tagged, needs_its_lender};
use crate::combinators::map_world::{ByClosure, Lens, MapWorld};
use crate::protocol::{Context, Next, Resume, Suspended, Yieldable};
use crate::waits::condition::WaitUntil;
use crate::waits::tween::{Easing, Linear, Tween, TweenRun};

/// Takes on the type of a closure, without hiding from it the signature that its function expects.
pub struct ClosureType<F>(PhantomData<F>);

impl<F> ClosureType<F> {
    /// For a type yet to be inferred.
    pub const NEW: Self = Self(PhantomData);

    /// Stands beside the closure, in a branch that never runs.
    pub fn example(&self) -> F {
        unreachable!()
    }
}

/// The result `X` of a function, and the types of the closures that it was given.
pub struct Made<X, Closures>(pub X, pub Closures);

/// Tags a wait that has lost its closure, and takes the place of that.
#[derive(Clone, Default)]
pub struct Remade;

/// Takes the place of a condition. `UNTIL` is false if the function was called `wait_while`.
#[derive(Clone)]
pub struct RemadeCondition<const UNTIL: bool>;

/// Takes the place of a closure that finds a `Part` of the world.
pub struct RemadeLens<Part>(pub(crate) PhantomData<fn(&mut Part)>);

impl<Part> Clone for RemadeLens<Part> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<W, Part> Lens<W> for RemadeLens<Part> {
    type Part = Part;

    fn focus<'w>(&self, _: &'w mut W) -> &'w mut Part {
        needs_its_lender()
    }
}

impl<F> Made<WaitUntil<F>, (ClosureType<F>,)> {
    /// Takes the closure out.
    #[inline]
    pub fn __co_condition<const UNTIL: bool>(self) -> Tagged<Remade, WaitUntil<RemadeCondition<UNTIL>>> {
        Tagged { tag: Remade, inner: WaitUntil { condition: RemadeCondition, awaited: self.0.awaited } }
    }
}

impl<F, E> Made<Tween<F, E>, (ClosureType<F>,)> {
    /// Takes the closure out.
    #[inline]
    pub fn __co_tween(self) -> Tagged<Remade, Tween<Remade, E>> {
        Tagged { tag: Remade, inner: Tween { apply: Remade, easing: self.0.easing, length: self.0.length } }
    }
}

impl<F, E> Made<Tween<F, E>, (ClosureType<F>, ClosureType<E>)> {
    /// Takes both closures out.
    #[inline]
    pub fn __co_eased_tween(self) -> Tagged<Remade, Tween<Remade>> {
        Tagged { tag: Remade, inner: Tween { apply: Remade, easing: Linear, length: self.0.length } }
    }
}

impl<X, F, Part> Made<MapWorld<X, ByClosure<F, Part>>, (ClosureType<F>,)> {
    /// Takes the closure out.
    #[inline]
    pub fn __co_lens(self) -> MapWorld<X, RemadeLens<Part>> {
        MapWorld::new(self.0.inner, RemadeLens(PhantomData))
    }
}

impl<W, const UNTIL: bool> Yieldable<W> for Tagged<Remade, WaitUntil<RemadeCondition<UNTIL>>> {
    type Output = ();
    type Pending = Self;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self, Next) {
        (self, Next::unless_stopped(cx))
    }
}

impl<W, E> Yieldable<W> for Tagged<Remade, Tween<Remade, E>> {
    type Output = ();
    type Pending = Tagged<Remade, TweenRun<Remade, E>>;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        (Tagged { tag: Remade, inner: self.inner.start(cx) }, Next::unless_stopped(cx))
    }
}

impl<W, P: Suspended> Resume<W> for Tagged<Remade, P> {
    type Output = ();

    fn resume(&mut self, _: &mut W, _: &mut Context<'_>) -> Poll<()> {
        needs_its_lender()
    }
}

impl<V, const UNTIL: bool> Turn<'_, '_, V, Tagged<Remade, WaitUntil<RemadeCondition<UNTIL>>>> {
    /// Checks the condition. The world is shared, so that the closure may capture it too.
    #[inline]
    pub fn condition<W>(self, world: &W, condition: impl FnOnce(&W) -> bool) -> Checked {
        self.run((), |wait, (), cx| wait.inner.poll(condition(world), cx), |_, (), _| {});
        Checked
    }
}

/// What is left of the turn of a condition.
pub struct Checked;

impl Checked {
    /// Does nothing. The result of a user's own function has its turn here, with the world to itself.
    #[inline]
    pub fn resume<W>(self, _: &mut W) {}
}

impl<V, E: Easing> Turn<'_, '_, V, Tagged<Remade, TweenRun<Remade, E>>> {
    /// Moves the tween on.
    #[inline]
    pub fn tween<W>(self, world: &mut W, apply: impl FnOnce(&mut W, f32)) {
        let resume = |run: &mut Tagged<_, TweenRun<_, E>>, (), cx: &mut Context<'_>| {
            let TweenRun { easing, progress, .. } = &mut run.inner;
            progress.advance(easing, |t| apply(world, t), cx)
        };
        self.run((), resume, |_, (), _| {});
    }

    /// The same, with an easing that was made again too.
    #[inline]
    pub fn eased_tween<W>(self, world: &mut W, apply: impl FnOnce(&mut W, f32), easing: impl Fn(f32) -> f32) {
        self.run((), |run, (), cx| run.inner.progress.advance(&easing, |t| apply(world, t), cx), |_, (), _| {});
    }
}

impl<V, Part, P: Resume<Part>> Turn<'_, '_, V, MapWorld<P, RemadeLens<Part>>> {
    /// Finds the part of the world. `then` is the lender of the script inside.
    #[inline]
    pub fn lens<W, Found>(
        self,
        world: &mut W,
        lens: impl FnOnce(&mut W) -> &mut Found,
        then: impl FnOnce(&mut Found, Turn<'_, '_, Part, P>),
    ) {
        then(lens(world), self.narrow(|mapped| &mut mapped.inner));
    }
}

/// Tags the result of a user's own function. The lender's copy of its closures never runs, but needs their `Params`.
pub struct Foreign<Params>(PhantomData<fn(Params)>);

impl<Params> Default for Foreign<Params> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Params> Clone for Foreign<Params> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

/// Method lookup falls back to this, if no `impl` of [`Made`] has the method.
#[expect(missing_docs, reason = "each leaves alone what its namesake would change")]
pub trait MadeByTheUser<X, Params>: Sized {
    fn __co_foreign(self) -> Tagged<Foreign<Params>, X>;

    fn __co_condition<const UNTIL: bool>(self) -> Tagged<Foreign<Params>, X> {
        self.__co_foreign()
    }

    fn __co_lens(self) -> Tagged<Foreign<Params>, X> {
        self.__co_foreign()
    }
}

impl<X, F: FnOnce(A) -> R, A, R> MadeByTheUser<X, (A,)> for Made<X, (ClosureType<F>,)> {
    fn __co_foreign(self) -> Tagged<Foreign<(A,)>, X> {
        Tagged { tag: Foreign::default(), inner: self.0 }
    }
}

/// The same, for a function called `tween`.
#[expect(missing_docs, reason = "each leaves alone what its namesake would change")]
pub trait TweenOfTheUser<X, Params>: Sized {
    fn __co_tween(self) -> Tagged<Foreign<Params>, X>;

    fn __co_eased_tween(self) -> Tagged<Foreign<Params>, X> {
        self.__co_tween()
    }
}

impl<X, F: FnOnce(A, B) -> R, A, B, R> TweenOfTheUser<X, (A, B, ())> for Made<X, (ClosureType<F>,)> {
    fn __co_tween(self) -> Tagged<Foreign<(A, B, ())>, X> {
        Tagged { tag: Foreign::default(), inner: self.0 }
    }
}

impl<X, F: FnOnce(A, B) -> R, E: FnOnce(C) -> S, A, B, C, R, S> TweenOfTheUser<X, (A, B, C)>
    for Made<X, (ClosureType<F>, ClosureType<E>)>
{
    fn __co_tween(self) -> Tagged<Foreign<(A, B, C)>, X> {
        Tagged { tag: Foreign::default(), inner: self.0 }
    }
}

impl<W, Params, X: Yieldable<W>> Yieldable<W> for Tagged<Foreign<Params>, X> {
    type Output = X::Output;
    type Pending = Tagged<Foreign<Params>, X::Pending>;

    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        self.begin_inner(cx)
    }
}

impl<W, Params, P: Resume<W>> Resume<W> for Tagged<Foreign<Params>, P> {
    type Output = P::Output;

    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<P::Output> {
        self.inner.resume(world, cx)
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        self.inner.clean_up(world, cx);
    }
}

/// Each ignores the closures that its namesake would call.
impl<V, A, P: Resume<V>> Turn<'_, '_, V, Tagged<Foreign<(A,)>, P>> {
    pub fn condition<W, R>(self, _: &W, _: impl FnOnce(A) -> R) -> Self {
        self
    }

    pub fn lens<W, R>(self, world: &mut W, _: impl FnOnce(A) -> R, then: impl FnOnce(&mut W, Turn<'_, '_, V, P>)) {
        then(world, self.narrow(|foreign| &mut foreign.inner));
    }
}

/// Each ignores the closures that its namesake would call.
impl<V, A, B, C, P: Resume<V>> Turn<'_, '_, V, Tagged<Foreign<(A, B, C)>, P>> {
    pub fn tween<W, R>(self, world: &mut W, _: impl FnOnce(A, B) -> R)
    where
        P: Resume<W, Output = <P as Resume<V>>::Output>,
    {
        self.resume(world);
    }

    pub fn eased_tween<W, R, S>(self, world: &mut W, _: impl FnOnce(A, B) -> R, _: impl FnOnce(C) -> S)
    where
        P: Resume<W, Output = <P as Resume<V>>::Output>,
    {
        self.resume(world);
    }
}
