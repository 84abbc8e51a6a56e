#[co::coroutine]
fn pick<'a, 'b: 'a, T: ?Sized + std::fmt::Debug>(a: &'a T, b: &'b T, first: bool) -> &'a T {
    yield_!();
    if first { a } else { b }
}

#[co::coroutine]
fn entry() {
    println!("{:?}", yield_!(pick("a", "b", false)));
}
