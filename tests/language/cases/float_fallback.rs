#[co::coroutine]
fn entry() {
    let x = 2.0;
    yield_!();
    let y: f32 = x;
    let n = 1;
    yield_!();
    println!("{} {}", y.sqrt(), n << 3u8);
    let s = Default::default();
    yield_!();
    let t: String = s;
    println!("{t:?}");
}
