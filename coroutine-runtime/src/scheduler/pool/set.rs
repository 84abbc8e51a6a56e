//! One pool for each script type that a scheduler has met, and the calls of those that are registered.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::{Cell, OnceCell, RefCell};
use core::convert::Infallible;
use core::hash::{Hash, Hasher};

use super::cells::{AnyCells, CellState, Cells, wrong_state};
use super::{AnyPool, Pool};
use crate::protocol::WorldKind;
use crate::protocol::rollback::rollback_by_fields;
use crate::scheduler::Script;

/// How many pools a page holds, and how many pages there can be.
const PAGE: usize = 256;

type Page<W, K> = [OnceCell<Box<dyn AnyPool<W, K>>>; PAGE];
type Pages<W, K> = [OnceCell<Box<Page<W, K>>>; PAGE];

/// Pools are only ever added, so an index stays good for the scheduler's life.
pub(crate) struct Pools<W, K: WorldKind<W>> {
    /// Inline, since finding a pool is on the path of every resume and every start.
    first_page: Page<W, K>,
    later_pages: OnceCell<Box<Pages<W, K>>>,
    /// Sorted by type.
    index: RefCell<Vec<(TypeId, u16)>>,
    /// By the hash of a pool's type, the one with that hash that was last asked for.
    guesses: [Cell<u8>; 1024],
    /// By pool.
    pub(super) records: RefCell<Vec<PoolRecord<W, K>>>,
}

/// The type of a pool, and how to make one.
pub(super) struct PoolType<W, K: WorldKind<W>> {
    id: TypeId,
    make: fn() -> Box<dyn AnyPool<W, K>>,
}

pub(super) struct PoolRecord<W, K: WorldKind<W>> {
    pub(super) pool_type: PoolType<W, K>,
    /// Made by the first registration, so that a type that is only spawned compiles no code for it.
    pub(super) calls: Option<(CallsType<W, K>, Rc<dyn AnyCells>)>,
}

/// How to keep the registered calls of one script type.
pub(super) struct CallsType<W, K: WorldKind<W>> {
    make: fn() -> Rc<dyn AnyCells>,
    /// Puts a copy of a call, by its number, in a new cell of its pool.
    instantiate: fn(&Pools<W, K>, u32) -> u32,
}

/// A registered call, and how each start copies it. One that was loaded may not be known to be `Clone`.
struct Registered<C, F> {
    call: C,
    copy: F,
}

rollback_by_fields!(Registered<C; F> { call; copy });

type Calls<C> = Cells<Registered<C, fn(&C) -> C>, Infallible>;

impl<W: 'static, K: WorldKind<W>> Pools<W, K> {
    pub(crate) fn new() -> Self {
        Self {
            first_page: [const { OnceCell::new() }; PAGE],
            later_pages: OnceCell::new(),
            index: RefCell::default(),
            guesses: [const { Cell::new(0) }; 1024],
            records: RefCell::default(),
        }
    }

    pub(crate) fn len(&self) -> u16 {
        self.index.borrow().len() as u16
    }

    #[inline(always)]
    pub(crate) fn get(&self, pool: u16) -> &dyn AnyPool<W, K> {
        match self.first_page.get(usize::from(pool)).and_then(OnceCell::get) {
            Some(pool) => &**pool,
            None => self.get_later(pool),
        }
    }

    #[cold]
    fn get_later(&self, pool: u16) -> &dyn AnyPool<W, K> {
        &**self.place(pool).get().expect("the pool was made")
    }

    fn place(&self, pool: u16) -> &OnceCell<Box<dyn AnyPool<W, K>>> {
        let pool = usize::from(pool);
        if pool < PAGE {
            return &self.first_page[pool];
        }
        let pages = self.later_pages.get_or_init(|| Box::new([const { OnceCell::new() }; PAGE]));
        &pages[pool / PAGE].get_or_init(|| Box::new([const { OnceCell::new() }; PAGE]))[pool % PAGE]
    }

    /// The pool of `C` and its index. It is made if need be.
    #[inline]
    pub(crate) fn of<C: Script<W, K>>(&self) -> (u16, &Pool<W, C>) {
        let id = TypeId::of::<Pool<W, C>>();
        let (index, guess) = self.guess(id);
        if let Some(pool) = guess.downcast_ref() {
            return (index, pool);
        }
        let index = self.find(PoolType { id, make: || Box::new(Pool::<W, C> { cells: Cells::new() }) });
        let Some(pool) = (self.get(index) as &dyn Any).downcast_ref() else { wrong_state() };
        (index, pool)
    }

    #[inline]
    fn guess(&self, id: TypeId) -> (u16, &dyn Any) {
        let index = self.guesses[hash(id) % self.guesses.len()].get();
        (index.into(), self.first_page[usize::from(index)].get().map_or(&(), |pool| &**pool as &dyn Any))
    }

    #[inline(never)]
    pub(super) fn find(&self, pool_type: PoolType<W, K>) -> u16 {
        let found = self.index.borrow().binary_search_by_key(&pool_type.id, |&(id, _)| id);
        let index = match found {
            Ok(position) => self.index.borrow()[position].1,
            Err(position) => self.add(position, pool_type),
        };
        if let Ok(guess) = index.try_into() {
            self.guesses[hash(pool_type.id) % self.guesses.len()].set(guess);
        }
        index
    }

    #[cold]
    fn add(&self, position: usize, pool_type: PoolType<W, K>) -> u16 {
        let index = self.len();
        assert!(index < u16::MAX, "a scheduler runs at most {} types of script", u16::MAX);
        self.place(index).get_or_init(pool_type.make);
        self.index.borrow_mut().insert(position, (pool_type.id, index));
        self.records.borrow_mut().push(PoolRecord { pool_type, calls: None });
        index
    }

    /// The registered calls of a pool, if it has had any.
    pub(crate) fn calls(&self, pool: u16) -> Option<Rc<dyn AnyCells>> {
        self.records.borrow()[usize::from(pool)].calls.as_ref().map(|(_, calls)| calls.clone())
    }

    /// Those calls, which are made if need be.
    pub(super) fn open_calls(&self, pool: u16, calls_type: CallsType<W, K>) -> Rc<dyn AnyCells> {
        let record = &mut self.records.borrow_mut()[usize::from(pool)];
        record.calls.get_or_insert_with(|| (calls_type, (calls_type.make)())).1.clone()
    }

    /// Keeps a registered call, which `copy` copies for each start, and returns its number.
    pub(crate) fn insert_call<C: Script<W, K>>(&self, call: C, copy: fn(&C) -> C) -> u32 {
        let instantiate = |pools: &Self, call| {
            pools.of::<C>().1.cells.insert(CellState::Unstarted(pools.with_call(call, |call, copy| copy(call)))).0
        };
        let calls = self.open_calls(self.of::<C>().0, CallsType { make: || Rc::new(Calls::<C>::new()), instantiate });
        downcast_calls(&*calls).insert(CellState::Unstarted(Registered { call, copy })).0
    }

    /// Lends a registered call, and what copies it.
    pub(crate) fn with_call<C: Script<W, K>, T>(&self, call: u32, work: impl FnOnce(&C, fn(&C) -> C) -> T) -> T {
        let Some(calls) = self.calls(self.of::<C>().0) else { wrong_state() };
        let CellState::Unstarted(registered) = &*downcast_calls(&*calls).cell(call).borrow() else { wrong_state() };
        work(&registered.call, registered.copy)
    }

    /// Pools of the same types at the same indices, which hold nothing.
    pub(crate) fn empty_copy(&self) -> Self {
        let pools = Self::new();
        for record in &*self.records.borrow() {
            let pool = pools.find(record.pool_type);
            record.calls.as_ref().map(|&(calls_type, _)| pools.open_calls(pool, calls_type));
        }
        pools
    }

    /// Moves a run to an [`empty_copy`](Self::empty_copy), and returns its cell there.
    pub(crate) fn move_run(&self, pool: u16, cell: u32, copy: &Self) -> u32 {
        self.get(pool).cells().move_to(cell, copy.get(pool).cells())
    }

    /// The same for a registered call.
    pub(crate) fn move_call(&self, pool: u16, call: u32, copy: &Self) -> u32 {
        let Some((calls, others)) = self.calls(pool).zip(copy.calls(pool)) else { wrong_state() };
        calls.move_to(call, &*others)
    }

    /// Puts a copy of a registered call in a new cell.
    pub(crate) fn instantiate(&self, pool: u16, call: u32) -> u32 {
        let calls_type = self.records.borrow()[usize::from(pool)].calls.as_ref().map(|&(calls_type, _)| calls_type);
        (calls_type.expect("the call is registered").instantiate)(self, call)
    }
}

fn downcast_calls<C: 'static>(calls: &dyn AnyCells) -> &Calls<C> {
    let Some(calls) = (calls as &dyn Any).downcast_ref() else { wrong_state() };
    calls
}

/// Folds to a constant, since a `TypeId` is a hash already.
#[inline]
fn hash(id: TypeId) -> usize {
    struct Bits(u64);

    impl Hasher for Bits {
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().fold(self.0, |bits, &byte| bits << 8 | u64::from(byte));
        }

        fn write_u64(&mut self, bits: u64) {
            self.0 = bits;
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut bits = Bits(0);
    id.hash(&mut bits);
    bits.finish() as usize
}

// Derives would ask the same traits of `W` and `K`.
impl<W, K: WorldKind<W>> Clone for PoolType<W, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W, K: WorldKind<W>> Copy for PoolType<W, K> {}

impl<W, K: WorldKind<W>> Clone for CallsType<W, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W, K: WorldKind<W>> Copy for CallsType<W, K> {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Owned;
    use crate::time::Wait;

    #[test]
    fn pools_beyond_the_first_page_are_found() {
        let pools = Pools::<(), Owned>::new();
        let make = || Box::new(Pool::<(), core::time::Duration> { cells: Cells::new() }) as _;
        (0..PAGE + 10).for_each(|position| _ = pools.add(position, PoolType { id: TypeId::of::<()>(), make }));
        let (index, pool) = pools.of::<Wait>();
        assert_eq!(usize::from(index), PAGE + 10);
        assert!(core::ptr::addr_eq(pool, pools.get(index)));
    }
}
