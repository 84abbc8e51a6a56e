//! The rules. Nothing here knows of rollback, apart from the blueprints and the `clone` options.

use std::collections::BTreeMap;

use coroutine_runtime::fsm::{Blueprint, Context, Error, FsmManager, Goto, Procedures, State};
use coroutine_runtime::{self as co, Group, Scheduler, Wait};

pub const STRIKE: u8 = 1;
pub const SLOW: u8 = 2;
pub const STUN: u8 = 4;

const STEP: f32 = 1.0 / 60.0;

/// The world. Ids are part of it, and rewind with it.
#[derive(Clone, Debug, Default, Hash)]
pub struct Arena {
    pub waves: u32,
    pub kills: u32,
    pub wounds: u32,
    pub spells: u32,
    orcs: BTreeMap<OrcId, Orc>,
    next_orc: OrcId,
    /// Those that have no machine yet.
    arrivals: Vec<OrcId>,
}

type OrcId = u32;

#[derive(Clone, Debug, Hash)]
struct Orc {
    hp: u32,
    distance: u32,
    /// All its scripts, which spells slow and hold together.
    scripts: Group,
}

#[derive(Clone)]
struct Hit(u32);

#[derive(Clone)]
struct Approach;
struct Attack;

#[derive(Clone)]
struct Recover {
    times: u32,
}

impl State<Arena, OrcId> for Approach {
    fn init(&mut self, cx: &mut Context<Arena, OrcId>) {
        cx.blackboard.set("scripts", cx.world.orcs[cx.owner].scripts).expect("the name is new");
    }

    fn enter(&mut self, cx: &mut Context<Arena, OrcId>) {
        cx.run(walk(*cx.owner));
    }

    fn update(&mut self, cx: &mut Context<Arena, OrcId>) {
        if !cx.world.orcs.contains_key(cx.owner) {
            cx.destroy_machine();
        }
    }

    fn destroy(&mut self, cx: &mut Context<Arena, OrcId>) {
        if let Some((sched, own)) = cx.scheduler().zip(cx.blackboard.get::<Group>("scripts").ok()) {
            sched.remove_group(*own);
        }
    }
}

impl State<Arena, OrcId> for Recover {
    fn enter(&mut self, _: &mut Context<Arena, OrcId>) {
        self.times += 1;
    }

    fn update(&mut self, cx: &mut Context<Arena, OrcId>) {
        if cx.time_in_state() >= 0.1 * self.times as f32 {
            cx.change_to::<Approach>();
        }
    }
}

fn orc_blueprint() -> Blueprint<Arena, OrcId> {
    Blueprint::new("orc")
        .state(Approach)
        .coroutine(Attack, |cx| attack(*cx.owner))
        .state(Recover { times: 0 })
        .value::<Group>()
}

#[co::coroutines(clone)]
mod scripts {
    use super::*;

    #[coroutine]
    pub fn walk(#[world] arena: &mut Arena, id: OrcId) -> Option<Goto> {
        while arena.orcs.get(&id)?.distance > 0 {
            yield_!(Wait::Interval(0.1));
            arena.orcs.get_mut(&id)?.distance -= 1;
        }
        Some(Goto::state::<Attack>())
    }

    #[coroutine]
    pub fn attack(#[world] arena: &mut Arena, id: OrcId) -> Goto {
        yield_!(Wait::Secs(0.3));
        let Some(orc) = arena.orcs.get_mut(&id) else { return Goto::destroy_machine() };
        orc.distance = 2;
        arena.wounds += 1;
        Goto::state::<Recover>()
    }

    /// Hits that come while it flinches or is stunned wait in its mailbox.
    #[coroutine]
    pub fn take_hits(#[world] arena: &mut Arena, id: OrcId) -> Option<()> {
        while arena.orcs.get(&id)?.hp > 0 {
            let Hit(damage) = yield_!(co::receive());
            let orc = arena.orcs.get_mut(&id)?;
            orc.hp = orc.hp.saturating_sub(damage);
            yield_!(Wait::Secs(0.15));
        }
        arena.kills += 1;
        Some(())
    }

    #[coroutine]
    pub fn bury(#[world] arena: &mut Arena, id: OrcId) {
        arena.orcs.remove(&id);
    }

    #[coroutine]
    pub fn slow(#[scheduler] sched: &Scheduler<Arena>, target: Group) {
        // The orc's group may have gone by either call.
        _ = sched.set_group_time_scale(target, 0.35);
        yield_!(Wait::Secs(0.7));
        _ = sched.set_group_time_scale(target, 1.0);
    }

    #[coroutine]
    pub fn stun(#[scheduler] sched: &Scheduler<Arena>, target: Group) {
        sched.hold_group(target);
        yield_!(Wait::Frames(12));
        sched.release_group(target);
    }

    #[coroutine]
    pub fn send_wave(#[world] arena: &mut Arena, #[scheduler] sched: &Scheduler<Arena>) -> Goto {
        arena.waves += 1;
        for _ in 0..=arena.waves.min(3) {
            let (id, scripts) = (arena.next_orc, sched.new_group());
            arena.next_orc += 1;
            arena.orcs.insert(id, Orc { hp: 5, distance: 3 + id % 4, scripts });
            arena.arrivals.push(id);
            sched.spawn_in(scripts, take_hits(id).finally(bury(id)));
            yield_!(Wait::Secs(0.25));
        }
        yield_!(co::wait_until(|arena: &Arena| arena.orcs.is_empty()));
        Goto::state::<Lull>()
    }

    #[coroutine]
    pub fn pause_then(next: Goto) -> Goto {
        yield_!(Wait::Secs(0.5));
        next
    }
}

use scripts::*;

struct Wave;
struct Lull;

/// All that rewinds.
pub struct Game {
    pub arena: Arena,
    pub sched: Scheduler<Arena>,
    pub flow: Procedures<Arena>,
    pub orcs: FsmManager<Arena>,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let (sched, mut flow, mut arena) = (Scheduler::new(), Procedures::new(), Arena::default());
        let waves = Blueprint::new("waves")
            .coroutine(Wave, |_| send_wave())
            .coroutine(Lull, |_| pause_then(Goto::state::<Wave>()));
        flow.init(waves.builder("waves", ()).scheduler(&sched), &mut arena)?;
        flow.start_at::<Lull>(&mut arena)?;
        Ok(Self { arena, sched, flow, orcs: FsmManager::new() })
    }

    /// One frame, with the buttons that each player holds.
    pub fn step(&mut self, buttons: impl Iterator<Item = u8>) -> Result<(), Box<dyn std::error::Error>> {
        let Self { arena, sched, flow, orcs } = self;
        for (player, buttons) in buttons.enumerate() {
            let Some(target) = arena.orcs.values().cycle().nth(player).map(|orc| orc.scripts) else { break };
            if buttons & STRIKE != 0 {
                sched.send(target, Hit(1 + player as u32))?;
            }
            if buttons & SLOW != 0 {
                sched.spawn(slow(target));
            }
            if buttons & STUN != 0 {
                sched.spawn(stun(target));
            }
            arena.spells += (buttons & (SLOW | STUN)).count_ones();
        }
        sched.tick(STEP, arena);
        flow.update(STEP, STEP, arena)?;
        for id in std::mem::take(&mut arena.arrivals) {
            let builder = orc_blueprint().builder(format!("orc {id}"), id).scheduler(sched);
            orcs.start(orcs.create(builder.inside(arena.orcs[&id].scripts), arena)?, arena)?;
        }
        Ok(orcs.update(STEP, STEP, arena)?)
    }
}
