#[co::coroutine]
fn entry() {
    let mut a = [0; 2];
    let mut n = 1;
    a[{
        n += 1;
        yield_!(slow(0))
    }] = n;
    a[{
        n += 1;
        yield_!(slow(1))
    }] += n;
    println!("{a:?} {n}");
}
