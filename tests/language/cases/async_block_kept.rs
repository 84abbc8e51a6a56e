#[co::coroutine]
fn entry() {
    let n = 1;
    let f = async move { n };
    yield_!();
    drop(f);
    let c = const { 1 + 1 };
    yield_!();
    println!("{c}");
}
