use std::cell::RefCell;
use std::rc::Rc;

#[co::coroutine]
fn entry() {
    let c = Rc::new(RefCell::new(1));
    *c.borrow_mut() += yield_!(slow(1));
    {
        let mut b = c.borrow_mut();
        *b += 1;
    }
    yield_!();
    let n = *c.borrow();
    yield_!();
    println!("{n}");
}
