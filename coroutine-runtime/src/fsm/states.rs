//! The states of one machine.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::State;

type BoxedState<W, O> = Box<dyn State<W, O>>;

/// A place for each state, which is empty while that is current or runs a hook.
pub(super) type Places<W, O> = Box<[Option<BoxedState<W, O>>]>;

pub(super) struct States<W: 'static, O> {
    /// The current state, while the machine is running. It is taken out of its place, so an update need not look there.
    pub(super) current: Option<BoxedState<W, O>>,
    pub(super) others: Places<W, O>,
}

/// A state that is out of its place for one hook. It goes back even if that panics.
struct Lent<'a, W: 'static, O>(&'a mut States<W, O>, Option<usize>);

impl<W, O> Drop for Lent<'_, W, O> {
    #[inline]
    fn drop(&mut self) {
        self.0.switch(self.1, None);
    }
}

impl<W, O> States<W, O> {
    pub(super) fn new(states: Vec<BoxedState<W, O>>) -> Self {
        Self { current: None, others: states.into_iter().map(Some).collect() }
    }

    pub(super) fn get(&self, index: usize) -> &dyn State<W, O> {
        self.others[index].as_deref().or(self.current.as_deref()).expect("the state that is missing is the current one")
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut dyn State<W, O> {
        let state = self.others[index].as_deref_mut().or(self.current.as_deref_mut());
        state.expect("the state that is missing is the current one")
    }

    /// Lends `hook` the state at `index` beside the others. That is the current state, if there is one.
    #[inline]
    pub(super) fn lend<T>(
        &mut self,
        index: usize,
        hook: impl FnOnce(&mut dyn State<W, O>, &mut Places<W, O>) -> T,
    ) -> T {
        let taken = self.current.is_none().then_some(index);
        self.switch(None, taken);
        let lent = Lent(self, taken);
        hook(lent.0.current.as_deref_mut().expect("it is out of its place"), &mut lent.0.others)
    }

    /// Puts back the current state, which is at `old`, and takes out the one at `new`.
    #[inline]
    pub(super) fn switch(&mut self, old: Option<usize>, new: Option<usize>) {
        old.inspect(|&old| self.others[old] = self.current.take());
        new.inspect(|&new| self.current = self.others[new].take());
    }
}

impl<W, O> Drop for States<W, O> {
    /// Drops them in the order that they were added.
    fn drop(&mut self) {
        self.switch(self.others.iter().position(Option::is_none), None);
    }
}
