#[co::coroutine]
fn entry() {
    let v = vec![1, 2];
    for (mut i, x) in v.iter().enumerate() {
        yield_!();
        i += 1;
        yield_!();
        println!("{i} {x}");
    }
}
