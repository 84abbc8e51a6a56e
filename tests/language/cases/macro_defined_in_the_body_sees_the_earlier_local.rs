#[co::coroutine]
fn entry() {
    let x = 1;
    macro_rules! get {
        () => {
            x
        };
    }
    let x = 2;
    yield_!();
    println!("{} {x}", get!());
}
