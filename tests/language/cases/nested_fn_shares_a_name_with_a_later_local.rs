#[co::coroutine]
fn entry() {
    fn size() -> i32 {
        1
    }
    let a = size();
    yield_!();
    let size = a + size();
    yield_!();
    println!("{size}");
}
