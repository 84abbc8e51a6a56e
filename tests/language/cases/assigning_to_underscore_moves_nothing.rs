#[co::coroutine]
fn entry() {
    let _lamp = Noisy("lamp");
    yield_!();
    let _ = _lamp;
    yield_!();
    _ = _lamp;
    yield_!();
    println!("end");
}
