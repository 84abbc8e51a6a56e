use std::cell::Cell;
use std::rc::Rc;

#[co::coroutine]
fn set(c: Rc<Cell<i32>>) -> i32 {
    yield_!();
    c.set(5);
    5
}

#[co::coroutine]
fn entry() {
    let c = Rc::new(Cell::new(1));
    println!("{}", c.get() == yield_!(set(c.clone())));
}
