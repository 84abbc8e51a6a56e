//! States that log each hook, and act on cue.

use std::collections::HashMap;
use std::rc::Rc;

use coroutine_runtime::fsm::{Context, Fsm, FsmBuilder, State};

type Cue = Rc<dyn Fn(&mut Context<World>)>;

#[derive(Default)]
pub struct World {
    log: Vec<String>,
    cues: HashMap<&'static str, Cue>,
}

impl World {
    /// Runs `action` inside every hook that is logged as `hook`.
    pub fn on(&mut self, hook: &'static str, action: impl Fn(&mut Context<World>) + 'static) {
        self.cues.insert(hook, Rc::new(action));
    }

    pub fn note(&mut self, line: impl Into<String>) {
        self.log.push(line.into());
    }

    /// What was logged since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.log).join(", ")
    }
}

/// The one machine of most tests. Hooks of any other are logged with its name in front.
pub const MAIN: &str = "main";

fn hook(cx: &mut Context<World>, hook: &str) {
    let line = if cx.machine_name() == MAIN { hook.to_owned() } else { format!("{}:{hook}", cx.machine_name()) };
    let cue = cx.world.cues.get(line.as_str()).cloned();
    cx.world.note(line);
    if let Some(cue) = cue {
        cue(cx);
    }
}

macro_rules! probes {
    ($($name:ident),*) => {$(
        pub struct $name;

        impl State<World> for $name {
            fn init(&mut self, cx: &mut Context<World>) {
                hook(cx, concat!(stringify!($name), ".init"));
            }

            fn enter(&mut self, cx: &mut Context<World>) {
                hook(cx, concat!(stringify!($name), ".enter"));
            }

            fn update(&mut self, cx: &mut Context<World>) {
                hook(cx, concat!(stringify!($name), ".update"));
            }

            fn leave(&mut self, cx: &mut Context<World>, shutdown: bool) {
                hook(cx, &format!("{}.{}", stringify!($name), if shutdown { "shutdown" } else { "leave" }));
            }

            fn destroy(&mut self, cx: &mut Context<World>) {
                hook(cx, concat!(stringify!($name), ".destroy"));
            }
        }
    )*};
}

probes!(A, B, C, Stranger);

pub fn abc() -> FsmBuilder<World> {
    Fsm::builder(MAIN, ()).state(A).state(B).state(C)
}

/// A machine in `A`, and a world with an empty log.
pub fn running() -> (Fsm<World>, World) {
    let mut world = World::default();
    let mut machine = abc().build(&mut world).unwrap();
    machine.start(&mut world).unwrap();
    world.take();
    (machine, world)
}
