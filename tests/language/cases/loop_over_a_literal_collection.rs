#[co::coroutine]
fn entry() {
    let (first, second) = (traced(1), 2);
    for (index, value) in [first, second].iter().enumerate() {
        yield_!();
        println!("{index} {value}");
    }
    #[allow(clippy::useless_vec)]
    for guard in vec![Noisy("a"), Noisy("b")].iter().rev() {
        yield_!();
        guard.touch();
    }
    println!("end");
}
