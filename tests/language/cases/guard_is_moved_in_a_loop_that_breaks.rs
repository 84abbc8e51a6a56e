#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    for i in 0..3 {
        yield_!();
        if i == 1 {
            drop(_g);
            break;
        }
    }
    yield_!();
    println!("end");
}
