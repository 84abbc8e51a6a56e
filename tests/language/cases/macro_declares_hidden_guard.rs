macro_rules! scope {
    () => {
        let _g = Noisy("hidden");
    };
}

#[co::coroutine]
fn entry() {
    yield_!();
    scope!();
    println!("end");
}
