fn bump(n: &mut i32) {
    *n += 1
}

fn add(n: &mut i32, k: i32) {
    *n += k
}

#[co::coroutine]
fn f(n: &mut i32) {
    bump(n);
    yield_!();
    bump(n);
    add(n, yield_!(slow(1)));
    let m = &mut *n;
    *m += 1;
    yield_!();
    println!("{n}");
}

#[co::coroutine]
fn g(n: &mut i32) {
    *n += 1;
    yield_!(f(n));
}

#[co::coroutine]
fn entry() {
    yield_!(g(Box::leak(Box::new(0))));
}
