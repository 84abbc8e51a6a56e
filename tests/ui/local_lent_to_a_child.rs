#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn say(line: &str) {
    yield_!();
    println!("{line}");
}

#[co::coroutine]
fn script() {
    let line = String::from("hello");
    yield_!(say(&line));
}

fn main() {}
