//! Random trees of combinators, against a model that counts every wait down in every pass.

use std::mem;
use std::task::Poll;

use coroutine_runtime::{self as co, Erased, Wait, Yieldable};
use fastrand::Rng;

use crate::stage::{DT, Game, Stage, log, logged};

/// Spans are in half frames, so that they stay whole at half speed.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Leaf {
    Frames(i32),
    Scaled(i32),
    Real(i32),
    Fixed,
    EndOfFrame,
}

#[derive(Clone, Debug)]
enum Tree {
    Wait(Leaf),
    Mark(u32),
    Panic,
    InTurn(Vec<Tree>),
    All(Vec<Tree>),
    Race(Vec<Tree>),
    Timeout(Leaf, Box<Tree>),
    Finally(Box<Tree>, u32),
}

fn leaf(rng: &mut Rng) -> Leaf {
    let span = rng.i32(1..8);
    rng.choice([Leaf::Frames(span / 2 + 1), Leaf::Scaled(span), Leaf::Real(span), Leaf::Fixed, Leaf::EndOfFrame])
        .unwrap()
}

fn tree(rng: &mut Rng, depth: u32) -> Tree {
    let several = |rng: &mut Rng| (0..rng.u32(1..4)).map(|_| tree(rng, depth - 1)).collect();
    match if depth == 0 { rng.u32(5..100) } else { rng.u32(..6) } {
        0 => Tree::InTurn(several(rng)),
        1 => Tree::All(several(rng)),
        2 => Tree::Race(several(rng)),
        3 => Tree::Timeout(leaf(rng), Box::new(tree(rng, depth - 1))),
        4 => Tree::Finally(Box::new(tree(rng, depth - 1)), rng.u32(..1000)),
        5..50 => Tree::InTurn(vec![Tree::Wait(leaf(rng)), Tree::Mark(rng.u32(..1000))]),
        50..85 => Tree::Wait(leaf(rng)),
        85..97 => Tree::Mark(rng.u32(..1000)),
        _ => Tree::Panic,
    }
}

fn wait(leaf: Leaf) -> Wait {
    match leaf {
        Leaf::Frames(count) => Wait::Frames(count.cast_unsigned()),
        Leaf::Scaled(halves) => Wait::Secs(halves as f32 * DT / 2.0),
        Leaf::Real(halves) => Wait::RealSecs(halves as f32 * DT / 2.0),
        Leaf::Fixed => Wait::FixedUpdate,
        Leaf::EndOfFrame => Wait::EndOfFrame,
    }
}

#[co::coroutine]
fn mark(number: u32) {
    log(number);
}

#[co::coroutine]
fn fail() {
    // Unlike `panic!`, this prints nothing.
    std::panic::resume_unwind(Box::new(()));
}

#[co::coroutine]
fn in_turn(#[world] _game: &mut Game, steps: Vec<Erased<Game>>) {
    for step in steps {
        yield_!(step);
    }
}

#[co::coroutine]
fn then<X: Yieldable<Game>>(#[world] _game: &mut Game, script: X, describe: fn(X::Output) -> String) {
    log(describe(yield_!(script)));
}

fn build(tree: &Tree) -> Erased<Game> {
    let each = |trees: &[Tree]| trees.iter().map(build).collect::<Vec<_>>();
    match tree {
        Tree::Wait(leaf) => Erased::new(wait(*leaf)),
        Tree::Mark(number) => mark(*number).erased(),
        Tree::Panic => fail().erased(),
        Tree::InTurn(steps) => in_turn(each(steps)).erased(),
        Tree::All(branches) => then(co::all(each(branches)), |_| "all".into()).erased(),
        Tree::Race(branches) => then(co::race(each(branches)), |(index, ())| format!("won {index}")).erased(),
        Tree::Timeout(limit, work) => {
            then(co::timeout(wait(*limit), build(work)), |result| format!("won {}", u8::from(result.is_err()))).erased()
        }
        Tree::Finally(body, number) => build(body).finally(mark(*number)).erased(),
    }
}

#[derive(Clone, Copy)]
enum Pass {
    Start,
    Fixed,
    Update { halves: i32 },
    EndOfFrame,
}

/// A [`Tree`] in progress.
enum Node {
    Unstarted(Tree),
    Waiting { left: Leaf, since_frame: u32 },
    InTurn(Vec<Node>),
    All(Vec<Node>),
    Race(Vec<Node>),
    Finally(Box<Node>, u32),
    Ended,
}

struct Panicked;

impl Node {
    fn start(tree: Tree, frame: u32) -> Result<Self, Panicked> {
        let each = |trees: Vec<Tree>| trees.into_iter().map(Self::Unstarted).collect();
        Ok(match tree {
            Tree::Wait(left) => Self::Waiting { left, since_frame: frame },
            Tree::Mark(number) => {
                log(number);
                Self::Ended
            }
            Tree::Panic => return Err(Panicked),
            Tree::InTurn(steps) => Self::InTurn(each(steps)),
            Tree::All(branches) => Self::All(each(branches)),
            Tree::Race(branches) => Self::Race(each(branches)),
            Tree::Timeout(limit, work) => Self::Race(each(vec![*work, Tree::Wait(limit)])),
            Tree::Finally(body, number) => Self::Finally(Box::new(Self::Unstarted(*body)), number),
        })
    }

    fn step(&mut self, mut pass: Pass, frame: u32) -> Result<Poll<()>, Panicked> {
        if let Self::Unstarted(tree) = self {
            *self = Self::start(tree.clone(), frame)?;
            pass = Pass::Start;
        }
        let done = match self {
            Self::Waiting { left, since_frame } => {
                let count_down = |left: &mut i32, by| {
                    *left -= if frame > *since_frame { by } else { 0 };
                    *left <= 0
                };
                match (left, pass) {
                    (Leaf::Frames(left), Pass::Update { .. }) => count_down(left, 1),
                    (Leaf::Scaled(left), Pass::Update { halves }) => count_down(left, halves),
                    (Leaf::Real(left), Pass::Update { .. }) => count_down(left, 2),
                    (Leaf::Fixed, Pass::Fixed) | (Leaf::EndOfFrame, Pass::EndOfFrame) => true,
                    _ => false,
                }
            }
            Self::InTurn(steps) => {
                while !steps.is_empty() && steps[0].step(pass, frame)?.is_ready() {
                    steps.remove(0);
                }
                steps.is_empty()
            }
            Self::All(branches) => {
                let mut done = true;
                for branch in branches {
                    done &= branch.step(pass, frame)?.is_ready();
                }
                done.then(|| log("all")).is_some()
            }
            Self::Race(branches) => {
                for (index, branch) in branches.iter_mut().enumerate() {
                    if branch.step(pass, frame)?.is_ready() {
                        self.stop();
                        log(format_args!("won {index}"));
                        return Ok(Poll::Ready(()));
                    }
                }
                false
            }
            Self::Finally(body, _) => body.step(pass, frame)?.is_ready(),
            Self::Unstarted(_) | Self::Ended => true,
        };
        if done {
            self.stop();
        }
        Ok(if done { Poll::Ready(()) } else { Poll::Pending })
    }

    fn stop(&mut self) {
        match mem::replace(self, Self::Ended) {
            Self::InTurn(mut parts) | Self::All(mut parts) | Self::Race(mut parts) => {
                parts.iter_mut().for_each(Self::stop);
            }
            Self::Finally(mut body, number) => {
                body.stop();
                log(number);
            }
            Self::Unstarted(_) | Self::Waiting { .. } | Self::Ended => {}
        }
    }

    /// Runs one pass, and gives what it logged and how many failures it had.
    fn run(&mut self, pass: Pass, frame: u32) -> (String, usize) {
        let failed = self.step(pass, frame).is_err();
        if failed {
            self.stop();
        }
        (logged(), failed.into())
    }
}

#[test]
fn nested_combinators_do_what_the_model_does_under_pause_scale_stop_and_failure() {
    let mut lines = 0;
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let tree = Tree::InTurn(vec![tree(rng, 4), tree(rng, 3)]);
        let (mut stage, mut model) = (Stage::new(), Node::Unstarted(tree.clone()));
        let id = stage.sched.execute_once(build(&tree), &mut stage.game);
        assert_eq!((logged(), stage.take_failures().len()), model.run(Pass::Start, 0), "seed {seed}");

        let (mut paused, mut halves) = (false, 2);
        for frame in 1..rng.u32(2..25) {
            paused ^= rng.u32(..5) == 0;
            let _ = if paused { stage.sched.pause(id) } else { stage.sched.continue_(id) };
            halves = rng.choice([halves, halves, halves, 0, 1, 2, 4]).unwrap();
            stage.sched.set_time_scale(halves as f32 / 2.0).unwrap();
            stage.sched.begin_frame(DT);
            let fixed_passes = (0..rng.u32(..3)).map(|_| Pass::Fixed);
            for pass in fixed_passes.chain([Pass::Update { halves }, Pass::EndOfFrame]) {
                match pass {
                    Pass::Fixed => stage.sched.fixed_update(&mut stage.game),
                    Pass::Update { .. } => stage.sched.update(&mut stage.game),
                    _ => stage.sched.end_of_frame(&mut stage.game),
                }
                let found = (logged(), stage.take_failures().len());
                let expected = if paused { (String::new(), 0) } else { model.run(pass, frame) };
                assert_eq!(found, expected, "seed {seed}, frame {frame}: {tree:?}");
                lines += usize::from(!found.0.is_empty());
            }
        }

        stage.sched.shutdown(&mut stage.game);
        let found = logged();
        model.stop();
        assert_eq!(found, logged(), "seed {seed}, at the stop: {tree:?}");
    }
    assert!(lines > 3000, "the scenarios did too little: {lines}");
}
