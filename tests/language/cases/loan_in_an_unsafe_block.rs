#[co::coroutine]
fn entry() {
    let mut numbers = vec![1, 2];
    unsafe {
        yield_!(lent_bump(lend!(numbers.get_unchecked_mut(1)), 4));
    }
    println!("{numbers:?}");
}
