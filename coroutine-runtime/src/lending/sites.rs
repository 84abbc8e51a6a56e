//! Lending inside `all`, `race`, `timeout` and `finally`.
//!
//! Those run unchanged, in a stand-in world that holds the lender. Each of their parts is a [`Site`], which asks the
//! lender for its turn.

use core::marker::PhantomData;
use core::task::Poll;

use super::turn::{Goal, Turn};
use super::{Tagged, needs_its_lender};
use crate::protocol::{Context, Next, PlainWait, Resume, Yieldable};

/// Tags part `K` of a tuple, a `timeout` or a `finally`. In an array or a `Vec`, `K` is 0 and `position` counts.
#[derive(Clone, Default)]
pub struct Site<const K: u8> {
    position: u16,
    is_making_loans: bool,
}

impl<const K: u8> Site<K> {
    #[inline]
    pub(crate) fn at(position: u16) -> Self {
        Self { position, is_making_loans: false }
    }
}

/// Tags a combinator whose parts are sites.
#[derive(Clone, Default)]
pub struct Nested;

/// Makes a part of a combinator.
#[inline]
pub fn site<const K: u8, X>(position: u16, inner: X) -> Tagged<Site<K>, X> {
    Tagged { tag: Site::at(position), inner }
}

/// Marks the combinator around such parts.
#[inline]
pub fn nested<X>(inner: X) -> Tagged<Nested, X> {
    Tagged { tag: Nested, inner }
}

/// The stand-in world. The real one is `V`.
pub struct Env<V, L>(L, PhantomData<fn(V)>);

/// Gives part `K`, whose pending state is `P`, its turn.
pub trait Lender<V, const K: u8, P: Resume<V>> {
    fn take_turn(&mut self, turn: Turn<'_, '_, V, P>);
}

/// The lender while a combinator begins, which runs none of its parts.
pub struct Unlent;

impl<V, const K: u8, P: Resume<V>> Lender<V, K, P> for Unlent {
    fn take_turn(&mut self, _: Turn<'_, '_, V, P>) {
        needs_its_lender()
    }
}

impl<V, L: Lender<V, K, X::Pending>, const K: u8, X: Yieldable<V>> Yieldable<Env<V, L>> for Tagged<Site<K>, X> {
    type Output = X::Output;
    type Pending = Tagged<Site<K>, X::Pending>;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        self.begin_inner(cx)
    }
}

impl<V, L: Lender<V, K, P>, const K: u8, P: Resume<V>> Resume<Env<V, L>> for Tagged<Site<K>, P> {
    type Output = P::Output;

    #[inline]
    fn resume(&mut self, env: &mut Env<V, L>, cx: &mut Context<'_>) -> Poll<P::Output> {
        let (mut output, position) = (None, self.tag.position);
        env.0.take_turn(Turn { pending: &mut self.inner, cx, goal: Goal::Resume(&mut output), position });
        output.map_or(Poll::Pending, Poll::Ready)
    }

    fn clean_up(&mut self, env: &mut Env<V, L>, cx: &mut Context<'_>) {
        if let Some(goal) = Goal::clean_up(&mut self.tag.is_making_loans) {
            env.0.take_turn(Turn { pending: &mut self.inner, cx, goal, position: self.tag.position });
        }
    }
}

impl<V, X: Yieldable<Env<V, Unlent>>> Yieldable<V> for Tagged<Nested, X> {
    type Output = X::Output;
    type Pending = Tagged<Nested, X::Pending>;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        self.begin_inner(cx)
    }
}

impl<V, P: Resume<Env<V, Unlent>>> Resume<V> for Tagged<Nested, P> {
    type Output = P::Output;

    fn resume(&mut self, _: &mut V, _: &mut Context<'_>) -> Poll<P::Output> {
        needs_its_lender()
    }
}

/// Panics for a branch that the operand does not have, which only a load can bring.
#[cold]
pub fn stray_branch() -> ! {
    panic!("a loaded `all` or `race` has a branch that its code no longer has, so that branch's loans cannot be made")
}

type Unused = PlainWait;

/// Tells how many parts a combinator has, as in `Sites::<_, _>::NEW`. rustc infers their pending states.
#[expect(clippy::type_complexity, reason = "one parameter for each place in a tuple")]
pub struct Sites<A, B = Unused, C = Unused, D = Unused, E = Unused, F = Unused, G = Unused, H = Unused>(
    PhantomData<fn(A, B, C, D, E, F, G, H)>,
);

impl<A, B, C, D, E, F, G, H> Sites<A, B, C, D, E, F, G, H> {
    /// The one value.
    pub const NEW: Self = Self(PhantomData);
}

/// Writes the items that have a type parameter for each part.
macro_rules! for_sites {
    ($($K:literal $P:ident $ordinal:ident),+) => {
        /// The part that asks for its turn.
        #[expect(missing_docs, reason = "each is named by its place")]
        pub enum Ask<'t, 'cx, V, $($P: Resume<V>),+> {
            $($ordinal(Turn<'t, 'cx, V, $P>)),+
        }

        impl<V, P: Resume<Env<V, Unlent>>> Turn<'_, '_, V, Tagged<Nested, P>> {
            /// Runs a combinator. `lender` is called for each part that is due.
            #[inline]
            pub fn branches<$($P: Resume<V>,)+ L>(self, sites: Sites<$($P),+>, lender: L)
            where
                L: FnMut(Ask<'_, '_, V, $($P),+>),
                P: Resume<Env<V, (Sites<$($P),+>, L)>, Output = <P as Resume<Env<V, Unlent>>>::Output>,
            {
                self.run(
                    &mut Env((sites, lender), PhantomData),
                    |nested, env, cx| nested.inner.resume(env, cx),
                    |nested, env, cx| nested.inner.clean_up(env, cx),
                );
            }
        }

        for_sites!([$($P)+] $($K $P $ordinal)+);
    };
    ($all:tt $($K:literal $P:ident $ordinal:ident)+) => { $(for_sites!(@one $all $K $P $ordinal);)+ };
    (@one [$($All:ident)+] $K:literal $P:ident $ordinal:ident) => {
        impl<V, $($All: Resume<V>,)+ L: FnMut(Ask<'_, '_, V, $($All),+>)> Lender<V, $K, $P> for (Sites<$($All),+>, L) {
            #[inline]
            fn take_turn(&mut self, turn: Turn<'_, '_, V, $P>) {
                (self.1)(Ask::$ordinal(turn));
            }
        }
    };
}

for_sites!(0 A First, 1 B Second, 2 C Third, 3 D Fourth, 4 E Fifth, 5 F Sixth, 6 G Seventh, 7 H Eighth);
