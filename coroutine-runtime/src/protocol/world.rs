//! Which world a coroutine needs. Marker types keep "any" and "exactly this" from overlapping.

use core::marker::PhantomData;

/// What a coroutine asks of its parent's world.
pub trait Needs {
    /// The world as the coroutine and its children see it.
    type View;
}

/// The need is met by the world `W`.
#[diagnostic::on_unimplemented(
    message = "this coroutine needs a world that is not `{W}`",
    label = "its `#[world]` or `#[scheduler]` parameter names another type",
    note = "if the world here is `NoWorld`, add a `#[world]` parameter to the coroutine that yields it",
    note = "`CoroutineMgr` has the world `()`: use a `Scheduler<World>` for any other",
    note = "to run a script written for one part of the world, use `call.map_world(..)`"
)]
pub trait FoundIn<W>: Needs {
    /// Gives the coroutine `world`, or `none` if it has no `#[world]` parameter.
    fn view<'a>(world: &'a mut W, none: &'a mut NoWorld) -> &'a mut Self::View;
}

/// The world of a coroutine that has no `#[world]` parameter.
pub struct NoWorld;

/// Runs in any world.
pub struct Anywhere;

/// Runs in the world `W` alone.
pub struct In<W>(PhantomData<fn(&mut W)>);

impl Needs for Anywhere {
    type View = NoWorld;
}

impl<W> Needs for In<W> {
    type View = W;
}

impl<W> FoundIn<W> for Anywhere {
    #[inline]
    fn view<'a>(_: &'a mut W, none: &'a mut NoWorld) -> &'a mut NoWorld {
        none
    }
}

impl<W> FoundIn<W> for In<W> {
    #[inline]
    fn view<'a>(world: &'a mut W, _: &'a mut NoWorld) -> &'a mut W {
        world
    }
}
