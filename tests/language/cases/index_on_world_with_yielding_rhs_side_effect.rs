#[co::coroutine]
fn pop(#[world] w: &mut World) -> u32 {
    yield_!();
    w.queue.pop().unwrap()
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let i = 0;
    w.queue[i] = yield_!(pop());
    let n = w.queue.len();
    w.queue[n - 2] += yield_!(pop());
}
