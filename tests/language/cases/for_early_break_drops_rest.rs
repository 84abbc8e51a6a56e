#[co::coroutine]
fn entry() {
    for n in [Noisy("a"), Noisy("b"), Noisy("c")] {
        yield_!();
        n.touch();
        if n.0 == "b" {
            break;
        }
    }
    println!("end");
    yield_!();
}
