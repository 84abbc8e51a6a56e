#[co::coroutine]
fn entry() {
    let mut v = vec![1, 2];
    for x in &v {
        yield_!();
        if *x == 1 {
            v.push(3);
            break;
        }
    }
    println!("{v:?}");
}
