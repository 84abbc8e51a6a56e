//! The views of a string, which are walked by byte offset.

use core::marker::PhantomData;
use core::str;

use super::heads::TextSource;
use super::{Current, Cursor, Reversible, Walk};

/// A borrow of text that lasts for `'a`. Through a shared reference, that is as long as the reference.
pub trait Text<'a>: Copy {
    /// The text.
    fn text(self) -> &'a str;
}

impl<'a> Text<'a> for &'a str {
    #[inline]
    fn text(self) -> &'a str {
        self
    }
}

macro_rules! through_pointers {
    ($($(#[$cfg:meta])? [$($generics:tt)*] $pointer:ty => $target:ty;)+) => {$(
        $(#[$cfg])?
        impl<'a, 'p, $($generics)*> Text<'a> for &'p $pointer
        where
            $target: Text<'a>,
        {
            #[inline]
            fn text(self) -> &'a str {
                <$target as Text<'a>>::text(self)
            }
        }
    )+};
}

through_pointers! {
    ['r, T: ?Sized] &'r T => &'r T;
    [T: ?Sized] &mut T => &'p T;
    #[cfg(feature = "alloc")] [] alloc::string::String => &'p str;
    #[cfg(feature = "alloc")] [] alloc::borrow::Cow<'_, str> => &'p str;
    #[cfg(feature = "alloc")] [T: ?Sized] alloc::boxed::Box<T> => &'p T;
    #[cfg(feature = "alloc")] [T: ?Sized] alloc::rc::Rc<T> => &'p T;
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))] [T: ?Sized] alloc::sync::Arc<T> => &'p T;
}

/// An iterator over text.
pub trait TextView<'a> {
    /// The arguments of the method that makes it.
    type Args;
    /// Its position.
    type Cursor;
    /// What that moves through.
    type Source;

    /// Starts at the ends of `text`.
    fn walk(text: &'a str, args: Self::Args) -> Walk<Self::Cursor, Self::Source>;
}

/// The bytes `front..back` are left.
#[derive(Clone)]
pub struct Offsets {
    pub(crate) front: usize,
    pub(crate) back: usize,
}

/// The source of `chars()` or `char_indices()`: the text, and what makes an item from a character and its offset.
type Characters<'a, T> = (&'a str, fn(usize, char) -> T);

impl<'a> TextView<'a> for str::Chars<'a> {
    type Args = ();
    type Cursor = Offsets;
    type Source = Characters<'a, char>;

    #[inline]
    fn walk(text: &'a str, (): ()) -> Walk<Offsets, Self::Source> {
        Walk { cursor: Offsets { front: 0, back: text.len() }, source: (text, |_, letter| letter) }
    }
}

impl<'a> TextView<'a> for str::CharIndices<'a> {
    type Args = ();
    type Cursor = Offsets;
    type Source = Characters<'a, (usize, char)>;

    #[inline]
    fn walk(text: &'a str, (): ()) -> Walk<Offsets, Self::Source> {
        Walk { cursor: Offsets { front: 0, back: text.len() }, source: (text, |offset, letter| (offset, letter)) }
    }
}

impl<T> Cursor<Characters<'_, T>> for Offsets {
    type Item = T;

    #[inline]
    fn next(&mut self, (text, item): &mut Characters<'_, T>) -> Option<T> {
        let (offset, letter) = (self.front, text.get(self.front..self.back)?.chars().next()?);
        self.front += letter.len_utf8();
        Some(item(offset, letter))
    }
}

impl<T> Reversible<Characters<'_, T>> for Offsets {
    #[inline]
    fn next_back(&mut self, (text, item): &mut Characters<'_, T>) -> Option<T> {
        let letter = text.get(self.front..self.back)?.chars().next_back()?;
        self.back -= letter.len_utf8();
        Some(item(self.back, letter))
    }
}

super::gives_values!([] Offsets);

/// A view whose items are pieces of the text.
pub trait Splitter<'a>: Iterator<Item = &'a str> {
    /// The arguments of the method that makes it.
    type Args: Copy;
    /// Whether it begins at the end of the text.
    const IS_BACKWARD: bool;
    /// Whether it counts its pieces, and so cannot begin again in the middle of the text.
    const COUNTS: bool;

    /// Calls that method.
    fn of(text: &'a str, args: Self::Args) -> Self;
}

macro_rules! splitters {
    ($([$($generics:tt)*] $view:ty, $method:ident($($arg:ident: $type:ty),*), $backward:literal, $counts:literal;)+) => {$(
        impl<'a, $($generics)*> Splitter<'a> for $view {
            type Args = ($($type,)*);
            const IS_BACKWARD: bool = $backward;
            const COUNTS: bool = $counts;

            #[inline]
            fn of(text: &'a str, ($($arg,)*): Self::Args) -> Self {
                text.$method($($arg),*)
            }
        }
    )+};
}

splitters! {
    [] str::Lines<'a>, lines(), false, false;
    [] str::SplitWhitespace<'a>, split_whitespace(), false, false;
    [] str::SplitAsciiWhitespace<'a>, split_ascii_whitespace(), false, false;
}

// A function is not among these patterns, since finding the position again would call it twice for one character.
macro_rules! patterns {
    ($([$($generics:tt)*] $pattern:ty;)+) => {$(
        splitters! {
            [$($generics)*] str::Split<'a, $pattern>, split(at: $pattern), false, false;
            [$($generics)*] str::SplitInclusive<'a, $pattern>, split_inclusive(at: $pattern), false, false;
            [$($generics)*] str::SplitTerminator<'a, $pattern>, split_terminator(at: $pattern), false, false;
            [$($generics)*] str::RSplit<'a, $pattern>, rsplit(at: $pattern), true, false;
            [$($generics)*] str::RSplitTerminator<'a, $pattern>, rsplit_terminator(at: $pattern), true, false;
            [$($generics)*] str::SplitN<'a, $pattern>, splitn(count: usize, at: $pattern), false, true;
            [$($generics)*] str::RSplitN<'a, $pattern>, rsplitn(count: usize, at: $pattern), true, true;
        }
    )+};
}

patterns! {
    [] char;
    ['p] &'p str;
    ['p] &'p [char];
    [const N: usize] [char; N];
    ['p, const N: usize] &'p [char; N];
}

#[cfg(feature = "alloc")]
patterns! {
    ['p] &'p alloc::string::String;
}

/// The source of a [`Splitter`].
pub struct Splitting<'a, V: Splitter<'a>> {
    text: &'a str,
    args: V::Args,
    view: PhantomData<V>,
}

impl<'a, V: Splitter<'a>> Clone for Splitting<'a, V> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, V: Splitter<'a>> TextView<'a> for V {
    type Args = V::Args;
    type Cursor = Pieces;
    type Source = Splitting<'a, V>;

    #[inline]
    fn walk(text: &'a str, args: V::Args) -> Walk<Pieces, Self::Source> {
        let cursor = Pieces { rest: Offsets { front: 0, back: text.len() }, taken: 0, start: 0, end: 0 };
        Walk { cursor, source: Splitting { text, args, view: PhantomData } }
    }
}

/// The view of the bytes `rest` has given `taken` pieces. The last one is `start..end` of the whole text.
///
/// std does not tell what a splitter has left. So `rest` follows the pieces, but only to where a new splitter is seen
/// to give the last piece again. That keeps the rules for empty pieces and line endings in std.
#[derive(Clone)]
pub struct Pieces {
    pub(crate) rest: Offsets,
    pub(crate) taken: usize,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Pieces {
    #[inline]
    fn step<'a, V: Splitter<'a>, I: Iterator<Item = &'a str>>(
        &mut self,
        source: &Splitting<'a, V>,
        is_backward: bool,
        direct: impl Fn(V) -> I,
    ) -> Option<&'a str> {
        let Splitting { text, args, .. } = *source;
        let pieces = |rest: &Offsets| Some(direct(V::of(text.get(rest.front..rest.back)?, args)));
        let piece = pieces(&self.rest)?.nth(self.taken)?;
        let previous_start = self.start;
        self.start = piece.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        self.end = self.start.wrapping_add(piece.len());
        self.taken += 1;

        // An empty line needs its ending, which lies before the start of the piece that was taken before it.
        let shorter = match is_backward {
            false => [Some(Offsets { front: self.start, ..self.rest }), None],
            true => [self.end, previous_start].map(|back| Some(Offsets { back, ..self.rest })),
        };
        // An empty pattern splits empty text into two pieces that cannot be told apart.
        let is_usable = |rest: &Offsets| rest.front < rest.back && !V::COUNTS;
        let found = shorter.into_iter().flatten().filter(is_usable).find_map(|rest| {
            let position = pieces(&rest)?.take(2).position(|again| core::ptr::eq(again, piece))?;
            Some((rest, position + 1))
        });
        if let Some(found) = found {
            (self.rest, self.taken) = found;
        }
        Some(piece)
    }
}

impl<'a, V: Splitter<'a>> Cursor<Splitting<'a, V>> for Pieces {
    type Item = &'a str;

    #[inline]
    fn next(&mut self, source: &mut Splitting<'a, V>) -> Option<&'a str> {
        self.step(source, V::IS_BACKWARD, |view| view)
    }
}

impl<'a, V: Splitter<'a> + DoubleEndedIterator> Reversible<Splitting<'a, V>> for Pieces {
    #[inline]
    fn next_back(&mut self, source: &mut Splitting<'a, V>) -> Option<&'a str> {
        self.step(source, !V::IS_BACKWARD, Iterator::rev)
    }
}

impl<'a, T: Text<'a>> Current<TextSource<'a, T>> for Pieces {
    type Again = &'a str;

    #[inline]
    fn current(&self, source: &mut TextSource<'a, T>) -> Option<&'a str> {
        source.0.text().get(self.start..self.end)
    }
}
