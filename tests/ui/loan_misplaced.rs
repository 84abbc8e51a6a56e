#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn spend(#[lent] gold: &mut u32) {
    yield_!();
    *gold -= 1;
}

#[co::coroutine]
fn outside_a_yield() {
    let mut gold = 1;
    let call = spend(lend!(&mut gold));
    yield_!(call);
}

#[co::coroutine]
fn of_two_things() {
    let (mut gold, mut gems) = (1, 2);
    yield_!(spend(lend!(&mut gold, &mut gems)));
}

#[co::coroutine]
fn with_a_question_mark() -> Option<()> {
    let mut purses = vec![1];
    yield_!(spend(lend!(purses.first_mut()?)));
    None
}

#[co::coroutine]
fn with_an_inner_item(is_rich: bool) {
    if is_rich {
        static FIRST: usize = 0;
        let mut purses = vec![1];
        yield_!(spend(lend!(&mut purses[FIRST])));
    }
}

fn outside_a_coroutine() {
    co::lend!(&1);
}

fn main() {}
