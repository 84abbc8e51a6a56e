#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    yield_!();
    let _v = vec![_g];
    yield_!();
    println!("end");
}
