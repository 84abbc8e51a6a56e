//! A game with every holder of machines, which a seed drives at random.
//!
//! The fixtures are saves of it, so treat an edit here as a patch to a released game.

use coroutine_runtime::fsm::{
    self, Blueprint, Context, Fsm, FsmBuilder, FsmId, FsmManager, Goto, Machines, Procedures, State,
};
use coroutine_runtime::save::{self, Registry, Save, Saved};
use coroutine_runtime::{self as co, Group, Scheduler, Wait};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Town {
    pub trace: Vec<String>,
    seed: u64,
    born: u32,
    managed: Vec<FsmId<u32>>,
    street: Option<Group>,
}

impl Town {
    /// Written out, since a fixture needs the same numbers for ever.
    pub fn roll(&mut self, sides: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as usize % sides
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Idle {
    pub visits: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Busy;
pub struct Scripted;

fn note<O>(cx: &mut Context<Town, O>, what: impl std::fmt::Debug) {
    let mood = cx.blackboard.get::<String>("mood").ok().cloned();
    cx.world.trace.push(format!("{} {what:?} {} {mood:?}", cx.machine_name(), cx.time_in_state()));
}

impl<O: std::fmt::Debug> State<Town, O> for Idle {
    fn init(&mut self, cx: &mut Context<Town, O>) {
        note(cx, "init");
    }

    fn enter(&mut self, cx: &mut Context<Town, O>) {
        self.visits += 1;
        let owner = format!("{:?}", cx.owner);
        note(cx, (self.visits, owner));
    }

    fn update(&mut self, cx: &mut Context<Town, O>) {
        match cx.world.roll(8) {
            0 => cx.change_to::<Busy>(),
            1 => cx.change_to::<Scripted>(),
            2 => cx.blackboard.set("mood", cx.world.roll(9).to_string()).unwrap(),
            3 => _ = cx.blackboard.remove::<String>("mood"),
            _ => {}
        }
    }

    fn destroy(&mut self, cx: &mut Context<Town, O>) {
        note(cx, "destroy");
    }
}

impl<O> State<Town, O> for Busy {
    fn enter(&mut self, cx: &mut Context<Town, O>) {
        let (id, group) = (cx.run(errand(Goto::stay()).finally(tidy())), cx.group());
        note(cx, (id, group, cx.manager().is_some()));
    }

    fn update(&mut self, cx: &mut Context<Town, O>) {
        if cx.time_in_state() > 0.35 {
            cx.change_to::<Idle>();
        }
    }

    fn leave(&mut self, cx: &mut Context<Town, O>, shutdown: bool) {
        note(cx, shutdown);
    }
}

#[co::coroutine(clone, save = "errand")]
pub fn errand(#[world] town: &mut Town, next: Goto) -> Goto {
    yield_!(Wait::Secs(town.roll(6) as f32 / 10.0));
    town.trace.push(format!("{next:?}"));
    next
}

#[co::coroutine(clone, save = "tidy")]
fn tidy(#[world] town: &mut Town) {
    town.trace.push("tidy".into());
}

fn blueprint<O>(name: &'static str) -> Blueprint<Town, O, Saved>
where
    O: Clone + Send + Sync + std::fmt::Debug + Serialize + serde::de::DeserializeOwned + 'static,
{
    let script = |cx: &mut Context<Town, O>| {
        errand(if cx.world.roll(5) == 0 { Goto::destroy_machine() } else { Goto::state::<Idle>() })
    };
    Blueprint::saved(name).state(Idle { visits: 0 }).state(Busy).coroutine(Scripted, script).value::<String>()
}

pub fn villager() -> Blueprint<Town, u32, Saved> {
    blueprint("villager")
}

pub fn scripts() -> Registry<Town> {
    Registry::new().with(errand).with(|| errand(Goto::stay()).finally(tidy()))
}

pub fn registry() -> Registry<Town> {
    scripts().with_blueprint(&villager()).with_blueprint(&blueprint::<()>("flow"))
}

pub struct Game {
    pub town: Town,
    pub sched: Scheduler<Town>,
    flow: Procedures<Town>,
    pub mayor: Fsm<Town, u32>,
    crowd: Vec<Fsm<Town, u32>>,
    pub managed: FsmManager<Town>,
}

fn newcomer(sched: &Scheduler<Town>, town: &mut Town) -> FsmBuilder<Town, u32> {
    town.born += 1;
    let builder = villager().builder(format!("v{}", town.born), town.born).scheduler(sched);
    if town.roll(2) == 0 { builder.inside(town.street.unwrap()) } else { builder }
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let sched = Scheduler::new();
        let mut town = Town { seed, street: Some(sched.new_group()), ..Town::default() };
        let mut mayor = newcomer(&sched, &mut town).build(&mut town).unwrap();
        mayor.start(&mut town).unwrap();
        Self { town, sched, flow: Procedures::new(), mayor, crowd: Vec::new(), managed: FsmManager::new() }
    }

    /// It ends after the tick, so that a `Goto` is often pending.
    pub fn frame(&mut self) {
        (0..self.town.roll(3)).for_each(|_| self.act().unwrap());
        let Self { town, sched, flow, mayor, crowd, managed } = self;
        fsm::Module::update(flow, 0.1, 0.1, town).unwrap();
        crowd.iter_mut().chain([mayor]).for_each(|machine| machine.update(0.1, 0.1, town).unwrap());
        managed.update(0.1, 0.1, town).unwrap();
        if let Some(&id) = town.managed.first().filter(|_| town.born.is_multiple_of(5)) {
            // Its last hooks wait for the next update.
            _ = managed.with(id, |_| managed.destroy(id, town));
        }
        sched.tick(0.1, town);
        town.managed.retain(|&id| managed.contains(id));
        town.trace.push(format!("{} {:?}", sched.len(), town.managed));
    }

    fn act(&mut self) -> Result<(), fsm::Error> {
        let Self { town, sched, flow, crowd, managed, .. } = self;
        match town.roll(9) {
            0 | 1 => {
                let id = managed.create(newcomer(sched, town), town)?;
                town.managed.push(id);
                if town.roll(5) > 0 {
                    managed.start(id, town)?;
                }
            }
            2 => {
                crowd.push(newcomer(sched, town).build(town)?);
                crowd.last_mut().unwrap().start_at::<Busy>(town)?;
            }
            3 if !crowd.is_empty() => _ = crowd.remove(0),
            4 if !flow.is_running() => {
                flow.init(blueprint("flow").builder("flow", ()).scheduler(sched), town)?;
                flow.start_at::<Scripted>(town)?;
            }
            5 => sched.set_group_time_scale(town.street.unwrap(), [0.5, 1.0, 3.0][town.roll(3)]).unwrap(),
            6 => town.managed.pop().map_or(Ok(()), |id| managed.destroy(id, town))?,
            7 => sched.shrink_to_fit(),
            _ => {}
        }
        Ok(())
    }

    fn machines(&self) -> [&dyn Machines<Town>; 4] {
        [&self.flow, &self.mayor, &self.crowd, &self.managed]
    }

    pub fn snapshot(&self) -> fsm::Snapshot<Town> {
        self.sched.snapshot_machines(&self.machines()).unwrap()
    }

    pub fn save(&self) -> Save {
        self.sched.save_machines(&registry(), &self.machines()).unwrap()
    }

    pub fn restore(&mut self, snapshot: &fsm::Snapshot<Town>, then: &Town) {
        let Self { town, sched, flow, mayor, crowd, managed } = self;
        town.clone_from(then);
        sched.handle().restore_machines(snapshot, &mut [flow, mayor, crowd, managed]).unwrap();
    }

    pub fn load(&mut self, save: &Save, then: &Town) -> Result<(), save::Error> {
        let Self { town, sched, flow, mayor, crowd, managed } = self;
        sched.handle().load_machines(save, &registry(), &mut [flow, mayor, crowd, managed])?;
        town.clone_from(then);
        Ok(())
    }
}
