//! One container for each type of value that a scheduler has been handed.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::RefCell;

/// The list is never borrowed while one is in use.
pub(super) struct ByType<D: ?Sized>(RefCell<Vec<(TypeId, Rc<D>)>>);

impl<D: ?Sized> ByType<D> {
    pub(super) fn find(&self, id: TypeId) -> Option<Rc<D>> {
        let all = self.0.borrow();
        Some(all[all.binary_search_by_key(&id, |&(id, _)| id).ok()?].1.clone())
    }

    #[cold]
    pub(super) fn insert(&self, id: TypeId, container: Rc<D>) {
        let mut all = self.0.borrow_mut();
        let index = all.partition_point(|&(other, _)| other < id);
        all.insert(index, (id, container));
    }

    pub(super) fn replace(&self, other: Self) {
        self.0.swap(&other.0);
    }

    pub(super) fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Rc<D>> {
        (0..).map_while(|index| self.0.borrow().get(index).map(|(_, container): &(_, Rc<D>)| container.clone()))
    }
}

impl<D: ?Sized> Default for ByType<D> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<D: ?Sized> Clone for ByType<D> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
