// The coroutines that every case can yield. They are compiled in both forms, as a case is.

/// Gives its argument back a frame later.
#[co::coroutine]
pub fn slow<T>(value: T) -> T {
    println!("enter");
    yield_!();
    value
}

/// Changes its loan on both sides of a yield.
#[co::coroutine]
pub fn lent_bump(#[lent] number: &mut u32, by: u32) -> u32 {
    println!("enter");
    *number ^= by;
    yield_!();
    *number ^= 1;
    *number % 100
}

/// Reads its loan after a yield.
#[co::coroutine]
pub fn lent_peek(#[lent] number: &u32, plus: u32) -> u32 {
    println!("enter");
    yield_!();
    (*number + plus) % 100
}

/// Lends each of its first two items on.
#[co::coroutine]
pub fn lent_sum(#[lent] numbers: &[u32], mut total: u32) -> u32 {
    println!("enter");
    for number in numbers.iter().take(2) {
        total = yield_!(lent_peek(lend!(number), total));
    }
    total
}

/// Needs its loan to last across a yield.
#[co::coroutine]
pub fn lent_hold<T>(#[lent] value: &T, result: u32) -> u32 {
    println!("enter");
    yield_!();
    std::hint::black_box(value);
    result
}
