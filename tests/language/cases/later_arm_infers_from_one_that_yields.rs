#[co::coroutine]
fn entry() {
    let mut path = Vec::new();
    for step in 0..2 {
        match step {
            0 => path.push(yield_!(give(Vec2::new(3.0, 4.0)))),
            _ => println!("{}", path[0].length()),
        }
    }
}
#[co::coroutine]
fn give<T>(v: T) -> T {
    yield_!();
    v
}
