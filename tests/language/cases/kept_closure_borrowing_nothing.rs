#[co::coroutine]
fn entry() {
    let f = |x: i32| x + 1;
    let mut c = {
        let mut n = 0;
        move || {
            n += 1;
            n
        }
    };
    yield_!();
    println!("{} {}", f(1), c());
    yield_!();
    println!("{}", c());
}
