use std::cell::RefCell;

#[co::coroutine]
fn f() -> i32 {
    let c = RefCell::new(1);
    yield_!();
    yield_!();
    *c.borrow()
}

#[co::coroutine]
fn entry() {
    println!("{}", yield_!(f()));
}
