//! What a race of a tuple evaluates to.

/// The branch that won a [`race`](crate::race), with its result.
///
/// The places that a race does not have are [`NoBranch`], so a `match` by value needs one arm a branch and no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Winner<A, B = NoBranch, C = NoBranch, D = NoBranch, E = NoBranch, F = NoBranch, G = NoBranch, H = NoBranch> {
    /// The branch at index 0.
    First(A),
    /// The branch at index 1.
    Second(B),
    /// The branch at index 2.
    Third(C),
    /// The branch at index 3.
    Fourth(D),
    /// The branch at index 4.
    Fifth(E),
    /// The branch at index 5.
    Sixth(F),
    /// The branch at index 6.
    Seventh(G),
    /// The branch at index 7.
    Eighth(H),
}

/// The result of a branch that a race does not have. It has no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoBranch {}

impl<A, B, C, D, E, F, G, H> Winner<A, B, C, D, E, F, G, H> {
    /// The winner's position in the tuple, from 0.
    pub fn index(&self) -> usize {
        match self {
            Self::First(_) => 0,
            Self::Second(_) => 1,
            Self::Third(_) => 2,
            Self::Fourth(_) => 3,
            Self::Fifth(_) => 4,
            Self::Sixth(_) => 5,
            Self::Seventh(_) => 6,
            Self::Eighth(_) => 7,
        }
    }
}
