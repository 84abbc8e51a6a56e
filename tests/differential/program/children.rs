// The coroutines that every case can yield. They are compiled in both forms, as a case is.

/// Gives its argument back a frame later.
#[co::coroutine]
pub fn slow<T>(value: T) -> T {
    println!("enter");
    yield_!();
    value
}
