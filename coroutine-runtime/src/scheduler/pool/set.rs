//! One pool for each script type that a scheduler has met.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::{Cell, OnceCell, RefCell};

use super::stable_vec::StableVec;
use super::{AnyPool, Pool};
use crate::protocol::WorldKind;
use crate::scheduler::Script;

const INLINE: usize = 256;

type LazyPool<W, K> = OnceCell<Box<dyn AnyPool<W, K>>>;

/// Pools are only ever added, so an index or a reference stays good for the scheduler's life.
pub(crate) struct Pools<W, K: WorldKind<W>> {
    /// Inline, since finding a pool is on the path of every resume and every start.
    first: [LazyPool<W, K>; INLINE],
    rest: OnceCell<Box<StableVec<LazyPool<W, K>>>>,
    /// Sorted by type.
    index: RefCell<Vec<(TypeId, u16)>>,
    /// The pool last asked for by type, since starts tend to come in runs.
    latest: Cell<Option<u16>>,
}

impl<W: 'static, K: WorldKind<W>> Pools<W, K> {
    pub(crate) fn new() -> Self {
        Self {
            first: [const { OnceCell::new() }; INLINE],
            rest: OnceCell::new(),
            index: RefCell::default(),
            latest: Cell::new(None),
        }
    }

    pub(crate) fn len(&self) -> u16 {
        self.index.borrow().len() as u16
    }

    #[inline(always)]
    pub(crate) fn get(&self, pool: u16) -> &dyn AnyPool<W, K> {
        &**self.place(pool).get().expect("the pool was made")
    }

    #[inline(always)]
    fn place(&self, pool: u16) -> &LazyPool<W, K> {
        self.first.get(usize::from(pool)).unwrap_or_else(|| self.later_place(pool))
    }

    #[cold]
    fn later_place(&self, pool: u16) -> &LazyPool<W, K> {
        self.rest.get_or_init(|| Box::new(StableVec::new())).make(pool.into())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &dyn AnyPool<W, K>> {
        (0..self.len()).map(|pool| self.get(pool))
    }

    /// The pool of `C` and its index. It is made if need be.
    #[inline(always)]
    pub(crate) fn of<C: Script<W, K>>(&self) -> (u16, &Pool<W, K, C>) {
        let downcast = |index| Some((index, (self.get(index) as &dyn Any).downcast_ref()?));
        self.latest.get().and_then(downcast).unwrap_or_else(|| {
            let index = self.find(TypeId::of::<C>(), || Box::new(Pool::<W, K, C>::new()));
            downcast(index).expect("a pool is filed under its own type")
        })
    }

    #[inline(never)]
    fn find(&self, script: TypeId, make: fn() -> Box<dyn AnyPool<W, K>>) -> u16 {
        let found = self.index.borrow().binary_search_by_key(&script, |&(script, _)| script);
        let index = match found {
            Ok(position) => self.index.borrow()[position].1,
            Err(position) => self.add(position, script, make()),
        };
        self.latest.set(Some(index));
        index
    }

    #[cold]
    fn add(&self, position: usize, script: TypeId, pool: Box<dyn AnyPool<W, K>>) -> u16 {
        let index = self.len();
        assert!(index < u16::MAX, "a scheduler runs at most {} types of script", u16::MAX);
        self.place(index).get_or_init(|| pool);
        self.index.borrow_mut().insert(position, (script, index));
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Owned;
    use crate::time::Wait;

    #[test]
    fn pools_beyond_the_inline_ones_are_found() {
        let pools = Pools::<(), Owned>::new();
        for position in 0..INLINE + 10 {
            pools.add(position, TypeId::of::<()>(), Box::new(Pool::<(), Owned, Wait>::new()));
        }
        let (index, pool) = pools.of::<Wait>();
        assert_eq!(usize::from(index), INLINE + 10);
        assert!(core::ptr::addr_eq(pool, pools.get(index)));
    }
}
