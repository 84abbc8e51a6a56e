macro_rules! some {
    ($inner:pat) => {
        Some($inner)
    };
}

#[co::coroutine]
fn entry() {
    let n = 1;
    if let some!(n) = Some(2) {
        yield_!();
        println!("{n}");
    }
    let some!(mut n) = Some(n + 2) else { return };
    yield_!();
    n += 1;
    println!("{n}");
}
