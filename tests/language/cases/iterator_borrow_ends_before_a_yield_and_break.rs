#[co::coroutine]
fn entry() {
    let mut v = vec![1, 2, 3];
    let mut it = v.iter_mut();
    while let Some(x) = it.next() {
        if *x == 2 {
            yield_!();
            break;
        }
    }
    println!("{v:?}");
}
