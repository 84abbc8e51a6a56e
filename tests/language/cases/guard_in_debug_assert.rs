fn eat(_: Noisy) -> bool {
    true
}

#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    debug_assert!(eat(_g));
    yield_!();
    println!("end");
}
