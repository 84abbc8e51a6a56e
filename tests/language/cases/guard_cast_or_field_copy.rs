struct H {
    n: i32,
    _g: Noisy,
}

#[co::coroutine]
fn entry() {
    let _h = H {
        n: 1,
        _g: Noisy("g"),
    };
    let n = _h.n;
    let H { n: m, .. } = _h;
    yield_!();
    println!("{n} {m}");
}
