//! The order of a pass, in crowds larger than the model test has.

use coroutine_runtime::{self as co, CoroutineId, Order, Scheduler, Wait};

use crate::*;

/// The kind and the number of each who has run in this frame.
type Turns = Vec<(usize, usize)>;

#[co::coroutine]
fn wander<const KIND: usize>(#[world] turns: &mut Turns, number: usize, mut rng: fastrand::Rng) {
    loop {
        yield_!([Wait::NextFrame, Wait::Frames(3), Wait::Secs(0.1), Wait::RealSecs(0.05)][rng.usize(..4)]);
        turns.push((KIND, number));
    }
}

#[test]
fn thousands_who_wake_together_run_in_order() {
    for order in [Order::ByStart, Order::ByType] {
        let (sched, mut rng) = (Scheduler::builder().order(order).build(), fastrand::Rng::with_seed(1));
        let (mut ids, mut total) = (Vec::<CoroutineId>::new(), 0);
        for _ in 0..30 {
            for number in ids.len()..ids.len() + 300 {
                // The first of each kind is started in the order of the kinds.
                ids.push(match if number < 2 { number } else { rng.usize(..2) } {
                    0 => sched.execute_once(wander::<0>(number, rng.fork()), &mut Turns::new()),
                    _ => sched.execute_once(wander::<1>(number, rng.fork()), &mut Turns::new()),
                });
            }
            (0..100).for_each(|_| _ = sched.stop(ids[rng.usize(..ids.len())]));
            let mut turns = Turns::new();
            sched.tick(DT, &mut turns);
            sched.__check_invariants();
            let key = |&(kind, number): &(usize, usize)| (if order == Order::ByType { kind } else { 0 }, number);
            assert!(turns.is_sorted_by(|a, b| key(a) < key(b)));
            total += turns.len();
        }
        assert!(total > 20_000, "only {total} turns were taken");
    }
}
