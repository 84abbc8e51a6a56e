#[co::coroutine]
fn entry() {
    for x in &[1, 2] {
        yield_!();
        println!("{x}");
    }
    for x in [3, 4].iter() {
        yield_!();
        println!("{x}");
    }
    for x in &vec![5] {
        yield_!();
        println!("{x}");
    }
}
