//! A game's flow as procedures: launch, loading, menu, play and game over. A bot plays two rounds and quits.

use coroutine_runtime::fsm::{Context, Error, Goto, ModuleLoop, Procedures, State};
use coroutine_runtime::{self as co, Scheduler, Wait};

#[derive(Default)]
struct Game {
    rounds_played: u32,
    lives: u32,
    score: u32,
}

struct Launch;

impl State<Game> for Launch {
    fn enter(&mut self, cx: &mut Context<Game>) {
        println!("[launch]");
        cx.change_to::<Loading>();
    }
}

/// This procedure is only a name: `load` is all that it does.
struct Loading;

#[co::coroutine]
fn load() -> Goto {
    println!("[loading]");
    for asset in ["sprites", "sounds", "levels"] {
        yield_!(Wait::Secs(0.2));
        println!("  loaded {asset}");
    }
    Goto::state::<Menu>()
}

struct Menu;

impl State<Game> for Menu {
    fn enter(&mut self, _: &mut Context<Game>) {
        println!("[menu]");
    }

    fn update(&mut self, cx: &mut Context<Game>) {
        if cx.world.rounds_played == 2 {
            cx.destroy_machine();
        } else if cx.time_in_state() >= 0.5 {
            cx.change_to::<Play>();
        }
    }

    fn leave(&mut self, _: &mut Context<Game>, shutdown: bool) {
        println!("  {}", if shutdown { "quit" } else { "start" });
    }
}

struct Play;

impl State<Game> for Play {
    fn enter(&mut self, cx: &mut Context<Game>) {
        cx.world.rounds_played += 1;
        cx.world.lives = 2;
        cx.world.score = 0;
        println!("[play] round {}", cx.world.rounds_played);
        // Both loop for ever, and end when this procedure leaves.
        cx.run(collect_coins());
        cx.run(take_hits());
    }

    fn update(&mut self, cx: &mut Context<Game>) {
        if cx.world.lives == 0 {
            cx.change_to::<GameOver>();
        }
    }
}

#[co::coroutine]
fn collect_coins(#[world] game: &mut Game) {
    loop {
        yield_!(Wait::Interval(0.25));
        game.score += 10 * game.rounds_played;
    }
}

#[co::coroutine]
fn take_hits(#[world] game: &mut Game) {
    loop {
        yield_!(Wait::Secs(0.8));
        game.lives -= 1;
        println!("  hit: {} left", game.lives);
    }
}

#[derive(Default)]
struct GameOver {
    best: u32,
}

impl State<Game> for GameOver {
    fn enter(&mut self, cx: &mut Context<Game>) {
        self.best = self.best.max(cx.world.score);
        println!("[game over] score {}, best {}", cx.world.score, self.best);
    }

    fn update(&mut self, cx: &mut Context<Game>) {
        if cx.time_in_state() >= 1.0 {
            cx.change_to::<Menu>();
        }
    }
}

fn main() -> Result<(), Error> {
    let mut game = Game::default();
    let sched = Scheduler::new();

    let procedures = Procedures::builder()
        .scheduler(&sched)
        .state(Launch)
        .coroutine(Loading, |_| load())
        .state(Menu)
        .state(Play)
        .state(GameOver::default());
    let mut flow = Procedures::new();
    flow.init(procedures, &mut game)?;
    flow.start_at::<Launch>(&mut game)?;

    let mut modules = ModuleLoop::new();
    modules.add(sched).add(flow);
    let dt = 1.0 / 60.0;
    while modules.get::<Procedures<Game>>().is_some_and(Procedures::is_running) {
        modules.update(dt, dt, &mut game)?;
    }
    modules.shutdown(&mut game)
}
