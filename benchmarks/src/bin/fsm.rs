//! One frame of 10,000 three-state machines, beside the same logic as a hand-written `match`.

use coroutine_benchmarks::{Contest, run_scenes};
use coroutine_runtime::Scheduler;
use coroutine_runtime::fsm::{Context, Fsm, FsmBuilder, FsmManager, State};

const MACHINES: usize = 10_000;
/// A round is one frame, so each contestant finds the cache filled by other work, as it would in a game.
const ROUNDS: usize = 2_000;
const WITH_SCHEDULER: &str = "FsmManager, with a scheduler";
const DT: f32 = 1.0 / 64.0;

/// The world: a sum of all that the guards do.
type Checksum = u64;

#[derive(Clone, Copy)]
struct Guard {
    distance: u64,
    /// How long it stays in each state.
    patience: f32,
}

impl Guard {
    fn enter(&self, speed: u64, checksum: &mut Checksum) {
        *checksum += speed + 1;
    }

    fn advance(&mut self, speed: u64, checksum: &mut Checksum) {
        self.distance += speed;
        *checksum += self.distance;
    }
}

macro_rules! states {
    ($($state:ident at $speed:literal, then $next:ident;)*) => {
        $(
            struct $state;

            impl State<Checksum, Guard> for $state {
                fn enter(&mut self, cx: &mut Context<Checksum, Guard>) {
                    cx.owner.enter($speed, cx.world);
                }

                fn update(&mut self, cx: &mut Context<Checksum, Guard>) {
                    cx.owner.advance($speed, cx.world);
                    if cx.time_in_state() >= cx.owner.patience {
                        cx.change_to::<$next>();
                    }
                }
            }
        )*

        enum Mode {
            $($state),*
        }

        fn update_by_hand(guard: &mut Guard, mode: &mut Mode, time: &mut f32, checksum: &mut Checksum) {
            *time += DT;
            let next = match mode {
                $(Mode::$state => {
                    guard.advance($speed, checksum);
                    (*time >= guard.patience).then_some(Mode::$next)
                })*
            };
            if let Some(next) = next {
                (*mode, *time) = (next, 0.0);
                match mode {
                    $(Mode::$state => guard.enter($speed, checksum),)*
                }
            }
        }
    };
}

states! {
    Rest at 0, then Walk;
    Walk at 1, then Run;
    Run at 3, then Rest;
}

fn builders(guards: &[Guard]) -> impl Iterator<Item = FsmBuilder<Checksum, Guard>> {
    (0..).zip(guards).map(|(n, &guard)| Fsm::builder(format!("guard {n}"), guard).state(Rest).state(Walk).state(Run))
}

fn manage(builders: impl Iterator<Item = FsmBuilder<Checksum, Guard>>) -> FsmManager<Checksum> {
    let machines = FsmManager::new();
    for builder in builders {
        machines.start(machines.create(builder, &mut 0).unwrap(), &mut 0).unwrap();
    }
    machines
}

fn round(mut frame: impl FnMut(&mut Checksum)) -> impl FnMut() -> Checksum {
    move || {
        let mut checksum = 0;
        frame(&mut checksum);
        checksum
    }
}

fn compare(title: &str, targets: &[(&str, f64)], mut patience: impl FnMut() -> f32) {
    let guards: Vec<_> = (0..MACHINES).map(|_| Guard { distance: 0, patience: patience() }).collect();
    let mut by_hand: Vec<_> = guards.iter().map(|&guard| (guard, Mode::Rest, 0.0)).collect();
    let mut lone: Vec<_> = builders(&guards).map(|builder| builder.build(&mut 0).unwrap()).collect();
    lone.iter_mut().for_each(|machine| machine.start(&mut 0).unwrap());
    let managed = manage(builders(&guards));
    let sched = Scheduler::new();
    let with_groups = manage(builders(&guards).map(|builder| builder.scheduler(&sched)));

    Contest::new(title, "machine", MACHINES)
        .with("match", round(|sum| by_hand.iter_mut().for_each(|(g, mode, time)| update_by_hand(g, mode, time, sum))))
        .with("Vec<Fsm>", round(|sum| lone.iter_mut().for_each(|machine| machine.update(DT, DT, sum).unwrap())))
        .with("FsmManager", round(|sum| managed.update(DT, DT, sum).unwrap()))
        .with(WITH_SCHEDULER, round(|sum| with_groups.update(DT, DT, sum).unwrap()))
        .run_counted(ROUNDS, "match", targets);
}

fn calm() {
    let (title, mut rng) = ("calm: 10,000 machines, each changing state every 0.5 to 2 s", fastrand::Rng::with_seed(1));
    compare(title, &[(WITH_SCHEDULER, 7.0)], || 0.5 + 1.5 * rng.f32());
}

fn main() {
    let restless = || compare("restless: 10,000 machines, each changing state every frame", &[], || 0.0);
    run_scenes(&[("calm", calm), ("restless", restless)]);
}
