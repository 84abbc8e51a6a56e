struct P {
    a: Noisy,
    n: i32,
}

#[co::coroutine]
fn entry() {
    let _p = P { a: Noisy("a"), n: 1 };
    _p.a.touch();
    let f = move || _p.n + 1;
    println!("{}", f());
    yield_!();
    println!("end");
}
