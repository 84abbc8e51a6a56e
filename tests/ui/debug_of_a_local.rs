#![allow(dead_code)]
use coroutine_runtime as co;

struct Ticket;

#[co::coroutine(debug)]
fn script() {
    let ticket = Ticket;
    yield_!();
    drop(ticket);
}

fn main() {}
