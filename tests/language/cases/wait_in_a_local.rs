#[co::coroutine]
fn entry() {
    let w = Wait::Secs(0.5);
    yield_!(w);
    yield_!(w);
    yield_!(if traced(true) { Wait::NextFrame } else { w });
    let u = yield_!(w);
    println!("{u:?}");
}
