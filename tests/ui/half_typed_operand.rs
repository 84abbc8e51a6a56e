#[coroutine_runtime::coroutine]
fn blink() {
    yield_!(coroutine_runtime::Wait::);
}

fn main() {
    let _ = blink();
}
