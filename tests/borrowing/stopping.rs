//! What a stop or a panic does to loans, and to the locals that they are made from.

use std::cell::RefCell;
use std::rc::Rc;

use coroutine_runtime::{self as co, Scheduler, Wait};

use crate::Game;
use crate::loans::{reload, shoot};

type Drops = Rc<RefCell<Vec<&'static str>>>;

struct Noisy(&'static str, Drops);

impl Drop for Noisy {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

#[co::coroutine]
fn put_back(#[world] game: &mut Game, #[lent] tool: &Noisy) {
    game.note(format!("{} after {:?}", tool.0, tool.1.borrow()));
}

#[co::coroutine]
fn work(#[world] game: &mut Game, #[lent] tool: &Noisy) {
    let _own = Noisy("own", Rc::clone(&tool.1));
    yield_!(co::all((Wait::Secs(9.0),)).finally(put_back(lend!(tool))));
}

#[co::coroutine]
fn shift(#[world] game: &mut Game, drops: Drops) {
    let _before = Noisy("before", Rc::clone(&drops));
    let tool = Noisy("tool", Rc::clone(&drops));
    let _after = Noisy("after", drops);
    yield_!(work(lend!(&tool)));
}

#[test]
fn a_stop_keeps_what_a_cleanup_borrows_until_that_has_run() {
    let (sched, mut game, drops) = (Scheduler::new(), Game::new(), Drops::default());
    let id = sched.execute_once(shift(Rc::clone(&drops)), &mut game);
    sched.stop(id);
    assert_eq!(*drops.borrow(), ["own", "after", "before"]);
    game.tick(&sched);
    assert_eq!(game.log, [r#"1: tool after ["own", "after", "before"]"#]);
    assert_eq!(*drops.borrow(), ["own", "after", "before", "tool"]);
}

#[test]
fn what_a_cleanup_borrows_is_dropped_even_if_that_never_runs() {
    let (sched, drops) = (Scheduler::new(), Drops::default());
    sched.stop(sched.execute_once(shift(Rc::clone(&drops)), &mut Game::new()));
    drop(sched);
    assert_eq!(*drops.borrow(), ["own", "after", "before", "tool"]);
}

#[test]
fn a_snapshot_between_a_stop_and_its_cleanup_holds_the_loan() {
    #[co::coroutine(clone)]
    fn script(#[world] game: &mut Game) {
        let mut ammo = 5;
        yield_!(shoot(lend!(&mut ammo), 5).finally(reload(lend!(&mut ammo))));
    }
    let (sched, copy, mut game) = (Scheduler::new(), Scheduler::new(), Game::new());
    let id = sched.execute_once(script(), &mut game);
    game.tick(&sched);
    sched.stop(id);
    copy.restore(&sched.snapshot().unwrap()).unwrap();
    game.tick(&copy);
    assert_eq!(game.log, ["2: reload at 4"]);
}

#[test]
fn a_loan_that_can_no_longer_be_made_fails_the_script_and_spares_the_other_cleanups() {
    #[co::coroutine]
    fn guard(#[lent] hp: &mut i32) {
        yield_!(co::all((Wait::NextFrame, Wait::Secs(9.0))).finally(reset(lend!(hp))));
    }

    #[co::coroutine]
    fn reset(#[lent] hp: &mut i32) {
        *hp = -1;
    }

    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        yield_!(co::all((guard(lend!(&mut game.enemies[1])), guard(lend!(&mut game.enemies[0])))));
    }

    let (sched, mut game, failures) = (Scheduler::new(), Game::new(), Rc::new(RefCell::new(Vec::new())));
    let seen = Rc::clone(&failures);
    sched.on_failure(move |failure| seen.borrow_mut().push(failure.to_string()));
    let id = sched.execute_once(script(), &mut game);
    game.enemies.pop();
    game.tick(&sched);
    assert_eq!((sched.status(id), game.enemies), (None, vec![-1]));
    // The resume, and then the cleanup that needs the same loan.
    assert_eq!(failures.borrow().iter().filter(|text| text.contains("index out of bounds")).count(), 2);
}
