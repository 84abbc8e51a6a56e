//! The states of one machine.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::State;

type BoxedState<W, O> = Box<dyn State<W, O>>;

pub(super) struct States<W: 'static, O> {
    /// The current state, while the machine is running. It is taken out of `all`, so an update need not look there.
    pub(super) current: Option<BoxedState<W, O>>,
    all: Box<[Option<BoxedState<W, O>>]>,
}

impl<W, O> States<W, O> {
    pub(super) fn new(states: Vec<BoxedState<W, O>>) -> Self {
        Self { current: None, all: states.into_iter().map(Some).collect() }
    }

    pub(super) fn get(&self, index: usize) -> &dyn State<W, O> {
        self.all[index].as_deref().or(self.current.as_deref()).expect("the state that is missing is the current one")
    }

    #[inline]
    pub(super) fn get_mut(&mut self, index: usize) -> &mut dyn State<W, O> {
        let state = self.all[index].as_deref_mut().or(self.current.as_deref_mut());
        state.expect("the state that is missing is the current one")
    }

    /// Puts back the current state, which is at `old`, and takes out the one at `new`.
    #[inline]
    pub(super) fn switch(&mut self, old: Option<usize>, new: Option<usize>) {
        old.inspect(|&old| self.all[old] = self.current.take());
        new.inspect(|&new| self.current = self.all[new].take());
    }
}

impl<W, O> Drop for States<W, O> {
    /// Drops them in the order that they were added.
    fn drop(&mut self) {
        self.switch(self.all.iter().position(Option::is_none), None);
    }
}
