#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine(save)]
fn no_value() {
    #[if_missing]
    let gold = 1;
    yield_!();
    drop(gold);
}

#[co::coroutine(save)]
fn not_a_string() {
    #[was(coins)]
    let gold = 1;
    yield_!();
    drop(gold);
}

#[co::coroutine(save)]
fn two_locals() {
    #[if_missing((0, 0))]
    let (gold, gems) = (1, 2);
    yield_!();
    drop((gold, gems));
}

#[co::coroutine(save)]
fn name_in_use(coins: u32) {
    #[was = "coins"]
    let gold = coins;
    yield_!();
    drop(gold);
}

#[co::coroutine(save)]
fn from_the_world(#[world] purse: &mut u32) {
    #[if_missing(*purse)]
    let gold = *purse;
    yield_!();
    *purse += gold;
}

#[co::coroutine(save)]
fn wrong_type(#[world] purse: &mut u32) {
    #[if_missing("none")]
    let gold = *purse;
    yield_!();
    *purse += gold;
}

#[co::coroutine(save)]
fn may_be_moved(is_early: bool) {
    #[if_missing(String::new())]
    let _key = String::new();
    if is_early {
        drop(_key);
    }
    yield_!();
}

#[co::coroutine(save)]
fn yields() {
    yield_!(was = 1);
    yield_!(label = "a", was = 0);
    yield_!(label = "b", was = 2);
    yield_!(label = "c", was = 2);
}

fn main() {}
