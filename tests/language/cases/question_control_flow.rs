use std::ops::ControlFlow;

#[co::coroutine]
fn f(c: ControlFlow<i32>) -> ControlFlow<i32, u8> {
    yield_!();
    c?;
    ControlFlow::Continue(1)
}

#[co::coroutine]
fn entry() {
    println!("{:?}", yield_!(f(ControlFlow::Break(1))));
}
