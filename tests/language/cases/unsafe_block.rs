unsafe fn u() -> i32 {
    1
}

#[co::coroutine]
fn entry() {
    let n = unsafe {
        let a = u();
        yield_!();
        a + u()
    };
    println!("{n}");
}
