use std::cell::Cell;

#[co::coroutine]
fn entry() {
    let c = Cell::new(1);
    let r = &c;
    let s = &c;
    yield_!();
    r.set(2);
    yield_!();
    println!("{}", s.get());
}
