#[co::coroutine]
fn entry() {
    let o = Some(1);
    for i in o.iter().copied().collect::<Vec<_>>() {
        yield_!();
        println!("{i}");
    }
}
