use std::collections::*;
#[co::coroutine]
fn f(m: &mut BTreeMap<u8, i32>) {
    for (k, v) in m.iter() {
        yield_!();
        println!("{k}{v}");
    }
}
#[co::coroutine]
fn entry() {
    yield_!(f(Box::leak(Box::new(BTreeMap::from([(1, 1)])))));
}
