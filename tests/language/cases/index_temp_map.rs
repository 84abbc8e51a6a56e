#[co::coroutine]
fn entry() {
    let mut m = std::collections::BTreeMap::new();
    m.insert(traced(1), yield_!(slow(2)));
    *m.entry(yield_!(slow(1))).or_insert(0) += yield_!(slow(1));
    println!("{}", m[&yield_!(slow(1))]);
}
