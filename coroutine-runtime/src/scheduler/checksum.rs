//! A number that tells whether two snapshots are of the same moment.

use crate::protocol::{Info, Inspector};

/// A hash that is the same on every machine, as std's hashers are not. It is quick, and no defence against a forger.
#[derive(Clone, Copy)]
pub(crate) struct Checksum(u64);

impl Checksum {
    pub(crate) const NEW: Self = Self(0x243f_6a88_85a3_08d3);

    /// Each step can be undone, so two lists that differ in one word never have the same sum.
    #[inline(always)]
    pub(crate) fn add(self, word: u64) -> Self {
        let product = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(product ^ product >> 32)
    }

    #[inline]
    pub(crate) fn add_text(self, text: &str) -> Self {
        let (words, rest) = text.as_bytes().as_chunks();
        let last = rest.iter().fold(rest.len() as u64, |word, &byte| word << 8 | u64::from(byte));
        words.iter().fold(self, |sum, &word| sum.add(u64::from_le_bytes(word))).add(last)
    }

    /// Combines two sums that began apart, and takes no step. Follow it with one.
    #[inline(always)]
    pub(crate) fn join(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// Mixes the last word as well as the others, so that results can be added up.
    #[inline(always)]
    pub(crate) fn finish(self) -> u64 {
        self.add(0).0
    }
}

/// Adds where each function in a run stands, and what its waits depend on.
///
/// It leaves out the names that `enter` is given, since some are the compiler's.
impl Inspector for Checksum {
    #[inline]
    fn locate(&mut self, info: &'static Info, index: Option<usize>) {
        *self = self.add_text(info.name).add(index.map_or(0, |index| index as u64 + 1));
    }

    #[inline]
    fn depends_on(&mut self, bits: u64) {
        *self = self.add(bits);
    }
}
