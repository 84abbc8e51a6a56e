//! Doubly linked lists threaded through one `Vec`, so that moving a node between lists never allocates.

use core::ops::{Index, IndexMut};

use super::index_vec::IndexVec;
use super::{NONE, clone_in_place, grow};

/// Set in a link that leads off the end of a list. The other bits say which list.
const END: u32 = 1 << 31;

/// Nodes, each in at most one list. Both are named by index.
pub struct Lists<T> {
    nodes: IndexVec<Node<T>>,
    ends: IndexVec<Ends>,
}

clone_in_place!(Lists<T> { nodes, ends });

#[derive(Clone, Copy)]
struct Node<T> {
    /// `NONE` while the node is in no list.
    prev: u32,
    next: u32,
    value: T,
}

#[derive(Clone, Copy)]
struct Ends {
    first: u32,
    last: u32,
}

/// The node that a link leads to, unless it leads off the end.
#[inline]
fn follow(link: u32) -> Option<u32> {
    (link < END).then_some(link)
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { nodes: IndexVec::default(), ends: IndexVec::default() }
    }
}

impl<T: Copy> Lists<T> {
    #[inline]
    pub fn len(&self) -> u32 {
        self.nodes.len() as u32
    }

    #[inline]
    pub fn get(&self, node: u32) -> Option<&T> {
        self.nodes.get(node as usize).map(|node| &node.value)
    }

    #[inline]
    pub fn get_mut(&mut self, node: u32) -> Option<&mut T> {
        self.nodes.get_mut(node as usize).map(|node| &mut node.value)
    }

    /// Adds a node that is in no list.
    pub fn add(&mut self, value: T) -> u32 {
        grow(&mut self.nodes, 1);
        self.nodes.push(Node { prev: NONE, next: NONE, value });
        self.len() - 1
    }

    /// Makes sure that lists `0..count` exist. Reading a list that does not finds it empty.
    #[inline]
    pub fn open(&mut self, count: u32) {
        if self.ends.len() < count as usize {
            self.open_more(count);
        }
    }

    #[cold]
    fn open_more(&mut self, count: u32) {
        let opened = self.ends.len() as u32;
        self.ends.extend((opened..count).map(|list| Ends { first: END | list, last: END | list }));
    }

    #[inline]
    pub fn first(&self, list: u32) -> Option<u32> {
        follow(self.ends.get(list as usize)?.first)
    }

    #[inline]
    pub fn next(&self, node: u32) -> Option<u32> {
        follow(self.nodes[node].next)
    }

    pub fn iter(&self, list: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(self.first(list), |&node| self.next(node))
    }

    #[inline]
    pub fn is_linked(&self, node: u32) -> bool {
        self.nodes[node].prev != NONE
    }

    #[inline]
    pub fn push(&mut self, list: u32, node: u32) {
        let prev = core::mem::replace(&mut self.ends[list].last, node);
        let links = &mut self.nodes[node];
        debug_assert_eq!(links.prev, NONE, "a node is in one list at most");
        (links.prev, links.next) = (prev, END | list);
        self.set_next(prev, node);
    }

    /// Takes `node` out of its list, if it is in one.
    pub fn unlink(&mut self, node: u32) {
        let node = &mut self.nodes[node];
        let (prev, next) = (core::mem::replace(&mut node.prev, NONE), node.next);
        if prev != NONE {
            self.set_next(prev, next);
            match self.nodes.get_mut(next as usize) {
                Some(next) => next.prev = prev,
                None => self.ends[next & !END].last = prev,
            }
        }
    }

    /// Empties `list`, and then hands each of its nodes to `each`, which may link it anywhere.
    #[inline]
    pub fn drain(&mut self, list: u32, mut each: impl FnMut(&mut Self, u32)) {
        let Some(mut link) = self.first(list) else { return };
        self.ends[list] = Ends { first: END | list, last: END | list };
        while let Some(node) = self.nodes.get_mut(link as usize) {
            node.prev = NONE;
            let next = node.next;
            each(self, link);
            link = next;
        }
    }

    #[inline]
    fn set_next(&mut self, link: u32, next: u32) {
        match self.nodes.get_mut(link as usize) {
            Some(node) => node.next = next,
            None => self.ends[link & !END].first = next,
        }
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: u32) -> &T {
        &self.nodes[node].value
    }
}

impl<T> IndexMut<u32> for Lists<T> {
    #[inline]
    fn index_mut(&mut self, node: u32) -> &mut T {
        &mut self.nodes[node].value
    }
}
