use std::fmt::Display;

use coroutine_runtime::{self as co, Step, Time, Wait, coroutines};

use crate::finish;

#[derive(Debug, Default, PartialEq)]
struct Game {
    score: u32,
}

#[coroutines(clone, debug)]
impl Game {
    #[coroutine]
    fn intro(#[world] &mut self, bonus: u32) -> String {
        self.score += yield_!(Self::doubled(bonus));
        format!("{self:?}")
    }

    #[coroutine]
    fn doubled(bonus: u32) -> u32 {
        yield_!();
        bonus * 2
    }
}

#[test]
fn a_receiver_can_be_the_world() {
    assert_eq!(finish!(Game::intro(2), &mut Game::default()), ("Game { score: 4 }".into(), 1));
    assert_eq!(Game::intro(2).name(), "Game::intro");
}

struct Shelf<T>(Vec<T>);

#[coroutines]
impl<T: Clone + Default> Shelf<T> {
    #[coroutine]
    fn last(&self) -> Option<&T> {
        yield_!();
        self.0.last()
    }

    #[coroutine]
    fn restock(&mut self, count: usize) {
        for _ in 0..count {
            yield_!();
            self.0.push(T::default());
        }
    }

    #[coroutine]
    fn unpack(self: Box<Self>) -> Vec<T> {
        yield_!();
        self.0
    }
}

impl<T> Shelf<T> {
    #[co::coroutine]
    fn count(&self) -> usize {
        yield_!();
        self.0.len()
    }
}

#[test]
fn methods_of_a_generic_type_take_every_receiver() {
    let mut shelf = Shelf(vec![7]);
    assert_eq!(finish!(shelf.last()), (Some(&7), 1));
    assert_eq!(finish!(shelf.restock(2)), ((), 2));
    assert_eq!(finish!(shelf.count()), (3, 1));
    assert_eq!(finish!(Box::new(shelf).unpack()), (vec![7, 0, 0], 1));
}

#[co::coroutine]
fn logs<W: Extend<String> + 'static>(#[world] log: &mut W, line: impl Display) {
    yield_!();
    log.extend([line.to_string()]);
}

#[co::coroutine]
fn describes(what: impl Display, check: impl Fn(&str) -> bool) -> impl Display {
    yield_!();
    check(&what.to_string())
}

#[test]
fn worlds_arguments_and_results_can_be_generic() {
    let mut log = Vec::new();
    finish!(logs::<Vec<String>>(3), &mut log);
    assert_eq!(log, ["3"]);
    let call = describes('x', |text| text == "x");
    assert_eq!([finish!(call.clone()).0.to_string(), finish!(call).0.to_string()], ["true"; 2]);
}

#[co::coroutine]
fn for_ever(#[world] turns: &mut u32) -> ! {
    loop {
        *turns += 1;
        yield_!();
    }
}

#[test]
fn a_coroutine_may_never_return() {
    let (mut running, mut turns) = (for_ever().start(), 0);
    for _ in 0..3 {
        assert!(matches!(running.resume(&mut turns, &Time::new()), Step::Yield(Wait::NextFrame)));
    }
    assert_eq!(turns, 3);
}

type Parsed = Result<u32, std::num::ParseIntError>;

#[co::coroutine]
fn parses(text: &str) -> Parsed {
    yield_!();
    Ok(text.parse::<u32>()? + 1)
}

mod namesake {
    #[derive(Debug, PartialEq)]
    pub enum Result {
        Won,
    }

    #[coroutine_runtime::coroutine]
    pub fn plays() -> Result {
        yield_!();
        Result::Won
    }
}

#[test]
fn the_return_type_is_known_by_what_it_is_and_not_by_its_name() {
    assert_eq!(finish!(parses("4")).0, Ok(5));
    assert!(finish!(parses("four")).0.is_err());
    assert_eq!(finish!(namesake::plays()).0, namesake::Result::Won);
}

mod engine {
    pub use coroutine_runtime as scripts;
}

#[engine::scripts::coroutines(crate = crate::signatures::engine::scripts)]
mod renamed {
    #[coroutine]
    pub fn seven(#[cfg(any())] missing: Missing) -> u32 {
        yield_!();
        7
    }
}

#[test]
fn the_runtime_can_have_another_path() {
    assert_eq!(finish!(renamed::seven()), (7, 1));
}

macro_rules! script_around {
    ($name:ident, $own:ident, $body:expr) => {
        #[co::coroutine]
        fn $name($own: u32) -> u32 {
            let n = 100;
            yield_!();
            let inner = $body;
            yield_!();
            n + inner
        }
    };
}

script_around!(hygienic, n, n + 1);

#[test]
fn equal_names_from_different_macros_stay_apart() {
    assert_eq!(finish!(hygienic(5)).0, 106);
}

struct Level {
    route: &'static [u32],
}

#[co::coroutine]
fn follows(#[world] level: &Level) -> u32 {
    struct Total(u32);
    impl Total {
        fn new() -> Self {
            Self(0)
        }
    }
    let mut total = Total::new();
    for stop in level.route.iter().rev() {
        yield_!();
        total.0 += stop;
    }
    total.0
}

#[test]
fn a_static_reference_from_the_world_may_cross_a_yield() {
    assert_eq!(finish!(follows(), &mut Level { route: &[1, 2] }), (3, 2));
}

#[co::coroutine]
fn twice<Y: co::Yieldable<Game, Output = u32> + Clone>(#[world] game: &mut Game, child: Y) {
    game.score += yield_!(child.clone()) + yield_!(child);
}

#[test]
fn a_child_can_be_an_argument() {
    let mut game = Game::default();
    assert_eq!(finish!(twice(Game::doubled(3)), &mut game), ((), 2));
    assert_eq!(game.score, 12);
}
