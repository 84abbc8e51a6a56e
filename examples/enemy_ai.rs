//! Two guards in a corridor watch, chase and attack. The attack is a coroutine, and a stun can cut it short.

use coroutine_runtime::fsm::{Context, Error, Fsm, FsmManager, Goto, ModuleLoop, State};
use coroutine_runtime::{self as co, Scheduler, Wait};

const SIGHT: f32 = 6.0;
const REACH: f32 = 1.0;

struct Game {
    hero_x: f32,
    hero_hp: u32,
    guards: Vec<Guard>,
}

struct Guard {
    name: &'static str,
    x: f32,
    hp: u32,
    sword_raised: bool,
}

/// A machine's owner. The guard itself is in the world, where coroutines can reach it too.
#[derive(Clone, Copy)]
struct GuardId(usize);

type Cx<'a> = Context<'a, Game, GuardId>;

impl Game {
    fn guard(&mut self, id: GuardId) -> &mut Guard {
        &mut self.guards[id.0]
    }

    fn offset_to_hero(&self, id: GuardId) -> f32 {
        self.hero_x - self.guards[id.0].x
    }
}

struct Watch;

impl State<Game, GuardId> for Watch {
    fn update(&mut self, cx: &mut Cx) {
        if cx.world.offset_to_hero(*cx.owner).abs() <= SIGHT {
            println!("{} spots the hero", cx.machine_name());
            cx.change_to::<Chase>();
        }
    }
}

struct Chase;

impl State<Game, GuardId> for Chase {
    fn update(&mut self, cx: &mut Cx) {
        let offset = cx.world.offset_to_hero(*cx.owner);
        if offset.abs() <= REACH {
            cx.change_to::<Attack>();
        } else {
            cx.world.guard(*cx.owner).x += 3.0 * cx.dt() * offset.signum();
        }
    }
}

struct Attack;

#[co::coroutine]
fn attack(#[world] game: &mut Game, id: GuardId) -> Goto {
    yield_!(swing(lend!(&mut game.guards[id.0]), lend!(&mut game.hero_hp)).finally(lower_sword(lend!(game.guard(id)))));
    yield_!(Wait::Secs(0.5));
    if game.offset_to_hero(id).abs() <= REACH { Goto::state::<Attack>() } else { Goto::state::<Chase>() }
}

#[co::coroutine]
fn swing(#[lent] guard: &mut Guard, #[lent] hero_hp: &mut u32) {
    guard.sword_raised = true;
    println!("{} raises a sword", guard.name);
    yield_!(Wait::Secs(0.6));
    *hero_hp -= 1;
    println!("{} hits the hero", guard.name);
}

#[co::coroutine]
fn lower_sword(#[lent] guard: &mut Guard) {
    guard.sword_raised = false;
    println!("{} lowers the sword", guard.name);
}

struct Stunned;

impl State<Game, GuardId> for Stunned {
    fn enter(&mut self, cx: &mut Cx) {
        let guard = cx.world.guard(*cx.owner);
        guard.hp -= 1;
        println!("{} {}", guard.name, if guard.hp == 0 { "falls" } else { "is stunned" });
        if guard.hp == 0 {
            cx.destroy_machine();
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        if cx.time_in_state() >= 0.8 {
            cx.change_to::<Chase>();
        }
    }
}

/// The hero walks on until a sword is raised, and then parries it.
fn move_hero(dt: f32, machines: &FsmManager<Game>, game: &mut Game) -> Result<(), Error> {
    let attacker = game.guards.iter().find(|guard| guard.sword_raised);
    match attacker.and_then(|guard| machines.find::<GuardId>(guard.name)) {
        Some(id) => machines.with(id, |guard| {
            let reaction_time = if game.hero_hp == 5 { 0.7 } else { 0.3 };
            if guard.time_in_state() < reaction_time {
                return Ok(());
            }
            println!("the hero parries");
            guard.change_to::<Stunned>(game)
        })?,
        None => {
            game.hero_x += dt;
            Ok(())
        }
    }
}

fn main() -> Result<(), Error> {
    let mut game = Game { hero_x: 0.0, hero_hp: 5, guards: Vec::new() };
    let sched = Scheduler::new();
    let machines = FsmManager::new();

    for (name, x) in [("Ash", 7.0), ("Birch", 16.0)] {
        let brain = Fsm::builder(name, GuardId(game.guards.len()))
            .scheduler(&sched)
            .state(Watch)
            .state(Chase)
            .coroutine(Attack, |cx| attack(*cx.owner))
            .state(Stunned);
        game.guards.push(Guard { name, x, hp: 2, sword_raised: false });
        let id = machines.create(brain, &mut game)?;
        machines.start(id, &mut game)?;
    }

    let mut modules = ModuleLoop::new();
    modules.add(sched).add(machines.clone());
    let dt = 1.0 / 60.0;
    while !machines.is_empty() {
        move_hero(dt, &machines, &mut game)?;
        modules.update(dt, dt, &mut game)?;
    }
    println!("the corridor is clear, and the hero has {} hp", game.hero_hp);
    modules.shutdown(&mut game)
}
