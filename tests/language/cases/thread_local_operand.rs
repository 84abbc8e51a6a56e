use std::cell::Cell;

thread_local!(static C: Cell<i32> = Cell::new(0));

#[co::coroutine]
fn entry() {
    C.set(1);
    let a = C.get() + {
        C.set(5);
        yield_!(slow(1))
    };
    println!("{a}");
}
