//! The adaptors that call a closure. That is made again for each step, so it is part of the source.

use super::{Counted, Current, Cursor, Reversible, Walk};

impl<C: Cursor<S>, S> Walk<C, S> {
    /// As [`Iterator::map`].
    #[inline]
    pub fn map<B, F: FnMut(C::Item) -> B>(self, change: F) -> Walk<Map<C>, (S, F)> {
        self.adapt_with(Map, change)
    }

    /// As [`Iterator::cloned`].
    #[inline]
    pub fn cloned<'a, T: Clone + 'a>(self) -> Walk<Map<C>, (S, impl Fn(&'a T) -> T + Copy)>
    where
        C: Cursor<S, Item = &'a T>,
    {
        self.adapt_with(Map, T::clone)
    }

    /// As [`Iterator::copied`].
    #[inline]
    pub fn copied<'a, T: Copy + 'a>(self) -> Walk<Copied<C>, S>
    where
        C: Cursor<S, Item = &'a T>,
    {
        self.adapt(Copied)
    }

    /// As [`Iterator::filter_map`].
    #[inline]
    pub fn filter_map<B, F: FnMut(C::Item) -> Option<B>>(self, change: F) -> Walk<FilterMap<C>, (S, F)> {
        self.adapt_with(FilterMap, change)
    }

    /// As [`Iterator::map_while`].
    #[inline]
    pub fn map_while<B, F: FnMut(C::Item) -> Option<B>>(self, change: F) -> Walk<MapWhile<C>, (S, F)> {
        self.adapt_with(MapWhile, change)
    }

    /// As [`Iterator::scan`], with a state that is kept beside the cursor.
    #[inline]
    #[expect(clippy::type_complexity, reason = "the type of a closure has no shorter name")]
    pub fn scan<T, B>(
        self,
        state: &mut T,
        mut change: impl FnMut(&mut T, C::Item) -> Option<B>,
    ) -> Walk<MapWhile<C>, (S, impl FnMut(C::Item) -> Option<B>)> {
        self.map_while(move |item| change(state, item))
    }

    /// As [`Iterator::filter`].
    #[inline]
    pub fn filter<F: FnMut(&C::Item) -> bool>(self, test: F) -> Walk<Filter<C>, (S, F)> {
        self.adapt_with(Filter, test)
    }

    /// As [`Iterator::inspect`].
    #[inline]
    pub fn inspect<F: FnMut(&C::Item)>(self, look: F) -> Walk<Inspect<C>, (S, F)> {
        self.adapt_with(Inspect, look)
    }

    /// As [`Iterator::take_while`].
    #[inline]
    pub fn take_while<F: FnMut(&C::Item) -> bool>(self, test: F) -> Walk<TakeWhile<C>, (S, F)> {
        self.adapt_with(TakeWhile, test)
    }

    /// As [`Iterator::skip_while`].
    #[inline]
    pub fn skip_while<F: FnMut(&C::Item) -> bool>(self, test: F) -> Walk<SkipWhile<C>, (S, F)> {
        self.adapt_with(|inner| SkipWhile(inner, false), test)
    }
}

/// Declares an adaptor with no state. `$step` makes its item from the closure `$call` and the inner items `$items`.
///
/// No cursor is asked for an item after it has ended, so one that ends early need not remember that.
macro_rules! adaptor {
    ($name:ident[$($B:ident)?], [$($bound:tt)+] -> $item:ty, |$items:ident, $call:ident| $step:expr $(, $back:ident $(, $known_len:ident)?)?) => {
        #[doc = concat!("The cursor of std's `", stringify!($name), "`.")]
        #[derive(Clone)]
        pub struct $name<C>(pub(crate) C);

        impl<S, C: Cursor<S>, $($B,)? F: $($bound)+> Cursor<(S, F)> for $name<C> {
            type Item = $item;

            #[inline]
            fn next(&mut self, (source, $call): &mut (S, F)) -> Option<$item> {
                let $items = &mut core::iter::from_fn(|| self.0.next(source));
                $step
            }

            $($(
                #[inline]
                fn $known_len(&self, (source, _): &(S, F)) -> Option<usize> {
                    self.0.known_len(source)
                }
            )?)?
        }

        adaptor!(@back [$($back)?] $name[$($B)?], [$($bound)+] -> $item, |$items, $call| $step);
    };
    (@back [] $($rest:tt)+) => {};
    (@back [reversible] $name:ident[$($B:ident)?], [$($bound:tt)+] -> $item:ty, |$items:ident, $call:ident| $step:expr) => {
        impl<S, C: Reversible<S>, $($B,)? F: $($bound)+> Reversible<(S, F)> for $name<C> {
            #[inline]
            fn next_back(&mut self, (source, $call): &mut (S, F)) -> Option<$item> {
                let $items = &mut core::iter::from_fn(|| self.0.next_back(source));
                $step
            }
        }
    };
}

adaptor!(Map[B], [FnMut(C::Item) -> B] -> B, |items, change| items.next().map(change), reversible, known_len);
adaptor!(FilterMap[B], [FnMut(C::Item) -> Option<B>] -> B, |items, change| items.find_map(change), reversible);
adaptor!(MapWhile[B], [FnMut(C::Item) -> Option<B>] -> B, |items, change| items.next().and_then(change));
adaptor!(Filter[], [FnMut(&C::Item) -> bool] -> C::Item, |items, test| items.find(test), reversible);
adaptor!(Inspect[], [FnMut(&C::Item)] -> C::Item, |items, look| items.next().inspect(look), reversible);
adaptor!(TakeWhile[], [FnMut(&C::Item) -> bool] -> C::Item, |items, test| items.next().filter(test));

/// The cursor of `skip_while`, and whether it has done its skipping.
#[derive(Clone)]
pub struct SkipWhile<C>(pub(crate) C, pub(crate) bool);

impl<S, C: Cursor<S>, F: FnMut(&C::Item) -> bool> Cursor<(S, F)> for SkipWhile<C> {
    type Item = C::Item;

    #[inline]
    fn next(&mut self, (source, test): &mut (S, F)) -> Option<C::Item> {
        let has_skipped = core::mem::replace(&mut self.1, true);
        core::iter::from_fn(|| self.0.next(source)).find(|item| has_skipped || !test(item))
    }
}

/// The cursor of `copied`. Unlike `map`, it need not visit the items that it skips.
#[derive(Clone)]
pub struct Copied<C>(pub(crate) C);

impl<'a, S, T: Copy + 'a, C: Cursor<S, Item = &'a T>> Cursor<S> for Copied<C> {
    type Item = T;

    #[inline]
    fn next(&mut self, source: &mut S) -> Option<T> {
        self.0.next(source).copied()
    }

    #[inline]
    fn nth(&mut self, skip: usize, source: &mut S) -> Option<T> {
        self.0.nth(skip, source).copied()
    }

    #[inline]
    fn known_len(&self, source: &S) -> Option<usize> {
        self.0.known_len(source)
    }
}

impl<'a, S, T: Copy + 'a, C: Reversible<S, Item = &'a T>> Reversible<S> for Copied<C> {
    #[inline]
    fn next_back(&mut self, source: &mut S) -> Option<T> {
        self.0.next_back(source).copied()
    }
}

impl<S, C: Counted<S>> Counted<S> for Copied<C> {
    #[inline]
    fn remaining(&self, source: &S) -> usize {
        self.0.remaining(source)
    }
}

macro_rules! counted_as_inner {
    ($($adaptor:ident),+) => {$(
        impl<S, C: Counted<S>, F> Counted<(S, F)> for $adaptor<C> {
            #[inline]
            fn remaining(&self, (source, _): &(S, F)) -> usize {
                self.0.remaining(source)
            }
        }
    )+};
}

counted_as_inner!(Map, Inspect);

macro_rules! current_as_inner {
    ($($adaptor:ident),+) => {$(
        impl<S, C: Current<S>, F> Current<(S, F)> for $adaptor<C> {
            type Again = C::Again;

            #[inline]
            fn current(&self, (source, _): &mut (S, F)) -> Option<C::Again> {
                self.0.current(source)
            }
        }
    )+};
}

current_as_inner!(Filter, Inspect, TakeWhile, SkipWhile);
super::gives_values!([C] Map<C>, [C] FilterMap<C>, [C] MapWhile<C>, [C] Copied<C>);
