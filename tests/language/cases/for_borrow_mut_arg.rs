#[co::coroutine]
fn f(m: &mut Vec<i32>) {
    for v in m.iter_mut() {
        yield_!();
        *v += 1;
    }
    m.push(yield_!(slow(1)));
    yield_!();
    for v in &mut *m {
        *v += 1;
    }
    yield_!();
    println!("{m:?}");
}

#[co::coroutine]
fn entry() {
    yield_!(f(Box::leak(Box::new(vec![1, 2]))));
}
