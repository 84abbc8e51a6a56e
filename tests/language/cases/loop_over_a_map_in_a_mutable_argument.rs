use std::collections::*;
struct G {
    m: BTreeMap<u8, i32>,
}
#[co::coroutine]
fn f(g: &mut G) {
    for (k, v) in &mut g.m {
        yield_!();
        *v += 1;
        println!("{k}{v}");
    }
}
#[co::coroutine]
fn entry() {
    yield_!(f(Box::leak(Box::new(G { m: BTreeMap::from([(1, 1)]) }))));
}
