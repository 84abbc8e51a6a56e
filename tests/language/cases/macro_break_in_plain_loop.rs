macro_rules! stop {
    () => {
        break
    };
}

#[co::coroutine]
fn entry() {
    for _ in 0..2 {
        yield_!();
        loop {
            stop!();
        }
        println!("x");
    }
}
