//! An `Interval` counts from the one before it, whichever combinators begin and end between them.

use coroutine_runtime::Wait::Interval;
use coroutine_runtime::{self as co, Task, Yieldable};

use crate::stage::*;

const PERIOD: f32 = 0.125;

/// Counts in `hp` how often `first` and `second` end, in turn.
#[co::coroutine]
fn alternate<A: Yieldable<Game>, B: Yieldable<Game>>(#[world] game: &mut Game, first: fn() -> A, second: fn() -> B) {
    loop {
        yield_!(first());
        game.hp += 1;
        yield_!(second());
        game.hp += 1;
    }
}

#[track_caller]
fn assert_keeps_time<A: Yieldable<Game> + 'static, B: Yieldable<Game> + 'static>(first: fn() -> A, second: fn() -> B) {
    let (mut stage, mut task, mut game) = (Stage::new(), Task::new(alternate(first, second)), Game::default());
    stage.play(alternate(first, second));
    stage.run(101);
    task.start(&mut game);
    (0..101).for_each(|_| _ = task.tick(DT, &mut game));
    assert_eq!((stage.game.hp, game.hp), (80, 80));
}

#[test]
fn as_the_winner_of_a_race_or_the_limit_of_a_timeout() {
    assert_keeps_time(|| co::race((FOREVER, Interval(PERIOD))), || co::timeout(Interval(PERIOD), FOREVER));
}

#[test]
fn beside_a_plain_interval() {
    assert_keeps_time(|| Interval(PERIOD), || co::race((Interval(PERIOD), FOREVER)));
}

#[test]
fn in_a_child_in_nested_combinators() {
    let nested = || co::all((co::race((hold(Interval(PERIOD), "beat"), FOREVER)), note("begun")));
    assert_keeps_time(nested, || Interval(PERIOD));
}
