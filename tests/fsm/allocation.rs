//! What running machines costs in memory.

use coroutine_runtime::fsm::{Context, Fsm, FsmBuilder, FsmManager, ModuleLoop, Procedures, State};

use crate::common::{allocations, live_bytes};

struct Ping;
struct Pong;

/// The world counts changes of state.
impl State<u32> for Ping {
    fn init(&mut self, cx: &mut Context<u32>) {
        cx.blackboard.set("last", 0_u32).unwrap();
    }

    fn update(&mut self, cx: &mut Context<u32>) {
        cx.change_to::<Pong>();
    }

    fn leave(&mut self, cx: &mut Context<u32>, _: bool) {
        *cx.world += 1;
        cx.blackboard.set("last", *cx.world).unwrap();
    }
}

impl State<u32> for Pong {
    fn update(&mut self, cx: &mut Context<u32>) {
        *cx.world += 1;
        cx.change_to::<Ping>();
    }
}

fn rally(name: &str) -> FsmBuilder<u32> {
    Fsm::builder(name, ()).state(Ping).state(Pong)
}

#[test]
fn updates_and_changes_allocate_nothing_from_the_first_frame() {
    let mut changes = 0;
    let (machines, mut flow, mut modules) = (FsmManager::new(), Procedures::new(), ModuleLoop::new());
    let id = machines.create(rally("managed"), &mut changes).unwrap();
    flow.init(rally("flow"), &mut changes).unwrap();
    machines.start(id, &mut changes).unwrap();
    flow.start_at::<Ping>(&mut changes).unwrap();
    modules.add(machines).add(flow);

    assert_eq!(allocations(|| (0..100).for_each(|_| modules.update(0.1, 0.1, &mut changes).unwrap())), 0);
    assert_eq!(changes, 200);
}

#[test]
fn destroyed_machines_leave_nothing_behind() {
    let machines = FsmManager::new();
    let churn = |count| {
        for serial in 0..count {
            let id = machines.create(rally(&format!("{serial:05}")), &mut 0).unwrap();
            machines.destroy(id, &mut 0).unwrap();
        }
        live_bytes()
    };
    assert_eq!(churn(10), churn(10_000));
}
