#[co::coroutine]
fn entry() {
    for i in 254..=255u8 {
        yield_!();
        println!("{i}");
    }
    for _ in 0..0 {
        yield_!();
    }
    for i in (0..6).step_by(4).rev() {
        yield_!();
        println!("{i}");
    }
}
