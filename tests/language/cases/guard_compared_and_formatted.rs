#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    let _s = String::from("s");
    println!("{:?} {}", _g, _s == "s");
    assert_eq!(_s, "s");
    yield_!();
    println!("end");
}
