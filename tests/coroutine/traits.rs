//! Coroutines as the methods of a trait. `tests/save/traits.rs` saves them.
#![deny(warnings)]

use std::fmt::{Debug, Display};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use coroutine_runtime::{self as co, CloneScript, Erased, Scheduler, Step, Time, Wait, coroutines};

use crate::common::allocations;
use crate::finish;

type Log = Vec<String>;

#[coroutines(clone, debug)]
trait Enemy: Clone + Debug + Send + Sync {
    const NAME: &str;

    #[coroutine]
    fn attack(self, power: u32) -> u32;

    #[coroutine]
    fn taunt(#[world] log: &mut Log, line: &str) {
        yield_!();
        log.push(format!("{}: {line}", Self::NAME));
    }

    #[coroutine]
    fn turn(self, #[world] log: &mut Log) {
        yield_!(Self::taunt("grr"));
        let dealt = yield_!(self.attack(2));
        log.push(format!("dealt {dealt}"));
    }
}

#[derive(Clone, Debug)]
struct Bat;

#[derive(Clone, Debug)]
struct Twice<E>(E);

#[coroutines(clone, debug)]
impl Enemy for Bat {
    const NAME: &str = "bat";

    #[coroutine]
    fn attack(self, power: u32) -> u32 {
        yield_!();
        power
    }
}

#[coroutines(clone, debug)]
impl<E: Enemy> Enemy for Twice<E> {
    const NAME: &str = "twice";

    #[coroutine]
    fn attack(self, mut power: u32) -> u32 {
        power = yield_!(self.0.clone().attack(power));
        power + yield_!(self.0.attack(power))
    }

    #[coroutine]
    fn taunt(#[world] log: &mut Log, line: &str) {
        yield_!(E::taunt(line));
        log.push("!".into());
    }
}

#[test]
fn a_default_method_calls_required_and_overridden_ones() {
    let mut log = Log::new();
    assert_eq!(finish!(Bat.turn(), &mut log), ((), 2));
    assert_eq!(finish!(Twice(Twice(Bat)).turn(), &mut log), ((), 5));
    assert_eq!(log, ["bat: grr", "dealt 2", "bat: grr", "!", "!", "dealt 12"]);
    assert_eq!([Bat.attack(1).name(), Bat.turn().name()], ["Bat::attack", "Enemy::turn"]);
}

#[co::coroutine(clone, debug)]
fn duel<E: Enemy>(enemy: E) -> u32 {
    yield_!(enemy.attack(3))
}

#[test]
fn a_generic_caller_holds_its_child_inline_and_clones() {
    let count = allocations(|| {
        let mut running = duel(Twice(Bat)).start();
        for _ in 0..2 {
            assert_eq!(running.resume(&mut (), &Time::new()), Step::Yield(Wait::NextFrame));
            running = running.clone();
        }
        assert_eq!(running.resume(&mut (), &Time::new()), Step::Done(6));
    });
    assert_eq!(count, 0);
}

#[test]
fn generic_code_can_schedule_a_method_and_roll_it_back() {
    fn start<E: Enemy + 'static>(sched: &Scheduler<Log>, enemy: E) {
        sched.execute_once(enemy.turn(), &mut Log::new());
    }
    let (sched, mut log) = (Scheduler::new(), Log::new());
    start(&sched, Bat);
    let snapshot = sched.snapshot().unwrap();
    for _ in 0..2 {
        (0..2).for_each(|_| sched.tick(1.0, &mut log));
        sched.restore(&snapshot).unwrap();
    }
    assert_eq!(log, ["bat: grr", "dealt 2", "bat: grr", "dealt 2"]);
}

struct Purse(u32);

#[coroutines]
mod receivers {
    use super::{Arc, Pin, Purse, Rc, Scheduler, Time};

    pub trait Holds {
        type Coin;
        #[coroutine]
        fn by_value(self) -> Self;
        #[coroutine]
        fn by_reference(&self) -> &Self::Coin;
        #[coroutine]
        fn by_mutable(&mut self, coins: &[Self::Coin], #[cfg(any())] missing: Missing);
        #[coroutine]
        fn by_pointers(self: Box<Self>, _: Rc<Self>, pinned: Pin<&mut Self>) -> u32;
        #[coroutine]
        fn by_arc(self: Arc<Self>) -> usize {
            yield_!();
            Arc::strong_count(&self)
        }
        #[coroutine]
        fn as_world(#[world] &mut self, #[time] time: Time);
        #[coroutine]
        fn in_scheduler(#[scheduler] sched: &Scheduler<u32>);
    }

    impl Holds for Purse {
        type Coin = u32;
        #[coroutine]
        fn by_value(mut self) -> Self {
            yield_!();
            self.0 += 1;
            self
        }
        #[coroutine]
        fn by_reference(&self) -> &u32 {
            yield_!();
            &self.0
        }
        #[coroutine]
        fn by_mutable(&mut self, coins: &[u32]) {
            for coin in coins {
                yield_!();
                self.0 += coin;
            }
        }
        #[coroutine]
        fn by_pointers(self: Box<Self>, shared: Rc<Self>, pinned: Pin<&mut Self>) -> u32 {
            yield_!();
            self.0 + shared.0 + pinned.0
        }
        #[coroutine]
        fn as_world(#[world] &mut self) {
            yield_!();
            self.0 = 0;
        }
        #[coroutine]
        fn in_scheduler(#[world] count: &mut u32) {
            *count += 1;
        }
    }
}

#[test]
fn a_method_takes_every_receiver() {
    use receivers::Holds;
    let mut purse = finish!(Purse(1).by_value()).0;
    assert_eq!(finish!(purse.by_mutable(&[10, 20])), ((), 2));
    assert_eq!(finish!(purse.by_reference()), (&32, 1));
    assert_eq!(finish!(Box::new(Purse(1)).by_pointers(Rc::new(Purse(2)), Pin::new(&mut purse))), (35, 1));
    assert_eq!(finish!(Arc::new(Purse(1)).by_arc()), (1, 1));
    finish!(Purse::as_world(), &mut purse);
    assert_eq!(purse.0, 0);
    finish!(Purse::in_scheduler(), &mut purse.0);
    assert_eq!(purse.0, 1);
}

#[coroutines]
trait Cast<'a, Spell, const COST: u32 = 1>
where
    Spell: Display,
{
    #[coroutine]
    fn cast(&self, spell: &'a Spell) -> impl Display;

    #[coroutine]
    fn chant<W: Extend<String>>(&self, #[world] log: &mut W, spell: &'a Spell, suffix: impl Display) {
        let words = yield_!(self.cast(spell)).to_string();
        log.extend([format!("{words}{suffix} for {COST}")]);
    }
}

#[coroutines]
impl<'a> Cast<'a, char> for str {
    #[coroutine]
    fn cast(&self, spell: &'a char) -> impl Display {
        yield_!();
        format!("{self} {spell}")
    }
}

#[coroutines]
impl<'a> Cast<'a, u8, 5> for str {
    #[coroutine]
    fn cast(&self, spell: &'a u8) -> impl Display {
        yield_!(self.cast(&'#')).to_string().repeat(usize::from(*spell))
    }
}

#[test]
fn traits_and_their_methods_can_be_generic_and_unsized() {
    let mut log = Log::new();
    finish!("zap".chant::<Log>(&'x', "!"), &mut log);
    finish!("zap".chant::<Log>(&2_u8, '?'), &mut log);
    assert_eq!(log, ["zap x! for 1", "zap #zap #? for 5"]);
}

#[coroutines]
trait Counts {
    #[coroutine]
    fn count(self, depth: u32) -> u32;
}

#[coroutines]
impl Purse {
    #[coroutine]
    fn count(self, _depth: u32) -> u32 {
        yield_!();
        self.0
    }
}

#[coroutines]
impl Counts for Purse {
    #[coroutine]
    fn count(self, depth: u32) -> u32 {
        if depth == 0 { yield_!(self.count(0)) } else { 100 + yield_!(Counts::count(self, depth - 1).boxed()) }
    }
}

#[test]
fn a_method_can_call_its_inherent_namesake_and_recurse_through_a_box() {
    assert_eq!(finish!(Purse(7).count(2)), (7, 1));
    assert_eq!(finish!(Counts::count(Purse(7), 2)), (207, 1));
}

trait AnyEnemy {
    fn any_turn(&self) -> Erased<Log>;
}

impl<E: Enemy + 'static> AnyEnemy for E {
    fn any_turn(&self) -> Erased<Log> {
        self.clone().turn().erased()
    }
}

#[coroutines]
trait Door {
    fn is_locked(&self) -> bool;

    #[coroutine]
    fn open(&self) -> bool
    where
        Self: Sized,
    {
        yield_!();
        !self.is_locked()
    }
}

impl Door for Purse {
    fn is_locked(&self) -> bool {
        self.0 > 0
    }
}

#[test]
fn a_method_is_called_through_dyn_as_an_erased_call() {
    #[co::coroutine]
    fn round(#[world] _log: &mut Log, enemies: Vec<Box<dyn AnyEnemy>>) {
        for enemy in enemies {
            yield_!(enemy.any_turn());
        }
    }
    let mut log = Log::new();
    finish!(round(vec![Box::new(Bat), Box::new(Twice(Bat))]), &mut log);
    assert_eq!(log, ["bat: grr", "dealt 2", "bat: grr", "!", "dealt 4"]);
}

#[test]
fn a_sized_bound_keeps_the_rest_of_the_trait_open_to_dyn() {
    assert!((&Purse(1) as &dyn Door).is_locked());
    assert_eq!(finish!(Purse(0).open()), (true, 1));
}

#[co::coroutine(clone)]
fn doubled<W>(#[world] _world: &mut W, script: impl CloneScript<W, Output = u32>) -> u32 {
    yield_!(script.clone()) + yield_!(script)
}

#[test]
fn a_script_that_is_an_argument_is_cloned_with_its_parent() {
    let mut running = doubled::<()>(doubled::<()>(Bat.attack(5))).start();
    for _ in 0..4 {
        assert_eq!(running.resume(&mut (), &Time::new()), Step::Yield(Wait::NextFrame));
        running = running.clone();
    }
    assert_eq!(running.resume(&mut (), &Time::new()), Step::Done(20));
}
