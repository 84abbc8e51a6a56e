#[co::coroutine]
fn entry() {
    for c in [true, false] {
        if c {
            const K: i32 = 1;
            yield_!();
            println!("{K}");
        } else {
            const K: i32 = 2;
            yield_!();
            println!("{K}");
        }
    }
}
