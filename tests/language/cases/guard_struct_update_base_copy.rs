struct H {
    n: i32,
    g: Noisy,
}

#[co::coroutine]
fn entry() {
    let _h = H {
        n: 1,
        g: Noisy("g"),
    };
    let _k = H {
        g: Noisy("k"),
        .._h
    };
    _k.g.touch();
    println!("{}", _k.n);
    yield_!();
}
