//! A world that borrows. As in ggez, the engine lends its context for one call, so each frame makes a new `Frame`.

use coroutine_runtime::{self as co, Scheduler, Wait};

/// The engine's part, which the game never owns.
#[derive(Default)]
struct Context {
    captions: Vec<String>,
}

struct State {
    gold: u32,
    input_locked: bool,
}

/// All that a script can reach in one frame.
struct Frame<'a> {
    state: &'a mut State,
    ctx: &'a mut Context,
}

type Scripts = Scheduler<Frame<'static>, co::borrowing!(Frame<'_>)>;

#[co::coroutine]
fn say(#[world] cx: &mut Frame<'_>, #[lent] line: &str) {
    cx.ctx.captions.push(format!("{line} ({} gold)", cx.state.gold));
    yield_!(Wait::Secs(0.5));
}

#[co::coroutine]
fn pay_toll(#[world] cx: &mut Frame<'_>, toll: u32) {
    cx.state.input_locked = true;
    yield_!(say(lend!(&format!("Halt! The toll is {toll}."))));
    for _ in 0..toll {
        cx.state.gold -= 1;
        yield_!(Wait::Interval(0.1));
    }
    yield_!(say("You may pass."));
}

#[co::coroutine]
fn unlock_input(#[world] cx: &mut Frame<'_>) {
    cx.state.input_locked = false;
}

struct Game {
    state: State,
    scripts: Scripts,
}

impl Game {
    /// What the engine calls in each frame.
    fn update(&mut self, ctx: &mut Context, dt: f32) {
        self.scripts.tick(dt, &mut Frame { state: &mut self.state, ctx });
    }
}

fn main() {
    let mut game = Game { state: State { gold: 10, input_locked: false }, scripts: Scripts::borrowing() };
    game.scripts.spawn(pay_toll(3).finally(unlock_input()));

    let mut ctx = Context::default();
    while !game.scripts.is_empty() {
        game.update(&mut ctx, 1.0 / 60.0);
        for caption in ctx.captions.drain(..) {
            println!("frame {:2}: {caption}", game.scripts.time().frame());
        }
    }
    assert_eq!((game.state.gold, game.state.input_locked), (7, false));
}
