#![allow(dead_code)]
use coroutine_runtime as co;

struct Party(Vec<String>);

impl Party {
    fn leader(&self) -> &str {
        &self.0[0]
    }
}

#[co::coroutine]
fn say(line: &str) {
    yield_!();
    println!("{line}");
}

#[co::coroutine]
fn kept(party: Party) {
    let leader = party.leader();
    yield_!(say("hello"));
    println!("{leader}");
}

#[co::coroutine]
fn passed(party: Party) {
    yield_!(say(party.leader()));
}

fn main() {}
