#[allow(non_snake_case)]
#[co::coroutine]
fn entry() {
    let mut N = 1;
    yield_!();
    N += 1;
    println!("{N}");
}
