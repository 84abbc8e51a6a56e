//! Saves of the methods of traits, and of generic functions that call them.

use coroutine_runtime::save::{ErrorKind, Registry};
use coroutine_runtime::{self as co, Scheduler, coroutines};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::script_arguments::survives_every_frame;
use crate::{Format, Log};

#[coroutines(clone, save)]
trait Enemy: Clone + Send + Sync + Serialize + DeserializeOwned + 'static {
    #[coroutine]
    fn attack(self, #[world] log: &mut Log, power: u32);

    #[coroutine]
    fn turn(self, #[world] log: &mut Log) {
        yield_!();
        yield_!(self.attack(2));
        log.push("over".into());
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Bat;

#[derive(Clone, Serialize, Deserialize)]
struct Orc {
    axes: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Twice<E>(E);

#[coroutines(clone, save)]
impl Enemy for Bat {
    #[coroutine]
    fn attack(self, #[world] log: &mut Log, power: u32) {
        yield_!();
        log.push(format!("bite {power}"));
    }
}

#[coroutines(clone, save)]
impl Enemy for Orc {
    #[coroutine(save = "chop")]
    fn attack(self, #[world] log: &mut Log, power: u32) {
        for axe in 0..self.axes {
            yield_!();
            log.push(format!("chop {}", axe + power));
        }
    }
}

#[coroutines(clone, save)]
impl<E: Enemy> Enemy for Twice<E> {
    #[coroutine]
    fn attack(self, #[world] _log: &mut Log, power: u32) {
        yield_!(self.0.clone().attack(power));
        yield_!(self.0.turn());
    }
}

#[co::coroutine(clone, save)]
fn duel<E: Enemy>(#[world] _log: &mut Log, enemy: E) {
    yield_!(enemy.attack(7));
}

#[test]
fn every_impl_and_instance_saves_side_by_side() {
    let registry = Registry::new()
        .with(Bat::attack)
        .with(Orc::attack)
        .with(Bat::turn)
        .with(Orc::turn)
        .with(Twice::<Twice<Bat>>::turn)
        .with(duel::<Bat>)
        .with_name("orc duel", duel::<Orc>);
    let log = survives_every_frame(&registry, |sched| {
        sched.spawn(Bat.attack(1));
        sched.spawn(Orc { axes: 2 }.attack(10));
        sched.spawn(Bat.turn());
        sched.spawn(Orc { axes: 1 }.turn());
        sched.spawn(Twice(Twice(Bat)).turn());
        sched.spawn(duel(Bat));
        sched.spawn(duel(Orc { axes: 3 }));
    });
    let count = |word| log.iter().filter(|line| line.starts_with(word)).count();
    assert_eq!([count("bite"), count("chop"), count("over")], [7, 6, 6]);
}

struct Fire;

#[coroutines(save)]
trait Cast<Spell: 'static, const COST: u32 = 1>: 'static {
    type Mana;

    #[coroutine]
    fn charge<T>(#[world] log: &mut Log, amount: T)
    where
        T: Into<Self::Mana> + Serialize + DeserializeOwned + 'static;

    #[coroutine]
    fn cast(#[world] _log: &mut Log)
    where
        u8: Into<Self::Mana>,
    {
        yield_!(Self::charge(3_u8));
    }
}

#[coroutines(save)]
impl<const COST: u32> Cast<Fire, COST> for Fire {
    type Mana = u32;

    #[coroutine]
    fn charge<T>(#[world] log: &mut Log, amount: T)
    where
        T: Into<Self::Mana> + Serialize + DeserializeOwned + 'static,
    {
        yield_!();
        log.push((amount.into() * COST).to_string());
    }
}

#[test]
fn a_generic_trait_saves_for_a_type_without_serde() {
    let registry = Registry::new().with(<Fire as Cast<Fire>>::cast).with(<Fire as Cast<Fire, 5>>::cast);
    let sched = Scheduler::new();
    sched.execute_once(<Fire as Cast<Fire>>::cast(), &mut Log::new());
    sched.execute_once(<Fire as Cast<Fire, 5>>::cast(), &mut Log::new());
    let loaded = Scheduler::new();
    loaded.load(&Format::Json.round_trip(&sched.save(&registry).unwrap()), &registry).unwrap();
    assert_eq!(crate::run(&loaded, 1), ["3", "15"]);
}

/// The functions that the save of a started call holds, outermost first.
macro_rules! frames {
    ($call:expr, $resumes:expr) => {{
        let mut running = $call.start();
        (0..$resumes).for_each(|_| _ = running.resume(&mut Log::new(), &co::Time::new()));
        let save = serde_json::to_value(&running).unwrap();
        let frames = save["coroutine"].as_array().unwrap().iter();
        frames.map(|frame| frame["fn"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    }};
}

#[test]
fn the_names_in_a_save_are_frozen() {
    assert_eq!(frames!(duel(Orc { axes: 1 }), 1), ["save::traits::duel", "chop"]);
    assert_eq!(
        frames!(Twice(Twice(Bat)).turn(), 2),
        [
            "save::traits::Enemy::turn<Twice<Twice<Bat>>>",
            "save::traits::<Twice<_> as Enemy>::attack#2",
            "save::traits::<Twice<_> as Enemy>::attack",
            "save::traits::<Bat as Enemy>::attack",
        ]
        .map(String::from)
    );
    assert_eq!(
        frames!(<Fire as Cast<Fire, 5>>::cast(), 1),
        ["save::traits::Cast::cast<Fire,Fire,5>", "save::traits::<Fire as Cast<Fire,_>>::charge"]
    );
}

#[test]
fn one_impl_does_not_load_the_save_of_another() {
    let save = Bat.turn().start().save().unwrap();
    assert_eq!(Orc { axes: 1 }.turn().start().load(&save).unwrap_err().kind(), ErrorKind::Outdated);
}
