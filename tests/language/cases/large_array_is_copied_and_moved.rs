fn sum(a: [u8; 64]) -> u8 {
    a.iter().sum()
}

#[co::coroutine]
fn entry() {
    let mut a = [1u8; 64];
    yield_!();
    let b = a;
    a[0] = 2;
    yield_!();
    println!("{} {}", sum(a), sum(b));
}
