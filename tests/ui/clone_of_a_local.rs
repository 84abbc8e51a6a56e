#![allow(dead_code)]
use coroutine_runtime as co;

struct Ticket;

#[co::coroutine(clone)]
fn script() {
    let ticket = Ticket;
    yield_!();
    drop(ticket);
}

fn main() {}
