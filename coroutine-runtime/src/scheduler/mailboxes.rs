//! Where the values in mailboxes are kept.
//!
//! All values of one type share a buffer, through which each coroutine has a queue. So a receive never looks at values
//! of other types, and memory follows the mail from one mailbox to the next.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::{Cell, RefCell};
use core::mem;

use super::by_type::ByType;
use super::failure::Failures;
use super::table::{NONE, clone_in_place};

/// The values of one type.
pub(crate) struct Queues<T> {
    values: Vec<Option<T>>,
    links: Links,
}

/// Which places of the buffer are in which queue. It is apart from the values, so that it is compiled only once.
struct Links {
    /// By place, the next in its queue.
    next: Vec<u32>,
    by_slot: Vec<Ends>,
    free: Ends,
    /// Values that have left their mailbox unread, and have yet to be dropped.
    discarded: Ends,
}

clone_in_place!(Links { next, by_slot, free, discarded });

#[derive(Clone, Copy)]
struct Ends {
    first: u32,
    last: u32,
}

impl Ends {
    const EMPTY: Self = Self { first: NONE, last: NONE };

    fn append(&mut self, other: Self, next: &mut [u32]) {
        match (self.first, other.first) {
            (_, NONE) => {}
            (NONE, _) => *self = other,
            _ => next[mem::replace(&mut self.last, other.last) as usize] = other.first,
        }
    }

    fn push(&mut self, place: u32, next: &mut [u32]) {
        next[place as usize] = NONE;
        self.append(Self { first: place, last: place }, next);
    }

    fn pop(&mut self, next: &[u32]) -> Option<u32> {
        next.get(self.first as usize).map(|&after| mem::replace(&mut self.first, after))
    }
}

impl Links {
    /// Takes a place for the end of the queue of `slot`, which is one of `slots`.
    fn push(&mut self, slot: u32, slots: usize) -> usize {
        if self.by_slot.len() <= slot as usize {
            self.by_slot.resize(slots, Ends::EMPTY);
        }
        let place = self.free.pop(&self.next).unwrap_or_else(|| {
            self.next.push(NONE);
            self.next.len() as u32 - 1
        });
        self.by_slot[slot as usize].push(place, &mut self.next);
        place as usize
    }

    /// Frees the first place in the queue of `slot`, or else among the discarded.
    fn pop(&mut self, slot: Option<u32>) -> Option<usize> {
        let queue = slot.map_or(Some(&mut self.discarded), |slot| self.by_slot.get_mut(slot as usize))?;
        let place = queue.pop(&self.next)?;
        self.free.push(place, &mut self.next);
        Some(place as usize)
    }

    fn discard(&mut self, slot: usize) {
        if let Some(queue) = self.by_slot.get_mut(slot) {
            self.discarded.append(mem::replace(queue, Ends::EMPTY), &mut self.next);
        }
    }

    fn places(&self, slot: u32) -> impl Iterator<Item = usize> {
        let mut queue = self.by_slot.get(slot as usize).copied().unwrap_or(Ends::EMPTY);
        core::iter::from_fn(move || queue.pop(&self.next).map(|place| place as usize))
    }
}

impl<T> Queues<T> {
    fn new() -> Self {
        let links = Links { next: Vec::new(), by_slot: Vec::new(), free: Ends::EMPTY, discarded: Ends::EMPTY };
        Self { values: Vec::new(), links }
    }

    /// The values for `slot`, oldest first.
    pub(crate) fn iter(&self, slot: u32) -> impl Iterator<Item = &T> {
        self.links.places(slot).filter_map(|place| self.values[place].as_ref())
    }

    pub(super) fn pop(&mut self, slot: u32) -> Option<T> {
        self.values[self.links.pop(Some(slot))?].take()
    }
}

impl<T: Clone> Queues<T> {
    fn copy_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        self.links.clone_from(&source.links);
    }
}

/// [`Queues`] whose type of value is hidden.
trait AnyQueues: Any {
    /// Moves the values for `slot`, or all of them, to the discarded.
    fn discard(&self, slot: Option<u32>);

    /// Drops one discarded value, and tells whether there was one.
    fn drop_discarded(&self) -> bool;

    fn move_to(&self, slot: u32, mailboxes: &Mailboxes, new_slot: u32, slots: usize);

    /// Copies them, into the buffers of `copy` if it is of this type.
    fn capture(&self, copy: &mut Option<Box<dyn QueuesCopy>>);
}

/// The values of one type, in a snapshot.
pub(super) trait QueuesCopy: Any + Send + Sync {
    fn restore(&self, mailboxes: &Mailboxes);

    fn clear(&mut self);
}

impl<T: Clone + Send + Sync + 'static> AnyQueues for RefCell<Queues<T>> {
    fn discard(&self, slot: Option<u32>) {
        let links = &mut self.borrow_mut().links;
        let slots = slot.map_or(0..links.by_slot.len(), |slot| slot as usize..slot as usize + 1);
        slots.for_each(|slot| links.discard(slot));
    }

    fn drop_discarded(&self) -> bool {
        let mut queues = self.borrow_mut();
        let value = queues.links.pop(None).map(|place| queues.values[place].take());
        drop(queues);
        value.is_some()
    }

    fn move_to(&self, slot: u32, mailboxes: &Mailboxes, new_slot: u32, slots: usize) {
        while let Some(value) = self.borrow_mut().pop(slot) {
            mailboxes.push(new_slot, slots, value);
        }
    }

    fn capture(&self, copy: &mut Option<Box<dyn QueuesCopy>>) {
        copy.take_if(|copy| !(&**copy as &dyn Any).is::<Queues<T>>());
        let copy: &mut dyn Any = &mut **copy.get_or_insert_with(|| Box::new(Queues::<T>::new()));
        copy.downcast_mut::<Queues<T>>().expect("it is of this type").copy_from(&self.borrow());
    }
}

impl<T: Clone + Send + Sync + 'static> QueuesCopy for Queues<T> {
    fn restore(&self, mailboxes: &Mailboxes) {
        mailboxes.open::<T>().borrow_mut().copy_from(self);
    }

    fn clear(&mut self) {
        self.copy_from(&Self::new());
    }
}

/// The queues of each type that has been sent.
#[derive(Default)]
pub(crate) struct Mailboxes {
    all: ByType<dyn AnyQueues>,
    is_dropping: Cell<bool>,
}

impl Mailboxes {
    /// Adds a value for `slot`, which is one of `slots`.
    pub(crate) fn push<T: Clone + Send + Sync + 'static>(&self, slot: u32, slots: usize, value: T) {
        let queues = self.open::<T>();
        let Queues { values, links } = &mut *queues.borrow_mut();
        match values.get_mut(links.push(slot, slots)) {
            Some(place) => *place = Some(value),
            None => values.push(Some(value)),
        }
    }

    pub(crate) fn find<T: 'static>(&self) -> Option<Rc<RefCell<Queues<T>>>> {
        (self.all.find(TypeId::of::<T>())? as Rc<dyn Any>).downcast().ok()
    }

    fn open<T: Clone + Send + Sync + 'static>(&self) -> Rc<RefCell<Queues<T>>> {
        self.find().unwrap_or_else(|| {
            let queues = Rc::new(RefCell::new(Queues::new()));
            self.all.insert(TypeId::of::<T>(), queues.clone());
            queues
        })
    }

    /// Drops the values for `slot`, or all of them. They leave their mailbox before any destructor runs.
    #[cold]
    pub(super) fn empty(&self, slot: Option<u32>, failures: &Failures) {
        self.all.iter().for_each(|queues| queues.discard(slot));
        // Destructors that empty other mailboxes leave the dropping to this loop, so a long chain needs no stack.
        if self.is_dropping.replace(true) {
            return;
        }
        let _done = super::OnExit(|| self.is_dropping.set(false));
        let drop_one = |queues: &dyn AnyQueues| {
            let mut found = true;
            failures.catch_panic("drop", || found = queues.drop_discarded());
            found
        };
        while let Some(queues) = self.all.iter().find(|queues| drop_one(&**queues)) {
            while drop_one(&*queues) {}
        }
    }

    /// Moves the values for `slot` to `new_slot` of `mailboxes`, which is one of `slots`.
    pub(super) fn move_to(&self, slot: u32, mailboxes: &Self, new_slot: u32, slots: usize) {
        self.all.iter().for_each(|queues| queues.move_to(slot, mailboxes, new_slot, slots));
    }

    pub(super) fn replace(&self, other: Self) {
        self.all.replace(other.all);
    }

    /// Copies every value, into the buffers of `copies`.
    pub(super) fn capture(&self, copies: &mut Vec<Option<Box<dyn QueuesCopy>>>) {
        copies.resize_with(self.all.len(), || None);
        copies.iter_mut().zip(self.all.iter()).for_each(|(copy, queues)| queues.capture(copy));
    }
}
