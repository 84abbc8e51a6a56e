#[co::coroutine]
fn entry() {
    let n = 2;
    #[cfg_attr(all(), cfg(any()))]
    let n = 1;
    #[cfg_attr(any(), cfg(any()))]
    yield_!();
    #[cfg_attr(not(any()), allow(unused), cfg_attr(all(), cfg(any())))]
    yield_!(missing());
    println!("{n}");
}
