#[co::coroutine]
fn entry() {
    let r = traced(1)..=yield_!(slow(3));
    for i in yield_!(slow(0))..yield_!(slow(2u8)) as i32 {
        yield_!();
        println!("{i} {r:?} {}", -yield_!(slow(i)) * !yield_!(slow(1i32)));
    }
    let a = [yield_!(slow(1)); 3];
    println!("{a:?} {}", *yield_!(slow(Box::new(1))));
}
