#[co::coroutine]
fn f(m: &std::collections::BTreeMap<i32, i32>) {
    for (k, v) in m.iter() {
        yield_!();
        println!("{k} {v}");
    }
}

#[co::coroutine]
fn entry() {
    yield_!(f(Box::leak(Box::new([(1, 2), (3, 4)].into()))));
}
