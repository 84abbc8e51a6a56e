fn eat(_: Noisy) -> bool {
    true
}

#[co::coroutine]
fn entry() {
    for c in [true, false] {
        let _g = Noisy("g");
        let _b = c && eat(_g);
        yield_!();
        println!("end");
    }
}
