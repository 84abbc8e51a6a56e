#[co::coroutine]
fn entry() {
    let mut it = 0..4;
    while let Some(x) = it.next() {
        yield_!();
        println!("{x} {:?}", it.next());
    }
}
