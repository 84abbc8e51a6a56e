//! The floor: the enums that one would write by hand.

use crate::{Lending, Resume, turns};

trait Machine {
    fn new(turns: u64) -> Self;

    /// Whether it has ended.
    fn resume(&mut self, sum: &mut u64) -> bool;
}

enum Leaf {
    Counting { next: u64, turns: u64 },
    Done,
}

impl Machine for Leaf {
    fn new(turns: u64) -> Self {
        Self::Counting { next: 0, turns }
    }

    fn resume(&mut self, sum: &mut u64) -> bool {
        match self {
            Self::Counting { next, turns } if *next < *turns => {
                *sum += *next;
                *next += 1;
                false
            }
            _ => {
                *self = Self::Done;
                true
            }
        }
    }
}

enum Level<Child> {
    Waiting(Child),
    Done,
}

impl<Child: Machine> Machine for Level<Child> {
    fn new(turns: u64) -> Self {
        Self::Waiting(Child::new(turns))
    }

    fn resume(&mut self, sum: &mut u64) -> bool {
        let Self::Waiting(child) = self else { return true };
        let ended = child.resume(sum);
        if ended {
            *sum += 1;
            *self = Self::Done;
        }
        ended
    }
}

fn driven<M: Machine>() -> impl Resume {
    let mut machine = M::new(turns());
    Lending(move |sum: &mut u64| assert!(!machine.resume(sum)), 0)
}

pub fn flat() -> impl Resume {
    driven::<Leaf>()
}

pub fn deep() -> impl Resume {
    driven::<Level<Level<Level<Level<Level<Level<Level<Leaf>>>>>>>>()
}
