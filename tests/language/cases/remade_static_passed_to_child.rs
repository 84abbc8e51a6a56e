#[co::coroutine]
fn say(s: &'static str) {
    yield_!();
    println!("{s}");
}

#[co::coroutine]
fn entry() {
    let names = ["a", "b"];
    for n in &names {
        yield_!(say(n));
    }
    for n in names.iter() {
        yield_!(say(*n));
    }
}
