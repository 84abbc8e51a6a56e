use coroutine_runtime::{self as co, Scheduler};

struct Frame<'a> {
    hp: &'a mut u32,
}

type Scripts = Scheduler<Frame<'static>, co::borrowing!(Frame<'_>)>;

impl Frame<'_> {
    #[co::coroutine]
    fn heal(#[world] &mut self) {
        *self.hp += 1;
    }
}

fn start_a_method(sched: &Scripts) {
    sched.spawn(Frame::heal());
}

fn tick_an_owned_scheduler(sched: &Scheduler<Frame<'static>>) {
    let mut hp = 0;
    sched.tick(0.1, &mut Frame { hp: &mut hp });
}

fn main() {}
