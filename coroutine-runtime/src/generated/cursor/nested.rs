//! `flatten` and `flat_map`. An inner collection that is borrowed is walked by position, and any other is kept.

use super::closures::Map;
use super::views::{Collection, Fresh, Indices, View, fresh};
use super::{Current, Cursor, Reversible, Walk};
use crate::generated::choice::No;

/// A borrow of one of std's collections, which a load leaves in the same order.
#[diagnostic::on_unimplemented(
    message = "a loop that yields cannot flatten a `{Self}` that it borrows from a local",
    note = "it can flatten slices, arrays, `Vec`s, `Option`s and B-trees: write two loops, one inside the other"
)]
pub trait Row: IntoIterator<IntoIter: View> {}

#[diagnostic::do_not_recommend]
impl<T: Collection + IntoIterator<IntoIter: View<IsHashed = No>>> Row for T {}

/// The view of the row that this step is in, once the step has needed it.
type OpenRow<R> = Option<Fresh<<R as IntoIterator>::IntoIter>>;

impl<C: Cursor<S>, S> Walk<C, S> {
    /// As [`Iterator::flatten`], for items that are borrowed.
    #[inline]
    pub fn flatten(self) -> Walk<Flatten<C>, (S, OpenRow<C::Item>)>
    where
        C::Item: Row,
    {
        self.adapt_with(|outer| Flatten { outer, inner: None }, None)
    }

    /// As [`Iterator::flat_map`].
    #[inline]
    pub fn flat_map<I: IntoIterator, F: FnMut(C::Item) -> I>(
        self,
        change: F,
    ) -> Walk<FlattenOwned<Map<C>, I::IntoIter>, (S, F)> {
        Owning(self.map(change)).flatten()
    }
}

/// Walks the row that `outer` is at.
#[derive(Clone)]
pub struct Flatten<C> {
    pub(crate) outer: C,
    pub(crate) inner: Option<Indices>,
}

impl<C> Flatten<C> {
    #[inline]
    fn step<S, R: Row>(
        &mut self,
        (source, row): &mut (S, OpenRow<R>),
        next_row: impl Fn(&mut C, &mut S) -> Option<R>,
        next_item: impl Fn(&mut Indices, &mut Fresh<R::IntoIter>) -> Option<R::Item>,
    ) -> Option<R::Item>
    where
        C: Current<S, Again = R>,
    {
        loop {
            if let Some(inner) = &mut self.inner {
                if row.is_none() {
                    *row = Some(fresh(self.outer.current(source)?.into_iter()));
                }
                if let Some(item) = next_item(inner, row.as_mut()?) {
                    return Some(item);
                }
            }
            let view = next_row(&mut self.outer, source)?.into_iter();
            (self.inner, *row) = (Some(Indices::new(view.len())), Some(fresh(view)));
        }
    }
}

impl<S, R: Row<IntoIter = V>, V: View<Item = R::Item>, C> Cursor<(S, Option<Fresh<V>>)> for Flatten<C>
where
    C: Cursor<S, Item = R> + Current<S, Again = R>,
{
    type Item = R::Item;

    #[inline]
    fn next(&mut self, source: &mut (S, OpenRow<R>)) -> Option<R::Item> {
        self.step(source, C::next, Indices::next)
    }
}

impl<S, R: Row<IntoIter = V>, V: View<Item = R::Item>, C> Reversible<(S, Option<Fresh<V>>)> for Flatten<C>
where
    C: Reversible<S, Item = R> + Current<S, Again = R>,
    V: DoubleEndedIterator,
{
    #[inline]
    fn next_back(&mut self, source: &mut (S, OpenRow<R>)) -> Option<R::Item> {
        self.step(source, C::next_back, Indices::next_back)
    }
}

/// Where [`Flatten::current`] leaves the row that it opened. The step of a `flatten` around it goes on from there.
pub trait RowSlot<V> {
    /// Takes it.
    fn put(&mut self, row: Fresh<V>);
}

impl<V> RowSlot<V> for () {
    #[inline]
    fn put(&mut self, _: Fresh<V>) {}
}

impl<V> RowSlot<V> for Option<Fresh<V>> {
    #[inline]
    fn put(&mut self, row: Fresh<V>) {
        *self = Some(row);
    }
}

impl<S, R: Row, X: RowSlot<R::IntoIter>, C: Current<S, Again = R>> Current<(S, X)> for Flatten<C> {
    type Again = R::Item;

    #[inline]
    fn current(&self, (source, slot): &mut (S, X)) -> Option<R::Item> {
        let mut row = fresh(self.outer.current(source)?.into_iter());
        let item = self.inner.as_ref()?.current(&mut row);
        slot.put(row);
        item
    }
}

/// A walk whose items are values of their own.
pub struct Owning<C, S>(pub(super) Walk<C, S>);

impl<C: Cursor<S, Item = I>, S, I: IntoIterator> Owning<C, S> {
    /// As [`Iterator::flatten`].
    #[inline]
    pub fn flatten(self) -> Walk<FlattenOwned<C, I::IntoIter>, S> {
        self.0.adapt(|outer| FlattenOwned { outer, inner: None })
    }
}

/// Keeps the iterator of the item that `outer` gave last.
#[derive(Clone)]
pub struct FlattenOwned<C, I> {
    pub(crate) outer: C,
    pub(crate) inner: Option<I>,
}

impl<C, I: Iterator> FlattenOwned<C, I> {
    #[inline]
    fn step<R: IntoIterator<IntoIter = I>>(
        &mut self,
        mut next_row: impl FnMut(&mut C) -> Option<R>,
        next_item: impl Fn(&mut I) -> Option<I::Item>,
    ) -> Option<I::Item> {
        loop {
            if let Some(item) = self.inner.as_mut().and_then(&next_item) {
                return Some(item);
            }
            self.inner = None;
            self.inner = Some(next_row(&mut self.outer)?.into_iter());
        }
    }
}

impl<S, I: Iterator, C: Cursor<S, Item: IntoIterator<IntoIter = I>>> Cursor<S> for FlattenOwned<C, I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self, source: &mut S) -> Option<I::Item> {
        self.step(|outer| outer.next(source), I::next)
    }
}

impl<S, I: DoubleEndedIterator, C: Reversible<S, Item: IntoIterator<IntoIter = I>>> Reversible<S>
    for FlattenOwned<C, I>
{
    #[inline]
    fn next_back(&mut self, source: &mut S) -> Option<I::Item> {
        self.step(|outer| outer.next_back(source), I::next_back)
    }
}

super::gives_values!([C, I] FlattenOwned<C, I>);
