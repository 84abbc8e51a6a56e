#[co::coroutine]
fn entry() {
    let v = vec![1, 2];
    let mut best = 0;
    for x in v.iter() {
        best = best.max(*x);
        yield_!();
    }
    println!("{best}");
}
