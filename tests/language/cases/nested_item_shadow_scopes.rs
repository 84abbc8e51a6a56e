fn f() -> i32 {
    0
}

#[co::coroutine]
fn entry() {
    {
        fn g() -> i32 {
            1
        }
        yield_!();
        println!("{}", g());
    }
    {
        fn g() -> i32 {
            2
        }
        yield_!();
        println!("{}", g());
    }
    let f = f();
    yield_!();
    println!("{f}");
}
